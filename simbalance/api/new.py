"""`new`: write a file that works at once, for the user to bend."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path
from typing import Literal

from simbalance.api.result import Answer, Result
from simbalance.errors import InputError, suggest
from simbalance.reporting.document import Document


def new(kind: Literal["game"], name: str) -> Result:
    """Write `NAME.py`, a small and complete game. A file that is there is never replaced.

    >>> new("game", "market")
    """
    if kind != "game":
        raise InputError(f'There is no new "{kind}". {suggest(kind, ["game"])}')
    path = _file_for(name)
    template = files("simbalance.api").joinpath("templates/game.py.txt").read_text("utf-8")
    return _written(
        path,
        template.replace("$name", path.stem),
        [f"Play it: simbalance run {path}", f"After each edit: simbalance verify {path}"],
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
    document = Document(title=f"Wrote {path}", findings=next_steps, basis=[])
    return Result(None, Answer(document, {"file": str(path)}))
