"""`tune`: which settings meet a goal?"""

from typing import Unpack

from simbalance.analysis.finalists import Finals, Search
from simbalance.analysis.records import difference_records, estimate_records
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import ask, experiment_for, provenance
from simbalance.api.result import Answer, Result
from simbalance.errors import RunError
from simbalance.reporting.tune_report import tune_document
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.studies.rows import cell_rows
from simbalance.studies.tune.best_file import BEST, best_file, can_be_written
from simbalance.studies.tune.tuning import Tuning


def tune(target: Target, **options: Unpack[Options]) -> Result:
    """Search settings, or a strategy's parameters, for the smallest change that meets the goals.

    >>> result = tune("pig", vary={"head_start.2": "0..30"}, goals={"win.seat.1": 0.5})
    >>> result.findings, result.to_json()["best"], result.scan("goals").collect()

    A goal is a value, a range such as "..60", "min" or "max". `budget` is the most games in all.
    The results folder holds the finalists' games, and `best.toml`. It needs the extra `tune`.
    """
    planner = Planner(experiment_for("tune", target, options))
    tuning = Tuning(planner)
    found = tuning.find()
    written = can_be_written(planner)
    result = ask(
        "tune",
        tuning.cells(found),
        planner.experiment.replace(out=tuning.folder),
        command_line("tune", [target], options),
        {"identity": tuning.identity, "search": found.to_json(), "written": written},
        lambda runner: tuning.play(runner, found),
    )
    if written:
        path = tuning.folder / BEST
        try:
            path.write_text(best_file(planner, result.to_json()["best"]), encoding="utf-8")
        except OSError as error:
            raise RunError(
                f"Cannot write {path} ({error.strerror}). Make room, and run it again."
            ) from error
    return result


def answer(stored: Run) -> Answer:
    details = stored.manifest.details
    finals = Finals(Search.from_json(details["search"]), cell_rows(stored))
    file = str(stored.folder / BEST) if stored.folder and details["written"] else None
    data = finals.records() | {
        "experiment": file,
        "estimates": estimate_records(one for each in finals.tables.values() for one in each),
        "differences": difference_records(finals.comparisons),
    }
    return Answer(tune_document(finals, provenance(stored), file), data)
