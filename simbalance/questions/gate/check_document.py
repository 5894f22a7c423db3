"""What `check` says: the verdict, what moved, what was changed, and what to do next."""

from collections import Counter
from collections.abc import Iterator, Sequence

from simbalance.questions.gate.judging import Check
from simbalance.questions.gate.outcomes import CellOutcome, Failure, Outcome
from simbalance.questions.gate.tables import (
    SEVERITY,
    allowed,
    checks_table,
    drift_plot,
    judged,
    named_checks,
    value_text,
    worst_first,
)
from simbalance.reporting import words
from simbalance.reporting.basis import caveats
from simbalance.reporting.document import MOST_FINDINGS, Document, Table
from simbalance.reporting.labels import label

_INTERVALS = (
    "Ranges in brackets allow for the baseline's own luck, for every check and for every look at "
    "the games: all hold together 95% of the time."
)
_MOST_CHANGES = 12


def overall(results: Sequence[Outcome | Failure]) -> str:
    return min((one.verdict for one in results), key=SEVERITY.index)


def gate_document(results: Sequence[Outcome | Failure], command: str) -> Document:
    outcomes = [one for one in results if isinstance(one, Outcome)]
    several = len(results) > 1
    if several:
        ranked = sorted(results, key=lambda one: SEVERITY.index(one.verdict))
        told = [f"{one.file}: {' '.join(sentences(one))}" for one in ranked if _eventful(one)]
        told.insert(0, _tally(results))
    else:
        told = sentences(results[0])
    tables = [
        checks_table(one, headline=not several or one.games > 0 or one.verdict != "pass")
        for one in outcomes
    ]
    figures = [
        drift_plot(one, f"drift-{number}" if several else "drift", _plot_title(one, several))
        for number, one in enumerate(outcomes, 1)
    ]
    return Document(
        title=f"Drift gate: {overall(results)}",
        remarks=told,
        basis=[*told[MOST_FINDINGS:], *_basis(outcomes)],
        tables=[_files_table(results), *tables] if several else tables,
        figures=[figure for figure in figures if figure],
        command=command,
    )


def _eventful(one: Outcome | Failure) -> bool:
    return isinstance(one, Failure) or one.verdict != "pass" or len(sentences(one)) > 1


def _tally(results: Sequence[Outcome | Failure]) -> str:
    counts = Counter[str](one.verdict for one in results)
    if counts["pass"] == len(results):
        return f"Each of the {len(results)} files passes."
    said = ("could not be checked", "drifted", "stayed inconclusive", "passed")
    parts = [f"{counts[v]} {text}" for v, text in zip(SEVERITY, said, strict=True) if counts[v]]
    return f"Of {len(results)} files, {words.listed(parts)}."


def _files_table(results: Sequence[Outcome | Failure]) -> Table:
    rows = [
        [one.file, "", "", "", one.verdict]
        if isinstance(one, Failure)
        else [
            one.file,
            str(len(list(one.checks))),
            f"{one.identical_games:,}",
            f"{one.games:,}",
            one.verdict,
        ]
        for one in results
    ]
    columns = ("File", "Checks", "Identical games", "Fresh games", "Verdict")
    return Table(title="Files", columns=columns, rows=rows, headline=True)


def _plot_title(outcome: Outcome, several: bool) -> str:
    counts = Counter(check.verdict for _, check in outcome.checks if check.tolerance)
    total = words.count(counts.total(), "metric")
    if counts["drift"]:
        title = f"{counts['drift']} of {total} moved beyond tolerance"
    elif counts["inconclusive"]:
        title = f"{counts['inconclusive']} of {total} could not be decided"
    else:
        title = "Every metric stayed within its tolerance"
    return f"{outcome.file}: {title}" if several else title


def sentences(one: Outcome | Failure) -> list[str]:
    """About one file, the most important first."""
    if isinstance(one, Failure):
        return [str(one.error)]
    tell = {"pass": _passed, "drift": _drifted, "inconclusive": _undecided}[one.verdict]
    verdict, *advice = tell(one)
    return [text for text in (verdict, changed(one), *advice, too_small(one)) if text]


