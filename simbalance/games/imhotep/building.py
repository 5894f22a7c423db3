"""A stone comes to one of the four building sites, by ship or by a red card."""

from simbalance.games.imhotep import burial, obelisks, pyramid, story, temple
from simbalance.games.imhotep.components import Site
from simbalance.games.imhotep.state import State, Step, ask, count_stone
from simbalance.kit import narrate


def add_stone(state: State, seat: int, site: int) -> None:
    narrate(story.stone_arrives, seat, site)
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
