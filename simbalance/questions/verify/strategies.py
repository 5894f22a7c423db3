"""Checking strategies: those that were named, and the user's own `default`."""

from dataclasses import replace

from simbalance.engine.play import crosscheck
from simbalance.engine.play.chunk import Fault, play_chunk
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.questions.verify.checks import RUNS_INTERPRETED, Log
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.lineups import Contender, Contenders


def users_default(experiment: Experiment, cell: Cell) -> Contender | None:
    """The strategy that `run` would play, if the user wrote it and has named no other."""
    if experiment.strategies or experiment.lineups:
        return None
    default = Contenders(cell.game).make("default", home=experiment.home("strategies"))
    return None if default.found.shipped else default


class StrategyChecks:
    """The work, a cross-check's worth for each game that is followed, is shared by the cells."""

    def __init__(self, log: Log, games: int, cells: int, default: Contender | None) -> None:
        self._log, self._default = log, default
        self._work = max(crosscheck.WORK * games // cells, crosscheck.WORK)
        self._compared = False
        self._slow: dict[str, str] = {}

    def check(self, cell: Cell, table: Table) -> None:
        if self._log.faults.keys() & {"strategies", "compiled", "looking"}:
            return
        with self._log.catching("strategies"):
            if self._default:
                cell = replace(cell, contenders=(self._default,) * cell.players)
                table = cell.untried_table(notify=notice)
                _play_a_few(table)
            pairs = list(zip(cell.contenders, table.lineup, strict=True))
            pairs += [(c.adviser, e.adviser) for c, e in pairs if c.adviser and e.adviser]
            own = {entrant.label: entrant for player, entrant in pairs if not player.found.shipped}
            for entrant in own.values():
                self._compare(table, entrant)

    def _compare(self, table: Table, entrant: Entrant) -> None:
        if refusal := entrant.program.refusal:
            lines = (f"{shown(at.file)}, line {at.line}: {at.cause}" for at in refusal.problems)
            self._slow[entrant.label] = "; ".join(lines).rstrip(".")
        elif table.program.compiled:
            self._compared = True
            if found := crosscheck.strategy_disagreement(table, entrant, self._work):
                crosscheck.remember(entrant.program.key, found)
                self._log.fail("strategies", f"in {entrant.label}, {found}. {RUNS_INTERPRETED}")

    def conclude(self) -> None:
        for label, cause in self._slow.items():
            self._log.warnings.append(f"Strategy {label} is slow, as it runs interpreted: {cause}.")
        if not self._compared:
            self._log.skipped["strategies"] = "no compiled strategy of your own played; see -s"


def _play_a_few(table: Table) -> None:
    """For the sake of any error."""
    games = 100 if table.compiled else 2
    try:
        play_chunk(Sitting(table, 0, -(-games // table.seating.block_size)))
    except Fault as fault:
        raise fault.__cause__ or fault from None
