"""A gate never trains, and uses no player that only this machine's cache holds."""

from collections.abc import Sequence

from simbalance.runs.loading.catalog import FoundPlayer
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.trained import misfit, without_training


def gate_cells(experiment: Experiment) -> list[Cell]:
    return [without_training(cell) for cell in Planner(experiment).cells()]


def misfits(cells: Sequence[Cell]) -> list[str]:
    """A sentence for each learned player that has not learned its cell's rules."""
    told = []
    for cell in cells:
        for contender in cell.contenders:
            found = contender.found
            if isinstance(found, FoundPlayer) and (reason := misfit(found.content, cell)):
                told.append(
                    f"The player {contender.label} no longer fits the rules: it {reason}. It "
                    "plays as it is, so a change may come from its ignorance. To replace it, run "
                    "`simbalance train`, name that file as the strategy, and renew the baseline."
                )
    return list(dict.fromkeys(told))
