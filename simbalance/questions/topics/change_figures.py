"""Figures of what changes, for comparisons and sweeps alike."""

from collections.abc import Mapping, Sequence

from simbalance.questions.topics.shifts import Shift
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.reporting.words import Point
from simbalance.stats.differences import Difference
from simbalance.stats.metrics import matching

KEY_MEASURES = (
    "turns.mean",
    "win.seat.*",
    "won.*",
    "win.strategy.*",
    "win.role.*",
    "score.mean",
    "margin.mean",
    "lead_held_50",
)
CORRECTED = "Whiskers are 95% intervals that hold for all the measures compared at once."
MOST_ROWS = 40
MINOR_TOPICS = (Topic.MEASURE, Topic.CHOICES)


def table_names(shifts: Sequence[Shift]) -> dict[Shift, str]:
    """Who sits at each shift's table; "" if it is the same for all."""
    by_players = len({shift.table.players for shift in shifts}) > 1
    by_lineup = len({(shift.table.players, shift.table.lineup) for shift in shifts}) > len(
        {shift.table.players for shift in shifts}
    )
    return {
        shift: ", ".join(
            [words.count(shift.table.players, "player")] * by_players
            + [shift.table.lineup] * by_lineup
        )
        for shift in shifts
    }


def full_names(shifts: Sequence[Shift]) -> dict[Shift, str]:
    """Just what sets each shift apart from the others."""
    tables = table_names(shifts)
    several = len({shift.name for shift in shifts}) > 1
    return {
        shift: ", ".join(filter(None, [shift.name * several, tables[shift]])) or shift.name
        for shift in shifts
    }


def size_figure(name: str, title: str, rows: Sequence[tuple[str, Difference]]) -> list[Figure]:
    """Changes in different units on one axis, each as a multiple of its own margin."""
    rows = [(text, change) for text, change in rows if change.margin]
    if not rows:
        return []
    points = [Point(c.value / c.margin, c.low / c.margin, c.high / c.margin) for _, c in rows]
    return [
        dot_chart(
            name,
            title,
            [
                Mark(point, row=f"{text}: {words.signed(change)}")
                for (text, change), point in zip(rows, points, strict=True)
            ],
            axis="Size of change (1 is the least that matters)",
            references=[Reference(0, "No change"), Reference(-1, "Too small to matter", to=1)],
            values=False,
            changes=True,
            note=CORRECTED,
        )
    ]


def metric_figure(shifts: Sequence[Shift], metric: str) -> list[Figure]:
    """One metric's change under each shift."""
    shifts = [shift for shift in shifts if metric in shift.differences]
    shifts = _most_moved(shifts, metric)
    if len(shifts) < 2:
        return []
    tables, names = table_names(shifts), full_names(shifts)
    differing = [shift for shift in shifts if shift.differences[metric].verdict == "differs"]
    top = max(differing or shifts, key=lambda shift: abs(shift.differences[metric].value))
    change, what = top.differences[metric], top.label(metric)
    if change.verdict == "differs":
        title = f"The {what} changes most with {names[top]}: {words.signed(change)}"
    elif all(shift.differences[metric].verdict == "same" for shift in shifts):
        title = f"The {what} hardly changes"
    else:
        title = f"No change in the {what} is shown"
    rows = list(dict.fromkeys(shift.name for shift in shifts))
    series: dict[str, list[Difference | None]]
    if len(rows) > 1 and 1 < len(set(tables.values())) <= MOST_SERIES:
        series = {table: [None] * len(rows) for table in tables.values()}
        for shift in shifts:
            series[tables[shift]][rows.index(shift.name)] = shift.differences[metric]
    else:
        rows, series = list(names.values()), {what: [s.differences[metric] for s in shifts]}
    return [change_chart(f"change-{metric}", title, rows, series, what)]


def change_chart(
    name: str,
    title: str,
    rows: Sequence[str],
    series: Mapping[str, Sequence[Difference | None]],
    what: str,
) -> Figure:
    """Changes in one unit, over the band of those too small to matter."""
    margin = min(change.margin for each in series.values() for change in each if change)
    return dot_chart(
        name,
        title,
        [
            Mark(change, row=row, series=label)
            for label, changes in series.items()
            for row, change in zip(rows, changes, strict=True)
            if change
        ],
        axis=f"Change in the {what}",
        references=[
            Reference(0, "No change"),
            Reference(-margin, "Too small to matter", to=margin),
        ],
        changes=True,
        note=CORRECTED,
    )


def _most_moved(shifts: list[Shift], metric: str) -> list[Shift]:
    kept = sorted(shifts, key=lambda shift: -shift.differences[metric].size)[:MOST_ROWS]
    return [shift for shift in shifts if shift in kept]


def key_figures(shifts: Sequence[Shift]) -> list[Figure]:
    """A figure for each key measure; of the win shares, for the one that moves most."""
    sizes: dict[str, float] = {}
    for shift in shifts:
        for change in shift.key_measures():
            sizes[change.metric] = max(change.size, sizes.get(change.metric, 0))
    chosen = [
        max(names, key=sizes.__getitem__)
        for pattern in ("outcome.sole", *KEY_MEASURES)
        if (names := matching(pattern, sizes))
    ]
    return [figure for metric in chosen for figure in metric_figure(shifts, metric)]
