"""`new`: write a file that works at once, for the user to bend."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path
from typing import Literal

from simbalance.errors import InputError, suggest
from simbalance.questions.common.result import Answer, Result
from simbalance.reporting.document import Document
from simbalance.runs.loading.catalog import find_game
from simbalance.runs.loading.starter import starter_strategy
from simbalance.shell import shell_command


def new(kind: Literal["game", "strategy"], name: str, *, game: str | Path | None = None) -> Result:
    """Write `NAME.py`, a small and complete game or strategy. It never replaces a file.

    >>> new("game", "market")
    >>> new("strategy", "thrifty", game="market.py")
    """
    if kind == "strategy":
        return _new_strategy(_file_for(name), game)
    if kind != "game":
        raise InputError(f'There is no new "{kind}". {suggest(kind, ["game", "strategy"])}')
    if game is not None:
        raise InputError("`game` says which game a new strategy is for. Leave it out here.")
    path = _file_for(name)
    template = (files(__package__) / "templates/game.py.txt").read_text("utf-8")
    return _written(
        path,
        template.replace("$name", path.stem),
        [f"Play it: simbalance run {path}", f"After each edit: simbalance verify {path}"],
    )


def _new_strategy(path: Path, game: str | Path | None) -> Result:
    if game is None:
        raise InputError("Say which game the strategy is for, with --game NAME or --game FILE.py.")
    found = find_game(game)
    command = ["tournament", str(game), "-s", str(path), "-s", "default"]
    return _written(
        path,
        starter_strategy(found),
        [f"Try it against default: {shell_command(['simbalance', *command, '-n', '2000'])}"],
    )


def _file_for(name: str) -> Path:
    """A name that Python can import, as a strategy imports its game."""
    stem = re.sub(r"[\s-]+", "_", name.strip().removesuffix(".py"))
    if not stem.isidentifier() or keyword.iskeyword(stem):
        raise InputError(
            f'"{name}" cannot name a Python file. Use letters, digits and _, starting with a '
            "letter; the file is written in the current folder."
        )
    if stem in sys.stdlib_module_names or stem == "simbalance":
        raise InputError(f'{stem}.py would hide the Python module "{stem}". Try my_{stem}.')
    return Path(f"{stem}.py")


def _written(path: Path, text: str, next_steps: list[str]) -> Result:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} is there already. Choose another name, or move it.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}). Try another folder.") from None
    document = Document(title=f"Wrote {path}", remarks=next_steps, basis=[])
    return Result(None, Answer(document, {"file": str(path)}))
