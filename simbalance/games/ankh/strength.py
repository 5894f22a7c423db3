"""Strength in battle, before cards."""

from simbalance.games.ankh.components import (
    GUARDIANS,
    OF_TYPE,
    WARRIORS,
    God,
    Guardian,
    Monument,
    Power,
    god_figure,
    has,
)
from simbalance.games.ankh.counters import Effect
from simbalance.games.ankh.pieces import enemies_beside, monuments_beside
from simbalance.games.ankh.state import State
from simbalance.kit import count_bits, each_bit


def is_resplendent(state: State, side: int) -> bool:
    if state.power[side][Power.RESPLENDENT]:
        for of_type in OF_TYPE:
            if count_bits(state.held[side] & of_type) >= state.rules.resplendent_monuments:
                return True
    return False


def god_strength(state: State, side: int) -> int:
    rules = state.rules
    base = rules.resplendent_strength if is_resplendent(state, side) else rules.god_strength
    prisoners = count_bits(state.trapped) if state.is_god(side, God.ANUBIS) else 0
    return base + prisoners * rules.anubis_strength


def figure_strength(state: State, side: int, figures: int) -> int:
    """The strength of some of a side's figures."""
    total = count_bits(figures & WARRIORS) * state.rules.warrior_strength
    total += count_bits(figures & GUARDIANS) * state.rules.guardian_strength
    return total + (god_strength(state, side) if has(figures, god_figure(side)) else 0)


def transfixed(state: State) -> int:
    """The figures next to an enemy Androsphinx. They add no strength."""
    figures = 0
    for androsphinx in each_bit(state.copies[Guardian.ANDROSPHINX] & ~state.unclaimed):
        if has(state.army[state.owner[androsphinx]], androsphinx):
            figures |= enemies_beside(state, androsphinx)
    return figures


def temple_bonus(state: State, side: int, region: int) -> int:
    temples = state.held[side] & state.monuments_in[region] & OF_TYPE[Monument.TEMPLE]
    if temples == 0 or not state.power[side][Power.TEMPLE_ATTUNED]:
        return 0
    attended = temples & monuments_beside(state, state.force(side, region))
    return count_bits(attended) * state.rules.temple_strength


def board_strength(state: State, side: int, region: int) -> int:
    figures = state.force(side, region) & ~transfixed(state)
    return figure_strength(state, side, figures) + temple_bonus(state, side, region)


def card_strength(state: State, cards: int) -> int:
    total = 0
    for card in each_bit(cards):
        total += state.rules.card_bonus[card]
    return total


def count_effects(state: State, side: int, region: int) -> None:
    force, powerless = state.force(side, region), transfixed(state)
    god_fights = has(force & ~powerless, god_figure(side))
    state.used[Effect.RESPLENDENT] += god_fights and is_resplendent(state, side)
    state.used[Effect.TEMPLE_ATTUNED] += temple_bonus(state, side, region) > 0
    state.used[Effect.ANDROSPHINX] += force & powerless != 0
