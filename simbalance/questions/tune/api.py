"""`tune`: which settings meet a goal?"""

from typing import Unpack

from simbalance.errors import RunError
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.opinion.method import with_second_opinion
from simbalance.questions.tune import TUNE
from simbalance.questions.tune.best_file import BEST, best_file, can_be_written
from simbalance.questions.tune.document import tune_document
from simbalance.questions.tune.finalists import Finals, TuneDetails
from simbalance.questions.tune.tuning import Tuning
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run


def tune(target: Target, **options: Unpack[Options]) -> Result:
    """Search settings, or a strategy's parameters, for the smallest change that meets the goals.

    >>> result = tune("pig", vary={"head_start.2": "0..30"}, goals={"win.seat.1": 0.5})
    >>> result.findings, result.to_json()["best"], result.scan("goals").collect()

    A goal is a value, a range such as "..60", "min" or "max". `budget` is the most games in all.
    The results folder holds the finalists' games, and `best.toml`. It needs the extra `tune`.
    With `second_opinion`, other kinds of player then play the finalists, beyond the budget.
    """
    experiment = experiment_for(TUNE, target, options)
    return ask(TUNE, experiment, command_line("tune", [target], options))


def _plan(experiment: Experiment) -> Plan[TuneDetails]:
    planner = Planner(experiment)
    tuning = Tuning(planner)
    found = tuning.find()
    written = can_be_written(planner)

    def write_best(result: Result) -> None:
        path = tuning.folder / BEST
        try:
            path.write_text(best_file(planner, result.to_json()["best"]), encoding="utf-8")
        except OSError as error:
            raise RunError(
                f"Cannot write {path} ({error.strerror}). Make room, and run it again."
            ) from error

    return Plan(
        tuning.cells(found),
        TuneDetails(identity=tuning.identity, search=found, written=written),
        play=lambda runner: tuning.play(runner, found),
        folder=tuning.folder,
        afterwards=write_best if written else None,
    )


def _answer(stored: Run, details: TuneDetails) -> Answer:
    finals = Finals(details.search, cell_rows(stored))
    file = str(stored.folder / BEST) if stored.folder and details.written else None
    document = tune_document(finals, provenance(stored), file)
    measured = [table for tables in finals.tables.values() for table in tables]
    return Answer(document, finals.records() | {"experiment": file}, measured=measured)


METHOD = with_second_opinion(Method(TuneDetails, _plan, _answer), unasked=False)
