"""Where to cut a region, and in which order to have the regions resolved."""

from simbalance.games.ankh import PASS, State, move_hex
from simbalance.games.ankh.board import is_water
from simbalance.games.ankh.caravan import cut_off, lies_in
from simbalance.games.ankh.pieces import majorities
from simbalance.kit import Array, count_bits, each_bit

from ._outlook import Me, region_worth

_ABSENT = 0.6  # the share of a majority that counts while no figure is there to score it


def _part_worth(state: State, me: Me, figures: int, monuments: int) -> float:
    """What a region with these pieces pays the side at a Conflict, less what it pays its rivals."""
    total = 0.0
    for side in each_bit(state.sides):
        force = count_bits(figures & state.army[side])
        worth = majorities(state, side, monuments) * (1.0 if force else _ABSENT)
        if force:
            worth += force / count_bits(figures)
        total += worth if side == me.memory.side else -me.memory.spite * worth
    return total


def pieces_cut_off(state: State, marks: Array[int], line: int) -> tuple[int, int]:
    """The figures and the monuments on one side of a line."""
    region, part = state.region[move_hex(line)], cut_off(marks, line)
    figures = monuments = 0
    for figure in each_bit(state.figures_in[region]):
        place = state.hex_of[figure]
        figures |= (not is_water(place) and lies_in(part, place)) << figure
    for monument in each_bit(state.monuments_in[region]):
        monuments |= lies_in(part, state.site[monument]) << monument
    return figures, monuments


def line_worth(state: State, me: Me, marks: Array[int], line: int) -> float:
    if line == PASS:
        return -1.0  # one more region is more devotion for all, and all must get out of the red
    region = state.region[move_hex(line)]
    figures, monuments = pieces_cut_off(state, marks, line)
    all_figures, all_monuments = state.figures_in[region], state.monuments_in[region]
    return (
        _part_worth(state, me, figures, monuments)
        + _part_worth(state, me, all_figures & ~figures, all_monuments & ~monuments)
        - _part_worth(state, me, all_figures, all_monuments)
    )


def swap_worth(state: State, me: Me, one: int, other: int) -> float:
    """The side's best regions should come early: the first to the top of the track wins."""
    side = me.memory.side
    better = region_worth(state, me, one, state.force(side, one)) - region_worth(
        state, me, other, state.force(side, other)
    )
    return better * (one - other)
