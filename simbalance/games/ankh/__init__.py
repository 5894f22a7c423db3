"""Ankh: Gods of Egypt. `docs/games/ankh.md` lists the decisions that a strategy is asked for."""

from simbalance.games.ankh.board import HEX, HEX_NAMES
from simbalance.games.ankh.components import (
    NONE,
    Action,
    Card,
    God,
    Guardian,
    Monument,
    Power,
    Room,
)
from simbalance.games.ankh.game import GAME
from simbalance.games.ankh.settings import Rules
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import PASS, Step, move_hex, move_item

__all__ = [
    "GAME",
    "HEX",
    "HEX_NAMES",
    "NONE",
    "PASS",
    "Action",
    "Card",
    "God",
    "Guardian",
    "Monument",
    "Power",
    "Room",
    "Rules",
    "State",
    "Step",
    "move_hex",
    "move_item",
]
