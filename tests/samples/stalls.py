"""A fair game with real decisions, whose settings each plant one fault.

On a turn, three stalls each offer a throw of a die. The player takes one, and adds a throw of
their own. Turns are alike and independent, so the seats are equal and scores drift at random.
"""

from typing import Annotated

from simbalance.kit import Game, GameState, Ints, PerSeat, Settings, Size, Stream, lead, setting

STALLS = ("fish", "fruit", "spice")


class Rules(Settings):
    rounds: int = setting(12, "Rounds played", low=1, high=100)
    bonus: list[int] = setting([0, 0, 0], "Added at each stall", low=-20, high=20, max_length=3)
    head_start: int = setting(0, "Points that the first seat starts with", low=0, high=50)
    interest: int = setting(0, "Paid after each round to a sole leader", low=0, high=50)
    blind: bool = setting(False, "Each stall pays a fresh throw, whatever it offered")
    endless: float = setting(0.0, "The chance that a game never ends", low=0, high=1)
    idle_rounds: int = setting(0, "Last rounds in which nothing is scored", low=0, high=100)
    closed: float = setting(0.0, "The chance that only one stall is open", low=0, high=1)


class State(GameState):
    rules: Rules
    market: Stream
    dice: Stream
    offers: Annotated[Ints, Size(3)]
    open_stalls: int
    coins: PerSeat[int]
    stuck: bool


def restock(state):
    for stall in range(3):
        state.offers[stall] = state.market.roll() + state.rules.bonus[stall]
    state.open_stalls = 1 if state.market.chance(state.rules.closed) else 3


def setup(state):
    state.coins[0] = state.rules.head_start
    state.stuck = state.dice.chance(state.rules.endless)
    restock(state)


def legal_moves(state, moves):
    for stall in range(state.open_stalls):
        moves.add(stall)


def apply(state, stall):
    takings = state.offers[stall] + state.dice.roll()
    if state.rules.blind:
        for _ in range(stall + 1):
            takings = state.dice.roll()
    if state.round <= state.rules.rounds - state.rules.idle_rounds:
        state.coins[state.seat] += takings
    if state.seat == state.players - 1:
        for seat in range(state.players):
            if lead(state, seat) > 0:
                state.coins[seat] += state.rules.interest
        if state.round == state.rules.rounds and not state.stuck:
            state.finish()
    state.next_turn()
    restock(state)


def score(state, seat) -> int:
    return state.coins[seat]


def score_move(state, move, me):
    return state.offers[move]


GAME = Game(
    name="stalls",
    state=State,
    players=(1, 2, 3, 4),
    usual_players=2,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    options=STALLS,
    uses_option=lambda state, move, option: move == option,
    games=10_000,
)
