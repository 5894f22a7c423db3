"""Figures of what changes, for comparisons and sweeps alike."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from simbalance.questions.topics import shift_words
from simbalance.questions.topics.plotting import MOST_MARKS, extremes
from simbalance.questions.topics.shifts import (
    MAJOR,
    Shift,
    change_findings,
    interest,
    largest,
    matters,
    position,
)
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Position, Topic
from simbalance.reporting.labels import topic_of
from simbalance.reporting.places import Places

_CORRECTED = "Thin lines are 95% intervals that hold for all the measures compared at once."


def change_title(shifts: Sequence[Shift], metrics: Collection[str]) -> str:
    """What happens to whichever of the metrics a finding would tell. Empty if none matters."""
    changes = [
        (s, change) for s in shifts for change in s.differences.values() if change.metric in metrics
    ]
    if not any(matters(change) for _, change in changes):
        return ""
    lead, change = max(changes, key=lambda pair: interest(pair[1]))
    found = change_findings([shift for shift in shifts if shift.name == lead.name], change.metric)
    positions = {finding.position for finding in found.values()}
    places = Places(finding.scope for finding in found.values())
    start = f"{'Under' if lead.name == lead.scope.variant else 'With'} {words.quoted(lead.name)}"
    if {Position.ABOVE, Position.BELOW} <= positions:
        what = lead.label(change.metric)
        return f"What {words.quoted(lead.name)} does to the {what} depends on {places.cause}"
    rivals = [
        other
        for shift, other in changes
        if shift.name != lead.name
        and other.metric == change.metric
        and position(other) == position(change)
    ]
    if rivals and all(abs(other.value) < abs(change.value) for other in rivals):
        return words.capital(f"{shift_words.headline(lead, change)}, most of all under {lead.name}")
    where = f" {places.name(lead.scope)}" if len(positions) > 1 else ""
    return f"{start}{where}, {shift_words.headline(lead, change)}"


def retitled(figures: Sequence[Figure], shifts: Sequence[Shift]) -> list[Figure]:
    """Figures of the variants side by side make the point of what changes, if anything does."""
    return [replace(f, title=change_title(shifts, f.metrics) or f.title) for f in figures]


def moved_metrics(shifts: Sequence[Shift]) -> list[str]:
    """For each topic that players feel, the metric that a finding tells, if it changes."""
    changes = largest(change for shift in shifts for change in shift.key_measures())
    by_topic: dict[Topic, str] = {}
    for change in sorted(changes, key=interest, reverse=True):
        by_topic.setdefault(topic_of(change.metric, shifts[0].table.game), change.metric)
    return sorted(by_topic.values(), key=lambda m: topic_of(m, shifts[0].table.game) not in MAJOR)


def change_figure(
    shifts: Sequence[Shift], rows: Mapping[str, str], name: str, what: str
) -> list[Figure]:
    """The changes in one metric with a row for each shift, or in several with a row for each."""
    pairs = [(shift, metric) for shift in shifts for metric in rows if metric in shift.differences]
    is_crowded = len({shift.name for shift in shifts}) > MOST_SERIES
    cut = ""
    if len(rows) == 1:
        pairs, cut = extremes(pairs, lambda pair: pair[0].differences[pair[1]].value)
    title = change_title(shifts, rows)
    if not title or not 1 < len(pairs) <= MOST_MARKS or (is_crowded and len(rows) > 1):
        return []
    places, marks = Places(replace(shift.scope, variant=shift.name) for shift, _ in pairs), []
    for shift, metric in pairs:
        names = [words.count(shift.table.players, "player")]
        names += [shift.table.lineup] if places.by_lineup else []
        if len(rows) > 1:
            names.append(words.capital(rows[metric]))
        elif places.by_variant:
            names.append(shift.name)
        *panel, row = names
        series = "" if is_crowded else shift.name
        marks.append(Mark(shift.differences[metric], row, series=series, panel=", ".join(panel)))
    against = {shift.against for shift in shifts}
    figure = dot_chart(
        name,
        title,
        marks,
        axis=f"Change in the {what}",
        references=[Reference(0, f"Same as {against.pop()}" if len(against) == 1 else "No change")],
        bars=True,
        changes=True,
        note=_CORRECTED + cut,
        topic=topic_of(pairs[0][1], shifts[0].table.game),
        metrics=list(rows),
    )
    return [figure]


def metric_change(shifts: Sequence[Shift], metric: str) -> list[Figure]:
    return change_figure(shifts, {metric: ""}, f"change-{metric}", shifts[0].label(metric))
