"""Are the real plays what the simulation gives? And which kind of player's are they most like?

Each check is a Monte Carlo test: it draws many sheets of the same player counts from the simulated
games, and sees how often they are as far off as the real sheet.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from simbalance.questions.common.playtests.record import (
    Agreement,
    Aspect,
    AspectCheck,
    Likeness,
    value_of,
)
from simbalance.questions.common.playtests.simulated import Simulated
from simbalance.runs.tables.playtests import Play
from simbalance.stats.intervals import Floats, z_for

PairedPlays = Sequence[tuple[Play, Simulated]]
LEVEL = 0.05 / len(Aspect)
"""For each check, so that a true model is flagged in at most 1 sheet in 20 (Bonferroni)."""
_PART_FOR_THE_MEAN = 0.8  # of a number's level; the rest is for its scatter
_SHEETS = 5_000
_FOUR_IN_FIVE = 0.84  # the z of that power
_TAILS = 6  # degrees of freedom of Student's t, so that one odd play decides no likeness


def checks_of(pairs: PairedPlays) -> list[AspectCheck]:
    """One for each aspect that the sheet and the game both have."""
    rng = np.random.default_rng(0)
    drawn = [rng.integers(len(games.work), size=_SHEETS) for _, games in pairs]
    checks = [
        _check_number(aspect, pairs, drawn) for aspect in Aspect if aspect is not Aspect.WINNER
    ]
    return [check for check in [*checks, _check_winners(pairs, drawn)] if check]


def _check_number(
    aspect: Aspect, pairs: PairedPlays, drawn: Sequence[NDArray[np.int64]]
) -> AspectCheck | None:
    """By normal scores, so that player counts and long tails are no trouble.

    Their sum tests the mean, and the sum of their squares the scatter.
    """
    real, sheets, rows = np.zeros(2), np.zeros((2, _SHEETS)), []
    for (play, games), picks in zip(pairs, drawn, strict=True):
        value = value_of(play, aspect)
        if value is not None and aspect in games.values:
            (score,) = games.normal_scores(aspect, np.array([value]))
            scores = games.own_scores[aspect][picks]
            real += [score, score**2]
            sheets += [scores, scores**2]
            rows.append((value, games.values[aspect].mean(), games.values[aspect].var()))
    if not rows:
        return None
    usual = sheets.mean(axis=1)
    total, squares = usual + (real - usual) / _own_luck(len(rows), pairs)
    of_mean = 2 * min(_share_from(sheets[0], total), _share_from(-sheets[0], -total))
    of_mean /= _PART_FOR_THE_MEAN
    of_scatter = _share_from(sheets[1], squares) / (1 - _PART_FOR_THE_MEAN)
    p_value = min(1.0, of_mean, of_scatter)
    reach = z_for(1 - _PART_FOR_THE_MEAN * LEVEL) + _FOUR_IN_FIVE
    value, mean, variance = np.mean(rows, axis=0)
    return AspectCheck(
        aspect=aspect,
        verdict=_verdict(p_value),
        plays=len(rows),
        real=value,
        simulated=mean,
        detectable=reach * math.sqrt(variance / len(rows)),
        p_value=p_value,
        scattered=of_scatter <= LEVEL < of_mean,
    )


def _check_winners(pairs: PairedPlays, drawn: Sequence[NDArray[np.int64]]) -> AspectCheck | None:
    """By the seat whose wins are the most standard deviations from those expected."""
    seats = max(play.players for play, _ in pairs)
    real, expected, variance, seated = np.zeros((4, seats))
    sheets = np.zeros((_SHEETS, seats))
    for (play, games), picks in zip(pairs, drawn, strict=True):
        if play.winners is not None:
            shares = games.won.mean(axis=0)
            real[[seat - 1 for seat in play.winners]] += 1
            expected[: play.players] += shares
            variance[: play.players] += shares * (1 - shares) + 1 / len(games.work)
            seated[: play.players] += 1
            sheets[:, : play.players] += games.won[picks]
    if not seated[0]:
        return None
    plays, error = int(seated[0]), np.sqrt(np.maximum(variance, 1e-12))
    off = (real - expected) / error
    furthest = np.abs((sheets - expected) / error).max(axis=1)
    p_value = _share_from(furthest, np.abs(off).max() / _own_luck(plays, pairs))
    # Of two seats that are equally far off, the one that wins too much is the one to name.
    seat = int(np.argmax((np.abs(off) + 1e-6 * off) * (seated > 0) + (seated > 0)))
    reach = z_for(1 - LEVEL / seats) + _FOUR_IN_FIVE
    return AspectCheck(
        aspect=Aspect.WINNER,
        verdict=_verdict(p_value),
        plays=plays,
        real=real[seat] / seated[seat],
        simulated=expected[seat] / seated[seat],
        detectable=min(1.0, reach * error[seat] / seated[seat]),
        p_value=p_value,
        seat=seat + 1,
    )


def _own_luck(plays: int, pairs: PairedPlays) -> float:
    """The simulated games are a sample too, which widens the doubt by this factor."""
    return math.sqrt(1 + plays / min(len(games.work) for _, games in pairs))


def _share_from(sheets: Floats, real: float) -> float:
    return (1 + np.count_nonzero(sheets >= real - 1e-9)) / (1 + len(sheets))


def _verdict(p_value: float) -> Agreement:
    return Agreement.DISAGREES if p_value <= LEVEL else Agreement.AGREES


def likeness_of(kinds: Mapping[str, PairedPlays]) -> list[Likeness]:
    """By Bayes' rule, with each kind as likely beforehand."""
    fits = np.array([sum(_log_chance(*pair) for pair in pairs) for pairs in kinds.values()])
    weights = np.exp(fits - fits.max())
    found = [
        Likeness(
            kind=kind,
            weight=weight,
            fits=all(check.verdict is Agreement.AGREES for check in checks_of(pairs)),
        )
        for (kind, pairs), weight in zip(kinds.items(), weights / weights.sum(), strict=True)
    ]
    return sorted(found, key=lambda likeness: -likeness.weight)


def _log_chance(play: Play, games: Simulated) -> float:
    """Of such a play, up to a constant: its numbers by a multivariate t, and then its winners."""
    length = Aspect.TURNS if play.turns else Aspect.ROUNDS
    known = {
        aspect: value
        for aspect in (length, Aspect.SCORE, Aspect.GAP)
        if aspect in games.values and (value := value_of(play, aspect)) is not None
    }
    chance = 0.0
    if known:
        columns = np.array([games.values[aspect] for aspect in known])
        off = np.array(list(known.values())) - columns.mean(axis=1)
        # A twelfth is the variance of rounding to whole numbers.
        spread = np.atleast_2d(np.cov(columns)) + np.eye(len(known)) / 12
        distance = off @ np.linalg.solve(spread, off)
        chance -= np.linalg.slogdet(spread)[1] / 2
        chance -= (_TAILS + len(known)) / 2 * math.log1p(distance / (_TAILS - 2))
    if play.winners is not None:
        won = np.isin(np.arange(1, play.players + 1), play.winners)
        same = np.count_nonzero((games.won == won).all(axis=1))
        chance += math.log(same / len(games.work) + 0.01)
    return float(chance)
