"""Figures of a sweep: what the settings do to each measure that they move."""

from collections.abc import Sequence

from simbalance.questions.topics.change_figures import (
    change_title,
    metric_change,
    moved_metrics,
    retitled,
)
from simbalance.questions.topics.figures import GROUPS, lengths, outcomes, win_shares
from simbalance.questions.topics.plotting import MOST_ROWS, Layout
from simbalance.questions.topics.shifts import Shift
from simbalance.reporting import words
from simbalance.reporting.charts import Mark, line_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.labels import topic_of
from simbalance.reporting.reducers import Trend, trend
from simbalance.stats.comparisons import tables
from simbalance.stats.estimates import Measurement


def sweep_figures(
    cells: Sequence[Measurement], keys: Sequence[str], main: Sequence[Shift]
) -> list[Figure]:
    figures = []
    for metric in moved_metrics(main):
        figures += _curve(cells, keys, main, metric) or metric_change(main, metric)
    told = {figure.topic for figure in figures}
    wins = [figure for group in GROUPS for figure in win_shares(cells, group)]
    others = [figure for figure in [*outcomes(cells), *lengths(cells)] if figure.topic not in told]
    return [*figures, *wins, *retitled(others, main)]


def _curve(
    cells: Sequence[Measurement], keys: Sequence[str], main: Sequence[Shift], metric: str
) -> list[Figure]:
    """A metric against the one setting that is varied, if that runs through numbers."""
    groups = tables(measured for measured in cells if metric in measured)
    if len(keys) > 1 or len(main) < 2 * len(groups) or not all(shift.step for shift in main):
        return []
    layout, what = Layout(cells), main[0].label(metric)
    margin = min(shift.differences[metric].margin for shift in main if metric in shift.differences)
    marks, trends = [], set()
    for group in groups[:MOST_ROWS]:
        line = {float(str(m.cell.settings[keys[0]])): m[metric] for m in group}
        marks += [Mark(line[x], x=x, panel=layout.panel(group[0].cell)) for x in line]
        trends.add(trend([line[x] for x in sorted(line)], margin) if len(line) > 1 else None)
    title = change_title(main, [metric])
    if trends in ({Trend.RISES}, {Trend.FALLS}):
        title = f"The {what} {trends.pop()} as {keys[0]} goes up"
    figure = line_chart(
        f"curve-{metric}",
        title,
        marks,
        x_axis=keys[0],
        y_axis=words.capital(what),
        note="Shading is the 95% interval.",
        topic=topic_of(metric, cells[0].cell.game),
        metrics=[metric],
    )
    return [figure]
