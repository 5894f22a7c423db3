"""Moves and positions in words."""

from simbalance.games.egyptians.components import Card, Grade, Profile, Square
from simbalance.games.egyptians.moves import NO, card_of, grade_of, rival_of, stake_of
from simbalance.games.egyptians.progress import square_under, stage
from simbalance.games.egyptians.state import Cards, Stage, State, Step

NO_AND_YES = {
    Step.SIX: ("stop", "throw again"),
    Step.START_CARD: ("leave the card", "take the card"),
    Step.ANSWER: ("decline", "answer"),
    Step.CONSENT: ("refuse", "agree"),
}


def _word(member: Card | Grade | Profile | Square | Stage | Step) -> str:
    return member.name.lower().replace("_", " ").replace("ras ", "Ra's ")


def move_name(state: State, move: int) -> str:
    step = Step(state.step)
    if step in NO_AND_YES:
        return NO_AND_YES[step][move]
    if move == NO:
        return "pass"
    if step in (Step.BARTER, Step.BATTLE):
        return f"{_word(step)} seat {rival_of(move) + 1} for {stake_of(move)}"
    if step == Step.RAID:
        return f"raid seat {rival_of(move) + 1}"
    if step == Step.GRADE:
        return f"ask {_word(Grade(grade_of(move)))}"
    return f"{_word(step)} {_word(Card(card_of(move)))}"


def _listed(cards: Cards) -> str:
    if cards.size and not cards.types:
        return f"{cards.size} unseen"
    counted = ((_word(card), cards.copies[card]) for card in Card)
    return ", ".join(name if n == 1 else f"{n} {name}" for name, n in counted if n) or "empty"


def show(state: State) -> str:
    lines = []
    for seat in range(state.players):
        doing = "at Ra" if state.has_won(seat) else _word(Stage(stage(state, seat)))
        parts = [
            f"seat {seat + 1} ({_word(Profile(state.role[seat]))}), {doing}",
            f"square {state.position[seat]} ({_word(Square(square_under(state, seat)))})",
            f"pyramid: {_listed(state.pyramid[seat])}",
            f"hand: {_listed(state.hand[seat])}",
        ]
        if state.stake[seat].size:
            parts.append(f"stake: {_listed(state.stake[seat])}")
        if state.turns_to_miss[seat]:
            parts.append(f"turns to miss: {state.turns_to_miss[seat]}")
        lines.append("; ".join(parts))
    return "\n".join([*lines, f"Pharaoh deck: {state.pharaoh_deck.size} left"])
