"""Finding the line of a game or strategy that is to blame for an error."""

import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simbalance.engine.libraries import PACKAGE, is_library_file
from simbalance.engine.model.sharing import SharedList
from simbalance.engine.native.machine import NativeFault
from simbalance.engine.play.program import IllegalMove
from simbalance.engine.play.table import Table

# The strategies lie inside the package in a wheel, and beside it in a checkout.
_STRATEGIES = [Path(home).resolve() / "strategies" for home in (PACKAGE, Path(PACKAGE).parent)]
_GENERAL_STRATEGIES = tuple(f"{folder / 'general'}{os.sep}" for folder in _STRATEGIES)
_SHIPPED_GAMES = tuple(f"{folder}{os.sep}" for folder in (Path(PACKAGE, "games"), *_STRATEGIES))

# Where the engine notices a bad answer only after the game's function has returned, no traceback
# shows that function. These are the game's functions that each of the engine's has just asked.
_ASKED_BY = {
    "list_moves": ("legal_moves",),
    "note_standings": ("standing",),
    "_write_shape": ("standing",),
    "_final_score": ("score",),
    "evaluate": ("evaluate", "standing"),
}


def is_users(file: str) -> bool:
    """Whether a file holds a game or a strategy for it, rather than the toolkit or a library."""
    if file.startswith(_GENERAL_STRATEGIES):
        return False
    if file.startswith(PACKAGE + os.sep):
        return file.startswith(_SHIPPED_GAMES)
    return not is_library_file(file)


def locate(error: BaseException, table: Table | None = None) -> tuple[str, str]:
    """The user's line nearest to `error`, and the error in words."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(at.filename, at.lineno, at.name) for at in frames if is_users(at.filename)]
    if isinstance(error, SharedList):
        places.append(error.place)
    asked = _ASKED_BY.get(frames[-1].name, ()) if frames else ()
    strategy = vars(error).get("strategy")
    suspects = []
    if isinstance(error, IllegalMove):
        suspects = [strategy]
    elif not places:
        hooks = table.program.game.layout.hooks if table else {}
        suspects = [*map(hooks.get, asked), strategy, hooks.get("apply")]
    if first_line := next(filter(None, map(_first_line, suspects)), None):
        places.append(first_line)
    place = "{}, line {}, in {}".format(*places[-1]) if places else ""
    plain = isinstance(error, IllegalMove | NativeFault | SharedList)
    return place, str(error) if plain else f"{type(error).__name__}: {error}".rstrip(": ")


def _first_line(function: Callable[..., Any] | None) -> tuple[str, int, str] | None:
    code = getattr(function, "__code__", None)
    if code and is_users(code.co_filename):
        return code.co_filename, code.co_firstlineno, code.co_name
    return None
