"""Imhotep (Phil Walker-Harding, Kosmos, 2016), with both sides of all five sites.

The names below are for strategies. `docs/games/imhotep.md` explains them.
"""

from simbalance.games.imhotep import hidden, options, rounds, scoring, text, turns
from simbalance.games.imhotep.components import (
    Card,
    Site,
    Source,
    is_blue,
    is_green,
    is_red,
    site_of_card,
)
from simbalance.games.imhotep.invariants import invariants
from simbalance.games.imhotep.moves import (
    Kind,
    card_of,
    kind_of,
    pyramid_of,
    ship_of,
    site_of,
    slot_of,
)
from simbalance.games.imhotep.settings import Rules
from simbalance.games.imhotep.ships import can_sail, is_dock_free, stones_aboard
from simbalance.games.imhotep.state import State, Step, on_side_b
from simbalance.kit import Game

__all__ = [
    "GAME",
    "Card",
    "Kind",
    "Rules",
    "Site",
    "Source",
    "State",
    "Step",
    "can_sail",
    "card_of",
    "is_blue",
    "is_dock_free",
    "is_green",
    "is_red",
    "kind_of",
    "on_side_b",
    "pyramid_of",
    "ship_of",
    "site_of",
    "site_of_card",
    "slot_of",
    "stones_aboard",
]

GAME = Game(
    name="imhotep",
    summary="Load stones on to shared ships, and sail them to five sites",
    state=State,
    players=(2, 3, 4),
    setup=rounds.setup,
    legal_moves=turns.legal_moves,
    apply=turns.apply,
    mid_action=turns.mid_action,
    score=scoring.score,
    tiebreak=scoring.tiebreak,
    imagine=hidden.imagine,
    visible=hidden.visible,
    invariants=invariants,
    move_name=text.move_name,
    show=text.show,
    options=options.OPTIONS,
    uses_option=options.uses_option,
    variants=({"sides": "B"}, {"sides": "BABAB", "wrath": True}, {"sides": "B", "stones": 8}),
    games=100_000,
    seconds_per_turn=21,
    pace_basis="the box's playing time, recalled as 40 minutes, over 115 turns; not timed",
)
