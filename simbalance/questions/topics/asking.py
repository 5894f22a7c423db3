"""What `run`, `length`, `compare` and `sweep` share: their details, and the form of an answer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from pydantic import Field

from simbalance.errors import InputError
from simbalance.questions.common.metrics import check_metrics
from simbalance.questions.common.pipeline import Details, Plan
from simbalance.questions.common.result import Answer
from simbalance.questions.common.rowless import check_rowless, play_rowless
from simbalance.questions.common.tallying import play_tallying
from simbalance.questions.topics.asked import asked_claims, asked_metrics
from simbalance.questions.topics.asked_figures import asked_figures
from simbalance.questions.topics.endings import with_unfinished
from simbalance.questions.topics.portrait import distinct, portrait, quiet
from simbalance.questions.topics.shifts import Shift
from simbalance.questions.topics.tables import MOST_COLUMNS, metric_table, value_table
from simbalance.reporting import words
from simbalance.reporting.document import Document, Table
from simbalance.reporting.finding import Claim, Topic
from simbalance.reporting.focus import metrics_among
from simbalance.reporting.labels import label, topic_of
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.stats import records
from simbalance.stats.comparisons import Comparison
from simbalance.stats.estimates import Measurement
from simbalance.stats.metrics import reported_metrics, resolve
from simbalance.stats.rows import CellRows
from simbalance.stats.together import measure_all

LONGEST_SETTINGS_TOLD = 60


class Asked(Details):
    gate: dict[str, float | str] = Field(default_factory=dict)
    within: list[float] = Field(default_factory=list)
    metrics: list[str] = Field(default_factory=list)
    second_opinion: list[int] = Field(default_factory=list)
    """The blocks that count in each of its cells, if it was asked."""

    @property
    def patterns(self) -> list[str]:
        """The metrics that the answer must judge first."""
        return [*metrics_among(self.focus), *self.metrics]

    @property
    def limits(self) -> list[str]:
        return [within_metric(limit) for limit in self.within]


def within_metric(limit: float) -> str:
    return f"minutes.within.{np.format_float_positional(limit, trim='-')}"


def plan_for(
    cells: Sequence[Cell], experiment: Experiment, more: Sequence[str] = ()
) -> Plan[Asked]:
    """`more` are metrics that the answer will measure besides those that were asked for."""
    check_metrics(cells, experiment)
    # Whoever derives a column wants to hear of it, unless they name what they want.
    metrics = experiment.metrics or [f"{name}.mean" for name in experiment.columns]
    asked = Asked(gate=experiment.gate, within=experiment.within, metrics=metrics)
    if not experiment.rows:
        check_rowless(cells, experiment)
    focused = asked.model_copy(update={"focus": experiment.focus})
    play = play_tallying if experiment.rows else play_rowless
    return Plan(cells, asked, partial(play, partial(measure, asked=focused, more=more)))


def measure(cell: CellRows, asked: Asked, more: Sequence[str] = ()) -> Measurement:
    return Measurement(cell, _wanted(asked, more, cell))


def measure_each(
    cells: Sequence[CellRows], asked: Asked, more: Sequence[str] = ()
) -> list[Measurement]:
    return measure_all(cells, partial(_wanted, asked, more))


def _wanted(asked: Asked, more: Sequence[str], cell: CellRows) -> list[str]:
    """What a run reports, and whatever the cell has of the metrics that were named."""
    names = reported_metrics(cell)
    for pattern in [*asked.limits, *more, *asked.gate, *asked.patterns]:
        with suppress(InputError):
            names += resolve(cell, [pattern])
    return names


def answer_from(
    document: Document,
    cells: Sequence[Measurement],
    patterns: Sequence[str],
    comparisons: Sequence[Comparison] = (),
    shifts: Sequence[Shift] = (),
    **more: Any,
) -> Answer:
    """The question's own document, led by the metrics in `patterns` and with every other topic.

    `comparisons` go into the data, and `shifts` are those by which the metrics are judged.
    """
    asked = asked_claims(cells, shifts, patterns)
    own = list(document.claims)
    if asked and shifts:
        # A summary of all the changes, or a second word on the same topic, would only distract.
        answered = {Topic.CHANGE, *(claim.finding.section for claim in asked)}
        own = [
            replace(claim, headline=False) if claim.finding.section in answered else claim
            for claim in own
        ]
    claims = distinct(with_unfinished(cells, [*asked, *own, *quiet(portrait(cells))]))
    groups = asked_metrics(cells, patterns)
    sets = {measured.cell.variant: words.listed(measured.cell.sets) for measured in cells}
    document = replace(
        document,
        claims=[_with_variants(claim, shifts, sets) for claim in claims],
        figures=asked_figures(cells, groups, shifts, document.figures),
        tables=[*_asked_tables(cells, groups), *document.tables],
    )
    data: dict[str, Any] = {"estimates": cache(partial(records.estimate_records, cells))}
    if comparisons:
        data["differences"] = records.difference_records(comparisons)
    return Answer(document, data | more, measured=cells)


def _with_variants(claim: Claim, shifts: Sequence[Shift], sets: Mapping[str, str]) -> Claim:
    """The first finding says what is compared with what, since it is often read alone."""
    if claim.finding.topic != Topic.CHANGE or not claim.opening:
        return claim
    named = [shift for shift in shifts if shift.name == claim.finding.subject] or shifts
    names, againsts = {shift.name for shift in named}, {shift.against for shift in named}
    if len(againsts) != 1:
        return claim

    def meaning(name: str) -> str:
        return sets.get(name, "") if len(sets.get(name, "")) <= LONGEST_SETTINGS_TOLD else ""

    name, against, notes = named[0].name, named[0].against, []
    if len(names) == 1 and meaning(name):
        notes.append(f"Here {words.quoted(name)} means {meaning(name)}.")
    which = f", which has {meaning(against)}" if meaning(against) else ""
    notes.append(f"Changes are measured from {words.quoted(against)}{which}.")
    return replace(claim, opening=" ".join([claim.opening, *notes]))


def _asked_tables(cells: Sequence[Measurement], groups: Sequence[Sequence[str]]) -> list[Table]:
    game, tables = cells[0].cell.game, []
    for metrics in groups:
        title, topic = f"As asked: {words.listed(metrics, most=3)}", topic_of(metrics[0], game)
        if len(cells) <= MOST_COLUMNS:
            tables.append(value_table(title, cells, metrics, topic=topic))
        else:
            columns = {metric: words.capital(label(metric, game)) for metric in metrics}
            tables.append(metric_table(title, cells, columns, topic=topic))
    return tables
