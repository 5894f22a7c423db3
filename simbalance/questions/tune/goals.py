"""Goals for metrics, and which of several candidates serves them best."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from simbalance.errors import InputError
from simbalance.stats.estimates import Estimate
from simbalance.stats.tolerances import Tolerances, default_margin, tolerance_for

Verdict = Literal["met", "missed", "undecided"]

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?%?"
_FORMS = "Write a value (30), a range (20..40, ..60 or 0.24..), min or max."


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What one metric should be at one table, which is a player count with a line-up."""

    metric: str
    table: int = 0
    low: float | None = None
    high: float | None = None
    target: float | None = None
    """Where given, `low` and `high` lie a margin to each side."""
    sense: Literal["min", "max"] | None = None
    margin: float = 1.0
    """The least difference that matters. It puts goals of different units on one scale."""
    guard: bool = False
    """The user did not ask for it; it keeps the search from breaking the game."""

    @property
    def ends(self) -> tuple[float, float]:
        return (
            -math.inf if self.low is None else self.low,
            math.inf if self.high is None else self.high,
        )

    def fitted(self, now: Estimate, table: int, tolerances: Tolerances) -> "Goal":
        """This goal for one metric that its name stands for, given the metric's present value."""
        low, high = self.ends
        if self.target is not None:
            low = high = self.target
        if now.share and (low > 1 or high < 0 or 1 < high < math.inf):
            raise InputError(f"{now.metric} is a share from 0 to 1. Write 0.5 or 50% for a half.")
        margin = tolerance_for(now, tolerances) or default_margin([now])
        if not margin > 0:
            margin = abs(now.value) / 100 if now.defined and now.value else 1.0
        margin = float(f"{margin:.2g}")
        goal = replace(self, metric=now.metric, table=table, margin=margin)
        if self.target is None:
            return goal
        # A quantile of whole numbers moves by whole steps.
        stepped = now.step and re.search(r"\.p\d", now.metric) and low % now.step == 0
        slack = margin // now.step * now.step if stepped else margin
        return replace(goal, low=round(low - slack, 12), high=round(high + slack, 12))

    def verdict(self, found: Estimate) -> Verdict:
        """Nothing bounds a minimum or a maximum, so any value meets it."""
        if not found.defined:
            return "missed"
        (low, high), top = self.ends, math.inf if found.capped else found.high
        if low <= found.low and top <= high:
            return "met"
        return "missed" if top < low or found.low > high else "undecided"


def parse_goal(metric: str, given: object) -> Goal:
    pair = isinstance(given, list | tuple) and len(given) == 2
    text = "..".join(map(str, given)) if pair else str(given)  # type: ignore[call-overload]
    text = "".join(text.casefold().split())
    if text in ("min", "max"):
        return Goal(metric=metric, sense="min" if text == "min" else "max")
    if re.fullmatch(_NUMBER, text):
        return Goal(metric=metric, target=_number(text))
    found = re.fullmatch(rf"({_NUMBER})?\.\.({_NUMBER})?", text)
    if not found or not any(found.groups()):
        raise InputError(f'"{given}" is no goal for {metric}. {_FORMS}')
    low, high = (_number(end) if end else None for end in found.groups())
    if low is not None and high is not None and high < low:
        raise InputError(
            f"The range {text} for {metric} is empty. Did you mean {found[2]}..{found[1]}?"
        )
    return Goal(metric=metric, low=low, high=high)


def _number(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


@dataclass(frozen=True, eq=False)
class Candidate:
    """Values for the varied keys, and an estimate for each goal."""

    values: Mapping[str, Any]
    changed: Sequence[str]
    """The keys whose values are not the present ones."""
    distance: float
    """The sum of the changes, each as a share of its key's range."""
    goals: Sequence[Goal]
    estimates: Sequence[Estimate]
    games: int

    @property
    def verdict(self) -> Verdict:
        verdicts = {goal.verdict(found) for goal, found in self._pairs()}
        return "missed" if "missed" in verdicts else "met" if verdicts == {"met"} else "undecided"

    @property
    def miss(self) -> float:
        """How far the estimates lie outside the goals' bounds, in margins."""
        if not all(found.defined for found in self.estimates):
            return math.inf
        return sum(
            max(goal.ends[0] - found.value, found.value - goal.ends[1], 0.0) / goal.margin
            for goal, found in self._pairs()
        )

    def loss(self, kind: Literal["sense", "target"]) -> tuple[float, float]:
        """In margins, with its standard error: how bad the extremes are, or how far the targets."""
        total = variance = 0.0
        for goal, found in self._pairs():
            if getattr(goal, kind) is not None and found.defined:
                if goal.target is not None:
                    total += abs(found.value - goal.target) / goal.margin
                else:
                    total += (found.value if goal.sense == "min" else -found.value) / goal.margin
                variance += (found.se / goal.margin) ** 2 if math.isfinite(found.se) else 0.0
        return total, math.sqrt(variance)

    @property
    def fit(self) -> tuple[float, ...]:
        """For sorting by the estimates alone, the best first."""
        losses = self.loss("sense")[0], self.loss("target")[0]
        return self.miss, *losses, len(self.changed), self.distance

    def _pairs(self) -> list[tuple[Goal, Estimate]]:
        return list(zip(self.goals, self.estimates, strict=True))


def preferred(candidates: Sequence[Candidate], *, proven: bool = False) -> Candidate:
    """Of those that meet the goals, the smallest change; failing that, the nearest miss.

    Fewer changed keys come first, then nearness to a target, then shorter steps. Candidates
    within half a standard error of the best tie with it: on shared luck, differences are known
    better than the values are. With `proven`, those whose intervals meet the goals come before
    those whose estimates only do.
    """
    pool = [one for one in candidates if proven and one.verdict == "met"]
    pool = pool or [one for one in candidates if not one.miss]
    if not pool:
        return min(candidates, key=lambda one: one.fit)
    pool = _level_with_best(pool, lambda one: one.loss("sense"))
    pool = _level_with_best(pool, lambda one: (len(one.changed), 0.0))
    pool = _level_with_best(pool, lambda one: one.loss("target"))
    return min(pool, key=lambda one: (one.distance, one.fit))


def _level_with_best(
    pool: Sequence[Candidate], loss: Callable[[Candidate], tuple[float, float]]
) -> list[Candidate]:
    least, se = min(map(loss, pool))
    return [one for one in pool if loss(one)[0] <= least + se / 2]


def shortlist(candidates: Sequence[Candidate], size: int) -> list[Candidate]:
    """By turns the most preferred and the best fitting, as noise may have misled either."""
    left, chosen = list(candidates), list[Candidate]()
    while left and len(chosen) < size:
        chosen.append(min(left, key=lambda one: one.fit) if len(chosen) % 2 else preferred(left))
        left.remove(chosen[-1])
    return chosen
