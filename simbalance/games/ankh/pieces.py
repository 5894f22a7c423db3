"""Figures and monuments on the board: where they may stand, and what they are next to."""

from simbalance.games.ankh import story
from simbalance.games.ankh.board import LAND_HEXES, NEIGHBOURS, TERRAIN, is_water
from simbalance.games.ankh.components import MOST_OF_A_MONUMENT, NONE, OF_TYPE, God, has, run_of
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import choice
from simbalance.kit import Moves, count_bits, each_bit, lowest_bit, narrate


def adjacent(state: State, place: int, neighbour: int) -> bool:
    """Whether no river or camel parts two neighbouring hexes. Those always part two regions."""
    return state.region[place] == state.region[neighbour] or is_water(max(place, neighbour))


def may_enter(state: State, side: int, place: int) -> bool:
    """Only Osiris's figures may stop on an underworld token."""
    return (
        len(state.underworld) == 0
        or place not in state.underworld
        or state.is_god(side, God.OSIRIS)
    )


def may_stop(state: State, side: int, place: int) -> bool:
    return not state.occupied[place] and not is_water(place) and may_enter(state, side, place)


def is_bare(state: State, place: int) -> bool:
    """Whether a hex holds nothing, not even an underworld token."""
    return not state.occupied[place] and place not in state.underworld


def has_bare_land(state: State, region: int) -> bool:
    for place in range(LAND_HEXES):
        if state.region[place] == region and is_bare(state, place):
            return True
    return False


def add_hexes_beside(state: State, figure: int, place: int, moves: Moves) -> None:
    """Add each hex adjacent to `place` on which the figure may stop, if it is not listed yet."""
    for near in NEIGHBOURS[place]:
        free = adjacent(state, place, near) and may_stop(state, state.owner[figure], near)
        if free and choice(figure, near) not in moves:
            moves.add(choice(figure, near))


def regions_at(state: State, place: int) -> int:
    """The set of regions that a hex belongs to: for water, all that it touches."""
    if not is_water(place):
        return 1 << state.region[place]
    regions = 0
    for near in NEIGHBOURS[place]:
        if not is_water(near):
            regions |= 1 << state.region[near]
    return regions


def put_figure(state: State, figure: int, place: int) -> None:
    """Put a figure on an empty hex, from wherever it is."""
    lift_figure(state, figure)
    state.hex_of[figure], state.figure_at[place], state.occupied[place] = place, figure, True
    state.army[state.owner[figure]] |= 1 << figure
    for region in each_bit(regions_at(state, place)):
        state.figures_in[region] |= 1 << figure


def lift_figure(state: State, figure: int) -> None:
    """Take a figure off the board, if it is there."""
    place = state.hex_of[figure]
    if place == NONE:
        return
    state.hex_of[figure], state.figure_at[place], state.occupied[place] = NONE, NONE, False
    state.army[state.owner[figure]] &= ~(1 << figure)
    for region in each_bit(regions_at(state, place)):
        state.figures_in[region] &= ~(1 << figure)


def give_figure(state: State, figure: int, side: int) -> None:
    state.owner[figure] = side
    state.owned[side] |= 1 << figure


def pool(state: State, side: int) -> int:
    return state.owned[side] & ~state.army[side] & ~state.trapped


def supply(state: State, kind: int) -> int:
    """The monuments of a type that are not on the board."""
    return run_of(kind * MOST_OF_A_MONUMENT, state.rules.monuments_per_type) & ~state.standing


def put_monument(state: State, kind: int, place: int, side: int) -> None:
    """Put up a monument from the supply. With NONE for the side, it is neutral."""
    monument = lowest_bit(supply(state, kind))
    state.site[monument], state.monument_at[place], state.occupied[place] = place, monument, True
    state.standing |= 1 << monument
    state.monuments_in[state.region[place]] |= 1 << monument
    hand_over(state, monument, side)


def hand_over(state: State, monument: int, side: int) -> None:
    _release(state, monument)
    if side == NONE:
        state.neutral |= 1 << monument
    else:
        state.held[side] |= 1 << monument
        state.monuments[side] += 1


def destroy_monument(state: State, monument: int) -> None:
    narrate(story.monument_destroyed, state, monument)
    place = state.site[monument]
    state.monument_at[place], state.occupied[place] = NONE, False
    state.standing &= ~(1 << monument)
    state.monuments_in[state.region[place]] &= ~(1 << monument)
    _release(state, monument)


def _release(state: State, monument: int) -> None:
    state.neutral &= ~(1 << monument)
    for side in range(state.players):
        state.monuments[side] -= has(state.held[side], monument)
        state.held[side] &= ~(1 << monument)


def has_ankh_token(state: State, side: int) -> bool:
    return state.monuments[side] < state.rules.ankh_tokens


def monuments_beside(state: State, figures: int) -> int:
    """The monuments that are adjacent to any of these figures."""
    monuments = 0
    for figure in each_bit(figures):
        place = state.hex_of[figure]
        for near in NEIGHBOURS[place]:
            if state.monument_at[near] != NONE and adjacent(state, place, near):
                monuments |= 1 << state.monument_at[near]
    return monuments


def enemies_beside(state: State, figure: int) -> int:
    place, figures = state.hex_of[figure], 0
    for near in NEIGHBOURS[place]:
        if state.figure_at[near] != NONE and adjacent(state, place, near):
            figures |= 1 << state.figure_at[near]
    return figures & ~state.army[state.owner[figure]]


def standing_on(state: State, figures: int, terrain: int) -> int:
    """Those of the figures that are on this terrain. An underworld token covers the terrain."""
    found = 0
    for figure in each_bit(figures):
        place = state.hex_of[figure]
        if TERRAIN[place] == terrain and place not in state.underworld:
            found |= 1 << figure
    return found


def sides_in(state: State, region: int) -> int:
    """The set of sides with a figure in the region."""
    sides = 0
    for side in range(state.players):
        sides |= (state.force(side, region) != 0) << side
    return sides


def regions_occupied(state: State, side: int) -> int:
    """In how many regions the side has a figure."""
    count = 0
    for region in range(state.regions):
        count += state.force(side, region) != 0
    return count


def majorities(state: State, side: int, monuments: int) -> int:
    """Of how many types the side controls more than any other side, among these monuments."""
    count = 0
    if state.held[side] & monuments:
        for of_type in OF_TYPE:
            best_rival = 0
            for other in each_bit(state.sides & ~(1 << side)):
                best_rival = max(best_rival, count_bits(state.held[other] & monuments & of_type))
            count += count_bits(state.held[side] & monuments & of_type) > best_rival
    return count


def side_with(state: State, god: int) -> int:
    """The side that has this god's ability, or NONE."""
    for side in each_bit(state.sides):
        if has(state.abilities[side], god):
            return side
    return NONE
