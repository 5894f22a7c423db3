"""`compare`: what changes between variants, two versions of a game, or two stored runs?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, Unpack

from pydantic import Field

from simbalance.errors import InputError
from simbalance.questions.common.folders import as_asked, folder_for_report
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import (
    Method,
    Plan,
    as_requested,
    ask,
    details_of,
    experiment_for,
    publish,
)
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.common.variants import Variant
from simbalance.questions.compare import COMPARE
from simbalance.questions.compare.answer import answer_of_pairs, compare_answer
from simbalance.questions.compare.cards import (
    RowWorth,
    editions_between,
    editions_within,
    measure_changed_cards,
    with_card_changes,
)
from simbalance.questions.compare.stored_runs import changes_between, matches, named_cells
from simbalance.questions.opinion.method import with_second_opinion
from simbalance.questions.topics.asking import Asked, measure, plan_for
from simbalance.runs.spec.experiment import Experiment, lineup_name
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run, load_run
from simbalance.runs.store.manifest import MANIFEST
from simbalance.runs.workers.runner import Runner

_FOR_STORED_RUNS = (
    "out",
    "report",
    "seconds_per_turn",
    "metrics",
    "columns",
    "jobs",
    "overwrite",
    "question",
    "focus",
)


def compare(target: Target, *others: Variant, **options: Unpack[Options]) -> Result:
    """Set each variant against the first, on the same dice and deals.

    >>> compare("pig", "target=100", "target=50").differences
    >>> compare("pig", {"target": 50})          # against the game as it is
    >>> compare("pig", players=1, strategies=["hold:at=15", "hold:at=25"])   # with no rivals
    >>> compare("old.py", "new.py")             # two versions of a game
    >>> compare("runs/before", "runs/after")    # two stored runs; nothing is played

    A variant is "base", a name from the experiment file, or settings. The options are those
    of `run`.
    """
    given: dict[str, Any] = dict(options)
    if _is_folder(target) and (_holds_run(target) or any(map(_is_folder, others))):
        return _compare_stored([target, *others], given)
    if not isinstance(listed := given.get("variants"), Mapping | None):
        others += (listed,) if isinstance(listed, str) else tuple(listed)
        del given["variants"]
    if stored := [other for other in others if _holds_run(other)]:
        raise InputError(
            f"{stored[0]} is a results folder, but {target} is not. Give two results folders, "
            "or a game and its variants."
        )
    experiment = experiment_for(COMPARE, target, given, others)
    typed = experiment.variants if any(isinstance(other, Mapping) for other in others) else others
    command = command_line("compare", [target, *typed], given)
    return ask(COMPARE, experiment, command)


class Compared(Asked):
    worths: list[RowWorth] = Field(default_factory=list)
    """Of the cards that differ. Their games are played in memory."""


def _plan(experiment: Experiment) -> Plan[Compared]:
    planner = Planner(experiment)
    game = planner.game.game
    alone = game.cooperative or (experiment.players or [game.usual_players]) == [1]
    if alone and len(experiment.variants) < 2 and len(experiment.strategies) > 1:
        # Strategies that have no rivals to play against are compared on the same luck instead.
        lineups = {lineup_name([strategy]): [strategy] for strategy in experiment.strategies}
        planner = Planner(experiment.replace(strategies=[], lineups=lineups))
    cells = planner.cells()
    if len(cells) == len({cell.players for cell in cells}):
        raise experiment.error(
            "There is nothing to compare. Name two variants, as in `simbalance compare GAME "
            "KEY=A KEY=B`, or two line-ups, or give the file two [variants.NAME] tables.",
            "variants",
        )
    plan = plan_for(cells, experiment)

    def play(runner: Runner) -> Run:
        runner.run.found_in_play = ("worths",)
        run = plan.play(runner)
        if worths := measure_changed_cards(runner):
            run.manifest.details["worths"] = [worth.model_dump(mode="json") for worth in worths]
            run.save_manifest()
        return run

    return Plan(plan.cells, Compared(**dict(plan.details)), play)


def _is_folder(argument: object) -> bool:
    try:
        return isinstance(argument, str | Path) and Path(argument).expanduser().is_dir()
    except (OSError, RuntimeError):
        # A long list of settings is not a possible file name.
        return False


def _holds_run(argument: object) -> bool:
    return _is_folder(argument) and (Path(str(argument)).expanduser() / MANIFEST).exists()


def _compare_stored(arguments: Sequence[object], options: Mapping[str, Any]) -> Result:
    for key, value in options.items():
        if key not in _FOR_STORED_RUNS and value is not None:
            raise InputError(
                f"Stored runs are compared as they are, so {key} does not apply. Leave it out."
            )
    folders = [Path(str(argument)).expanduser() for argument in arguments]
    if len(set(folders)) < max(2, len(folders)):
        raise InputError(
            "Give two different results folders: `simbalance compare BEFORE AFTER`. For the "
            "variants within one folder, use `simbalance report DIR`."
        )
    runs = [as_asked(load_run(folder), options) for folder in folders]
    matched = [(run, matches(run, runs[0])) for run in runs[1:]]
    out = None
    if options.get("report") is not False:
        digest = blake2b(str([run.manifest.hash for run in runs]).encode(), digest_size=4)
        out = folder_for_report(options.get("out") or Path("runs", f"compare-{digest.hexdigest()}"))
    command = command_line("compare", arguments, options)
    result = Result(None, _stored_answer(runs[0], matched, command, out))
    publish(result, out)
    return result


def _stored_answer(
    first: Run, matched: Sequence[tuple[Run, list[tuple[int, int]]]], command: str, out: Path | None
) -> Answer:
    rows, asked = named_cells(first), details_of(first, Asked)
    used = sorted({old for _, found in matched for _, old in found})
    before = {old: measure(rows[old], asked) for old in used}
    source = provenance(first)
    pairs, notes = [], list(source.notes)
    for run, found in matched:
        rows = named_cells(run)
        pairs += [(measure(rows[new], asked), before[old]) for new, old in found]
        notes += changes_between(run, first, found)
    cells = [*before.values(), *(variant for variant, _ in pairs)]
    answer = answer_of_pairs(cells, pairs, asked, replace(source, command=command, notes=notes))
    editions = [pair for run, found in matched for pair in editions_between(run, first, found)]
    answer = with_card_changes(answer, editions)
    data = {"out": str(out) if out else None, "seed": first.manifest.seed, **answer.data}
    return as_requested(replace(answer, data=data), asked)


def _answer(stored: Run, asked: Compared) -> Answer:
    answer = compare_answer(cell_rows(stored), asked, provenance(stored))
    return with_card_changes(answer, editions_within(stored, asked.worths))


METHOD = with_second_opinion(Method(Compared, _plan, _answer))
