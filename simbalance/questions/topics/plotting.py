"""How set-ups are laid out in figures, and the two figures that any metrics can have."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from simbalance.questions.topics.measure import measure_claims, ranking_claims
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, dot_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Scope
from simbalance.reporting.labels import label, topic_of
from simbalance.reporting.places import Places
from simbalance.reporting.reducers import Trend
from simbalance.stats.estimates import Measurement
from simbalance.stats.rows import CellRows

MOST_ROWS = 24
MOST_MARKS = 60
MOST_UNCUT = 36  # a dozen variants, each with three line-ups
INTERVALS = "Thin lines are 95% intervals, where they are long enough to see."
T = TypeVar("T")


class Layout:
    """A panel for each player count, and a colour for each variant or else for each line-up."""

    def __init__(self, cells: Iterable[Measurement]) -> None:
        rows = [measured.cell for measured in cells]
        self.places = Places(map(Scope.of, rows))
        self.has_series = self.places.by_variant or self.places.by_lineup
        self.is_crowded = len(set(map(self.series, rows))) > MOST_SERIES or len(rows) > MOST_ROWS

    def series(self, cell: CellRows) -> str:
        if self.places.by_variant:
            return cell.variant
        return cell.lineup if self.places.by_lineup else ""

    def panel(self, cell: CellRows) -> str:
        players = words.count(cell.players, "player")
        if self.places.by_variant and self.places.by_lineup:
            return f"{players}, {cell.lineup}"
        return players

    def mark(self, cell: CellRows, value: words.Ranged, row: str = "", x: float = 0) -> Mark:
        return Mark(value, row, x, self.series(cell), self.panel(cell))

    def own_row(self, cell: CellRows, value: words.Ranged) -> Mark:
        """For a figure with a row for each set-up."""
        if not self.has_series:
            return Mark(value, row=self.panel(cell))
        series = "" if self.is_crowded else self.series(cell)
        return Mark(value, row=self.series(cell), series=series, panel=self.panel(cell))


def extremes(items: Sequence[T], size: Callable[[T], float]) -> tuple[list[T], str]:
    """All the items or, of too many, those at either end; and a note that says so."""
    if len(items) <= MOST_UNCUT:
        return list(items), ""
    ranked, half = sorted(items, key=size), MOST_ROWS // 3
    note = f" Of {len(items):,}, only the {half} at either end are shown, and that is partly luck."
    return [*ranked[:half], *ranked[-half:]], note


def by_setup(cells: Sequence[Measurement], metric: str, name: str) -> list[Figure]:
    """One metric, with a row for each set-up."""
    having = [measured for measured in cells if metric in measured]
    if len(having) < 2:
        return []
    layout, first = Layout(cells), having[0].cell
    what = label(metric, first.game, first.sides)
    values: dict[Measurement, words.Ranged] = {measured: measured[metric] for measured in having}
    if having[0].metrics[metric].statistic == "spread":
        what += " (in points)"
        values = {
            m: words.Point(100 * v.value, 100 * v.low, 100 * v.high) for m, v in values.items()
        }
    least, *_, most = sorted(values.values(), key=lambda estimate: estimate.value)
    low, high = (words.rough(estimate, ranged=False) for estimate in (least, most))
    title = f"The {what} is about {low}" if low == high else f"The {what} runs from {low} to {high}"
    if any(measured[metric].capped for measured in having):
        title += " or more"
    if (verdict := measure_claims(cells, metric)[0].finding.verdict) in (Trend.RISES, Trend.FALLS):
        title = f"The {what} {verdict} as players are added"
    shown, cut = extremes(having, lambda measured: measured[metric].value)
    figure = dot_chart(
        name,
        title,
        [layout.own_row(measured.cell, values[measured]) for measured in shown],
        axis=words.capital(what),
        bars=True,
        note=INTERVALS + cut,
        topic=topic_of(metric, first.game),
        metrics=[metric],
    )
    return [figure]


def by_metric(
    cells: Sequence[Measurement], rows: Mapping[str, str], name: str, title: str, axis: str
) -> list[Figure]:
    """A row for each metric, given with its name. Empty if that would be too much to take in."""
    layout = Layout(cells)
    marks = [
        layout.mark(measured.cell, measured[metric], words.capital(row))
        for measured in cells
        for metric, row in rows.items()
        if metric in measured
    ]
    if layout.is_crowded or not 1 < len(marks) <= MOST_MARKS:
        return []
    topic = topic_of(next(iter(rows)), cells[0].cell.game)
    return [
        dot_chart(
            name, title, marks, axis=axis, bars=True, note=INTERVALS, topic=topic, metrics=[*rows]
        )
    ]


def ranking(
    cells: Sequence[Measurement], rows: Mapping[str, str], name: str, family: str, axis: str
) -> list[Figure]:
    """Members of one family, the largest first, under a title that names the largest."""
    found = [claim.finding for claim in ranking_claims(cells, list(rows))]
    firsts = dict.fromkeys(f.subject for f in found if f.verdict == Trend.DIFFERS)
    title = f"{family}: none is clearly first"
    if len(firsts) > 1:
        title = f"{family}: which comes first depends on {Layout(cells).places.cause}"
    elif firsts:
        title = f"{family}: {next(iter(firsts))} comes first"
        if any(finding.verdict != Trend.DIFFERS for finding in found):
            title += ", but not clearly in every set-up"
    order = sorted(rows, key=lambda row: -sum(cell[row].value for cell in cells if row in cell))
    return by_metric(cells, {metric: rows[metric] for metric in order}, name, title, axis)
