"""A table's default that lies in a spreadsheet beside the game."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar


class TableFile:
    """The rows of a file, as the default of a table.

    >>> cards: list[Card] = setting(TableFile("cards.csv"), "The deck", max_length=50)

    The path is relative to the Python file that names it, and may end in `#Sheet`. The file is
    read only when the default is needed. Its rows then travel and are stored like any other
    setting, so workers and replays do without it.
    """

    # The engine knows no file formats. `simbalance/__init__.py` supplies the reader.
    reader: ClassVar[Callable[[Path, Any, str], Any]]

    def __init__(self, path: str | Path) -> None:
        caller = Path(sys._getframe(1).f_globals.get("__file__", "script"))
        self.path = caller.resolve().parent / Path(path).expanduser()
        self._setting: tuple[Any, str] = (None, "")

    def belongs_to(self, model: type, name: str) -> None:
        self._setting = (model, name)

    def __call__(self) -> Any:
        return TableFile.reader(self.path, *self._setting)
