"""The report of a tuning: what to change, whether that meets the goals, and what else it does."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from simbalance.questions.topics.shift_words import moves
from simbalance.questions.topics.shifts import Shift, change_findings, largest
from simbalance.questions.topics.tables import change_table
from simbalance.questions.tune.finalists import Finals
from simbalance.questions.tune.findings import GoalFinding, goal_findings
from simbalance.questions.tune.sentences import (
    PRESENT,
    called,
    goal_claims,
    measure,
    value_text,
    wanted,
)
from simbalance.reporting.basis import Provenance, basis
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Claim, Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import capital, count, listed
from simbalance.shell import shell_command

_MOST_FIGURES = 6
_METHOD = (
    "Of the candidates that meet the goals, the one that changes the fewest settings is "
    "preferred, then the nearest to a target, then the one with the shortest steps. The "
    "intervals of the goals hold for all the finalists at once."
)


def tune_document(finals: Finals, source: Provenance, file: str | None) -> Document:
    goals = goal_findings(finals)
    keys = dict.fromkeys(re.sub(r"\.\d+$", "", key) for key in finals.best.values)
    shifts = [replace(Shift.of(pair), against=PRESENT) for pair in finals.comparisons]
    moved = [(shift, change) for shift in shifts for change in largest(shift.plain_measures())]
    play = f"To play these settings: {shell_command(['simbalance', 'run', file])}" if file else ""
    measured = [goal for goal in goals if goal.effect.defined]
    return Document(
        title=f"{finals.cells[0].game.title}: tuning {listed(keys, 4)}",
        claims=[*goal_claims(finals, goals), *_side_effect(shifts, goals)],
        remarks=[_meanings(finals), play],
        basis=list(_basis(finals, source)),
        method=[_METHOD],
        figures=[_figure(finals, goal) for goal in measured[:_MOST_FIGURES]],
        tables=[
            _finalists(finals, goals),
            *change_table("What the change moves", moved, topic=Topic.CHANGE),
        ],
        command=source.command,
    )


def _meanings(finals: Finals) -> str:
    known = finals.search.meanings
    return " ".join(f"{key}: {known[key]}." for key in finals.best.changed if key in known)


def _basis(finals: Finals, source: Provenance) -> Iterator[str]:
    search = finals.search
    cells = [table.cell for tables in finals.tables.values() for table in tables]
    first, *rest = basis(cells, source)
    yield first
    yield (
        f"Those are fresh games of the finalists. Before them, the search took "
        f"{count(search.games, 'game')} to try {len(search.tried):,} of "
        f"{count(search.combinations, 'combination')}."
    )
    if search.refused:
        refused = count(len(search.refused), "combination")
        yield f"The game refused {refused}, such as: {search.refused[0]}"
    yield from rest


def _side_effect(shifts: list[Shift], goals: list[GoalFinding]) -> list[Claim]:
    """The largest change on a topic that no goal is about."""
    aimed = {goal.about for goal in goals}
    moved = [(shift, change) for shift in shifts for change in largest(shift.key_measures())]
    for shift, change in sorted(moved, key=lambda pair: -pair[1].size):
        finding = change_findings(shifts, change.metric)[shift]
        if finding.about not in aimed:
            places = Places(shift.scope for shift in shifts)
            return [places.claim(finding, f"as a side effect, {moves(shift, change)}")]
    return []


def _finalists(finals: Finals, goals: list[GoalFinding]) -> Table:
    """Where every goal is an extreme, any value meets it, and no verdict is shown."""
    columns = ["Settings", *(capital(measure(finals, goal.goal)) for goal in goals), "Games"]
    bounded = not all(finding.goal.sense for finding in goals)
    rows = []
    for candidate in finals.ranked:
        name = f"{called(candidate)} (best)" if candidate is finals.best else called(candidate)
        values = [value_text(candidate.estimates[goal.index]) for goal in goals]
        row = [name, *values, f"{candidate.games:,}"]
        rows.append([*row, candidate.standing] if bounded else row)
    return Table(
        title="The finalists, on fresh seeds",
        columns=[*columns, "Goals"] if bounded else columns,
        rows=rows,
        headline=True,
        topic=Topic.GOAL,
    )


def _figure(finals: Finals, finding: GoalFinding) -> Figure:
    goal, best = finding.goal, finding.effect
    found = {called(candidate): candidate.estimates[finding.index] for candidate in finals.ranked}
    low, high = goal.ends
    references = [] if goal.mark is None else [Reference(goal.mark, "goal")]
    if 0 < high - low < math.inf:
        references.append(Reference(low, "meets the goal", to=high))
    name = measure(finals, goal)
    return dot_chart(
        f"goal-{finding.index + 1}",
        f"The {name} should be {wanted(goal, best.share)}: the best gives {value_text(best)}",
        [Mark(value, row=settings) for settings, value in found.items() if value.defined],
        axis=capital(name),
        references=references,
        topic=finding.about,
    )
