"""Events in words, for replays. The rules hand these functions to `narrate`."""

from simbalance.games.egyptians.components import Card, Grade, Profile, Square
from simbalance.games.egyptians.state import Cards, Stage, State, Step


def word(member: Card | Grade | Profile | Square | Stage | Step) -> str:
    return member.name.lower().replace("_", " ").replace("ras ", "Ra's ")


def listed(cards: Cards) -> str:
    if cards.size and not cards.types:
        return f"{cards.size} unseen"
    counted = ((word(card), cards.copies[card]) for card in Card)
    return ", ".join(name if n == 1 else f"{n} {name}" for name, n in counted if n) or "empty"


def does(state: State, deed: str) -> str:
    """Of the player whose turn it is."""
    return f"Seat {state.active + 1} {deed}."


def camel_moved(state: State) -> str:
    position = state.position[state.active]
    square = word(Square(state.rules.squares[position]))
    return does(state, f"moves to square {position} ({square})")


def action_card(state: State, row: int) -> str:
    card = state.rules.question_deck[row]
    amount = f" {card.amount}" if card.amount > 1 else ""
    return does(state, f"turns up the card: {card.card.replace('_', ' ')}{amount}")


def answered(state: State, grade: int, right: bool) -> str:
    return does(state, f"gets the {word(Grade(grade))} question {'right' if right else 'wrong'}")


def card_seen(seat: int, card: int) -> str:
    return f"The card for seat {seat + 1} is {word(Card(card))}."


def stake_received(state: State, taker: int, giver: int) -> str:
    return f"Seat {taker + 1} gets from seat {giver + 1}: {listed(state.stake[giver])}."
