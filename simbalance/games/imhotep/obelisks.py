"""The Obelisks: side A ranks the players at the end, and side B is a race to finish towers."""

from simbalance.games.imhotep import story
from simbalance.games.imhotep.components import Site, Source
from simbalance.games.imhotep.prizes import place_points
from simbalance.games.imhotep.state import State, on_side_b
from simbalance.kit import narrate


def waiting_stones(state: State, seat: int) -> int:
    """The seat's stones on side B that are in no tower yet."""
    return state.obelisks[seat] % state.rules.tower_height


def tower_points(state: State, tower: int) -> int:
    """What tower number `tower`, from 0, scores."""
    table = state.rules.obelisks_b_points
    return table[min(tower, len(table) - 1)]


def receive(state: State, seat: int) -> None:
    state.obelisks[seat] += 1
    if on_side_b(state, Site.OBELISKS) and waiting_stones(state, seat) == 0:
        points = tower_points(state, state.towers)
        state.points[seat][Source.OBELISKS] += points
        narrate(story.scores, seat, points, "for a finished obelisk")
        state.towers += 1


def final_points(state: State, seat: int) -> int:
    if on_side_b(state, Site.OBELISKS):
        return waiting_stones(state, seat) * state.rules.waiting_stone_points
    return place_points(state.obelisks, seat, state.rules.obelisks_a_points[state.players])
