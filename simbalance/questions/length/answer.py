"""How long a game takes, in rounds, turns and minutes."""

import math
from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.common.result import Answer
from simbalance.questions.length.figures import length_figures
from simbalance.questions.topics.asking import Asked, answer_from, measure, within_metric
from simbalance.questions.topics.length import (
    MOST_LISTED,
    about,
    length,
    length_claims,
    usual_range,
    varies,
)
from simbalance.questions.topics.measure import MEASURED, measure_claims
from simbalance.questions.topics.shifts import Shift
from simbalance.questions.topics.tables import metric_table
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.document import Document, Table
from simbalance.reporting.finding import Claim, Scope, Topic
from simbalance.reporting.places import Places, at_places
from simbalance.stats.comparisons import against_first, compare
from simbalance.stats.estimates import Measurement
from simbalance.stats.rows import CellRows

USUAL_MINUTES = (1, 2, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240)
"""The time limits tried when the user names none."""
MOST_LIMITS = 4
_GLANCE = {
    "rounds.p50": "Median rounds",
    "turns.p50": "Median turns",
    "minutes.p50": "Median minutes",
    "minutes.p95": "95% within (minutes)",
}
_SPANS = {
    "p05": "Short (5%)",
    "p50": "Median",
    "mean": "Mean",
    "p95": "Long (95%)",
    "p99": "Very long (99%)",
    "min": "Shortest seen",
    "max": "Longest seen",
}


USUAL_LIMITS = [within_metric(limit) for limit in USUAL_MINUTES]


def length_answer(rows: Sequence[CellRows], asked: Asked, source: Provenance) -> Answer:
    cells = [measure(cell, asked, [] if asked.within else USUAL_LIMITS) for cell in rows]
    limits = asked.within or _telling_limits(cells)
    # With real plays the first finding has the range, and a limit of our own adds nothing to it.
    doubtful = [limit for limit in limits if _doubt(cells, limit) and not rows[0].game.fit]
    told = asked.within or sorted(doubtful, key=lambda limit: -_doubt(cells, limit))[:1]
    claims = [
        *length_claims(cells),
        *(claim for limit in told for claim in measure_claims(cells, within_metric(limit))),
        *_spread_claims(cells),
    ]
    document = Document(
        title=f"{rows[0].game.title}: how long is a game?",
        claims=claims,
        basis=basis(rows, source, pace_first=True),
        figures=length_figures(cells, asked.within),
        tables=_tables(cells, limits),
        replays=extreme_games(cells, ["turns.max", "turns.min"]),
        command=source.command,
    )
    comparisons = compare(against_first(cells), asked.gate)
    shifts = [Shift.of(comparison) for comparison in comparisons]
    return answer_from(document, cells, asked.patterns, comparisons, shifts)


def _doubt(cells: Sequence[Measurement], limit: float) -> float:
    """How far a limit is from one that all games, or none, would meet."""
    shares = [measured[within_metric(limit)].value for measured in cells]
    return sum(min(share, 1 - share) for share in shares)


def _telling_limits(cells: Sequence[Measurement]) -> list[float]:
    """The usual limits from the first that any game meets to the first that all do."""
    shares = {
        limit: [measured[within_metric(limit)].value for measured in cells]
        for limit in USUAL_MINUTES
    }
    met = [limit for limit in shares if max(shares[limit]) > 0.005] or [USUAL_MINUTES[-1]]
    unmet = [limit for limit in met if min(shares[limit]) < 0.995]
    limits = met[: len(unmet) + 1]
    return sorted(sorted(limits, key=lambda limit: -_doubt(cells, limit))[:MOST_LIMITS])


def _spread_claims(cells: Sequence[Measurement]) -> list[Claim]:
    """The usual range and the long tail, where the game is at its slowest."""
    # With real plays, the first finding has the range; and a few plays say little of the tail.
    varying = [measured for measured in cells if varies(measured) and not measured.cell.game.fit]
    if not varying:
        return []
    places = Places(Scope.of(measured.cell) for measured in cells)
    slowest = max(varying, key=lambda measured: measured["minutes.p99"].value)
    rare, finding = slowest["minutes.p99"], length(slowest)
    seen = f"the longest of {words.count(slowest.cell.games, 'game')}"
    seen += f" took {about(slowest['minutes.max'])}"
    tail = f"one game in a hundred takes {words.duration(rare.value)} or more, and {seen}"
    if math.isinf(rare.high):
        tail = f"there are too few games to measure the long tail, but {seen}"
    claims = [
        places.claim(
            replace(finding, metric=rare.metric, effect=rare), tail, headline=not rare.capped
        )
    ]
    if len(cells) > 1:
        shown = varying if len(varying) <= MOST_LISTED else [slowest]
        usual_ranges = {Scope.of(measured.cell): usual_range(measured) for measured in shown}
        ranges = at_places(usual_ranges, places)
        scope = Scope.common(Scope.of(measured.cell) for measured in cells)
        usual = replace(finding, verdict=MEASURED, metric="minutes.p95", effect=None, scope=scope)
        ends = (replace(usual, effect=m["minutes.p95"], scope=Scope.of(m.cell)) for m in shown)
        usual = replace(usual, evidence=tuple(ends))
        claims.insert(0, places.claim(usual, f"nine games in ten take {ranges}"))
    return claims


def _tables(cells: Sequence[Measurement], limits: Sequence[float]) -> list[Table]:
    over = {within_metric(limit): words.count(limit, "minute") for limit in limits}
    tables = [
        metric_table("At a glance", cells, _GLANCE, headline=True, topic=Topic.LENGTH),
        metric_table(
            "Share of games finished within", cells, over, headline=True, topic=Topic.LENGTH
        ),
    ]
    for unit in ("minutes", "rounds", "turns"):
        columns = {f"{unit}.{statistic}": heading for statistic, heading in _SPANS.items()}
        tables.append(metric_table(f"Length in {unit}", cells, columns, topic=Topic.LENGTH))
    return tables
