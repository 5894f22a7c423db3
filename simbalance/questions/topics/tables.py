"""The tables of estimates and of changes that reports share."""

from collections.abc import Iterable, Mapping, Sequence

from simbalance.questions.topics.shift_words import verdict_text
from simbalance.questions.topics.shifts import Shift
from simbalance.reporting import words
from simbalance.reporting.document import Table
from simbalance.reporting.finding import HEADINGS, Topic
from simbalance.reporting.labels import has_meaning, label, topic_of
from simbalance.reporting.places import Places
from simbalance.stats.differences import Difference
from simbalance.stats.estimates import Estimate, Measurement

MOST_TERMINAL_ROWS = 12
MOST_COLUMNS = 6
MOST_ROWS = 400
_FINISHED_ONLY = {Topic.SCORE, Topic.ENDINGS, Topic.LEAD}
_ORDER = "The changes that players would notice most come first."


def entry(estimate: Estimate | None) -> str:
    """An estimate in a table."""
    if estimate is None:
        return "–"
    seen = estimate.key.statistic in ("min", "max")
    text = words.plain(estimate) if seen else words.amount(estimate)
    return f"≥ {text}" if estimate.capped else text


def _names(cells: Sequence[Measurement]) -> list[str]:
    return words.cell_names([measured.cell for measured in cells])


def metric_table(
    title: str,
    cells: Sequence[Measurement],
    columns: Mapping[str, str],
    *,
    headline: bool = False,
    topic: Topic | None = None,
) -> Table:
    """A row for each cell, and a column for each metric (name to heading) that any cell has."""
    shown = [metric for metric in columns if any(metric in measured for measured in cells)]
    return Table(
        title=title,
        columns=["Set-up", *(columns[metric] for metric in shown)],
        rows=[
            [name, *(entry(measured.get(metric)) for metric in shown)]
            for name, measured in zip(_names(cells), cells, strict=True)
        ],
        headline=headline and len(cells) <= MOST_TERMINAL_ROWS,
        topic=topic,
    )


def overview(cells: Sequence[Measurement], *, headline: bool = True) -> list[Table]:
    if len(cells) == 1:
        return []
    columns = {
        "turns.mean": "Mean turns",
        "seat_spread": "Gap in wins between seats",
        "side_spread": "Gap in wins between sides",
        "score.mean": f"Mean {cells[0].cell.game.score_name}",
        "margin.mean": "Mean margin",
    }
    columns = {
        metric: heading
        for metric, heading in columns.items()
        if any(has_meaning(metric, measured.cell) for measured in cells)
    }
    if not any(measured.cell.contested for measured in cells):
        columns = {"outcome.sole": "Games won", **columns}
    if any(measured["outcome.unfinished"].value for measured in cells):
        columns["outcome.unfinished"] = "Unfinished"
    return [metric_table("At a glance", cells, columns, headline=headline)]


def value_table(
    title: str,
    cells: Sequence[Measurement],
    metrics: Iterable[str],
    *,
    topic: Topic | None = None,
    note: str = "",
) -> Table:
    """A row for each metric, and a column for each cell."""
    rows = []
    for metric in metrics:
        cell = next((measured for measured in cells if metric in measured), cells[0]).cell
        meaning = cell.game.counters.get(metric.removesuffix(".mean"))
        meaning = meaning or label(metric, cell.game, cell.sides)
        entries = [entry(measured.get(metric)) for measured in cells]
        rows.append([words.capital(meaning), *entries, metric])
    heads = _names(cells) if len(cells) > 1 else ["Value (95% interval)"]
    columns = ["Measure", *heads, "Metric"]
    return Table(title=title, columns=columns, rows=rows, note=note, topic=topic)


def estimate_tables(cells: Sequence[Measurement]) -> list[Table]:
    """Every estimate, by topic. Too many cells for a page are left to the data frames."""
    if len(cells) > MOST_COLUMNS:
        return []
    metrics: dict[Topic, dict[str, None]] = {}
    for measured in cells:
        for metric in measured.estimates:
            if has_meaning(metric, measured.cell):
                metrics.setdefault(topic_of(metric, measured.cell.game), {})[metric] = None
    stalled = any(measured["outcome.unfinished"].value for measured in cells)
    tables = []
    for topic, names in metrics.items():
        note = "Scores, margins and leads are of finished games only."
        note = note if stalled and topic in _FINISHED_ONLY else ""
        title = f"{HEADINGS[topic]}: all the numbers"
        tables.append(value_table(title, cells, names, topic=topic, note=note))
    return tables


def change_table(
    title: str,
    changes: Iterable[tuple[Shift, Difference]],
    *,
    topic: Topic | None = None,
    note: str = "",
) -> list[Table]:
    """A row for each change; none if there are no changes."""
    found = list(changes)
    shifts = dict.fromkeys(shift for shift, _ in found)
    places = Places(shift.scope for shift in shifts)
    rows = [
        [
            words.capital(places.name(shift.scope)) or shift.name,
            words.capital(shift.label(change.metric)),
            words.plain(change, change.before),
            words.plain(change, change.after),
            words.change(change),
            verdict_text(change),
        ]
        for shift, change in found[:MOST_ROWS]
    ]
    columns = ["Set-up", "Measure", "Before", "After", "Change", "Verdict"]
    if len(againsts := {shift.against for shift in shifts}) == 1:
        columns[2:4] = againsts.pop(), "In that set-up"
    if len(shifts) == 1:
        (shift,) = shifts
        columns[2:4] = shift.against, shift.name
        columns, rows = columns[1:], [row[1:] for row in rows]
    if len(found) > MOST_ROWS:
        note = f"{note} The first {MOST_ROWS} are shown; the data frames have them all.".strip()
    return [Table(title=title, columns=columns, rows=rows, note=note, topic=topic)] if rows else []


def change_tables(shifts: Sequence[Shift]) -> list[Table]:
    """For each topic, all the changes that a reader is told of."""
    by_topic: dict[Topic, list[tuple[Shift, Difference]]] = {}
    for shift in shifts:
        for (topic, _), changes in shift.subjects.items():
            by_topic.setdefault(topic, []).extend((shift, change) for change in changes)
    tables = []
    for topic, found in by_topic.items():
        found.sort(key=lambda pair: -pair[1].size)
        title = f"{HEADINGS[topic]}: every change"
        tables += change_table(title, found, note=_ORDER, topic=topic)
    return tables


def method(shifts: Sequence[Shift]) -> str:
    """The small print on how changes are judged."""
    judged = sum(len(shift.differences) for shift in shifts)
    return (
        "Changes are measured on the same dice and deals, so that luck cancels. Their intervals "
        f"hold for all {judged:,} comparisons at once. A change is too small to matter below one "
        "percentage point for a share, or otherwise a tenth of the usual swing from game to game, "
        "unless the experiment's [gate] table gives a tolerance."
    )
