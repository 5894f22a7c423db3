"""Judging the match: is the trained player stronger than each opponent, and so is it sound?"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from simbalance.learning.player import TRAINED
from simbalance.questions.train.match import Opponent, TrainingDetails
from simbalance.reporting.finding import Finding, Position, Scope, Topic
from simbalance.stats.estimates import Estimate, estimate
from simbalance.stats.rows import CellRows


class Strength(StrEnum):
    STRONGER = "stronger"
    WEAKER = "weaker"
    UNDECIDED = "undecided"


class Soundness(StrEnum):
    WEAK = "weak"
    SOUND = "sound"
    UNDECIDED = "undecided"


_POSITIONS = {
    Strength.STRONGER: Position.ABOVE,
    Strength.WEAKER: Position.BELOW,
    Strength.UNDECIDED: Position.OPEN,
}


@dataclass(frozen=True)
class Meeting:
    """The trained player's result, and one opponent's: at the same table, or else at its own."""

    kind: Opponent
    label: str
    cell: CellRows
    own: Estimate
    theirs: Estimate
    games: int

    @property
    def strength(self) -> Strength:
        """Only intervals that lie apart decide, so a verdict never contradicts those shown."""
        if self.own.low > self.theirs.high:
            return Strength.STRONGER
        return Strength.WEAKER if self.own.high < self.theirs.low else Strength.UNDECIDED

    @property
    def finding(self) -> Finding:
        return Finding(
            topic=Topic.STRATEGY,
            verdict=self.strength,
            subject=self.label,
            metric=self.own.metric,
            effect=self.own,
            reference=self.theirs.value,
            position=_POSITIONS[self.strength],
            scope=Scope.of(self.cell),
        )


def meetings_of(cells: Sequence[CellRows], details: TrainingDetails) -> list[Meeting]:
    meetings = []
    for cell in cells:
        label = cell.strategies[-1]
        if label == TRAINED:
            continue
        if cell.game.contested:
            own, theirs = (_measure(cell, f"win.strategy.{name}") for name in (TRAINED, label))
        else:
            metric = "score.mean" if details.by_score else "won.seat.1"
            own, theirs = _measure(cells[0], metric), _measure(cell, metric)
        meetings.append(Meeting(details.opponents[label], label, cell, own, theirs, cell.games))
    return meetings


def _measure(cell: CellRows, metric: str) -> Estimate:
    return estimate(cell, [metric])[metric]


def soundness(meetings: Sequence[Meeting]) -> Finding:
    """It is weak if any opponent beats it, and sound if it beats all but the search."""
    verdict = Soundness.UNDECIDED
    plain = [meeting for meeting in meetings if meeting.kind is not Opponent.SEARCH]
    if any(meeting.strength is Strength.WEAKER for meeting in meetings):
        verdict = Soundness.WEAK
    elif all(meeting.strength is Strength.STRONGER for meeting in plain):
        verdict = Soundness.SOUND
    evidence = tuple(meeting.finding for meeting in meetings)
    scope = Scope.common(finding.scope for finding in evidence)
    return Finding(
        topic=Topic.PLAYERS, verdict=verdict, subject=TRAINED, scope=scope, evidence=evidence
    )
