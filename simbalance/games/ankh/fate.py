"""After a Conflict: the merge, and the forgetting of gods in the red."""

from simbalance.games.ankh import story
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.components import GUARDIANS, NONE, God, has
from simbalance.games.ankh.counters import Ending, Source
from simbalance.games.ankh.devotion import ascending, declare_winner, in_the_red, note_ending
from simbalance.games.ankh.palace import leave_palace
from simbalance.games.ankh.pieces import destroy_monument, give_figure, lift_figure, put_figure
from simbalance.games.ankh.powers import free_bases, same_size
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, choice
from simbalance.kit import Moves, count_bits, each_bit, lowest_bit, narrate

FEWEST_TO_MERGE = 3


def end_conflict(state: State) -> None:
    rules = state.rules
    if state.conflicts == rules.merge_after_conflict and count_bits(state.sides) >= FEWEST_TO_MERGE:
        ranking = ascending(state, state.sides)
        lower, higher = ranking[0], ranking[1]
        state.merge_due = state.trailing[lower] = state.trailing[higher] = True
        if rules.merge:
            _merge(state, lower, higher)
    then(state, Step.FORGET)


def _merge(state: State, lower: int, higher: int) -> None:
    narrate(story.merge, state, lower, higher)
    state.merged[lower] = state.merged[higher] = True
    state.side_of[lower] = higher
    state.points[higher][Source.MERGE] = state.devotion[lower] - state.devotion[higher]
    state.devotion[higher] = state.devotion[lower]
    state.arrival[higher], state.arrival[lower] = state.arrival[lower], state.arrival[higher]
    state.followers[higher] += state.followers[lower]
    state.followers[lower] = 0
    state.abilities[higher] |= state.abilities[lower]
    for guardian in each_bit(state.owned[lower] & GUARDIANS):
        rivals = count_bits(state.owned[lower] & same_size(state, guardian))
        if rivals <= free_bases(state, higher, guardian):
            _transfer(state, guardian, higher)
    then(state, Step.INHERIT, higher, lower)
    then(state, Step.END_MERGE, lower)


def offer_guardians(state: State, higher: int, lower: int, moves: Moves) -> None:
    """With too few bases for all of the other's guardians, the merged god chooses."""
    for guardian in each_bit(state.owned[lower] & GUARDIANS):
        if free_bases(state, higher, guardian) > 0:
            moves.add(choice(guardian, state.hex_of[guardian]))


def inherit(state: State, higher: int, guardian: int) -> None:
    then(state, Step.INHERIT, higher, state.owner[guardian])
    _transfer(state, guardian, higher)


def _transfer(state: State, guardian: int, side: int) -> None:
    place = state.hex_of[guardian]
    lift_figure(state, guardian)
    state.owned[state.owner[guardian]] &= ~(1 << guardian)
    give_figure(state, guardian, side)
    if place != NONE:
        put_figure(state, guardian, place)


def end_merge(state: State, lower: int) -> None:
    state.abilities[lower] = 0  # they have passed on, with their prisoners and underworld tokens
    _remove_side(state, lower)


def _remove_side(state: State, side: int) -> None:
    """All that the side still has leaves the game. Its figures do not count as killed."""
    for figure in each_bit(state.army[side]):
        lift_figure(state, figure)
    for monument in each_bit(state.held[side]):
        destroy_monument(state, monument)
    state.trapped &= 0 if state.is_god(side, God.ANUBIS) else ~state.owned[side]
    state.radiant &= ~state.owned[side]
    if state.is_god(side, God.OSIRIS):
        state.underworld.clear()
    state.owned[side] = state.followers[side] = 0
    state.sides &= ~(1 << side)
    leave_palace(state, side)


def forget_gods(state: State) -> None:
    """The last step of every Conflict, though gods are forgotten after only one of them."""
    state.in_conflict, state.tiebreaker = False, NONE
    if state.conflicts != state.rules.forget_after_conflict:
        return
    for side in each_bit(state.sides):
        if in_the_red(state, state.devotion[side]):
            narrate(story.forgotten, state, side)
            _remove_side(state, side)
    for seat in range(state.players):
        if not has(state.sides, state.side_of[seat]):
            state.forgotten[seat] = True
            state.eliminate(seat)
    if state.sides == 0:
        state.everybody_loses()
        note_ending(state, Ending.ALL_FORGOTTEN)
    elif count_bits(state.sides) == 1:
        declare_winner(state, lowest_bit(state.sides), Ending.ONE_GOD_LEFT)
