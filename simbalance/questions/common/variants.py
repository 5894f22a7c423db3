"""The experiments that `length`, `compare` and `sweep` play."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from simbalance.errors import InputError, suggest
from simbalance.questions.common.rows import cell_rows
from simbalance.runs.loading.catalog import is_code_file
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.parsing import parse_assignments, typed
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import open_runner
from simbalance.stats.estimates import Measurement
from simbalance.stats.metrics import Metric, reported_metrics, resolve
from simbalance.stats.rows import CellRows
from simbalance.stats.tolerances import check_tolerance

Variant = str | Path | Mapping[str, object]
BASE = "base"


def at_every_count(experiment: Experiment) -> Experiment:
    """Unless it names some, the experiment at each player count that its other choices fit."""
    if experiment.players:
        return experiment
    game = Planner(experiment).game.game
    misfits: dict[int, InputError] = {}
    for players in game.players:
        try:
            Planner(experiment.replace(players=[players])).cells()
        except InputError as error:
            misfits[players] = error
    fitting = [players for players in game.players if players not in misfits]
    if not fitting:
        raise misfits[game.usual_players]
    for players, misfit in misfits.items():
        notice(f"Leaving out the {players}-player game. {misfit}")
    return experiment.replace(players=fitting)


def with_variants(experiment: Experiment, given: Sequence[Variant]) -> Experiment:
    """The experiment with just these variants.

    One alone, or other files of the game, are set against the game as it is.
    """
    variants: dict[str, Mapping[str, object]] = {}
    for variant in given:
        name, settings = _variant(experiment, variant)
        if name in variants:
            raise InputError(f'The variant "{name}" comes twice. Keep one.')
        variants[name] = settings
    all_files = all(settings == {"game": name} for name, settings in variants.items())
    if variants and all_files and str(experiment.game) not in variants:
        named = isinstance(experiment.game, str | Path)
        variants = {str(experiment.game) if named else BASE: {}, **variants}
    elif len(variants) == 1:
        variants = {BASE: {}, **variants}
    return experiment.replace(variants=variants) if variants else experiment


def _variant(experiment: Experiment, variant: Variant) -> tuple[str, Mapping[str, object]]:
    if isinstance(variant, Mapping):
        return ",".join(f"{key}={typed(value)}" for key, value in variant.items()) or BASE, variant
    name = str(variant).strip()
    known = {BASE: {}, **experiment.variants}
    alike = [each for each in known if each.casefold() == name.casefold()]
    if name in known or len(alike) == 1:
        name = name if name in known else alike[0]
        return name, known[name]
    if "=" in name:
        return name, parse_assignments(name)
    if is_code_file(name):
        return name, {"game": name}
    hint = f"{suggest(name, known)} " if experiment.variants else ""
    raise InputError(
        f'There is no variant "{name}". {hint}A variant is base, a name from the experiment '
        "file, or settings such as KEY=VALUE,KEY=VALUE."
    )


def check_metrics(cells: Sequence[Cell], experiment: Experiment) -> None:
    """Refuse an unknown metric, or a [gate] entry that cannot serve as a margin, before play."""
    margins = experiment.gate if len({cell.variant for cell in cells}) > 1 else {}
    if not margins and not experiment.metrics:
        return
    with open_runner(cells, experiment, stored=False) as runner:
        samples = cell_rows(runner.play([1] * len(cells)))
    for pattern, tolerance in margins.items():
        try:
            for name, metric in metrics_matching(samples, pattern).items():
                check_tolerance(pattern, tolerance, name, metric.share)
        except InputError as error:
            raise experiment.error(str(error), "gate", pattern) from None
    for pattern in experiment.metrics:
        try:
            metrics_matching(samples, pattern)
        except InputError as error:
            raise experiment.error(str(error), "metrics") from None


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


def measure(cell: CellRows, extra: Sequence[str] = ()) -> Measurement:
    """What a run reports, and whatever the cell has of the `extra` names and patterns."""
    names = reported_metrics(cell)
    for pattern in extra:
        with suppress(InputError):
            names += resolve(cell, [pattern])
    return Measurement(cell, names)
