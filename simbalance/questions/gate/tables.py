"""The drift gate's checks as table rows and as a picture."""

import math
from collections.abc import Sequence

from simbalance.questions.gate.judging import Check
from simbalance.questions.gate.outcomes import CellOutcome, Outcome
from simbalance.reporting import words
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import PALETTE, Figure, Table
from simbalance.reporting.words import Point
from simbalance.stats.estimates import Estimate

SEVERITY = ("error", "drift", "inconclusive", "pass")
COLUMNS = ("Metric", "Baseline", "Now", "Difference", "Tolerance", "Verdict")
_MOST_ROWS, _MOST_DOTS = 30, 20
_STYLES = {"pass": 0, "drift": 1, "inconclusive": 4}  # blue, red and amber
NO_VALUE = "–"

Named = tuple[str, CellOutcome, Check]


def named_checks(outcome: Outcome) -> list[Named]:
    """Each check under its metric's name, with its cell's if there are several."""
    names = words.cell_names([cell.rows for cell in outcome.cells])
    return [
        (f"{check.metric} ({name})" if len(names) > 1 else check.metric, cell, check)
        for name, cell in zip(names, outcome.cells, strict=True)
        for check in cell.found.checks
    ]


def worst_first(checks: Sequence[Named]) -> list[Named]:
    def rank(named: Named) -> tuple[int, float]:
        check = named[2]
        moved = abs(check.value) / check.tolerance if check.tolerance else math.inf
        return SEVERITY.index(check.verdict), -moved if moved == moved else 0

    return sorted(checks, key=rank)


def _worst(checks: Sequence[Named], most: int) -> list[Named]:
    kept = {id(check) for _, _, check in worst_first(checks)[:most]}
    return [named for named in checks if id(named[2]) in kept]


def judged(check: Check) -> Point:
    """The difference or, for a limit, the metric itself."""
    return Point(check.value, *check.interval, check.share)


def allowed(check: Check) -> str:
    """Such as "±1 point" or "at most 30%"."""
    if check.tolerance is not None:
        margin = check.tolerance
        return "±" + (words.count(100 * margin, "point") if check.share else words.number(margin))
    low, high = (
        words.number(100 * end, 6) + "%" if check.share else words.number(end, 6)
        for end in check.limit
    )
    if math.isinf(check.limit[0]):
        return f"at most {high}"
    return f"at least {low}" if math.isinf(check.limit[1]) else f"{low} to {high}"


def value_text(one: Estimate | None, digits_of: Estimate | None = None) -> str:
    if one is None or not one.defined:
        return NO_VALUE
    return words.plain(digits_of if digits_of and digits_of.defined else one, one.value)


def row(name: str, check: Check) -> list[str]:
    """Under `COLUMNS`. A limit's interval is that of the metric, and stands under Now."""
    now, difference = value_text(check.now), NO_VALUE
    if now != NO_VALUE and check.tolerance is None:
        now, difference = words.amount(judged(check)), "(fixed limit)"
    elif now != NO_VALUE:
        difference = "identical games" if check.identical else words.change(judged(check))
    verdict = "DRIFT" if check.verdict == "drift" else check.verdict
    return [name, value_text(check.before, check.now), now, difference, allowed(check), verdict]


def checks_table(outcome: Outcome, *, whole: bool = False, headline: bool = True) -> Table:
    """Unless `whole`, a long table is cut down to the checks that fared worst."""
    checks = named_checks(outcome)
    shown = checks if whole else _worst(checks, _MOST_ROWS)
    cut = f" (the {len(shown)} worst of {len(checks)} checks)" if len(shown) < len(checks) else ""
    return Table(
        title=f"{outcome.file}: {outcome.verdict}{cut}",
        columns=COLUMNS,
        rows=[row(name, check) for name, _, check in shown],
        headline=headline,
    )


def drift_plot(outcome: Outcome, name: str, title: str) -> Figure | None:
    """Every difference in units of its own tolerance, so that one band serves them all."""
    drifts = [n for n in named_checks(outcome) if n[2].tolerance and not math.isnan(n[2].value)]
    shown = _worst(drifts, _MOST_DOTS)
    if not shown:
        return None

    def point(check: Check) -> Point:
        value, low, high = (each / check.allowed[1] for each in (check.value, *check.interval))
        return Point(value, low, high)

    cut = f" These are the {len(shown)} worst of {len(drifts)}." if len(shown) < len(drifts) else ""
    return dot_chart(
        name,
        title,
        [Mark(point(check), row=label, series=check.verdict) for label, _, check in shown],
        axis="Change since the baseline, in tolerances",
        references=[Reference(-1, "within tolerance", to=1)],
        changes=True,
        values=False,
        colours={verdict: PALETTE[place] for verdict, place in _STYLES.items()},
        note="A metric passes when its whole interval is inside the band, and has drifted when "
        f"the whole interval is outside.{cut}",
    )
