"""What `run`, `length`, `compare` and `sweep` share: their details, and the form of an answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from simbalance.errors import InputError
from simbalance.questions.common.metrics import check_metrics
from simbalance.questions.common.pipeline import Details, Plan
from simbalance.questions.common.result import Answer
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

MOST_SETTINGS_TOLD = 2


class Asked(Details):
    gate: dict[str, float | str] = Field(default_factory=dict)
    within: list[float] = Field(default_factory=list)
    metrics: list[str] = Field(default_factory=list)

    @property
    def patterns(self) -> list[str]:
        """The metrics that the answer must judge first."""
        return [*metrics_among(self.focus), *self.metrics]

    @property
    def limits(self) -> list[str]:
        return [within_metric(limit) for limit in self.within]


def within_metric(limit: float) -> str:
    return f"minutes.within.{np.format_float_positional(limit, trim='-')}"


def plan_for(cells: Sequence[Cell], experiment: Experiment) -> Plan[Asked]:
    check_metrics(cells, experiment)
    asked = Asked(gate=experiment.gate, within=experiment.within, metrics=experiment.metrics)
    return Plan(cells, asked)


def measure(cell: CellRows, asked: Asked, more: Sequence[str] = ()) -> Measurement:
    """What a run reports, and whatever the cell has of the metrics that were named."""
    names = reported_metrics(cell)
    for pattern in [*asked.limits, *more, *asked.gate, *asked.patterns]:
        with suppress(InputError):
            names += resolve(cell, [pattern])
    return Measurement(cell, names)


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
    claims = distinct(with_unfinished(cells, [*asked, *document.claims, *quiet(portrait(cells))]))
    groups = asked_metrics(cells, patterns)
    document = replace(
        document,
        claims=[_with_variant(claim, shifts) for claim in claims],
        figures=asked_figures(cells, groups, shifts, document.figures),
        tables=[*_asked_tables(cells, groups), *document.tables],
    )
    data = {"estimates": records.estimate_records(cells)}
    if comparisons:
        data["differences"] = records.difference_records(comparisons)
    return Answer(document, data | more)


def _with_variant(claim: Claim, shifts: Sequence[Shift]) -> Claim:
    """The first finding says what is compared with what, since it is often read alone."""
    if claim.finding.topic != Topic.CHANGE or not claim.opening:
        return claim
    named = [shift for shift in shifts if shift.name == claim.finding.subject] or shifts
    if len({shift.against for shift in named}) != 1:
        return claim
    shift = named[0]
    note = f"The comparison is with {shift.against}."
    alone = len({shift.name for shift in named}) == 1
    if alone and 0 < len(shift.table.sets) <= MOST_SETTINGS_TOLD:
        sets = words.listed(shift.table.sets)
        note = f"The variant {shift.name} sets {sets}, and is compared with {shift.against}."
    return replace(claim, opening=f"{claim.opening} {note}")


def _asked_tables(cells: Sequence[Measurement], groups: Sequence[Sequence[str]]) -> list[Table]:
    game, tables = cells[0].cell.game, []
    for metrics in groups:
        title, topic = "The measures asked for", topic_of(metrics[0], game)
        if len(cells) <= MOST_COLUMNS:
            tables.append(value_table(title, cells, metrics, topic=topic))
        else:
            columns = {metric: words.capital(label(metric, game)) for metric in metrics}
            tables.append(metric_table(title, cells, columns, topic=topic))
    return tables
