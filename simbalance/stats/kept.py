"""Tallies that are kept beside a long run's rows, so that its usual metrics need no reading.

There is a file for each of a cell's `windows`. It holds just what reading that window would give,
so the estimates are the same with it or without.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

from simbalance.stats.rowless import lists_in, stored_name, tallies_file
from simbalance.stats.rows import CellRows
from simbalance.stats.tally import Span, Tally, tally_windows


@cache
def _definitions() -> str:
    """A tally from another release is passed over, as a metric may have been corrected since."""
    sources = (Path(__file__).with_name(f"{name}.py") for name in ("metrics", "formulas", "tally"))
    return blake2b(
        "".join(x.read_text("utf-8") for x in sources).encode(), digest_size=8
    ).hexdigest()


def _name(cell: CellRows, tally: Tally) -> str:
    return f"{stored_name(cell, tally.source)} | {_definitions()}"


def window_file(cell: CellRows, blanks: list[Tally], span: Span) -> bytes:
    (found,) = tally_windows(cell, blanks, [span]).values()
    return tallies_file({_name(cell, tally): tally for tally in found.values()})


@dataclass(frozen=True, eq=False)
class KeptTallies:
    files: Mapping[Span, Path | bytes]

    @cached_property
    def _lists(self) -> dict[Span, dict[str, Any]]:
        found = {}
        for span, file in self.files.items():
            with suppress(FileNotFoundError):  # the run has grown since it was loaded
                found[span] = lists_in(file)
        return found

    def find(self, cell: CellRows, blank: Tally, span: Span) -> Tally | None:
        if lists := self._lists.get(span, {}).get(_name(cell, blank)):
            found = Tally.from_lists(blank.source, *lists)
            return found if found.covers(blank) else None
        return None
