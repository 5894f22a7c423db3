"""Differences in words, figures and tables, for comparisons and sweeps alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart
from simbalance.reporting.document import Figure, Table
from simbalance.reporting.labels import label, topic
from simbalance.reporting.words import Point
from simbalance.stats.comparisons import Comparison, agreement
from simbalance.stats.differences import Difference
from simbalance.stats.metrics import matching
from simbalance.stats.rows import CellRows

KEY_MEASURES = (
    "turns.mean",
    "win.seat.*",
    "win.strategy.*",
    "win.role.*",
    "score.mean",
    "margin.mean",
    "comeback",
)
CORRECTED = "Whiskers are 95% intervals that hold for all the measures compared at once."
MOST_ROWS = 40
# These explain a change rather than being one that players feel, so they come last.
MINOR_TOPICS = ("counters", "choices")


@dataclass(frozen=True, eq=False)
class Shift:
    """What one change to the rules does at one table: one player count and line-up."""

    name: str
    against: str
    table: CellRows
    differences: Mapping[str, Difference]

    def label(self, metric: str) -> str:
        return label(metric, self.table.game)

    def key_measures(self) -> list[Difference]:
        names = [name for each in KEY_MEASURES for name in matching(each, self.differences)]
        if self.table.game.cooperative or self.table.players == 1:
            names = ["outcome.sole", *(name for name in names if not name.startswith("win.seat"))]
        return [self.differences[name] for name in names]

    def plain_measures(self) -> list[Difference]:
        """The means and shares, less those that only repeat another."""
        repeats = ("minutes.", "score.seat.", "leader_won_", "decisions.", "sole_leader_")
        return [
            change
            for name, change in self.differences.items()
            if not name.startswith(repeats)
            and (name.endswith(".mean") or name.startswith(("win.", "outcome.")) or "." not in name)
        ]


def shift_of(comparison: Comparison) -> Shift:
    variant, against = comparison.variant.cell, comparison.against.cell
    return Shift(variant.variant, against.variant, variant, comparison.differences)


def largest(changes: Iterable[Difference]) -> list[Difference]:
    """Those that differ, the largest in practical terms first."""
    return sorted((one for one in changes if one.verdict == "differs"), key=lambda one: -one.size)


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


def moves(shift: Shift, change: Difference) -> str:
    """Such as "the mean score rises by 4.1 (4.0 to 4.2), from 38.1 to 42.2"."""
    ends = sorted((abs(change.low), abs(change.high)))
    size = Point(abs(change.value), ends[0], ends[1], change.share)
    by = words.plain(size).replace("%", " points")
    return (
        f"the {shift.label(change.metric)} {'rises' if change.value > 0 else 'falls'} by "
        f"{'at least ' * change.capped}{by} ({words.interval(size)}), from "
        f"{words.plain(change, change.before)} to {words.plain(change, change.after)}"
    )


def verdict_text(change: Difference) -> str:
    if change.verdict == "differs":
        return "differs"
    if change.verdict == "same":
        return f"same within {words.gap(change.margin, change.share)}"
    if change.capped:
        return "hidden by unfinished games"
    needed = f" (about {words.roughly(change.games_needed)})" if change.games_needed else ""
    return f"not enough games{needed}"


def _tables_noun(shifts: Sequence[Shift]) -> tuple[str, str]:
    """What varies from table to table, as in "every ..." and "depends on ..."."""
    counts = {shift.table.players for shift in shifts}
    if len({(shift.table.players, shift.table.lineup) for shift in shifts}) == len(counts):
        return "player count", "the number of players"
    if len(counts) == 1:
        return "line-up", "who plays"
    return "line-up and player count", "who plays, and how many"


def _at_each_table(shifts: Sequence[Shift], name: str, metric: str) -> dict[Shift, Difference]:
    return {s: s.differences[metric] for s in shifts if s.name == name and metric in s.differences}


def elsewhere(shifts: Sequence[Shift], shift: Shift, metric: str) -> str:
    """A sentence on whether the shift does the same to the metric at the other tables."""
    found = _at_each_table(shifts, shift.name, metric)
    if len(found) < 2:
        return ""
    every, cause = _tables_noun(shifts)
    tables = table_names(shifts)
    others = words.listed(
        f"{words.signed(change)} with {tables[other]}"
        for other, change in found.items()
        if other is not shift
    )
    opening = {
        "holds": f"That holds for every {every}",
        "depends": f"That depends on {cause}",
        "unsettled": f"Whether that holds for every {every} is not settled",
    }
    return f" {opening[agreement(list(found.values()))]}: {others}."


def agreement_finding(shifts: Sequence[Shift]) -> str:
    """Which changes hold at every table, and which depend on who plays."""
    if not any(table_names(shifts).values()):
        return ""
    sizes: dict[str, dict[str, tuple[bool, float]]] = {"holds": {}, "depends": {}}
    several = len({shift.name for shift in shifts}) > 1
    for shift in shifts:
        for change in largest(shift.plain_measures()):
            found = list(_at_each_table(shifts, shift.name, change.metric).values())
            if len(found) > 1 and (verdict := agreement(found)) in sizes:
                what = f"the {shift.label(change.metric)}"
                if verdict == "holds":
                    what += " rises" if change.value > 0 else " falls"
                minor = topic(change.metric, shift.table.game) in MINOR_TOPICS
                rank = minor, -max(each.size for each in found)
                sizes[verdict][what + f" under {shift.name}" * several] = rank
    holds, depends = (sorted(each, key=each.__getitem__) for each in sizes.values())
    every, cause = _tables_noun(shifts)
    first = f"No change is shown to hold for every {every}."
    if holds:
        first = f"For every {every}, {words.listed(holds, most=4)}."
    if not depends:
        return f"{first} No change is shown to depend on {cause}."
    return f"{first} What happens to {words.listed(depends, most=4)} depends on {cause}."


def agreement_tables(shifts: Sequence[Shift]) -> list[Table]:
    tables = table_names(shifts)
    columns = list(dict.fromkeys(tables.values()))
    if not 1 < len(columns) <= 2 * MOST_SERIES:
        return []
    every, cause = _tables_noun(shifts)
    verdicts = {"holds": "yes", "depends": f"no: depends on {cause}", "unsettled": "not settled"}
    rows = {}
    for shift in shifts:
        for change in [*shift.key_measures(), *largest(shift.plain_measures())]:
            found = _at_each_table(shifts, shift.name, change.metric)
            at = {tables[other]: words.change(each) for other, each in found.items()}
            if len(found) > 1:
                rows[shift.name, change.metric] = [
                    shift.name,
                    words.capital(shift.label(change.metric)),
                    *(at.get(column, "–") for column in columns),
                    verdicts[agreement(list(found.values()))],
                ]
    return [
        Table(
            title=f"Does each change hold for every {every}?",
            columns=["Change", "Measure", *columns, "Holds for all"],
            rows=list(rows.values()),
        )
    ]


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


def difference_table(title: str, shift: Shift, changes: Iterable[Difference]) -> Table:
    return Table(
        title=title,
        columns=["Measure", shift.against, shift.name, "Change", "Verdict", "Metric"],
        rows=[
            [
                words.capital(shift.label(change.metric)),
                words.plain(change, change.before),
                words.plain(change, change.after),
                words.change(change),
                verdict_text(change),
                change.metric,
            ]
            for change in changes
        ],
    )


def method(judged: int) -> str:
    return (
        "Changes are measured block by block, so shared luck cancels. Their intervals hold for all "
        f"{judged:,} comparisons at once. A change is too small to matter below one percentage "
        "point for a share, or a tenth of the game-to-game standard deviation otherwise, unless "
        "the experiment's [gate] table gives a tolerance."
    )
