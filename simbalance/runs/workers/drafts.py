"""Deciding when to give up draft code, which compiles quickly and plays slowly.

The code is optimised once playing the drafts would cost more than optimising them. The time that
earlier runs spent on the same drafts counts, so a command that is repeated ends up fast.
"""

from collections.abc import Sequence
from contextlib import suppress

from simbalance.engine.native.cache import SPENT, cache_path
from simbalance.engine.play.table import Table

_SECONDS_TO_OPTIMISE_A_BYTE = 50e-6
_GAIN = 8  # about how many times faster optimised code plays
_LEAST_SECONDS_TO_JUDGE = 0.1


class Drafts:
    """The drafts at some tables, which `workers` play side by side."""

    def __init__(self, tables: Sequence[Table], workers: int) -> None:
        # Where a strategy runs in Python, optimising the rest would not show.
        compiled = [table for table in tables if table.compiled]
        codes = [table.program.code for table in compiled]
        codes += [each.program.code for table in compiled for each in table.entrants]
        sizes = {code.key: code.size for code in codes if code and code.draft}
        self._earlier = {key: _spent_on(key) for key in sizes}
        self._cost = sum(sizes.values()) * _SECONDS_TO_OPTIMISE_A_BYTE
        self._workers, self._seconds, self._games = workers, 0.0, 0

    def note(self, games: int, seconds: float) -> None:
        self._games += games
        self._seconds += seconds / self._workers

    def are_outgrown(self, games_left: int) -> bool:
        if not self._earlier or self._seconds < _LEAST_SECONDS_TO_JUDGE:
            return False
        to_come = self._seconds / self._games * games_left
        return max(self._earlier.values()) + self._seconds + to_come > self._cost

    def seconds_for(self, seconds_as_drafts: float) -> float:
        """How long that work will take, given that the code may be optimised on the way."""
        if not self._earlier:
            return seconds_as_drafts
        return min(seconds_as_drafts, self._cost + seconds_as_drafts / _GAIN)

    def save(self) -> None:
        for key, earlier in self._earlier.items():
            with suppress(OSError):
                cache_path(key, SPENT).write_text(str(earlier + self._seconds))


def _spent_on(key: str) -> float:
    try:
        return float(cache_path(key, SPENT).read_text())
    except (OSError, ValueError):
        return 0.0
