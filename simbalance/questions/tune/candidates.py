"""Values for the varied keys with what they achieve, and which of several serves the goals best."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simbalance.questions.tune.goals import Goal, Standing
from simbalance.stats.estimates import Estimate, Measurement


class Loss(NamedTuple):
    """In the goals' margins. Less is better."""

    size: float
    se: float = 0.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Candidate:
    values: dict[str, Any]
    changed: list[str]
    """The keys whose values are not the present ones."""
    distance: float
    """The sum of the changes, each as a share of its key's range."""
    goals: Sequence[Goal]
    estimates: Sequence[Estimate]
    games: int

    @property
    def readings(self) -> list[tuple[Goal, Estimate]]:
        return list(zip(self.goals, self.estimates, strict=True))

    @property
    def standing(self) -> Standing:
        """Its worst on any goal."""
        return min((goal.standing(found) for goal, found in self.readings), key=[*Standing].index)

    @property
    def ruled_out(self) -> bool:
        """Whether a whole interval misses its goal. A metric without a value shows nothing."""
        missed = [found for goal, found in self.readings if goal.standing(found) is Standing.MISSED]
        return any(found.defined for found in missed)

    @property
    def miss(self) -> float:
        """How far the estimates lie outside the goals' bounds, in margins."""
        if not all(found.defined for found in self.estimates):
            return math.inf
        return sum(
            max(goal.ends[0] - found.value, found.value - goal.ends[1], 0.0) / goal.margin
            for goal, found in self.readings
        )

    @property
    def extremes(self) -> Loss:
        """How badly it does on the goals that are `min` or `max`."""
        signs = {"min": 1, "max": -1}
        return self._loss(lambda goal, value: signs[goal.sense] * value if goal.sense else None)

    @property
    def off_target(self) -> Loss:
        return self._loss(lambda goal, at: None if goal.target is None else abs(at - goal.target))

    @property
    def fit(self) -> tuple[float, ...]:
        """For sorting by the estimates alone, the best first."""
        return self.miss, self.extremes.size, self.off_target.size, len(self.changed), self.distance

    def _loss(self, cost_of: Callable[[Goal, float], float | None]) -> Loss:
        total = variance = 0.0
        for goal, found in self.readings:
            if found.defined and (cost := cost_of(goal, found.value)) is not None:
                total += cost / goal.margin
                variance += (found.se / goal.margin) ** 2 if math.isfinite(found.se) else 0.0
        return Loss(total, math.sqrt(variance))


def goal_metrics(goals: Sequence[Goal], table: int) -> list[str]:
    return [goal.metric for goal in goals if goal.table == table]


def read_goals(goals: Sequence[Goal], tables: Sequence[Measurement], z: float) -> list[Estimate]:
    return [tables[goal.table].estimate(goal.metric, z) for goal in goals]


def preferred(candidates: Sequence[Candidate]) -> Candidate:
    """Of those whose estimates meet the goals, the smallest change; else the nearest miss.

    Within half a standard error of the best is a tie: on shared luck, differences are known
    better than the values are.
    """
    pool = [candidate for candidate in candidates if not candidate.miss]
    if not pool:
        return min(candidates, key=lambda candidate: candidate.fit)
    criteria: list[Callable[[Candidate], Loss]] = [
        lambda candidate: candidate.extremes,
        lambda candidate: Loss(len(candidate.changed)),
        lambda candidate: candidate.off_target,
    ]
    for loss in criteria:
        least = min(map(loss, pool))
        pool = [
            candidate for candidate in pool if loss(candidate).size <= least.size + least.se / 2
        ]
    return min(pool, key=lambda candidate: (candidate.distance, candidate.fit))


def shortlist(candidates: Sequence[Candidate], size: int) -> list[Candidate]:
    """By turns the most preferred and the best fitting, as noise may have misled either."""
    left, chosen = list(candidates), list[Candidate]()
    while left and len(chosen) < size:
        fittest = min(left, key=lambda candidate: candidate.fit)
        chosen.append(fittest if len(chosen) % 2 else preferred(left))
        left.remove(chosen[-1])
    return chosen
