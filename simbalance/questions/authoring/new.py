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

TEMPLATES = ("market", "deckbuilder")


def new(
    kind: Literal["game", "strategy"],
    name: str,
    *,
    game: str | Path | None = None,
    template: str | None = None,
) -> Result:
    """Write `NAME.py`, a small and complete game or strategy. It never replaces a file.

    >>> new("game", "market")
    >>> new("game", "realm", template="deckbuilder")   # with its cards in realm.csv
    >>> new("strategy", "thrifty", game="market.py")
    """
    if kind == "strategy":
        if template is not None:
            raise InputError("`template` is for a new game. Leave it out here.")
        return _new_strategy(_file_for(name), game)
    if kind != "game":
        raise InputError(f'There is no new "{kind}". {suggest(kind, ["game", "strategy"])}')
    if game is not None:
        raise InputError("`game` says which game a new strategy is for. Leave it out here.")
    return _new_game(_file_for(name), "market" if template is None else template)


def _new_game(path: Path, template: str) -> Result:
    def text_of(file: str) -> str:
        text = (files(__package__) / "templates" / file).read_text("utf-8")
        return text.replace("$name", path.stem)

    chosen = re.sub(r"[\s_-]+", "", template.casefold())
    if chosen not in TEMPLATES:
        raise InputError(f'There is no template "{template}". {suggest(chosen, TEMPLATES)}')
    steps = [f"Play it: simbalance run {path}", f"After each edit: simbalance verify {path}"]
    if chosen == "market":
        return _written({path: text_of("game.py.txt")}, steps)
    sheet = path.with_suffix(".csv")
    return _written(
        {path: text_of("deckbuilder.py.txt"), sheet: text_of("deckbuilder.csv")},
        [f"Put your cards in {sheet}, and judge them: simbalance cards {path}", *steps],
    )


def _new_strategy(path: Path, game: str | Path | None) -> Result:
    if game is None:
        raise InputError("Say which game the strategy is for, with --game NAME or --game FILE.py.")
    found = find_game(game)
    command = ["tournament", str(game), "-s", str(path), "-s", "default"]
    return _written(
        {path: starter_strategy(found)},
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


def _written(texts: dict[Path, str], next_steps: list[str]) -> Result:
    """All the files or none."""
    made: list[Path] = []
    for path, text in texts.items():
        try:
            with path.open("x", encoding="utf-8") as file:
                made.append(path)
                file.write(text)
        except OSError as error:
            for own in made:
                own.unlink()
            if isinstance(error, FileExistsError):
                problem = f"{path} is there already. Choose another name, or move it."
            else:
                problem = f"Cannot write {path} ({error.strerror}). Try another folder."
            raise InputError(problem) from None
    names = list(map(str, made))
    document = Document(title=f"Wrote {' and '.join(names)}", remarks=next_steps, basis=[])
    return Result(None, Answer(document, {"file": names[0], "files": names}))
