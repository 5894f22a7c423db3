"""What a results folder keeps of the real plays, so that its report needs the sheet no more."""

from enum import StrEnum
from statistics import fmean

from pydantic import BaseModel

from simbalance.runs.tables.playtests import Play
from simbalance.stats.pace import PaceFit


class Aspect(StrEnum):
    """What can be compared between real plays and simulated games."""

    ROUNDS = "rounds"
    TURNS = "turns"
    SCORE = "score"
    """The mean at the table, so that it does not matter in what order scores were written."""
    GAP = "gap"
    """The highest score less the lowest."""
    WINNER = "winner"


class Agreement(StrEnum):
    AGREES = "agrees"
    """No difference is shown, which with few plays says little."""
    DISAGREES = "disagrees"
    UNTESTED = "untested"


def value_of(play: Play, aspect: Aspect) -> float | None:
    """For any aspect but the winner."""
    if aspect is Aspect.SCORE:
        return fmean(play.scores) if play.scores else None
    if aspect is Aspect.GAP:
        return max(play.scores) - min(play.scores) if play.scores and play.players > 1 else None
    return play.rounds if aspect is Aspect.ROUNDS else play.turns


class AspectCheck(BaseModel):
    """The means of one aspect. For the winner, the wins of the `seat` that is furthest off."""

    aspect: Aspect
    verdict: Agreement
    plays: int
    real: float
    simulated: float
    detectable: float
    """Roughly the least difference that so many plays would show four times in five."""
    p_value: float
    seat: int | None = None
    scattered: bool = False
    """The plays are off on both sides, or a few are far off, though their mean may fit."""


class Likeness(BaseModel):
    kind: str
    weight: float
    """The chance that the plays are this kind's, if they are one of the kinds'."""
    fits: bool
    """Whether the plays pass every check against this kind's games."""


class Shape(BaseModel):
    """How often each value came up in the simulation. Without an aspect, of the work."""

    variant: str
    players: int
    aspect: Aspect | None
    values: list[float]
    counts: list[int]


class Playtests(BaseModel):
    file: str
    plays: list[Play]
    lineup: str
    games: int
    """Simulated for each kind of player, rule set and player count."""
    checks: list[AspectCheck]
    likeness: list[Likeness]
    """The likeliest first."""
    shapes: list[Shape]
    paces: dict[str, PaceFit] = {}
    """By kind of player: the fit if that kind's games stand for the real ones."""

    @property
    def verdict(self) -> Agreement:
        if any(check.verdict is Agreement.DISAGREES for check in self.checks):
            return Agreement.DISAGREES
        return Agreement.AGREES if self.checks else Agreement.UNTESTED

    @property
    def resembles(self) -> str | None:
        """The kind of player that is at least nine times as likely as the others together."""
        return self.likeness[0].kind if self.likeness and self.likeness[0].weight >= 0.9 else None
