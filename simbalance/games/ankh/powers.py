"""The Unlock Ankh Power action, and the guardians that it earns."""

from simbalance.games.ankh import story
from simbalance.games.ankh.components import (
    FIRST_GUARDIAN,
    GUARDIANS,
    LEVELS,
    MOST_COPIES,
    MOST_UNLOCKS,
    POWERS_PER_LEVEL,
    UNLOCKS_PER_LEVEL,
    has,
    run_of,
)
from simbalance.games.ankh.pieces import give_figure
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import choice
from simbalance.kit import Moves, count_bits, lowest_bit, narrate


def next_level(state: State, side: int) -> int:
    """The level, from 0, of the side's next power."""
    return state.unlocks[side] // UNLOCKS_PER_LEVEL


def can_unlock(state: State, side: int, followers: int) -> bool:
    if state.unlocks[side] == MOST_UNLOCKS:
        return False
    return followers >= state.rules.unlock_costs[next_level(state, side)]


def offer_powers(state: State, side: int, moves: Moves) -> None:
    if can_unlock(state, side, state.followers[side]):
        first = next_level(state, side) * POWERS_PER_LEVEL
        for power in range(first, first + POWERS_PER_LEVEL):
            if not state.power[side][power]:
                moves.add(choice(power))


def unlock(state: State, side: int, power: int) -> None:
    state.followers[side] -= state.rules.unlock_costs[next_level(state, side)]
    state.power[side][power] = True
    state.unlocks[side] += 1
    for level in range(LEVELS):
        left = guardians_left(state, level)
        earned = state.rules.guardian_unlocks[level] == state.unlocks[side]
        if earned and left != 0 and free_bases(state, side, lowest_bit(left)) > 0:
            narrate(story.guardian_earned, state, side, lowest_bit(left))
            give_figure(state, lowest_bit(left), side)
            state.unclaimed &= ~(1 << lowest_bit(left))
            state.guardians[side] += 1


def would_earn(state: State, side: int, guardian: int) -> bool:
    """Whether unlocking a power now would bring the side a guardian of this type."""
    for level in range(LEVELS):
        left = guardians_left(state, level) & state.copies[guardian]
        if left != 0 and state.rules.guardian_unlocks[level] == state.unlocks[side] + 1:
            has_base = free_bases(state, side, lowest_bit(left)) > 0
            return has_base and can_unlock(state, side, state.followers[side])
    return False


def guardians_left(state: State, level: int) -> int:
    return state.unclaimed & run_of(FIRST_GUARDIAN + level * MOST_COPIES, MOST_COPIES)


def same_size(state: State, figure: int) -> int:
    """All guardian figures that need the same base as this one."""
    return state.small if has(state.small, figure) else GUARDIANS & ~state.small


def free_bases(state: State, side: int, figure: int) -> int:
    """How many more guardians of this one's size the side can own."""
    bases = state.rules.small_bases if has(state.small, figure) else state.rules.large_bases
    return bases - count_bits(state.owned[side] & same_size(state, figure))
