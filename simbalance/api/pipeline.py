"""The steps that the commands share: play the cells, answer the question, write the report."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import simbalance
from simbalance.api.options import TAKES, Options, Target
from simbalance.api.result import Answer, Result
from simbalance.errors import InputError, RunError
from simbalance.reporting.basis import Provenance
from simbalance.reporting.files import remove_report, write_report
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment, given_options, make_experiment
from simbalance.runs.spec.parsing import typed
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import CellRecord
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.studies.playing import play_enough
from simbalance.studies.questions import Variant, with_variants

_LONGEST_VALUE = 60
COMMANDS = [name for name in simbalance.__all__ if name.islower()]


def experiment_for(
    command: str, target: Target, options: Mapping[str, Any], variants: Sequence[Variant] = ()
) -> Experiment:
    """A file may hold keys for other commands, but an argument must not go unheeded."""
    for key, value in given_options(options).items():
        if key in Options.__annotations__ and key not in TAKES[command] and value is not False:
            raise InputError(
                f"{command} takes no {key}. Its options are {', '.join(TAKES[command])}."
            )
    experiment = with_variants(make_experiment(target, options), variants)
    # A tuning measures its changes from what --set gives.
    for key in experiment.overridden_flags() if command != "tune" else ():
        notice(f"The experiment sets {key} in each variant, and that comes on top of --set.")
    return experiment


def ask(
    question: str,
    cells: Sequence[Cell],
    experiment: Experiment,
    command: str,
    details: dict[str, Any] | None = None,
    play: Callable[[Runner], Run] = play_enough,
) -> Result:
    """Play the cells into their results folder, and answer as the command `question` does."""
    facts: dict[str, Any] = {"question": question, "command": command, "details": details or {}}
    with open_runner(cells, experiment, **facts) as runner:
        if experiment.overwrite and runner.run.folder:
            remove_report(runner.run.folder)
        run = play(runner)
        result = result_of(run)
        if experiment.report:
            publish(result, run.folder)
    return result


def result_of(run: Run) -> Result:
    """Each command's module has `answer(run)`, which needs the manifest and the rows alone."""
    question = run.manifest.question
    module = import_module(f"simbalance.api.{question}") if question in COMMANDS else None
    answer: Callable[[Run], Answer] | None = getattr(module, "answer", None)
    if answer is None:
        raise InputError(f'{run.folder} was made by "{question}", which is unknown here. Upgrade.')
    return Result(run, lambda: answer(run))


def publish(result: Result, folder: Path | None) -> None:
    """Write the result's report into `folder`."""
    if folder is not None:
        document = result._answer.document
        try:
            result.report = write_report(document, folder)
        except OSError as error:
            raise RunError(
                f"Cannot write the report to {folder} ({error.strerror}). The games are kept: "
                "make room, and run the same command again."
            ) from error


def provenance(run: Run) -> Provenance:
    """The seed, the command, the settings that all cells changed, and who `default` is."""
    cells, notes = run.cells, []
    first = cells[0]
    shared = [
        _setting_text(first, key)
        for key in first.changed_settings
        if all(cell.settings.get(key) == first.settings[key] for cell in cells)
    ]
    if shared:
        notes.append(f"Changed settings: {', '.join(shared)}.")
    for strategy in (each for cell in cells for each in cell.strategies):
        if strategy.name.casefold() == "default":
            own = strategy.played_by == "default"
            what = "the game's own heuristic" if own else "greedy, which looks one move ahead"
            notes.append(f"The strategy default is {what}.")
        elif strategy.file and not strategy.name.casefold().endswith(".py"):
            notes.append(f"The strategy {strategy.name} is your {Path(strategy.file).name}.")
        if strategy.adviser:
            notes.append(f"The strategy {strategy.label} draws on default's choices.")
    manifest = run.manifest
    return Provenance(seed=manifest.seed, command=manifest.command, notes=[*dict.fromkeys(notes)])


def _setting_text(cell: CellRecord, key: str) -> str:
    text = typed(cell.settings[key])
    return f"{key}={text}" if len(text) <= _LONGEST_VALUE and "{" not in text else f"{key} (custom)"
