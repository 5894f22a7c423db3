"""A finding is a record, and its words come last. No logic reads a sentence."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any

from simbalance.reporting.words import Ranged
from simbalance.stats.records import finite
from simbalance.stats.rows import CellRows


class Topic(StrEnum):
    """What a finding can be about. `--focus` takes these names."""

    FAIRNESS = "fairness"
    WINNING = "winning"
    STRATEGY = "strategy"
    PLAYERS = "players"
    SKILL = "skill"
    LUCK = "luck"
    OPTIONS = "options"
    CARDS = "cards"
    COMBOS = "combos"
    LENGTH = "length"
    ENDINGS = "endings"
    LEAD = "lead"
    COURSE = "course"
    OPENINGS = "openings"
    SCORE = "score"
    CHOICES = "choices"
    MEASURE = "measure"
    CHANGE = "change"
    GOAL = "goal"
    DRIFT = "drift"
    CHECKS = "checks"
    PLAYTESTS = "playtests"
    LIKENESS = "likeness"


HEADINGS = {
    Topic.FAIRNESS: "Fairness",
    Topic.WINNING: "The chance of winning",
    Topic.STRATEGY: "Strategies",
    Topic.PLAYERS: "How well the players play",
    Topic.SKILL: "Skill",
    Topic.LUCK: "Luck",
    Topic.OPTIONS: "Options",
    Topic.CARDS: "What each card is worth",
    Topic.COMBOS: "Cards that combine",
    Topic.LENGTH: "Length",
    Topic.ENDINGS: "How games end",
    Topic.LEAD: "Leads and comebacks",
    Topic.COURSE: "When games are decided",
    Topic.OPENINGS: "Openings",
    Topic.SCORE: "Scores",
    Topic.CHOICES: "Choices",
    Topic.MEASURE: "What this game counts",
    Topic.CHANGE: "What changes",
    Topic.GOAL: "Goals",
    Topic.DRIFT: "Drift",
    Topic.CHECKS: "The checks",
    Topic.PLAYTESTS: "The real plays",
    Topic.LIKENESS: "Who the real players are like",
}


class Holds(StrEnum):
    """Whether a finding is the same for all the kinds of player that were tried."""

    EVERYONE = "everyone"
    DEPENDS = "depends"
    UNCHECKED = "unchecked"


class Position(StrEnum):
    """Where an effect lies against its reference."""

    ABOVE = "above"
    BELOW = "below"
    LEVEL = "level"
    """Too near to matter."""
    OPEN = "open"

    @property
    def is_off(self) -> bool:
        return self in (Position.ABOVE, Position.BELOW)


@dataclass(frozen=True)
class Scope:
    """Where a finding applies. None is all of them, or none in particular."""

    variant: str | None = None
    players: int | None = None
    lineup: str | None = None

    @classmethod
    def of(cls, cell: CellRows) -> "Scope":
        return cls(cell.variant, cell.players, cell.lineup)

    @classmethod
    def common(cls, scopes: Iterable["Scope"]) -> "Scope":
        """What the scopes share."""
        parts = zip(*map(astuple, scopes), strict=True)
        return cls(*(values[0] if len(set(values)) == 1 else None for values in parts))


@dataclass(frozen=True, kw_only=True, eq=False)
class Finding:
    topic: Topic
    verdict: str
    """A member of the topic's own `StrEnum`."""
    subject: str = ""
    """The seat, role, strategy, option or setting that it is about."""
    metric: str | None = None
    effect: Ranged | None = None
    reference: float | None = None
    """What the effect is judged against, such as the fair share."""
    bounds: tuple[float, float] | None = None
    """The range that a goal wants the effect to lie in."""
    position: Position = Position.OPEN
    scope: Scope = Scope()
    holds: Holds = Holds.UNCHECKED
    evidence: tuple["Finding", ...] = ()
    """The narrower findings that this one sums up."""
    about: Topic | None = None
    """What changes, drifts or is aimed at, where the topic is a change, a drift or a goal."""

    @property
    def section(self) -> Topic:
        return self.about or self.topic

    @property
    def distance(self) -> float:
        """The effect less the reference."""
        assert self.effect
        return self.effect.value - (self.reference or 0.0)

    @property
    def deviation(self) -> tuple[float, float]:
        """The interval of the distance."""
        assert self.effect
        reference = self.reference or 0.0
        return self.effect.low - reference, self.effect.high - reference


@dataclass(frozen=True)
class Claim:
    """A finding in words."""

    finding: Finding
    text: str
    headline: bool = True
    """Whether it deserves a place among the few that are printed."""
    opening: str = ""
    """Its text if it comes first, where that must say more, such as the player count."""

    def record(self) -> dict[str, Any]:
        finding, effect = self.finding, self.finding.effect
        return {
            "topic": str(finding.topic),
            "verdict": str(finding.verdict),
            "metric": finding.metric,
            "variant": finding.scope.variant,
            "players": finding.scope.players,
            "lineup": finding.scope.lineup,
            "estimate": finite(effect.value) if effect else None,
            "low": finite(effect.low) if effect else None,
            "high": finite(effect.high) if effect else None,
            "reference": None if finding.reference is None else finite(finding.reference),
            "holds": str(finding.holds),
            "text": self.text,
        }
