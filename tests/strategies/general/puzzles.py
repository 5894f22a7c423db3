"""Tiny games whose right first move is known. They are one game, so that they compile once.

Seat 1 chooses between a draw and a venture. The setting `puzzle` says what the venture is.
"""

from enum import IntEnum
from typing import Literal

from simbalance.kit import AUTO, Game, GameState, PerSeat, Settings, Stream, setting

SETTLE, VENTURE = 0, 1
PLACES = 5


class Rules(Settings):
    puzzle: Literal["bet", "hide", "card", "dice", "partner", "rival", "endless"] = setting(
        "bet",
        """bet: win with the chance `odds`.
        hide: hide in secret, and win unless seat 2 guesses where.
        card, dice: win by naming a card that lies face down, or the next throw.
        partner: seat 3, a team-mate, has one move that wins; the rest lose.
        rival: seat 2 has one move that wins for itself; the rest win for seat 1.
        endless: no draw and no end; each venture scores a point.""",
    )
    odds: float = setting(0.5, "The chance of winning the bet", low=0, high=1)
    prizes: list[int] = setting([1], "The points for a venture", max_length=1)


class Step(IntEnum):
    OPEN = 0
    PAUSE = 1  # nobody decides anything
    HIDE = 2
    PICK = 3


class State(GameState):
    rules: Rules
    dice: Stream
    step: int
    hidden: int
    ventures: PerSeat[int]


def setup(state):
    if state.rules.puzzle == "card":
        state.hidden = state.dice.below(PLACES)


def legal_moves(state, moves):
    if state.step == Step.PAUSE:
        moves.add(AUTO)
        return
    for move in range(2 if state.step == Step.OPEN else PLACES):
        moves.add(move)


def apply(state, move):
    puzzle = state.rules.puzzle
    if puzzle == "endless":
        state.ventures[state.seat] += move * state.rules.prizes[0]
        state.next_turn()
    elif state.step == Step.OPEN and move == SETTLE:
        state.everybody_wins()
    elif state.step == Step.OPEN:
        state.step = Step.PAUSE
    elif state.step == Step.PAUSE and puzzle == "bet":
        state.win(0 if state.dice.chance(state.rules.odds) else 1)
    elif state.step == Step.PAUSE:
        state.step = Step.HIDE if puzzle == "hide" else Step.PICK
        state.seat = 2 if puzzle == "partner" else 1 if puzzle == "rival" else 0
    elif state.step == Step.HIDE:
        state.hidden, state.step, state.seat = move, Step.PICK, 1
    else:
        right = state.dice.below(PLACES) if puzzle == "dice" else state.hidden
        state.win(state.seat if move == right else 1 - state.seat % 2)


def imagine(state, seat, rng):
    puzzle = state.rules.puzzle
    if puzzle == "card" or (puzzle == "hide" and seat != 0):
        state.hidden = rng.below(PLACES)


GAME = Game(
    name="puzzles",
    state=State,
    players=(2, 3),
    usual_players=2,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=lambda state, seat: state.ventures[seat],
    team=lambda state, seat: seat % 2,
    imagine=imagine,
    is_secret=lambda state: state.step == Step.HIDE,
    options=("settle", "venture"),
    uses_option=lambda state, move, option: state.step == Step.OPEN and move == option,
)
