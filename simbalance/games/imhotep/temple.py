"""The Temple is a row that is built over, level by level. Its top stones pay in every round."""

from simbalance.games.imhotep import story
from simbalance.games.imhotep.components import Site, Source
from simbalance.games.imhotep.ships import can_take_stones
from simbalance.games.imhotep.state import State, Step, ask, on_side_b
from simbalance.kit import narrate


def width(state: State) -> int:
    return state.rules.temple_width[state.players]


def receive(state: State, seat: int) -> None:
    state.temple[state.built[Site.TEMPLE] % width(state)] = seat


def spaces_in_use(state: State) -> int:
    return min(state.built[Site.TEMPLE], width(state))


def space_points(state: State, space: int) -> int:
    if on_side_b(state, Site.TEMPLE):
        return state.rules.temple_b_points[space]
    return state.rules.temple_a_points[space]


def offers_stones(state: State, space: int) -> bool:
    """Whether the space's owner may take stones instead of its points."""
    return on_side_b(state, Site.TEMPLE) and state.rules.temple_b_perks[space] == "stones"


def gives_card(state: State, space: int) -> bool:
    return on_side_b(state, Site.TEMPLE) and state.rules.temple_b_perks[space] == "card"


def pay(state: State, space: int) -> None:
    owner = state.temple[space]
    if offers_stones(state, space) and can_take_stones(state, owner):
        ask(state, owner, Step.TEMPLE)
    else:
        pay_points(state, space)


def pay_points(state: State, space: int) -> None:
    owner, points = state.temple[space], space_points(state, space)
    state.points[owner][Source.TEMPLE] += points
    narrate(story.scores, owner, points, "for a stone on top of the Temple")
