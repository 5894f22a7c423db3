"""The Burial Chamber fills column by column. Side A pays for groups, side B for leading a row."""

from simbalance.games.imhotep import story
from simbalance.games.imhotep.components import Site, Source
from simbalance.games.imhotep.prizes import place_points, set_points
from simbalance.games.imhotep.state import State, on_side_b
from simbalance.kit import narrate


def receive(state: State, seat: int) -> None:
    row = len(state.burial) % state.rules.burial_rows
    state.burial.append(seat)
    state.row_stones[row][seat] += 1
    if not on_side_b(state, Site.BURIAL):
        _join_groups(state, seat, row)


def group_points(state: State, size: int) -> int:
    return set_points(size, state.rules.burial_a_points, state.rules.burial_a_extra_points)


def _join_groups(state: State, seat: int, row: int) -> None:
    """The new stone joins its owner's groups to the left and above. Their points are kept up."""
    left, above = state.row_ends[row], state.row_ends[max(row - 1, 0)]
    left_group, above_group = left.group, above.group
    left_size = left.group_size if left.owner == seat else 0
    above_size = above.group_size if above.owner == seat and above_group != left_group else 0
    size = left_size + above_size + 1
    for number in range(state.rules.burial_rows):
        end = state.row_ends[number]
        joins = (end.owner == seat) & ((end.group == left_group) | (end.group == above_group))
        if joins or number == row:
            end.owner, end.group, end.group_size = seat, len(state.burial), size
    before = group_points(state, left_size) + group_points(state, above_size)
    points = group_points(state, size) - before
    state.points[seat][Source.BURIAL] += points
    narrate(story.scores, seat, points, f"more, for a group of {size}")


def final_points(state: State, seat: int) -> int:
    """What side B pays when the game ends."""
    points = 0
    if on_side_b(state, Site.BURIAL):
        for row in range(state.rules.burial_rows):
            points += place_points(state.row_stones[row], seat, state.rules.burial_b_points)
    return points
