"""`baseline` records the balance, `check` says whether it has moved, and `history` when."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any, Unpack

import polars as pl

from simbalance.errors import InputError, RunError, SimbalanceError
from simbalance.questions.common.options import Options, command_line
from simbalance.questions.common.pipeline import experiment_for
from simbalance.questions.common.question import Question
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.gate import BASELINE, CHECK, HISTORY, ci_files
from simbalance.questions.gate.baseline_file import SUFFIX, baseline_path, gate_file, is_foreign
from simbalance.questions.gate.checking import check_file
from simbalance.questions.gate.document import baseline_document, check_document
from simbalance.questions.gate.git import Repository
from simbalance.questions.gate.history import read_history
from simbalance.questions.gate.history_document import history_document
from simbalance.questions.gate.judging import Verdict, gravest
from simbalance.questions.gate.outcomes import Failure, Outcome, Renewal
from simbalance.questions.gate.recording import record
from simbalance.questions.gate.yardsticks import Archive
from simbalance.reporting.files import HTML, foreign_report, remove_report, write_report
from simbalance.runs.notices import notice
from simbalance.runs.store.manifest import MANIFEST

# Over several files, the first of these exit codes that occurs.
_PRECEDENCE = (2, 5, 4, 1, 3, 0)
_SKIP = 125  # to `git bisect run`


def baseline(
    file: str | Path,
    *,
    baseline: str | Path | None = None,
    markdown: str | Path | None = None,
    **options: Unpack[Options],
) -> Result:
    """Play an experiment file, and write FILE.baseline.json beside it, or at `baseline`.

    >>> baseline("balance.toml")

    It plays enough games for the tolerances in [gate] to be decidable, and at least the file's
    `games`. The argument `games` fixes their number instead. Called again, it shows what moved.
    `markdown` names a file to write that to, for a pull request.
    """
    path = gate_file(file)
    chosen = Path(baseline).expanduser() if baseline else None
    experiment = experiment_for(BASELINE, path, options)
    if is_foreign(target := baseline_path(path, chosen)):
        raise InputError(f"{target} exists and is no baseline. Give a name that ends in {SUFFIX}.")
    _clear(markdown)
    outcome, renewal = record(experiment, path, chosen, exactly=options.get("games") is not None)
    data = {
        "seed": outcome.seed,
        "estimates": outcome.estimates(),
        "baseline": outcome.baseline,
        "written": renewal is not Renewal.UNCHANGED,
        "games": outcome.baseline_games,
        "games_needed": outcome.baseline_games_needed or None,
        "changes": list(outcome.changes),
    }
    document = baseline_document(outcome, renewal)
    _write(markdown, ci_files.summary(document))
    return Result(None, Answer(document, data))


class CheckResult(Result):
    @property
    def verdict(self) -> str:
        """`pass`, `drift` or `inconclusive`; `error` if one of several files was not checked."""
        return str(self._answer.data["verdict"])

    @property
    def checks(self) -> pl.DataFrame:
        return self.scan("checks").collect()


def check(
    *files: str | Path | Sequence[str | Path],
    baseline: str | Path | None = None,
    junit: str | Path | None = None,
    markdown: str | Path | None = None,
    bisect: bool = False,
    **options: Unpack[Options],
) -> CheckResult:
    """Play today's code, and say whether the balance has moved since each file's baseline.

    >>> result = check("balance.toml", settings={"target": 90})
    >>> result.verdict, result.checks

    `budget` is the most fresh games for each file, and `seed` plays on other luck. `junit` and
    `markdown` name files to write. If no file can be checked, the gravest error is raised.

    `against` is a git ref: the answer then leads with what the branch changes against it.
    `anchor` is one that the metrics are held to as well. With `bisect`, a renewed baseline excuses
    nothing against `against`, and `.exit_code` is 0 (good), 1 (bad) or 125 (skip).
    """
    names = [name for file in files for name in ([file] if isinstance(file, str | Path) else file)]
    if not names:
        raise InputError("Name an experiment file to check, such as balance.toml.")
    if baseline and len(names) > 1:
        raise InputError("--baseline is the baseline of one file. Check the files one at a time.")
    chosen = Path(baseline).expanduser() if baseline else None
    if bisect and options.get("report") is None:
        options["report"] = bool(options.get("out"))
    folder = _report_folder(options, CHECK)
    _clear(junit, markdown)
    if bisect and (ref := options.get("against")) is not None:
        # No other commit would fare better, so this must end the bisection.
        Repository(Path(names[0]).expanduser()).commit(ref)
    results, seconds = [], []
    for name in dict.fromkeys(names):
        start = perf_counter()
        results.append(_checked(name, chosen, bisect, options))
        seconds.append(perf_counter() - start)
    document = check_document(
        results, command_line("check", names, {"baseline": chosen, "bisect": bisect, **options})
    )
    _write(junit, ci_files.junit(results, seconds))
    _write(markdown, ci_files.summary(document))

    errors = [checked.error for checked in results if isinstance(checked, Failure)]
    errors.sort(key=lambda error: _PRECEDENCE.index(error.exit_code))
    raised = errors.pop(0) if len(errors) == len(results) and not bisect else None
    for error in errors:
        notice(f"Error: {error}")
    if raised:
        raise raised
    code = min((checked.exit_code for checked in results), key=_PRECEDENCE.index)
    if bisect:
        code = _for_bisection(results)
    result = CheckResult(None, Answer(document, _data(results), code))
    if folder:
        played = any(isinstance(checked, Outcome) and checked.games for checked in results)
        accepted = any(isinstance(checked, Outcome) and checked.accepted for checked in results)
        if options.get("out") or options.get("report") or played or accepted or code:
            result.report = _write_report(result, folder)
        else:
            with suppress(OSError):
                remove_report(folder)
    return result


def assert_no_drift(
    *files: str | Path, baseline: str | Path | None = None, **options: Unpack[Options]
) -> CheckResult:
    """Raise AssertionError, with the gate's table, unless `check` passes.

    >>> def test_balance():
    ...     assert_no_drift("balance.toml")

    An inconclusive gate fails too. No report is written unless `out` names a folder for it.
    """
    __tracebackhide__ = True  # pytest shows the user's line, and not this function
    options.setdefault("report", bool(options.get("out")))
    if options.get("watch"):
        raise InputError("assert_no_drift takes no watch, since a test must end. Use check.")
    result = check(*files, baseline=baseline, **options)
    if result.verdict != Verdict.PASS:
        from simbalance.reporting.terminal import plain_text

        raise AssertionError(plain_text(result._answer.document))
    return result


def history(
    file: str | Path, *, baseline: str | Path | None = None, **options: Unpack[Options]
) -> Result:
    """Each metric in every committed version of the file's baseline, and the commits that moved it.

    >>> history("balance.toml", metrics=["win.*"]).scan("history").collect()

    Nothing is played, and none of the game's code is run. `metrics` are patterns to keep. The
    result has the frames `history` and `commits`, and the plots in `.figures`.
    """
    path = gate_file(file)
    chosen = Path(baseline).expanduser() if baseline else None
    patterns = experiment_for(HISTORY, None, options).metrics
    folder = _report_folder(options, HISTORY)
    archive = Archive(path, chosen)
    if not path.exists() and not archive.repository.commits(archive.names):
        raise InputError(f"There is no file {path}. Check its name and its folder.")
    found = read_history(archive, patterns)
    command = command_line("history", [file], {"baseline": chosen, **options})
    data = {"history": found.records(), "commits": found.commit_records()}
    result = Result(None, Answer(history_document(found, command), data))
    if folder:
        result.report = _write_report(result, folder)
    return result


def _write_report(result: Result, folder: Path) -> Path | None:
    try:
        return write_report(result._answer.document, folder, notice)
    except OSError as error:
        notice(f"Cannot write {folder / HTML} ({error.strerror}). The answer stands.")
        return None


def _for_bisection(results: Sequence[Outcome | Failure]) -> int:
    """Only a drift that is shown blames a commit, and only a pass clears it."""
    verdicts = {checked.verdict for checked in results}
    if Verdict.DRIFT in verdicts:
        return 1
    return 0 if verdicts == {Verdict.PASS} else _SKIP


def _checked(
    name: str | Path, baseline: Path | None, bisect: bool, options: Options
) -> Outcome | Failure:
    """One file's fault must not hide what the others show."""
    try:
        file = gate_file(name)
        experiment = experiment_for(CHECK, file, options)
        replay = options.get("seed") is None
        return check_file(experiment, file, baseline, replay=replay, bisect=bisect)
    except SimbalanceError as error:
        return Failure(str(name), error)
    except Exception as error:
        failure = RunError(f"{name}: {type(error).__name__}: {error}")
        failure.__cause__ = error
        return Failure(str(name), failure)


