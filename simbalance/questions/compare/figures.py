"""Figures of a comparison."""

from collections.abc import Sequence

from simbalance.questions.topics import change_figures
from simbalance.questions.topics.change_figures import MINOR_TOPICS
from simbalance.questions.topics.figures import run_figures
from simbalance.questions.topics.shifts import Shift, largest
from simbalance.reporting import words
from simbalance.reporting.document import Figure
from simbalance.reporting.labels import topic_of
from simbalance.stats.estimates import Measurement

MOST_SHIFTS_DRAWN = 4
MOST_CHANGES_DRAWN = 8


def compare_figures(cells: Sequence[Measurement], shifts: Sequence[Shift]) -> list[Figure]:
    return [
        *_win_changes(shifts),
        *_largest_changes(shifts),
        *change_figures.key_figures(shifts),
        *run_figures(cells),
    ]


def _win_changes(shifts: Sequence[Shift]) -> list[Figure]:
    """The change in every strategy's and role's win share, on one axis."""
    names = change_figures.full_names(shifts)
    found = [
        (name.split(".", 2)[2], f" ({names[shift]})" * (len(shifts) > 1), change)
        for shift in shifts
        for name, change in shift.differences.items()
        if change.key.quantity == "win" and change.key.group != "seat"
    ]
    found = sorted(found, key=lambda row: -abs(row[2].value))[: change_figures.MOST_ROWS]
    if len(found) < 2:
        return []
    title = "Nobody is shown to gain or lose"
    for who, _, change in reversed(found):
        if change.verdict == "differs":
            title = f"The win share of {who} changes most: {words.signed(change)}"
    found.sort(key=lambda row: -row[2].value)
    return [
        change_figures.change_chart(
            "win-changes",
            title,
            [who + where * (where != f" ({who})") for who, where, _ in found],
            {"Change": [change for _, _, change in found]},
            f"win share, against {shifts[0].against}",
        )
    ]


def _largest_changes(shifts: Sequence[Shift]) -> list[Figure]:
    if len(shifts) > MOST_SHIFTS_DRAWN:
        return []
    figures = []
    for place, (shift, name) in enumerate(change_figures.full_names(shifts).items(), 1):
        ranked = largest(shift.plain_measures())
        major = [
            one for one in ranked if topic_of(one.metric, shift.table.game) not in MINOR_TOPICS
        ]
        ranked = (major or ranked)[:MOST_CHANGES_DRAWN]
        title = f"With {name}, no measure is shown to change"
        if ranked:
            title = f"With {name}, the {shift.label(ranked[0].metric)} changes most"
        ranked += [change for change in shift.key_measures() if change not in ranked]
        rows = [(words.capital(shift.label(change.metric)), change) for change in ranked]
        figures += change_figures.size_figure(f"changes-{place}", title, rows)
    return figures
