"""Tiny games in which the result matters more than the points: one game, so as to compile once."""

import math
from typing import Literal

from simbalance.kit import AUTO, Game, GameState, PerSeat, Settings, Stream, setting

TEMPTING, RIGHT = 0, 1
WIDTH, NEEDLE = 1000, 777


class Rules(Settings):
    story: Literal["dawdle", "declare", "needle", "block", "gamble", "solo"] = setting(
        "dawdle",
        """dawdle: gain a point, or win. The other seat only waits.
        declare: the same, but the win takes a second choice, a turn later.
        needle: one of 1,000 moves wins, and the rest lose.
        block: gain `bait` points and lose, or block and end without a winner.
        gamble: win at once 3 times in 4, or surely a little later.
        solo: gain a point up to three times, or stop; `finish` ends the game.""",
    )
    bait: float = setting(0.0, "The points for not blocking")
    doom: bool = setting(False, "Whether everybody loses after a block")
    bust: bool = setting(False, "Whether not blocking scores minus infinity")


class State(GameState):
    rules: Rules
    dice: Stream
    declared: bool
    gold: PerSeat[float]


def legal_moves(state, moves):
    if state.seat == 1:
        moves.add(AUTO)
        return
    for move in range(WIDTH if state.rules.story == "needle" else 2):
        moves.add(move)


def apply(state, move):
    story = state.rules.story
    if story == "needle":
        state.win(0 if move == NEEDLE else 1)
    elif story == "block":
        block(state, move)
    elif state.seat == 1:
        state.next_turn()
    elif story == "solo" and (move == RIGHT or state.gold[0] == 3):
        state.finish()
    elif story == "gamble" and move == TEMPTING and not state.declared:
        state.win(0 if state.dice.chance(0.75) else 1)
    elif state.declared or (move == RIGHT and story == "dawdle"):
        state.win(0)
    else:
        state.declared = move == RIGHT
        state.gold[0] += move == TEMPTING
        state.next_turn()


def block(state, move):
    if move == TEMPTING:
        state.gold[0] = -math.inf if state.rules.bust else state.rules.bait
        state.win(1)
    elif state.rules.doom:
        state.everybody_loses()
    else:
        state.nobody_wins()


def score(state, seat):
    return state.gold[seat]


GAME = Game(
    name="endings",
    state=State,
    players=(1, 2),
    legal_moves=legal_moves,
    apply=apply,
    score=score,
)
