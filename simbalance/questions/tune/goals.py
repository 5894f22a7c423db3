"""Goals for metrics: how they are written, and when one is met."""

import math
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from simbalance.errors import InputError
from simbalance.stats.estimates import Estimate
from simbalance.stats.tolerances import Tolerances, default_margin, tolerance_for

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?%?"
_FORMS = "Write a value (30), a range (20..40, ..60 or 0.24..), min or max."


class Standing(StrEnum):
    """Where an interval lies against a goal, the worst first."""

    MISSED = "missed"
    UNDECIDED = "undecided"
    MET = "met"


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
        low = -math.inf if self.low is None else self.low
        return low, math.inf if self.high is None else self.high

    @property
    def mark(self) -> float | None:
        """The one number that the goal names, if it names just one."""
        if self.low is None or self.high is None:
            return self.high if self.low is None else self.low
        return self.target

    def fitted(self, now: Estimate, table: int, tolerances: Tolerances) -> "Goal":
        """This goal for one metric that its name stands for, given the metric's present value."""
        low, high = self.ends if self.target is None else (self.target, self.target)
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
        stepped = now.step and re.match(r"p\d", now.key.statistic) and low % now.step == 0
        slack = margin // now.step * now.step if stepped else margin
        return replace(goal, low=round(low - slack, 12), high=round(high + slack, 12))

    def standing(self, found: Estimate) -> Standing:
        """Nothing bounds a minimum or a maximum, so any value meets it."""
        low, high = self.ends
        top = math.inf if found.capped else found.high
        if not found.defined or top < low or found.low > high:
            return Standing.MISSED
        return Standing.MET if low <= found.low and top <= high else Standing.UNDECIDED


def parse_goal(metric: str, given: object) -> Goal:
    parts = given if isinstance(given, list | tuple) and len(given) == 2 else [given]
    text = "".join("..".join(map(str, parts)).casefold().split())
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
