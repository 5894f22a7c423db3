"""The names of moves. A game's `move_name` is interpreted, so it is asked as seldom as can be."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.records import clone, raw
from simbalance.engine.play.table import Sitting


class _Looked(BaseException):
    """No `except Exception` of the game's can hide it."""


class _NoState:
    """Stands in for a state, to find out whether a name depends on it."""

    def __getattribute__(self, name: str) -> NoReturn:
        raise _Looked

    def __repr__(self) -> NoReturn:
        raise _Looked


class Namer:
    """Gives each name a number, which is its place in `names`."""

    def __init__(self, sitting: Sitting) -> None:
        self._game, self._state = sitting.table.program.game, clone(sitting.blank)
        self._memory = np.frombuffer(raw(self._state), np.int32)
        self.names: dict[str, int] = {}
        self._fixed: dict[int, int | None] = {}  # by move; None if it takes the position to tell

    def numbers(self, moves: list[int], positions: NDArray[np.int32]) -> list[int]:
        """Of moves that are legal, each in the position beside it."""
        for move in set(moves).difference(self._fixed):
            try:
                self._fixed[move] = self._number(_NoState(), move)
            except (_Looked, Exception):
                self._fixed[move] = None
        found = []
        for row, move in enumerate(moves):
            number = self._fixed[move]
            if number is None:
                self._memory[:] = positions[row]
                number = self._number(self._state, move)
            found.append(number)
        return found

    def _number(self, state: Any, move: int) -> int:
        return self.names.setdefault(str(self._game.name_of(state, move)), len(self.names))
