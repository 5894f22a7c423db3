"""Figures of a sweep."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.sweep.grid import SUPERLATIVES
from simbalance.questions.topics import change_figures
from simbalance.questions.topics.figures import Named, ranking
from simbalance.questions.topics.run_findings import contested
from simbalance.questions.topics.shifts import Shift, largest
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, exactly, line_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.labels import label
from simbalance.stats.comparisons import tables
from simbalance.stats.differences import Difference
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import setting_text

MOST_INTERACTIONS_DRAWN = 8


def sweep_figures(
    cells: Sequence[Measurement],
    keys: Sequence[str],
    main: Sequence[Shift],
    crossed: Sequence[Shift],
) -> list[Figure]:
    return [
        *(_curves(cells, keys) or change_figures.key_figures(main)),
        *_interaction_figure(crossed),
        *_rankings(cells),
    ]


def _table_name(one: Measurement) -> str:
    return f"{words.count(one.cell.players, 'player')}, {one.cell.lineup}"


def _ranked_interactions(crossed: Sequence[Shift]) -> list[tuple[Shift, Difference]]:
    found = [(shift, change) for shift in crossed for change in largest(shift.key_measures())]
    return sorted(found, key=lambda pair: -pair[1].size)


def _interaction_figure(crossed: Sequence[Shift]) -> list[Figure]:
    ranked = _ranked_interactions(crossed)[:MOST_INTERACTIONS_DRAWN]
    if not ranked:
        return []
    names = change_figures.full_names(crossed)
    rows = [(f"{names[shift]}; {shift.label(change.metric)}", change) for shift, change in ranked]
    title = f"{ranked[0][0].name} interact most: together they are not the sum of their parts"
    return change_figures.size_figure("interactions", title, rows)


def _curves(cells: Sequence[Measurement], keys: Sequence[str]) -> list[Figure]:
    """For one setting that runs through numbers, the key measures against it."""
    groups = tables(cells)
    if len(keys) != 1 or len(groups) > MOST_SERIES:
        return []
    typed = [one.cell.settings[keys[0]] for one in groups[0]]
    values = [float(value) for value in typed if isinstance(value, int | float)]
    if len(set(values)) < max(3, len(typed)):
        return []
    order = sorted(range(len(values)), key=values.__getitem__)
    names = words.cell_names([group[0].cell for group in groups])
    winning = "win.seat.1" if contested(cells[0]) else "outcome.sole"
    figures = []
    for metric in ("turns.mean", winning, "score.mean", "margin.mean", "comeback"):
        if not all(metric in one for one in groups[0]):
            continue
        first, last = (groups[0][order[end]][metric] for end in (0, -1))
        what = label(metric, cells[0].cell.game)
        title = (
            f"As {keys[0]} goes from {min(values):g} to {max(values):g}, the {what} goes from "
            f"{words.plain(first)} to {words.plain(first, last.value)}"
        ) + f" ({names[0]})" * (len(groups) > 1)
        fair = []
        if metric == "win.seat.1" and len({one.cell.players for one in cells}) == 1:
            fair = [
                Mark(exactly(1 / cells[0].cell.players), x=x, series="Fair share") for x in values
            ]
        figures.append(
            line_chart(
                f"curve-{metric}",
                title,
                [
                    Mark(group[place][metric], x=values[place], series=name)
                    for name, group in zip(names, groups, strict=True)
                    for place in order
                    if metric in group[place]
                ],
                x_axis=keys[0],
                y_axis=words.capital(what),
                guides=fair,
                note="Shading is the 95% interval.",
            )
        )
    return figures


def _rankings(cells: Sequence[Measurement]) -> list[Figure]:
    groups = tables(cells)[:MOST_SERIES]
    figures = []
    for place, group in enumerate(groups, 1):
        series, key = _short_names(group)
        for metric in dict.fromkeys(
            metric for metric, _ in SUPERLATIVES.values() if metric != "outcome.sole"
        ):
            for figure in ranking(series, metric, f"ranking-{metric}-{place}"):
                where = f"{_table_name(group[0])}. " * (len(groups) > 1)
                note = f"{figure.note} The ends of a ranking are partly luck."
                figures.append(replace(figure, title=where + figure.title + key, note=note))
    return figures


def _short_names(group: Sequence[Measurement]) -> tuple[Named, str]:
    """Names that fit on one line, by values alone if need be, and then the key to read them."""
    by_values = {", ".join(map(setting_text, one.cell.settings.values())): one for one in group}
    if len(by_values) < len(group) or max(len(one.cell.variant) for one in group) < 28:
        return {one.cell.variant: one for one in group}, ""
    return by_values, f". Rows give: {', '.join(group[0].cell.settings)}"
