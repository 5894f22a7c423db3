"""The Pyramid scores at once. Side B has three small pyramids to choose from, with perks."""

from simbalance.games.imhotep import story
from simbalance.games.imhotep.components import Site, Source
from simbalance.games.imhotep.moves import Kind, move_of
from simbalance.games.imhotep.state import State, count_stone, on_side_b
from simbalance.kit import Moves, narrate


def space_points(state: State, stone: int) -> int:
    """What stone number `stone`, from 0, scores on side A."""
    table = state.rules.pyramid_a_points
    return table[stone] if stone < len(table) else state.rules.pyramid_extra_points


def is_unfinished(state: State, pyramid: int) -> bool:
    return state.small_pyramids[pyramid] < len(state.rules.pyramid_b_points[pyramid])


def offers_choice(state: State) -> bool:
    """On side B, the owner of each stone picks a small pyramid until all are finished."""
    if on_side_b(state, Site.PYRAMID):
        for pyramid in range(len(state.small_pyramids)):
            if is_unfinished(state, pyramid):
                return True
    return False


def receive(state: State, seat: int) -> None:
    """A stone for which there is no choice."""
    if on_side_b(state, Site.PYRAMID):
        _score(state, seat, state.rules.pyramid_extra_points)
    else:
        _score(state, seat, space_points(state, state.built[Site.PYRAMID]))


def _score(state: State, seat: int, points: int) -> None:
    state.points[seat][Source.PYRAMID] += points
    narrate(story.scores, seat, points, "at the Pyramid")


def list_pyramids(state: State, moves: Moves) -> None:
    for pyramid in range(len(state.small_pyramids)):
        if is_unfinished(state, pyramid):
            moves.add(move_of(Kind.BUILD, pyramid))


def build(state: State, seat: int, pyramid: int) -> int:
    """Put the seat's stone on a small pyramid. Returns its space, which may have a perk."""
    space = state.small_pyramids[pyramid]
    state.small_pyramids[pyramid] += 1
    _score(state, seat, state.rules.pyramid_b_points[pyramid][space])
    count_stone(state, seat, Site.PYRAMID)
    return space
