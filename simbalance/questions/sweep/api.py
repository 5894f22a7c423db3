"""`sweep`: every combination of some settings."""

from typing import Unpack

from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import (
    Method,
    Plan,
    ask,
    experiment_for,
)
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.opinion.method import with_second_opinion
from simbalance.questions.sweep import SWEEP
from simbalance.questions.sweep.answer import setting_shifts, sweep_answer
from simbalance.questions.topics.asking import Asked, plan_for
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run


def sweep(target: Target, **options: Unpack[Options]) -> Result:
    """Play every combination of the values in `vary`, and say what each setting does.

    >>> result = sweep("pig", vary={"target": "50..100:25", "head_start.2": [0, 4]})
    >>> result.findings, result.to_pandas("effects"), result.to_pandas("standouts")

    The options are those of `run`.
    """
    experiment = experiment_for(SWEEP, target, options)
    return ask(SWEEP, experiment, command_line("sweep", [target], options))


def _plan(experiment: Experiment) -> Plan[Asked]:
    cells = Planner(experiment).cells()
    if all(cell.varied == cells[0].varied for cell in cells):
        raise experiment.error(
            "A sweep needs a setting with two or more values. Add --vary KEY=A,B or "
            "--vary KEY=1..5, or a [vary] table to the experiment file.",
            "vary",
        )
    return plan_for(cells, experiment)


def _answer(stored: Run, asked: Asked) -> Answer:
    return sweep_answer(cell_rows(stored), asked, provenance(stored))


METHOD = with_second_opinion(Method(Asked, _plan, _answer), setting_shifts)