def _data(results: Sequence[Outcome | Failure]) -> dict[str, Any]:
    outcomes = [checked for checked in results if isinstance(checked, Outcome)]
    seeds = {outcome.seed for outcome in outcomes}
    return {
        "seed": seeds.pop() if len(seeds) == 1 else None,
        "verdict": gravest(checked.verdict for checked in results).value,
        "estimates": [row for outcome in outcomes for row in outcome.estimates(file=outcome.file)],
        "checks": [row for outcome in outcomes for row in outcome.checks()],
        "files": [checked.record() for checked in results],
    }


def _report_folder(options: Options, question: Question) -> Path | None:
    """The `out` of an experiment file is where its run goes, so only the argument counts."""
    if options.get("report") is False:
        return None
    folder = Path(options.get("out") or Path("runs", question.name)).expanduser()
    if (folder / MANIFEST).exists() or foreign_report(folder):
        raise InputError(f"{folder} holds another report. Choose another folder with --out.")
    return folder


def _clear(*files: str | Path | None) -> None:
    """A file left by an earlier command must not pass for the result of one that is interrupted."""
    for path in map(Path, filter(None, files)):
        if path.suffix.casefold() in (".toml", ".py", ".json"):
            # As when a flag's own value is left out, and it takes the first experiment file.
            raise InputError(f"{path} would be overwritten. Name a .xml or .md file to write.")
    for file in files:
        _write(file, "")


def _write(file: str | Path | None, text: str) -> None:
    if not file:
        return
    path = Path(file).expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", "replace")
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}). Choose another file.") from None
