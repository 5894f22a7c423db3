"""A stone comes to one of the four building sites, by ship or by a red card."""

from simbalance.games.imhotep import burial, obelisks, pyramid, temple
from simbalance.games.imhotep.components import Site
from simbalance.games.imhotep.state import State, Step, ask, count_stone


def add_stone(state: State, seat: int, site: int) -> None:
    if site == Site.PYRAMID and pyramid.offers_choice(state):
        ask(state, seat, Step.PYRAMID)
        return
    if site == Site.PYRAMID:
        pyramid.receive(state, seat)
    elif site == Site.TEMPLE:
        temple.receive(state, seat)
    elif site == Site.BURIAL:
        burial.receive(state, seat)
    else:
        obelisks.receive(state, seat)
    count_stone(state, seat, site)
