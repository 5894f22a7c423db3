"""What a card ought to be worth: its *par*, going by the cards that it competes with."""

from dataclasses import dataclass

import numpy as np

from simbalance.stats.intervals import Floats

_RESAMPLES = 200
_MOST_PAIRS = 5_000
# A card that is measured this many times less well than most has no say in the par of others.
_TOO_ROUGH = 5


@dataclass(frozen=True)
class Pars:
    """`value` and `se` have an item for each card. `se` is that of its worth less its par."""

    value: Floats
    se: Floats
    slope: float
    """How much par rises with each unit of price. It is 0 unless the rise is beyond doubt."""
    has_line: bool
    """Whether there are prices enough to tell."""


def pars(worth: Floats, se: Floats, price: Floats) -> Pars:
    """The median worth at each price, in which a line through all the prices has two votes.

    So a card that is alone at its price is judged by the line. The line is Theil and Sen's, which
    a few outliers do not move. Cards without prices all have the same. Errors come from drawing
    the worths again; the draws are fixed, so the answer repeats.
    """
    rng = np.random.default_rng(0)
    drawn = np.vstack([worth, worth + se * rng.standard_normal((_RESAMPLES, len(worth)))])
    votes = se <= _TOO_ROUGH * np.median(se)
    levels, counts = np.unique(price[votes], return_counts=True)
    has_line = len(levels) > 2 or (len(levels) == 2 and counts.min() > 1)
    slopes = np.zeros((len(drawn), 1))
    if has_line:
        pairs = np.argwhere((price[:, None] > price) & votes[:, None] & votes)
        dear, cheap = rng.permutation(pairs)[:_MOST_PAIRS].T
        rises = (drawn[:, dear] - drawn[:, cheap]) / (price[dear] - price[cheap])
        slopes = np.median(rises, axis=1, keepdims=True)
    level = np.median((drawn - slopes * price)[:, votes], axis=1, keepdims=True)
    par = level + slopes * price
    for given_price in levels if has_line else ():
        line = level + slopes * given_price
        ballots = np.hstack([drawn[:, votes & (price == given_price)], line, line])
        par[:, price == given_price] = np.median(ballots, axis=1, keepdims=True)
    slope = float(slopes[0, 0])
    is_clear = slope > 3 * slopes[1:].std()
    doubt = np.maximum((drawn - par)[1:].std(axis=0), se)
    return Pars(par[0], doubt, slope if is_clear else 0.0, bool(has_line))
