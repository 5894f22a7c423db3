"""Interval formulas. Confidence is passed around as `z`, the two-sided normal quantile."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float]
UNBOUNDED: Interval = (-math.inf, math.inf)
_BLOCKS_FOR_SERIES = 30  # for each z², which keeps its error under one part in 10⁹


def z_for(confidence: float) -> float:
    """The z of a two-sided interval: 1.96 for 0.95."""
    return -NormalDist().inv_cdf((1 - confidence) / 2)


Z95 = z_for(0.95)


@lru_cache(4096)
def bonferroni(z: float, intervals: int) -> float:
    """The z at which that many intervals all hold as often as one does at `z`."""
    if intervals <= 1:
        return z
    return -NormalDist().inv_cdf(_tail(z) / intervals)


@lru_cache(4096)
def student(z: float, blocks: int) -> float:
    """Student's t for a mean over `blocks` blocks, at the confidence of `z`.

    With many blocks, Fisher's series (Abramowitz and Stegun 26.7.5) spares the import of scipy.
    """
    if blocks > _BLOCKS_FOR_SERIES * max(z * z, 4):
        terms = (
            z,
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
            (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
        )
        return sum(term / (blocks - 1) ** power for power, term in enumerate(terms))
    from scipy.special import stdtrit

    return -float(stdtrit(blocks - 1, _tail(z)))


def _tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def share_interval(share: float, se: float, blocks: int, z: float) -> Interval:
    """Wilson's (1927) interval, with the variance of the block means in place of p(1 - p).

    It leans towards a half as if each block were one throw of a coin. Where blocks vary far less
    than that, leaning so would cut the other side short. So it also covers the interval for as
    many throws as the error is worth (Kish's effective size).
    """
    low, high = _wilson(share, se, blocks, z)
    if 0 < se * se * blocks < share * (1 - share):
        other_low, other_high = _wilson(share, se, share * (1 - share) / (se * se), z)
        return min(low, other_low), max(high, other_high)
    return low, high


def _wilson(share: float, se: float, throws: float, z: float) -> Interval:
    pull = z * z / throws
    centre = share + pull / 2
    half = math.hypot(z * se, pull / 2)
    low, high = (centre - half) / (1 + pull), (centre + half) / (1 + pull)
    # Rounding must not push an end past the estimate at 0% or 100%.
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def share_difference_interval(
    difference: float, se: float, blocks: int, z: float, reach: float = 1.0
) -> Interval:
    """The interval of a difference that lies within ±`reach`: Wilson's, on (D + 1)/2."""
    low, high = share_interval((difference / reach + 1) / 2, se / reach / 2, blocks, z)
    return min(difference, (2 * low - 1) * reach), max(difference, (2 * high - 1) * reach)


def mean_interval(
    mean: float, se: float, blocks: int, z: float, step: float, skew: float = 0.0
) -> Interval:
    """Student's interval, widened for a long tail and for events too rare to have been seen.

    `se` is without Bessel's correction, which is applied here. `skew` is the skewness of the
    estimate itself. A sample that misses a long tail has both a low mean and a low error, so that
    side is lengthened by the Cornish-Fisher term of a studentised mean (Johnson 1978).

    A count that was 0 in every game has no spread, but its mean is not known to be 0: like
    Wilson's interval, this one allows for z² more blocks that differ by one `step`. With any real
    spread that allowance vanishes.
    """
    if blocks < 2:
        return UNBOUNDED
    t, lean = student(z, blocks), skew * (2 * z * z + 1) / 6
    se *= math.sqrt(blocks / (blocks - 1))
    unseen = step * z * z / blocks
    below, above = (math.hypot((t + max(0.0, side * lean)) * se, unseen) for side in (-1, 1))
    return mean - below, mean + above


def unseen_step(step: float, sd_everywhere: float) -> float:
    """The `step` of a mean under a condition, given the values' spread without the condition.

    A rare condition picks a handful of rows, which may all be alike by chance. The rows that it
    has not met yet may lie as far off as any others do.
    """
    return max(step, 2 * sd_everywhere)


def skewness(cubes: float, se: float) -> float:
    """Of an estimate, from the summed cubes of what each block adds to its error."""
    # It cannot pass ±1, but rounding can make it seem to when the error is all but 0.
    return max(-1.0, min(1.0, cubes / se**3)) if se**3 else 0.0


def quantile_ranks(count: int, q: float, design_effect: float, z: float) -> tuple[int, int]:
    """The ranks, from 1, of the order statistics around quantile `q`, rounded outwards.

    The design effect is how many times the blocks inflate the variance (Woodruff 1952).
    """
    half = z * math.sqrt(design_effect * count * q * (1 - q))
    return math.floor(count * q - half), math.ceil(count * q + half) + 1
