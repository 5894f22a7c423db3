"""A hint from the best player at hand. It sees what the seat sees, and leaves the game as it is."""

from functools import cached_property

from simbalance.engine.model.records import raw
from simbalance.engine.model.state import GameState
from simbalance.engine.play.playthrough import Playthrough
from simbalance.questions.common.kinds import DEFAULT, TRAINED, played_by
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.trained import at_hand
from simbalance.runs.workers.runner import interruptibly

SEARCH = "mcts"


class Adviser:
    """Nothing is loaded or compiled until the first hint."""

    def __init__(self, cell: Cell, compiled: bool) -> None:
        self._cell, self._compiled = cell, compiled

    @cached_property
    def name(self) -> str:
        if not self._compiled:
            return DEFAULT  # a search would take minutes
        return TRAINED if at_hand(self._cell) else SEARCH

    @cached_property
    def _play(self) -> Playthrough[GameState]:
        cell = played_by(self._cell, [self.name])
        return Playthrough(interruptibly(lambda: cell.table(notify=notice)))

    def move_in(self, state: GameState) -> int:
        play = self._play
        start = play.bookmark()
        raw(play.state)[:] = bytes(raw(state))
        try:
            return interruptibly(play.choose)
        finally:
            play.go_back(start)
