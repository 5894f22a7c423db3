"""What a change to the rules or the players does, judged topic by topic."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from simbalance.reporting.finding import Finding, Position, Scope, Topic
from simbalance.reporting.labels import has_meaning, is_points, label, topic_of
from simbalance.reporting.reducers import with_holds
from simbalance.stats.comparisons import Comparison
from simbalance.stats.differences import Difference
from simbalance.stats.rows import CellRows

# However steady a game is, nobody notices a change of less than this part of a count or a length.
LEAST_NOTICED = 0.01
# A gap between seats that is shown to move by less than this is "about" what it was.
NEAR_ENOUGH = 0.03
MAJOR = (Topic.WINNING, Topic.FAIRNESS, Topic.STRATEGY, Topic.LENGTH, Topic.SCORE)
"""What players feel. The other topics explain a change rather than being one."""
_SUMMARIES = (
    "outcome.sole",
    "seat_spread",
    "side_spread",
    "turns.mean",
    "score.mean",
    "margin.mean",
    "lead_held_50",
    "options_per_choice",
)
_ALSO_TOLD = ("outcome.none", "outcome.shared", "outcome.unfinished", "tiebreak.mean")


@dataclass(frozen=True, eq=False)
class Shift:
    """What one change does at one table: one player count and line-up."""

    name: str
    against: str
    table: CellRows
    differences: Mapping[str, Difference]
    scope: Scope
    step: tuple[str, float, float] | None = None
    """If one number was changed: the setting, its first value and its new one."""

    @classmethod
    def of(cls, comparison: Comparison) -> "Shift":
        cell = comparison.variant.cell
        return cls(*comparison.names, cell, comparison.differences, Scope.of(cell))

    def label(self, metric: str) -> str:
        return label(metric, self.table.game, self.table.sides)

    @cached_property
    def subjects(self) -> dict[tuple[Topic, str], list[Difference]]:
        """The changes that a reader is told of, by topic. Seats and roles are told apart."""
        found: dict[tuple[Topic, str], list[Difference]] = {}
        for metric, change in self.differences.items():
            key, topic = change.key, topic_of(metric, self.table.game)
            is_mean = key.statistic == "mean" and (
                topic == Topic.MEASURE or is_points(key.quantity)
            )
            summary = self._sums_up(metric) and (metric != "outcome.sole" or topic == Topic.WINNING)
            told = summary or is_mean or key.is_wins or metric in _ALSO_TOLD
            told = told and not key.condition
            if told and has_meaning(metric, self.table) and not self._mirrors(change):
                by_role = key.quantity == "win" and key.group == "role"
                found.setdefault((topic, "role" if by_role else ""), []).append(change)
        return found

    def _sums_up(self, metric: str) -> bool:
        """Where decisions take time, a game can grow longer without more turns."""
        if metric == "minutes.mean":
            return self.table.game.seconds_per_decision > 0
        return metric in _SUMMARIES

    def _mirrors(self, change: Difference) -> bool:
        """Whether it only follows from a change in how many games are won at all."""
        if not self.table.contested:
            return change.metric == "outcome.none"
        unwon = (self.differences[name] for name in ("outcome.none", "outcome.unfinished"))
        return change.key.is_wins and change.key.group != "strategy" and any(map(matters, unwon))

    def key_measures(self) -> list[Difference]:
        """What players would notice: who wins, the length, the score, the margin and the leads."""
        return [
            change
            for (topic, _), changes in self.subjects.items()
            for change in changes
            if topic != Topic.CHOICES
            and (self._sums_up(change.metric) or change.key.is_wins or _ends_games(change))
        ]

    def plain_measures(self) -> list[Difference]:
        return [change for changes in self.subjects.values() for change in changes]


def _ends_games(change: Difference) -> bool:
    """Whether it is a kind of ending that happens here at all."""
    return change.key.quantity == "outcome" and bool(change.before or change.after)


def position(change: Difference) -> Position:
    """A change that is real but too small to matter counts as level."""
    if change.verdict == "undecided":
        return Position.OPEN
    least = change.margin
    if not change.share:
        least = max(least, LEAST_NOTICED * abs(change.before))
    if change.verdict == "same" or (abs(change.value) < least and not change.capped):
        return Position.LEVEL
    return Position.ABOVE if change.value > 0 else Position.BELOW


def matters(change: Difference) -> bool:
    return position(change).is_off


def is_unsettled(change: Difference) -> bool:
    """Whether more games might show a change that matters.

    A spread is left out, since the seats' own changes settle it sooner.
    """
    return position(change) == Position.OPEN and not change.key.is_spread


def largest(changes: Iterable[Difference]) -> list[Difference]:
    """Those that matter, the largest in practical terms first."""
    return sorted(filter(matters, changes), key=lambda change: -change.size)


def interest(change: Difference) -> tuple[bool, bool, float, float]:
    """How much a change deserves to speak for others on the same subject."""
    if matters(change):
        # Of two seats that mirror each other, the one that gains is told.
        return True, change.metric in _SUMMARIES, round(change.size, 9), change.value
    return False, change.metric in _SUMMARIES, position(change) == Position.OPEN, abs(change.value)


def speaker(changes: Sequence[Difference]) -> Difference:
    """Of one shift's changes on one subject, the one that is told."""
    told = max(changes, key=interest)
    members = [change for change in changes if change.key.is_wins]
    if matters(told) or not members:
        return told
    # A spread is not paired, so the seats' own changes are often settled when it is not.
    if all(change.verdict == "same" for change in members) or reach(told) > NEAR_ENOUGH:
        return max(members, key=interest)
    return told


def reach(change: Difference) -> float:
    """The largest change, either way, that the games leave possible."""
    return max(abs(change.low), abs(change.high))


def change_findings(shifts: Sequence[Shift], metric: str) -> dict[Shift, Finding]:
    """One metric's change under each shift that has it."""
    having = [shift for shift in shifts if metric in shift.differences]
    findings = [
        Finding(
            topic=Topic.CHANGE,
            about=topic_of(metric, shift.table.game),
            verdict=shift.differences[metric].verdict,
            subject=shift.name,
            metric=metric,
            effect=shift.differences[metric],
            reference=0.0,
            position=position(shift.differences[metric]),
            scope=shift.scope,
        )
        for shift in having
    ]
    if all(shift.name == shift.scope.variant for shift in having):
        findings = with_holds(findings)
    return dict(zip(having, findings, strict=True))
