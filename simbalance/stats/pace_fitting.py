"""Fitting the parameters of `pace.py` to real plays, by Bayes' rule on a grid.

The logarithm of a play's minutes is taken to be normal. Its variance is the spread between tables
and, where nobody counted the turns, that of the game's own length. The overall level has a flat
prior and is integrated out exactly; the shape, the spread and the slope lie on the grid.

A *shape* says how minutes grow with work: less than in proportion, for a set-up, or more, for drag.
Few plays cannot tell the two apart from neither, and a model with the set-up alone would then take
long and short games to be more alike than they are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simbalance.stats.intervals import Floats
from simbalance.stats.pace import PaceFit

DRAWS = 600
# The priors. Each is wide, and most matter only until there are about five plays.
USUAL_SPREAD, SPREAD_DOUBT = 0.25, 1.0  # the median, and the sd of the logarithm
CHANCE_OF_NO_SETUP = 0.2  # many groups start the clock once the game is laid out
CHANCE_OF_DRAG = 0.35  # a long game has fuller boards, and its players tire
CHANCE_OF_A_SLOPE, USUAL_SLOPE = 0.2, 0.2
CHANCE_OF_A_STRETCH, USUAL_STRETCH = 0.5, 0.2

# The shapes: neither, then ever more set-up, then ever more drag.
_STEPS = np.linspace(0.025, 0.8, 32)
_SETUP_SHARES = np.concatenate([[0], _STEPS, 0 * _STEPS])  # of the time of a usual play
_DRAGS = np.concatenate([[0], 0 * _STEPS, _STEPS])
_SPREADS = np.geomspace(0.01, 1.5, 48)
_SLOPES = np.linspace(-1.5, 1.5, 61)


@dataclass(frozen=True)
class Timed:
    """One real play, beside the simulation of its rules and player count."""

    minutes: float
    players: int
    work: Floats
    """Equally likely amounts of work, given what was counted of it."""
    excess: float | None = None
    """The logarithm of its turns or rounds less the simulated mean of that, if they are known."""
    excess_variance: float = 0.0
    """Of the same in simulated games."""


def fit_pace(plays: Sequence[Timed], declared_setup: float = 0.0) -> PaceFit:
    from scipy.special import ndtri

    for_level, for_grid, for_stretch = _even_numbers()
    stretches = _log_stretches(plays, for_stretch)
    works = [
        play.work * math.exp(stretches.mean()) if play.excess is None else play.work
        for play in plays
    ]
    usual_work = float(np.mean([work.mean() for work in works]))
    minutes = np.log([play.minutes for play in plays])
    players = np.log([play.players for play in plays])
    crowd = players - players.mean()

    # The axes are the shape, the spread, and then the play or the slope.
    shares, powers = _SETUP_SHARES[:, None], 1 + _DRAGS[:, None]
    shapes = [np.log(shares + (1 - shares) * (work / usual_work) ** powers) for work in works]
    levels = (minutes - np.array([logs.mean(axis=1) for logs in shapes]).T)[:, None]
    unknown = np.array([logs.var(axis=1) for logs in shapes]).T[:, None]
    weights = 1 / (_SPREADS[:, None] ** 2 + unknown)

    def total(terms: Floats | float) -> Floats:
        sums: Floats = (weights * terms).sum(axis=2, keepdims=True)
        return sums

    precision = total(1.0)
    level = (total(levels) - _SLOPES * total(crowd)) / precision
    squares = total(levels**2) - 2 * _SLOPES * total(levels * crowd) + _SLOPES**2 * total(crowd**2)
    squares -= precision * level**2
    belief = (np.log(weights).sum(axis=2, keepdims=True) - np.log(precision) - squares) / 2
    belief += np.log(_shape_prior(declared_setup / math.exp(minutes.mean())))[:, None, None]
    belief -= (np.log(_SPREADS / USUAL_SPREAD)[:, None] / SPREAD_DOUBT) ** 2 / 2
    belief += np.log(_slope_prior())

    shape, spread, slope = np.unravel_index(_drawn(belief.ravel(), for_grid), belief.shape)
    usual = np.exp(
        level[shape, spread, slope] + ndtri(for_level) / np.sqrt(precision[shape, spread, 0])
    )
    return PaceFit(
        plays=len(plays),
        players=math.exp(players.mean()),
        work=usual_work,
        setup=_short(usual * _SETUP_SHARES[shape]),
        pace=_short(usual * (1 - _SETUP_SHARES[shape]) / usual_work),
        drag=_short(_DRAGS[shape]),
        stretch=_short(np.exp(stretches)),
        slope=_short(_SLOPES[slope].round(9)),
        spread=_short(_SPREADS[spread]),
    )


def _log_stretches(plays: Sequence[Timed], numbers: Floats) -> Floats:
    """People may need more turns than programs do. The minutes must then follow the people."""
    counted = [play for play in plays if play.excess is not None]
    if not counted:
        return np.zeros(DRAWS)  # the pace takes it up
    excess = sum(play.excess or 0.0 for play in counted) / len(counted)
    error = max(math.sqrt(sum(play.excess_variance for play in counted)) / len(counted), 0.002)
    grid, step = np.linspace(excess - 5 * error, excess + 5 * error, 201, retstep=True)
    prior = (
        CHANCE_OF_A_STRETCH * step / (math.pi * USUAL_STRETCH * (1 + (grid / USUAL_STRETCH) ** 2))
    )
    grid, prior = np.append(grid, 0.0), np.append(prior, 1 - CHANCE_OF_A_STRETCH)
    draws = grid[_drawn(np.log(prior) - ((grid - excess) / error) ** 2 / 2, numbers)]
    # The other plays measure pace and stretch together, so their part of the doubt is in the pace.
    stretches: Floats = draws.mean() + (draws - draws.mean()) * len(counted) / len(plays)
    return stretches


def _shape_prior(declared_share: float) -> Floats:
    """Set-up and drag are mostly under a third. A declared set-up gets half of the belief."""
    setups = drags = (1 - _STEPS) ** 3 / ((1 - _STEPS) ** 3).sum()
    if _STEPS[0] <= declared_share <= _STEPS[-1]:
        near = np.exp(-((np.log(_STEPS / declared_share) / 0.3) ** 2) / 2)
        setups = (setups + near / near.sum()) / 2
    chance_of_setup = 1 - CHANCE_OF_NO_SETUP - CHANCE_OF_DRAG
    return np.concatenate([[CHANCE_OF_NO_SETUP], chance_of_setup * setups, CHANCE_OF_DRAG * drags])


def _slope_prior() -> Floats:
    """Most likely a turn takes as long at any player count. If not, Cauchy's wide curve holds."""
    prior = 1 / (1 + (_SLOPES / USUAL_SLOPE) ** 2)
    prior *= CHANCE_OF_A_SLOPE / prior.sum()
    prior[len(_SLOPES) // 2] += 1 - CHANCE_OF_A_SLOPE
    return prior


def _drawn(log_belief: Floats, numbers: Floats) -> NDArray[np.intp]:
    running = np.cumsum(np.exp(log_belief - log_belief.max()))
    places: NDArray[np.intp] = np.searchsorted(running, numbers * running[-1])
    return places


def _even_numbers() -> tuple[Floats, Floats, Floats]:
    """Points that fill the unit cube more evenly than random ones, and the same each time."""
    index = np.arange(DRAWS) + 0.5
    return index / DRAWS, index * math.sqrt(2) % 1, index * math.sqrt(3) % 1


def _short(values: Floats) -> list[float]:
    return [float(f"{value:.5g}") + 0.0 for value in values]
