"""The Move Figures action, with Satet's push and the Giant Scorpion's aim."""

from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.board import NEIGHBOURS, SIDES, land_within
from simbalance.games.ankh.components import NONE, Guardian
from simbalance.games.ankh.counters import Effect
from simbalance.games.ankh.pieces import adjacent, lift_figure, may_enter, may_stop, put_figure
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, allow_pass, choice
from simbalance.kit import Moves, each_bit


def begin_moving(state: State, side: int, figures: int, distance: int) -> None:
    """Let the side move so many of its figures, one at a time."""
    state.moved, state.moves_left, state.stride = 0, figures, distance
    then(state, Step.MOVE_FIGURE, side)


def may_end_move(state: State, figure: int, place: int) -> bool:
    """Whether a move may end on this land hex."""
    if state.occupied[place] and not (
        state.is_guardian(figure, Guardian.SATET) and _can_push(state, figure, place)
    ):
        return False
    return may_enter(state, state.owner[figure], place)


def _can_push(state: State, satet: int, place: int) -> bool:
    enemy = state.figure_at[place]
    if enemy == NONE or state.owner[enemy] == state.owner[satet]:
        return False
    for near in NEIGHBOURS[place]:
        if _may_push(state, satet, enemy, near):
            return True
    return False


def _may_push(state: State, satet: int, enemy: int, place: int) -> bool:
    """Whether the enemy may be pushed to this neighbouring hex, which may be the one she leaves."""
    if not (state.rules.satet_pushes_across_borders or adjacent(state, state.hex_of[enemy], place)):
        return False
    if place == state.hex_of[satet]:
        return may_enter(state, state.owner[enemy], place)
    return may_stop(state, state.owner[enemy], place)


def _can_move(state: State, figure: int) -> bool:
    for place in land_within(state.hex_of[figure], state.stride):
        if may_end_move(state, figure, place):
            return True
    return state.is_guardian(figure, Guardian.GIANT_SCORPION)


def offer_figures(state: State, side: int, moves: Moves) -> None:
    for figure in each_bit(state.army[side] & ~state.moved):
        if _can_move(state, figure):
            moves.add(choice(figure, state.hex_of[figure]))
    allow_pass(moves)


def offer_destinations(state: State, figure: int, moves: Moves) -> None:
    for place in land_within(state.hex_of[figure], state.stride):
        if may_end_move(state, figure, place):
            moves.add(choice(figure, place))
    if state.is_guardian(figure, Guardian.GIANT_SCORPION):  # a move of 0 lets it turn
        moves.add(choice(figure, state.hex_of[figure]))


def move_figure(state: State, figure: int, place: int) -> None:
    side, enemy = state.owner[figure], state.figure_at[place]
    if enemy != NONE and enemy != figure:
        state.used[Effect.SATET] += 1
        then(state, Step.PUSH, side, figure)
        state.pushed = enemy
    else:
        arrive(state, figure, place)
    state.moved |= 1 << figure
    state.moves_left -= 1
    if state.moves_left > 0:
        then(state, Step.MOVE_FIGURE, side)


def offer_pushes(state: State, satet: int, moves: Moves) -> None:
    for near in NEIGHBOURS[state.hex_of[state.pushed]]:
        if _may_push(state, satet, state.pushed, near):
            moves.add(choice(state.pushed, near))


def push(state: State, satet: int, enemy: int, place: int) -> None:
    vacated = state.hex_of[enemy]
    lift_figure(state, satet)
    arrive(state, enemy, place)
    put_figure(state, satet, vacated)


def arrive(state: State, figure: int, place: int) -> None:
    """Put a figure on a hex. A Giant Scorpion's owner then aims it."""
    put_figure(state, figure, place)
    if state.is_guardian(figure, Guardian.GIANT_SCORPION):
        then(state, Step.AIM, state.owner[figure], figure)


def offer_aims(moves: Moves) -> None:
    for direction in range(SIDES):
        moves.add(choice(direction))
