"""`compare`: what changes between variants, two versions of a game, or two stored runs?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, Unpack

from simbalance.errors import InputError
from simbalance.questions.common.folders import as_asked, folder_for_report
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import (
    Details,
    Method,
    Plan,
    as_requested,
    ask,
    details_of,
    experiment_for,
    publish,
)
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import provenance
from simbalance.questions.common.variants import Variant, measure
from simbalance.questions.compare import COMPARE
from simbalance.questions.compare.document import compare_document
from simbalance.questions.compare.stored_runs import changes_between, matches, named_cells
from simbalance.questions.run.answers import Asked, compare_answer, plan_for
from simbalance.questions.topics.asked import leading_with
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run, load_run
from simbalance.runs.store.manifest import MANIFEST
from simbalance.stats import comparisons, records

_FOR_STORED_RUNS = (
    "out",
    "report",
    "seconds_per_turn",
    "metrics",
    "jobs",
    "overwrite",
    "question",
    "focus",
)


def compare(target: Target, *others: Variant, **options: Unpack[Options]) -> Result:
    """Set each variant against the first, on the same dice and deals.

    >>> compare("pig", "target=100", "target=50").differences
    >>> compare("pig", {"target": 50})          # against the game as it is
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
    if stored := [each for each in others if _holds_run(each)]:
        raise InputError(
            f"{stored[0]} is a results folder, but {target} is not. Give two results folders, "
            "or a game and its variants."
        )
    experiment = experiment_for(COMPARE, target, given, others)
    typed = experiment.variants if any(isinstance(each, Mapping) for each in others) else others
    command = command_line("compare", [target, *typed], given)
    return ask(COMPARE, experiment, command)


def _plan(experiment: Experiment) -> Plan[Asked]:
    cells = Planner(experiment).cells()
    if len({cell.variant for cell in cells}) < 2:
        raise experiment.error(
            "There is nothing to compare. Name two variants, as in `simbalance compare GAME "
            "KEY=A KEY=B`, or give the experiment file two [variants.NAME] tables.",
            "variants",
        )
    return plan_for(cells, experiment)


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
    folders = [Path(str(each)).expanduser() for each in arguments]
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
    answer = _stored_answer(runs[0], matched, command, out)
    result = Result(None, as_requested(answer, details_of(runs[0], Details)))
    publish(result, out)
    return result


def _stored_answer(
    first: Run, matched: Sequence[tuple[Run, list[tuple[int, int]]]], command: str, out: Path | None
) -> Answer:
    rows, asked = named_cells(first), first.manifest.details.get("metrics", ())
    used = sorted({old for _, found in matched for _, old in found})
    before = {old: measure(rows[old], asked) for old in used}
    source = provenance(first)
    pairs, notes = [], list(source.notes)
    for run, found in matched:
        rows = named_cells(run)
        pairs += [(measure(rows[new], asked), before[old]) for new, old in found]
        notes += changes_between(run, first, found)
    cells = [*before.values(), *(variant for variant, _ in pairs)]
    compared = comparisons.compare(pairs, first.manifest.details.get("gate"))
    data = {
        "out": str(out) if out else None,
        "seed": first.manifest.seed,
        "estimates": records.estimate_records(cells),
        "differences": records.difference_records(compared),
    }
    source = replace(source, command=command, notes=notes)
    document = compare_document(cells, compared, source)
    return Answer(leading_with(asked, document, cells, compared), data)


METHOD = Method(Asked, _plan, lambda run, asked: compare_answer(run))
