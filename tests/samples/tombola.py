"""A solitaire whose cards' worth is known: each adds its `boost` to the chance of winning.

Each round shows some cards and a purse. The player takes one that the purse covers, or none.
Every coin of its cost takes `burden` off the chance. Holding both of `pair` adds `bonus`.
"""

from typing import Annotated

from simbalance.kit import (
    Cards,
    Deck,
    Game,
    GameState,
    Ints,
    Moves,
    Player,
    Rows,
    Settings,
    Size,
    Stream,
    setting,
)

PASS = 99


class Card(Settings):
    name: str = setting(..., "What it is called")
    cost: int = setting(1, "Its price", low=0, high=12)
    boost: float = setting(0.0, "What it adds to the chance of winning")


def fair_deck():
    """Three cards at each cost from 1 to 4, each worth 3 points for every coin."""
    return [
        {"name": f"{letter}{cost}", "cost": cost, "boost": 0.03 * cost}
        for cost in range(1, 5)
        for letter in "ABC"
    ]


class Rules(Settings):
    cards: list[Card] = setting([Card(**row) for row in fair_deck()], "The cards", max_length=20)
    base: float = setting(0.25, "The chance of winning without cards")
    rounds: int = setting(2, "Rounds")
    shown: int = setting(3, "Cards on show")
    purse: int = setting(9, "The largest purse")
    may_pass: bool = setting(True, "Whether taking none is allowed while one is within the purse")
    burden: float = setting(0.0, "What each coin paid takes off the chance")
    pair: list[int] = setting([0, 1], "Two cards")
    bonus: float = setting(0.0, "What holding both adds")


class State(GameState):
    rules: Rules
    luck: Stream
    deck: Annotated[Deck, Size(Rows("cards"))]
    shown: Annotated[Cards, Size(20)]
    held: Annotated[Ints, Size(Rows("cards"))]
    purse: int
    chance: float


def setup(state):
    for card in range(len(state.rules.cards)):
        state.deck.add(card, 1)
    state.chance = state.rules.base
    show(state)


def show(state):
    state.deck.discard_all(state.shown)
    state.deck.reshuffle()
    state.deck.deal(state.shown, state.rules.shown, state.luck)
    state.purse = state.luck.roll(state.rules.purse)


def legal_moves(state, moves: Moves):
    for card in state.shown:
        if state.rules.cards[card].cost <= state.purse:
            moves.add(card)
    if state.rules.may_pass or len(moves) == 0:
        moves.add(PASS)


def apply(state, move):
    rules = state.rules
    if move != PASS:
        state.held[move] += 1
        state.chance += rules.cards[move].boost - rules.burden * rules.cards[move].cost
    if state.round < rules.rounds:
        state.next_turn()
        show(state)
    elif state.luck.chance(
        state.chance + rules.bonus * state.held[rules.pair[0]] * state.held[rules.pair[1]]
    ):
        state.everybody_wins()
    else:
        state.nobody_wins()


def score_move(state, move, me: Player):
    """It takes the dearest, and never the first card."""
    return -1 if move == 0 else 0 if move == PASS else state.rules.cards[move].cost


GAME = Game(
    name="tombola",
    state=State,
    players=(1,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    options=Rows("cards"),
    uses_option=lambda state, move, card: move == card,
    games=20_000,
)
