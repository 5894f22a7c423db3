"""Pairs of options that are worth more together than apart, where both fell to a seat by lot.

A lot's *surprise* for an option is whether it was taken less its chance, and has the mean 0
whatever came before. So the product of two surprises goes with winning only if they interact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simbalance.stats.intervals import Floats, bonferroni, z_for
from simbalance.stats.worth import FEWEST_LOTS, Lots, Pieces, Worths, lots_in

# Only gains are looked for, so this is 1% on one side. docs/cards.md gives the measured rate.
_Z = z_for(0.98)
_FEWEST_TO_COMPARE = 10  # pairs


@dataclass(frozen=True)
class Combo:
    """What two options add to the chance of winning together, beyond a usual pair's gain."""

    first: str
    second: str
    value: float
    low: float
    high: float
    share: bool = True


def combos(
    pieces: Pieces, names: Sequence[str], alone: Worths, margin: float
) -> tuple[list[Combo], int]:
    """Those that pass `margin`, the largest first; and how many pairs could be tried.

    The intervals hold for all the pairs at once.
    """
    sums = np.zeros((5, len(names), len(names)))
    for lots in lots_in(pieces, names):
        surprise = lots.taken - lots.chance
        added, in_odds = _unexplained(lots, surprise, alone)
        ones = np.ones_like(added)
        sums += [
            _pair_sums(lots, surprise, added),
            _pair_sums(lots, surprise, in_odds),
            _pair_sums(lots, surprise**2, ones),
            _pair_sums(lots, surprise**2, added**2),
            _pair_sums(lots, lots.taken, ones),
        ]
    tried = np.nonzero(np.triu(sums[-1] >= FEWEST_LOTS, 1))
    added, in_odds, weight, squares, _ = (part[tried] for part in sums)
    value, se = _beyond_usual(added / weight), np.sqrt(np.maximum(squares, 0)) / weight
    half = bonferroni(_Z, len(value)) * se
    # Among few options, one pair's gain shows faintly in the pairs that share no option with it.
    echo = 3 * value.max(initial=0) / max(np.isfinite(alone.value).sum(), 3) ** 2
    least = np.minimum(value, _beyond_usual(in_odds / weight)) - echo
    found = []
    for at in np.flatnonzero((least > half) & (least > margin)):
        gain, doubt = float(value[at]), float(half[at])
        first, second = (names[option[at]] for option in tried)
        found.append(Combo(first, second, gain, gain - doubt, gain + doubt))
    return sorted(found, key=lambda combo: -combo.low), len(value)


def _beyond_usual(gains: Floats) -> Floats:
    """Where any two cards gain a little together, as in a close race, that sets no pair apart."""
    if len(gains) < _FEWEST_TO_COMPARE:
        return gains
    return gains - max(float(np.median(gains)), 0.0)


def _unexplained(lots: Lots, surprise: Floats, alone: Worths) -> tuple[Floats, Floats]:
    """For each holder, the result less what its options explain one by one.

    That is worked out twice, since two good cards would seem to combine if they add up in the
    odds of winning and we took them to add up in its chance, or the other way round.
    """
    pulls = surprise * np.nan_to_num(alone.value)[lots.option]
    pull = np.bincount(lots.holder, pulls).astype(np.float64)
    won, held = np.zeros_like(pull), np.zeros(len(pull), bool)
    won[lots.holder], held[lots.holder] = lots.won, True
    wins = min(max(alone.wins, 0.01), 0.99)
    by_odds = 1 / (1 + (1 - wins) / wins * np.exp(-pull / (wins * (1 - wins))))
    return _residuals(won, pull, held), _residuals(won, by_odds, held)


def _residuals(won: Floats, guess: Floats, held: NDArray[np.bool_]) -> Floats:
    guess = guess - guess[held].mean()
    spread = float(guess[held] @ guess[held])
    slope = float(guess[held] @ won[held]) / spread if spread > 1e-12 else 0.0
    residuals: Floats = won - won[held].mean() - slope * guess
    return residuals


def _pair_sums(lots: Lots, values: Floats, weights: Floats) -> Floats:
    """For each pair of options: the holder's weight times the values at two of its decisions."""
    total = np.zeros((lots.options, lots.options))
    weighted = values * weights[lots.holder]
    for unit, sign in ((lots.holder, 1), (lots.decision, -1)):
        total += sign * (lots.by(unit, weighted).T @ lots.by(unit, values)).toarray()
    return total
