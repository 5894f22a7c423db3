"""How large a change in a metric must be to matter."""

import math
from collections.abc import Mapping

from simbalance.errors import InputError
from simbalance.stats.estimates import Estimate
from simbalance.stats.metrics import matching

Tolerances = Mapping[str, float | str]
"""Metric pattern to an amount, or to a percentage of the reference value such as "2%"."""

SHARE_MARGIN = 0.01
MARGIN_IN_SDS = 0.1


def tolerance_for(reference: Estimate, tolerances: Tolerances) -> float | None:
    """The tolerance of the most specific pattern that fits, in the metric's own unit."""
    pattern = most_specific(reference.metric, tolerances)
    if pattern is None:
        return None
    tolerance = tolerances[pattern]
    amount, relative = check_tolerance(pattern, tolerance, reference.metric, reference.share)
    return amount * abs(reference.value) if relative else amount


def most_specific(metric: str, tolerances: Tolerances) -> str | None:
    fitting = [pattern for pattern in tolerances if matching(pattern, [metric])]
    return max(fitting, key=lambda p: (len(p.replace("*", "")), -p.count("*")), default=None)


def check_tolerance(
    pattern: str, tolerance: float | str, metric: str, share: bool
) -> tuple[float, bool]:
    """The amount, and whether it is relative, if it can be the tolerance of that metric."""
    text = str(tolerance).strip()
    relative = text.endswith("%")
    try:
        amount = float(text.removesuffix("%"))
    except ValueError:
        amount = math.nan
    if not 0 < amount < math.inf:
        raise InputError(
            f'"{pattern}" needs a tolerance above 0, such as 0.01 or "2%", not {text}.'
        )
    if relative and share:
        raise InputError(
            f'"{pattern}" = "{text}" is ambiguous, since {metric} is itself a share. '
            "Give an amount: 0.01 is one percentage point."
        )
    return (amount / 100 if relative else amount), relative


def default_margin(estimates: list[Estimate]) -> float:
    """One point for a share, else a tenth of the standard deviation of a single game.

    A count that hardly ever varies is treated like a share: one step in 1 game in 100.
    """
    if estimates[0].share:
        return SHARE_MARGIN
    sd = (sum(part.sd**2 for part in estimates) / len(estimates)) ** 0.5
    step = min(part.step for part in estimates) if sd else 1.0
    return max(MARGIN_IN_SDS * sd, SHARE_MARGIN * step)
