"""Are the real plays what the simulation gives? And which kind of player's are they most like?

Each check is a Monte Carlo test: it draws many sheets of the same player counts from the simulated
games, and sees how often they are as far off as the real sheet.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from simbalance.questions.common.playtests.record import Aspect, Check, Likeness, Match, value_of
from simbalance.questions.common.playtests.simulated import Simulated
from simbalance.runs.tables.playtests import Play
from simbalance.stats.intervals import z_for
from simbalance.stats.pace import Floats

Pairs = Sequence[tuple[Play, Simulated]]
LEVEL = 0.05 / len(Aspect)
"""For each check, so that a true model is flagged in at most 1 sheet in 20 (Bonferroni)."""
_SHEETS = 3_000
_FOUR_IN_FIVE = 0.84  # the z of that power
_TAILS = 6  # degrees of freedom of Student's t, so that one odd play decides no likeness


def checks_of(pairs: Pairs) -> list[Check]:
    """One for each aspect that the sheet and the game both have."""
    rng = np.random.default_rng(0)
    drawn = [rng.integers(len(games.work), size=_SHEETS) for _, games in pairs]
    checks = [_check_mean(aspect, pairs, drawn) for aspect in Aspect if aspect is not Aspect.WINNER]
    return [check for check in [*checks, _check_winners(pairs, drawn)] if check]


def _check_mean(aspect: Aspect, pairs: Pairs, drawn: Sequence[NDArray[np.int64]]) -> Check | None:
    """By the sum of the normal scores, so that player counts and long tails are no trouble."""
    real, sheets, rows = 0.0, np.zeros(_SHEETS), []
    for (play, games), picks in zip(pairs, drawn, strict=True):
        value = value_of(play, aspect)
        if value is not None and aspect in games.values:
            real += games.normal_scores(aspect, np.array([value]))[0]
            sheets += games.own_scores[aspect][picks]
            rows.append((value, games.values[aspect].mean(), games.values[aspect].var()))
    if not rows:
        return None
    real = sheets.mean() + (real - sheets.mean()) / _own_luck(len(rows), pairs)
    p_value = min(1.0, 2 * min(_share_from(sheets, real), _share_from(-sheets, -real)))
    value, mean, variance = np.mean(rows, axis=0)
    return Check(
        aspect=aspect,
        verdict=_verdict(p_value),
        plays=len(rows),
        real=value,
        simulated=mean,
        detectable=(z_for(1 - LEVEL) + _FOUR_IN_FIVE) * math.sqrt(variance / len(rows)),
        p_value=p_value,
    )


def _check_winners(pairs: Pairs, drawn: Sequence[NDArray[np.int64]]) -> Check | None:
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
    return Check(
        aspect=Aspect.WINNER,
        verdict=_verdict(p_value),
        plays=plays,
        real=real[seat] / seated[seat],
        simulated=expected[seat] / seated[seat],
        detectable=min(1.0, reach * error[seat] / seated[seat]),
        p_value=p_value,
        seat=seat + 1,
    )


def _own_luck(plays: int, pairs: Pairs) -> float:
    """The simulated games are a sample too, which widens the doubt by this factor."""
    return math.sqrt(1 + plays / min(len(games.work) for _, games in pairs))


def _share_from(sheets: Floats, real: float) -> float:
    return (1 + np.count_nonzero(sheets >= real - 1e-9)) / (1 + len(sheets))


def _verdict(p_value: float) -> Match:
    return Match.DISAGREES if p_value <= LEVEL else Match.AGREES


def likeness_of(kinds: Mapping[str, Pairs]) -> list[Likeness]:
    """By Bayes' rule, with each kind as likely beforehand."""
    fits = np.array([sum(_log_chance(*pair) for pair in pairs) for pairs in kinds.values()])
    weights = np.exp(fits - fits.max())
    found = [
        Likeness(
            kind=kind,
            weight=weight,
            fits=all(check.verdict is Match.AGREES for check in checks_of(pairs)),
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
