"""A sound game of secret cards, until the setting `flaw` breaks it in one way."""

from typing import Annotated, Literal

from simbalance.kit import (
    Counter,
    Game,
    GameState,
    Ints,
    PerSeat,
    Settings,
    Size,
    Stream,
    setting,
)

Flaw = Literal[
    "none", "raises", "index", "no_move", "spins", "endless", "reopens", "deserts", "bonus",
    "debt", "twice", "same_name", "tallies", "peeks", "constant", "forgets", "leaks",
]  # fmt: skip


class Rules(Settings):
    flaw: Flaw = setting("none", "What is wrong")
    odds: int = setting(1, "The flaws that stop a game strike on one turn in so many", low=1)


class State(GameState):
    rules: Rules
    dice: Stream
    mishaps: Stream
    struck: bool
    card: PerSeat[int]
    bid: PerSeat[int]
    points: Annotated[PerSeat[Ints], Size(2), Counter("Points")]
    looks: int


def setup(state):
    for seat in range(state.players):
        state.card[seat] = 1 if state.rules.flaw == "constant" else state.dice.roll()


def legal_moves(state, moves):
    flaw = state.rules.flaw
    if flaw == "no_move" and state.struck:
        return
    moves.add(0)
    if flaw == "peeks":
        state.dice.roll()
    if flaw != "constant":
        moves.add(0 if flaw == "twice" else 1)


def apply(state, move):
    flaw, seat = state.rules.flaw, state.seat
    state.struck = flaw != "constant" and state.mishaps.below(state.rules.odds) == 0
    if state.struck and flaw == "raises":
        raise RuntimeError(f"seat {seat + 1} dropped the die")
    if state.struck and flaw == "index":
        state.bid[state.players] = 1
    while state.struck and flaw == "spins":
        state.looks ^= 1
    state.bid[seat] = move
    state.points[seat][state.round % 2] += -1 if flaw == "debt" else 1
    if state.round == 4 and flaw != "endless":
        state.win(seat if state.card[seat] > 3 else state.next_seat(seat))
        state.over = flaw != "reopens"
    state.next_turn()


def score(state, seat) -> int:
    if state.rules.flaw == "tallies":
        state.looks += 1
    return sum(state.points[seat]) + (state.rules.flaw == "bonus")


def team(state, seat):
    return 0 if state.rules.flaw == "deserts" and state.turn > 7 else seat


def imagine(state, seat, rng):
    for other in range(state.players):
        if other != seat or state.rules.flaw == "forgets":
            state.card[other] = rng.roll()
            if state.rules.flaw != "leaks":
                state.bid[other] = rng.below(2)


def invariants(state):
    assert min(map(min, state.points)) >= 0, "somebody is in debt"


GAME = Game(
    name="flawed",
    state=State,
    players=(2,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    team=team,
    imagine=imagine,
    visible=lambda state, seat: (state.card[seat], state.bid[seat], repr(state.points)),
    invariants=invariants,
    move_name=lambda state, move: "bid" if state.rules.flaw == "same_name" else f"bid {move}",
)
