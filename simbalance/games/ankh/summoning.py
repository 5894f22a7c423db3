"""The Summon Figure action, with its extras: pyramids, the underworld, ransoms and sun tokens."""

from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.board import HEXES, LAND_HEXES, NEIGHBOURS, is_water
from simbalance.games.ankh.components import (
    GUARDIANS,
    NONE,
    OF_TYPE,
    WARRIORS,
    God,
    Guardian,
    Monument,
    Power,
    has,
)
from simbalance.games.ankh.counters import Effect
from simbalance.games.ankh.movement import arrive
from simbalance.games.ankh.pieces import add_hexes_beside, adjacent, may_stop, pool, side_with
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, allow_pass, choice
from simbalance.kit import Moves, count_bits, each_bit


def begin_summon_action(state: State, side: int) -> None:
    summon_warriors(state, side, 1)
    state.summonable = WARRIORS | GUARDIANS
    state.underworld_left = state.is_god(side, God.OSIRIS)
    if state.power[side][Power.PYRAMID_ATTUNED]:
        state.pyramids_left = state.held[side] & OF_TYPE[Monument.PYRAMID]


def summon_warriors(state: State, side: int, count: int) -> None:
    state.summons_left, state.summonable = count, WARRIORS
    state.pyramids_left, state.underworld_left = 0, False
    then(state, Step.SUMMON, side)


def recruits(state: State, side: int) -> int:
    """One figure of each kind that the side can summon. A trapped warrior is a kind of its own."""
    waiting = pool(state, side)
    figures = _first_of(waiting & WARRIORS)
    for copies in state.copies:
        figures |= _first_of(waiting & copies)
    if state.followers[side] >= state.rules.anubis_ransom:
        figures |= _first_of(state.owned[side] & state.trapped)
    return figures


def _first_of(figures: int) -> int:
    return figures & -figures


def _has_room(state: State, side: int, place: int) -> bool:
    for near in NEIGHBOURS[place]:
        if adjacent(state, place, near) and may_stop(state, side, near):
            return True
    return False


def _can_summon(state: State, side: int, figure: int) -> bool:
    for other in each_bit(state.army[side]):
        if _has_room(state, side, state.hex_of[other]):
            return True
    for monument in each_bit(state.held[side]):
        if _has_room(state, side, state.site[monument]):
            return True
    return state.is_guardian(figure, Guardian.APEP)  # there is more water than there are Apeps


def offer_summons(state: State, side: int, moves: Moves) -> None:
    """Each move names a figure, and the hex of the pyramid or token if it is an extra."""
    compulsory = False
    for figure in each_bit(recruits(state, side) & state.summonable):
        if state.summons_left > 0 and _can_summon(state, side, figure):
            moves.add(choice(figure))
            compulsory |= not has(state.trapped, figure)  # nobody has to pay a ransom
        for pyramid in each_bit(state.pyramids_left):
            if _has_room(state, side, state.site[pyramid]):
                moves.add(choice(figure, state.site[pyramid]))
        if state.underworld_left:
            for place in state.underworld:
                if not state.occupied[place]:
                    moves.add(choice(figure, place))
    if not compulsory:
        allow_pass(moves)


def choose_recruit(state: State, side: int, figure: int, source: int) -> None:
    state.summon_source = source
    if source == NONE:
        state.summons_left -= 1
    elif source in state.underworld:
        state.underworld_left = False
        state.used[Effect.OSIRIS] += 1
    else:
        state.pyramids_left &= ~(1 << state.monument_at[source])
        state.used[Effect.PYRAMID_ATTUNED] += 1
    then(state, Step.SUMMON_SITE, side, figure)
    if state.summons_left > 0 or state.pyramids_left != 0 or state.underworld_left:
        then(state, Step.SUMMON, side)


def offer_summon_sites(state: State, figure: int, source: int, moves: Moves) -> None:
    side = state.owner[figure]
    if source == NONE:
        for other in each_bit(state.army[side]):
            add_hexes_beside(state, figure, state.hex_of[other], moves)
        for monument in each_bit(state.held[side]):
            add_hexes_beside(state, figure, state.site[monument], moves)
        if state.is_guardian(figure, Guardian.APEP):
            for place in range(LAND_HEXES, HEXES):
                if not state.occupied[place]:
                    moves.add(choice(figure, place))
    elif source in state.underworld:
        moves.add(choice(figure, source))
    else:
        add_hexes_beside(state, figure, source, moves)


def summon(state: State, figure: int, place: int) -> None:
    """Bring a figure onto the board, paying Anubis if he holds it."""
    side = state.owner[figure]
    if has(state.trapped, figure):
        state.trapped &= ~(1 << figure)
        state.followers[side] -= state.rules.anubis_ransom
        state.followers[side_with(state, God.ANUBIS)] += state.rules.anubis_ransom
    state.used[Effect.APEP] += is_water(place)
    arrive(state, figure, place)
    if state.is_god(side, God.RA):
        then(state, Step.SUN, side, figure)


def offer_sun(state: State, figure: int, moves: Moves) -> None:
    if count_bits(state.radiant) < state.rules.sun_tokens:
        moves.add(choice(figure, state.hex_of[figure]))
    allow_pass(moves)
