"""The answer of a comparison: what changes, what stays the same, and what is still open."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.common.result import Answer
from simbalance.questions.compare.figures import compare_figures
from simbalance.questions.topics.asking import Asked, answer_from, measure_each
from simbalance.questions.topics.shift_claims import change_claims
from simbalance.questions.topics.shifts import Shift
from simbalance.questions.topics.tables import (
    MOST_TERMINAL_ROWS,
    change_table,
    change_tables,
    estimate_tables,
    method,
    overview,
)
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.document import Document, Table
from simbalance.reporting.finding import Scope
from simbalance.reporting.places import Places
from simbalance.stats.comparisons import Comparison, against_first, against_first_lineup, compare
from simbalance.stats.estimates import Measurement
from simbalance.stats.rows import CellRows


def compare_answer(rows: Sequence[CellRows], asked: Asked, source: Provenance) -> Answer:
    """Each variant against the first or, under one set of rules, each line-up."""
    cells = measure_each(rows, asked)
    return answer_of_pairs(
        cells, against_first(cells) or against_first_lineup(cells), asked, source
    )


def answer_of_pairs(
    cells: Sequence[Measurement],
    pairs: Sequence[tuple[Measurement, Measurement]],
    asked: Asked,
    source: Provenance,
) -> Answer:
    comparisons = compare(pairs, asked.gate)
    shifts = [Shift.of(comparison) for comparison in comparisons]
    rows = [measured.cell for measured in cells]
    places = Places(map(Scope.of, rows))
    names = list(dict.fromkeys(shift.name for shift in shifts))
    noun = "variant" if places.by_variant else "line-up"
    compared = words.listed(names) if len(names) < 3 else f"{len(names)} {noun}s"
    document = Document(
        title=f"{rows[0].game.title}: {compared} against {shifts[0].against}",
        claims=change_claims(shifts, places, noun),
        basis=basis(rows, replace(source, notes=[*source.notes, *_left_out(comparisons)])),
        method=[method(shifts)],
        figures=compare_figures(cells, shifts),
        tables=[*_at_a_glance(cells, shifts), *change_tables(shifts), *estimate_tables(cells)],
        replays=extreme_games(cells),
        command=source.command,
    )
    return answer_from(document, cells, [*asked.patterns, *asked.limits], comparisons, shifts)


def _left_out(comparisons: Sequence[Comparison]) -> list[str]:
    lone: dict[str, None] = {}
    for comparison in comparisons:
        estimates = {**comparison.variant.estimates, **comparison.against.estimates}
        for metric, estimate in estimates.items():
            if estimate.key.statistic == "mean" and metric not in comparison.differences:
                lone[estimate.key.quantity] = None
    return [f"Not compared, since only one side has them: {words.listed(lone)}."] if lone else []


def _at_a_glance(cells: Sequence[Measurement], shifts: Sequence[Shift]) -> list[Table]:
    if len(shifts) > 1:
        return overview(cells)
    changes = [(shifts[0], change) for change in shifts[0].key_measures()]
    headline = len(changes) <= MOST_TERMINAL_ROWS
    return [replace(table, headline=headline) for table in change_table("At a glance", changes)]