def _passed(outcome: Outcome) -> Iterator[str]:
    checks = words.count(len(list(outcome.checks)), "check")
    limits = any(check.tolerance is None for _, check in outcome.checks)
    if all(cell.identical_games for cell in outcome.cells):
        held = ", and every limit holds" if limits else ""
        games = words.count(outcome.identical_games, "game")
        yield f"The {games} replayed are identical to the baseline's{held}."
    else:
        within = "within its tolerance or limit" if limits else "within its tolerance"
        yield f"Every metric is shown to be {within}: {checks} on {outcome.games:,} fresh games."


def _drifted(outcome: Outcome) -> Iterator[str]:
    failed = [each for each in worst_first(named_checks(outcome)) if each[2].verdict == "drift"]
    (_, cell, check), *others = failed
    also = f" Also outside: {words.listed(dict.fromkeys(n for n, _, _ in others))}."
    yield describe(outcome, cell, check) + (also if others else "")
    if any(check.tolerance is None for _, _, check in failed):
        yield "A broken limit needs other rules or another limit: a new baseline does not lift it."
    else:
        yield f"If that is intended, {_accept(outcome)}."


def _undecided(outcome: Outcome) -> Iterator[str]:
    open_ = [each for each in worst_first(named_checks(outcome)) if each[2].verdict != "pass"]
    stuck = [each for each in open_ if each[1].found.games_needed(each[2]) is None]
    _, cell, check = (stuck or open_)[0]
    count = f"{len(open_)} of {words.count(len(list(outcome.checks)), 'check')}"
    yield (
        f"After {words.count(outcome.games, 'game')}, {count} could not be decided. "
        + describe(outcome, cell, check)
    )
    if games := outcome.games_needed:
        needed = words.roughly(games)
        yield f"About {needed} games are needed: run again with --budget {needed.replace(',', '')}."
    elif check.hidden_by_cap:
        yield "Unfinished games hide its true value, so more games cannot help. Raise max_rounds."
    elif check.tolerance is None:
        yield "It is too near the limit for more games to settle it. Move the limit or the rules."
    else:
        yield (
            "That is so near the edge that more games cannot settle it against this baseline. "
            f"Undo the change or widen the tolerance; or, to accept it, {_accept(outcome)}."
        )


def _accept(outcome: Outcome) -> str:
    first = "put it in the file, " if outcome.what_if else ""
    return f"{first}run `{outcome.renew}` and commit the new baseline"


def describe(outcome: Outcome, cell: CellOutcome, check: Check) -> str:
    """One check in a sentence."""
    names = words.cell_names([each.rows for each in outcome.cells])
    where = f" ({names[outcome.cells.index(cell)]})" if len(names) > 1 else ""
    what = f"The {label(check.metric, cell.rows.game)}{where}"
    if check.now is None or not check.now.defined:
        return f"{what} has not been measured."
    if check.tolerance is None:
        return f"{what} is {words.amount(judged(check))}; the limit is {allowed(check)}."
    return (
        f"{what} went from {value_text(check.before, check.now)} to {value_text(check.now)}, a "
        f"change of {words.change(judged(check))}; the tolerance is {allowed(check)}."
    )


def changed(outcome: Outcome) -> str:
    listed = words.listed(outcome.changes, _MOST_CHANGES)
    return " ".join([f"Changed since the baseline: {listed}."] * bool(listed) + [*outcome.notes])


def too_small(outcome: Outcome) -> str:
    if not outcome.baseline_games_needed:
        return ""
    each = " for each set-up" if len(outcome.cells) > 1 else ""
    return (
        "The baseline has too few games for these tolerances, so a harmless change may not pass. "
        f"It takes about {words.roughly(outcome.baseline_games_needed)}{each}, which "
        f"`{outcome.renew}` plays."
    )


def _basis(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if len(outcomes) == 1:
        one = outcomes[0]
        fresh = f"; fresh games: {one.games:,}, seed {one.seed}" if one.games else ""
        yield f"Baseline: {one.baseline_games:,} games in {one.baseline}{fresh}."
    if any(one.identical_games for one in outcomes):
        yield "A change that touches none of the games replayed goes unseen; --seed plays others."
    cells = [cell for one in outcomes for cell in one.cells]
    checks = [check for cell in cells for check in cell.found.checks]
    if any(one and one.capped for check in checks for one in (check.before, check.now)):
        yield "Unfinished games count with the length at which they were stopped."
    yield from caveats(cell.rows.game for cell in cells)
    if any(one.games for one in outcomes):
        yield _INTERVALS
