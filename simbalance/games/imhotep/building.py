"""A stone comes to one of the four building sites, by ship or by a red card."""

from simbalance.games.imhotep import burial, obelisks, pyramid, temple
from simbalance.games.imhotep.components import Site
from simbalance.games.imhotep.state import State


def add_stone(state: State, seat: int, site: int) -> None:
    # While a site takes a stone, `stones` counts it already, and `built` is its number from 0.
    state.stones[seat][site] += 1
    if site == Site.PYRAMID:
        pyramid.receive(state, seat)
    elif site == Site.TEMPLE:
        temple.receive(state, seat)
    elif site == Site.BURIAL:
        burial.receive(state, seat)
    else:
        obelisks.receive(state, seat)
    state.built[site] += 1
