"""Kalah for two, with six pits a side and four seeds a pit.

Sow the seeds of one of your pits onwards, into your own store but not your rival's. End in your
store and you move again. End in an empty pit of yours that faces seeds, and both go to your store.
When either side is empty, each keeps the seeds on their own side. The most seeds win."""

from typing import Annotated

from simbalance.kit import Game, GameState, Ints, Moves, PerSeat, Settings, Size, setting

PITS = 6


class Rules(Settings):
    seeds: int = setting(4, "Seeds in each pit at the start", low=1, high=12)


class State(GameState):
    rules: Rules
    pits: Annotated[PerSeat[Ints], Size(PITS)]  # the last is next to its owner's store
    store: PerSeat[int]


def setup(state: State) -> None:
    for seat in range(2):
        state.pits[seat].fill(state.rules.seeds)


def legal_moves(state: State, moves: Moves) -> None:
    for pit in range(PITS):
        if state.pits[state.seat][pit] > 0:
            moves.add(pit)


def apply(state: State, move: int) -> None:
    seat, rival = state.seat, 1 - state.seat
    seeds, place = state.pits[seat][move], move  # own pits, own store, then the rival's pits
    state.pits[seat][move] = 0
    for _ in range(seeds):
        place = (place + 1) % (2 * PITS + 1)
        if place < PITS:
            state.pits[seat][place] += 1
        elif place == PITS:
            state.store[seat] += 1
        else:
            state.pits[rival][place - PITS - 1] += 1
    facing = PITS - 1 - place
    if place < PITS and state.pits[seat][place] == 1 and state.pits[rival][facing] > 0:
        state.store[seat] += 1 + state.pits[rival][facing]
        state.pits[seat][place] = state.pits[rival][facing] = 0
    if sum(state.pits[0]) == 0 or sum(state.pits[1]) == 0:
        for side in range(2):
            state.store[side] += sum(state.pits[side])
            state.pits[side].fill(0)
        state.finish()
    elif place != PITS:
        state.next_turn()


def score(state: State, seat: int) -> int:
    return state.store[seat]


def invariants(state: State) -> None:
    seeds = sum(state.store) + sum(state.pits[0]) + sum(state.pits[1])
    assert seeds == 2 * PITS * state.rules.seeds


GAME = Game(
    name="kalah",
    state=State,
    players=(2,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    score_name="seeds",
    move_name=lambda state, move: f"sow pit {move + 1}",
    invariants=invariants,
)
