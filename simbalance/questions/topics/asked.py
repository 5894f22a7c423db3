"""The metrics that the user asked for by name. They come first in a report."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.topics import changes
from simbalance.questions.topics.figures import MOST_ROWS, WHISKERS, Named, named, ranking
from simbalance.questions.topics.run_findings import unfinished
from simbalance.questions.topics.tables import MOST_TERMINAL_ROWS, entry
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, dot_chart
from simbalance.reporting.document import MOST_FINDINGS, Document, Figure, Table
from simbalance.reporting.labels import label
from simbalance.stats.comparisons import Comparison
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.metrics import matching

MOST_METRICS_TOLD = 6
# With more figures than this in one finding, the intervals are left to the table.
MOST_INTERVALS_TOLD = 6


def leading_with(
    patterns: Sequence[str],
    document: Document,
    cells: Sequence[Measurement],
    comparisons: Sequence[Comparison] = (),
) -> Document:
    """The document with a finding, figures and tables on these metrics in front."""
    if not patterns:
        return document
    series = named(cells)
    labels = {name: label(name, one.cell.game) for one in cells for name in one.metrics}
    groups = [matching(pattern, labels) for pattern in dict.fromkeys(patterns)]
    asked = {name: labels[name] for group in groups for name in group}
    if not asked:
        return document
    findings = list(document.findings)
    # The last finding sums up the others, so the one before it makes room.
    del findings[MOST_FINDINGS - 2 : -1]
    findings.insert(bool(unfinished(cells)), _finding(series, asked))
    figures = [
        figure
        for place, group in enumerate(groups, 1)
        for figure in _figures(series, {name: labels[name] for name in group}, f"asked-{place}")
    ]
    return replace(
        document,
        remarks=findings,
        figures=[*figures, *document.figures],
        tables=[_values(series, asked), *_changes(comparisons, asked), *document.tables],
    )


def _finding(series: Named, asked: dict[str, str]) -> str:
    brief = min(len(series), MOST_SERIES) * len(asked) > MOST_INTERVALS_TOLD
    told = [_sentence(series, name, asked[name], brief) for name in asked][:MOST_METRICS_TOLD]
    if len(asked) > len(told):
        told.append(f"The table has {len(asked) - len(told)} more.")
    return " ".join(told)


def _sentence(series: Named, metric: str, what: str, brief: bool) -> str:
    found = {cell: one[metric] for cell, one in series.items() if metric in one}
    if not found:
        return f"No game defines the {what}."
    each = {
        cell: _value(one, cell if len(series) > 1 else "", brief) for cell, one in found.items()
    }
    if len(found) > 1 and len({one.value for one in found.values()}) == 1:
        return f"The {what} is {_value(next(iter(found.values())), '', True)} in every set-up."
    if len(found) <= MOST_SERIES:
        return f"The {what} is {words.listed(each.values())}."
    least, *_, most = sorted(found, key=lambda cell: found[cell].value)
    return f"The {what} runs from {each[least]} to {each[most]}."


def _value(one: Estimate, cell: str, brief: bool) -> str:
    if brief:
        return "≥ " * one.capped + words.plain(one) + f" ({cell})" * bool(cell)
    return entry(one) + f" with {cell}" * bool(cell)


def _figures(series: Named, asked: dict[str, str], name: str) -> list[Figure]:
    shown = [metric for metric in asked if any(metric in one for one in series.values())]
    units = {one[metric].share for one in series.values() for metric in shown if metric in one}
    if len(shown) < 2 or len(series) > MOST_SERIES or len(units) > 1:
        return [
            figure
            for metric in shown[:MOST_METRICS_TOLD]
            for figure in ranking(series, metric, f"{name}-{metric}")
        ]
    shown = shown[:MOST_ROWS]
    points = [
        Mark(one[metric], row=words.capital(asked[metric]), series=cell)
        for metric in shown
        for cell, one in series.items()
        if metric in one
    ]
    tops = dict.fromkeys(
        asked[max(own, key=lambda metric: one[metric].value)]
        for one in series.values()
        if (own := [metric for metric in shown if metric in one])
    )
    return [
        dot_chart(
            name,
            f"Highest: the {' or the '.join(list(tops)[:3])}",
            points,
            axis="Share" if True in units else "Value",
            bars=True,
            note=WHISKERS,
        )
    ]


def _values(series: Named, asked: dict[str, str]) -> Table:
    """The shorter of the two lists goes across."""
    heads, cells = list(map(words.capital, asked.values())), list(series)
    grid = [[entry(one.estimates.get(metric)) for one in series.values()] for metric in asked]
    columns = ["Measure", *(cells if len(cells) > 1 else ["Value (95% interval)"])]
    rows = [[head, *row] for head, row in zip(heads, grid, strict=True)]
    if len(cells) > len(heads):
        columns, rows = ["Set-up", *heads], [list(row) for row in zip(cells, *grid, strict=True)]
    headline = len(rows) <= MOST_TERMINAL_ROWS and len(columns) <= MOST_SERIES
    return Table(title="The measures asked for", columns=columns, rows=rows, headline=headline)


def _changes(comparisons: Sequence[Comparison], asked: dict[str, str]) -> list[Table]:
    names = changes.full_names([changes.shift_of(each) for each in comparisons])
    rows = [
        [name, words.capital(what), words.change(change), changes.verdict_text(change)]
        for shift, name in names.items()
        for metric, what in asked.items()
        if (change := shift.differences.get(metric))
    ]
    if not rows:
        return []
    table = Table(
        title=f"How they change against {comparisons[0].against.cell.variant}",
        columns=["Set-up", "Measure", "Change", "Verdict"],
        rows=rows,
        headline=len(rows) <= MOST_TERMINAL_ROWS,
    )
    return [table]
