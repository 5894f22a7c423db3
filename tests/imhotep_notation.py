"""Imhotep positions as letters: K, W, N and G (black, white, brown, grey) are seats 1 to 4."""

import re

from simbalance.games.imhotep import GAME, Site, Source, Step, pyramid, scoring, temple
from simbalance.games.imhotep.building import add_stone
from simbalance.kit import Playthrough

COLOURS = "KWNG"


def build(state, site, stones):
    """Add stones as they arrive. At Pyramid B, l, m or r follows each colour; x is beside them."""
    if not re.fullmatch(r"([KWNG][lmrx]?|\s)*", stones):
        raise ValueError(f"{stones!r} is not a row of the letters {COLOURS}")
    for colour, small_pyramid in re.findall("([KWNG])([lmr]?)", stones):
        seat = COLOURS.index(colour)
        add_stone(state, seat, Site[site.upper()])
        if state.step == Step.PYRAMID:
            pyramid.build(state, seat, ["l", "m", "r"].index(small_pyramid))
            state.step = Step.ACTION


def site_points(site, side, players, stones):
    """Each seat's points for `stones` at `site`: at the end, or for one round at the Temple."""
    state = Playthrough.of(GAME, players, sides=side).state
    build(state, site, stones)
    for space in range(temple.spaces_in_use(state)):
        temple.pay_points(state, space)
    scoring.end_game(state)
    return [points[Source[site.upper()]] for points in state.points]
