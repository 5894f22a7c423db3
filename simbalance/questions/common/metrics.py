"""Refusing a metric that the game lacks, before any game is stored."""

from collections.abc import Sequence

from simbalance.errors import InputError
from simbalance.questions.common.columns import check_expressions
from simbalance.questions.common.rows import cell_rows
from simbalance.reporting.focus import metrics_among
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.workers.runner import open_runner
from simbalance.stats.metrics import Metric, resolve
from simbalance.stats.rows import CellRows
from simbalance.stats.tolerances import check_tolerance


def check_metrics(cells: Sequence[Cell], experiment: Experiment) -> None:
    """Refuse an unknown metric, or a [gate] entry that cannot serve as a margin, before play."""
    check_expressions(cells, experiment)
    margins = experiment.gate if len({cell.variant for cell in cells}) > 1 else {}
    named = {"metrics": experiment.metrics, "focus": metrics_among(experiment.focus)}
    if not margins and not any(named.values()):
        return
    with open_runner(cells, experiment, stored=False) as runner:
        samples = cell_rows(runner.play([1] * len(cells)))
    for pattern, tolerance in margins.items():
        try:
            for name, metric in metrics_matching(samples, pattern).items():
                check_tolerance(pattern, tolerance, name, metric.share)
        except InputError as error:
            raise experiment.error(str(error), "gate", pattern) from None
    for key, patterns in named.items():
        try:
            for pattern in patterns:
                metrics_matching(samples, pattern)
        except InputError as error:
            raise experiment.error(str(error), key) from None


def metrics_matching(cells: Sequence[CellRows], pattern: str) -> dict[str, Metric]:
    """The metrics that fit the pattern in any cell. It is an error if there are none."""
    found: dict[str, Metric] = {}
    for cell in cells:
        try:
            found |= resolve(cell, [pattern])
        except InputError:
            if cell is cells[-1] and not found:
                raise
    return found
