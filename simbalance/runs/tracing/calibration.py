"""Fitting the chance of winning to the players at the table.

A network has learned how games go between copies of itself. Other players throw away more leads, or
favour other seats. So its outputs go through a logistic regression (Platt, 1999), which is fitted
to games of the cell's own line-up on luck that no run meets.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.streams import stream_key
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.store.manifest import Calibration
from simbalance.runs.tracing.judge import Bench, Judge
from simbalance.runs.tracing.judging import KNOTS, WEIGHED, Sign, note_signs
from simbalance.runs.tracing.steps import Fact, Follower, Routines, either_way

Floats = NDArray[np.float64]

MOST_GAMES = 5_000
_MOST_SIGHTS = 200_000  # a sight is a position as one seat sees it
_AS_LEARNED = (1.0, 0.0, 0.0)
# How far each weight is expected to lie from the network's own. With few games, it stays near.
_SPREADS, _SEAT_SPREAD, _STRATEGY_SPREAD = (0.3, 0.3, 1.0), 0.15, 1.0
_NEARLY_ALL = 0.98
_POOLING_SPREAD = 0.2


def as_learned(table: Table, contested: bool) -> Calibration:
    """The network's own opinion."""
    return Calibration(
        games=0,
        turns=1.0,
        weights=[list(_AS_LEARNED)] * KNOTS,
        seats=[[0.0] * KNOTS] * table.players,
        strategies={entrant.label: [0.0] * KNOTS for entrant in table.lineup},
        total=float(contested),
        power=1.0,
    )


def fits(fit: Calibration, table: Table) -> bool:
    """Whether a stored calibration has all the weights that this table needs."""
    labels = {entrant.label for entrant in table.lineup}
    offsets = [*fit.seats, *fit.strategies.values()]
    return (
        [len(weights) for weights in fit.weights] == [WEIGHED] * KNOTS
        and len(fit.seats) == table.players
        and labels <= fit.strategies.keys()
        and all(len(knots) == KNOTS for knots in offsets)
    )


class Sample:
    """Positions from games that were played to calibrate by."""

    def __init__(self, table: Table, judge: Judge, games: int, steps: float) -> None:
        """`steps` is about how many a game has."""
        seed = stream_key(table.seed, "calibration") % 2**63
        self._table = replace(table, seed=seed, checkpoints=False, repeats={})
        self._judge, self._games = judge, games
        self._kept = min(1.0, _MOST_SIGHTS / (games * steps * table.players))
        self._labels = list(dict.fromkeys(entrant.label for entrant in table.lineup))

    def play(self, routines: Routines, start: int, stop: int) -> list[dict[str, Floats]]:
        """Of the games from `start` up to `stop`."""
        size = self._table.seating.block_size
        sitting = Sitting(self._table, start // size, -(-stop // size))
        follower = Follower(sitting)
        bench = Bench(self._judge, follower)
        games = range(start % size, start % size + stop - start)
        watch = partial(self._watch, follower, bench)
        return [either_way(partial(watch, game), routines, sitting, game) for game in games]

    def _watch(
        self, follower: Follower, bench: Bench, game: int, routines: Routines
    ) -> dict[str, Floats]:
        sitting, signs, turns, rows = follower.sitting, [], [], 0
        lots = np.random.default_rng(sitting.start * sitting.block_size + game)
        for rows in follower.stretches(game, routines):
            bench.run(note_signs, routines)
            kept = lots.random(rows) < self._kept
            signs.append(bench.signs[:rows][kept])
            turns.append(follower.facts[:rows, Fact.TURN][kept])
        strategies = [self._labels.index(self._table.lineup[p].label) for p in sitting.places[game]]
        positions = sum(map(len, turns))
        return {
            "signs": np.concatenate(signs),
            "turns": np.concatenate(turns),
            "strategies": np.tile(strategies, (positions, 1)),
            "results": np.tile(bench.signs[rows, :, Sign.RESULT], (positions, 1)),
            "ends": bench.signs[rows : rows + 1].copy(),
            "lengths": np.array([follower.state.turn]),
        }

    def fit(self, games: list[dict[str, Floats]]) -> Calibration:
        seen = {key: np.concatenate([game[key] for game in games]) for key in games[0]}
        players, turns = self._table.players, float(seen["lengths"].mean())
        signs, results = seen["signs"], seen["results"]
        place = np.minimum(seen["turns"] / turns, 1) * (KNOTS - 1)
        near = np.maximum(1 - abs(place[:, None] - np.arange(KNOTS)), 0)
        seats = np.broadcast_to(np.eye(players), (len(signs), players, players))
        strategies = np.eye(len(self._labels))[seen["strategies"].astype(int)]
        terms = np.concatenate([signs[..., :WEIGHED], seats, strategies], axis=2)
        width = terms.shape[2]
        design = (near[:, None, :, None] * terms[:, :, None, :]).reshape(-1, KNOTS * width)

        spreads = [*_SPREADS, *[_SEAT_SPREAD] * players, *[_STRATEGY_SPREAD] * len(self._labels)]
        prior = np.pad(_AS_LEARNED, (0, width - WEIGHED))
        # The positions of a game share one result, so together they count as few observations.
        weight = min(1.0, 2 * len(games) / max(len(signs), 1))
        fitted = _logistic(
            design, results.ravel(), weight, np.tile(prior, KNOTS), np.tile(spreads, KNOTS)
        )
        own = _chance(design @ fitted).reshape(results.shape)
        total = _usual_total(seen["ends"])
        by_knot = fitted.round(4).reshape(KNOTS, width)
        offsets = by_knot[:, WEIGHED:].T.tolist()
        power, boldness = 1.0, 0.0
        if total:
            power, boldness = _pooling(own, signs[..., Sign.TEAM_SIZE], results, weight)
        return Calibration(
            games=self._games,
            turns=turns,
            weights=by_knot[:, :WEIGHED].tolist(),
            seats=offsets[:players],
            strategies=dict(zip(self._labels, offsets[players:], strict=True)),
            total=total,
            power=power,
            boldness=boldness,
        )


def _chance(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return chances


def _logistic(
    design: Floats, results: Floats, weight: float, prior: Floats, spreads: Floats
) -> Floats:
    """The likeliest weights under a normal prior, by Newton's method with halved steps."""

    def loss(weights: Floats) -> float:
        odds = design @ weights
        misfit = weight * (np.logaddexp(0, odds) - results * odds).sum()
        return float(misfit + (((weights - prior) / spreads) ** 2).sum() / 2)

    weights = prior
    for _ in range(50):
        chances = _chance(design @ weights)
        slope = weight * (design.T @ (chances - results)) + (weights - prior) / spreads**2
        bend = weight * (design.T * (chances * (1 - chances))) @ design + np.diag(spreads**-2.0)
        step, before = np.linalg.solve(bend, slope), loss(weights)
        while abs(step).max() > 1e-5 and loss(weights - step) > before:
            step = step / 2
        weights = weights - step
        if abs(step).max() <= 1e-5:
            break
    return weights


def _usual_total(ends: Floats) -> float:
    """What the teams' results add up to, if there are rivals and one of them nearly always wins."""
    totals = (ends[..., Sign.RESULT] / ends[..., Sign.TEAM_SIZE]).sum(axis=1)
    contested = (ends[..., Sign.TEAM_SIZE] < ends.shape[1]).all()
    return float(totals.mean()) if contested and np.isclose(totals, 1).mean() >= _NEARLY_ALL else 0


def _pooling(
    own: Floats, team_sizes: Floats, results: Floats, weight: float
) -> tuple[float, float]:
    """Making the seats' chances add up pools what they know, which may call for bolder ones.

    Each seat gets a share of chance^power / (1 - chance)^boldness. The second bears on favourites.
    """
    from scipy.optimize import minimize

    chance, against = np.log(own), np.log(1 - own)

    def loss(values: Floats) -> float:
        power, boldness = values
        logs = power * chance - boldness * against
        logs -= np.log((np.exp(logs) / team_sizes).sum(axis=1, keepdims=True))
        misfit = -weight * (results / team_sizes * logs).sum()
        return float(misfit + ((power - 1) ** 2 + boldness**2) / _POOLING_SPREAD**2 / 2)

    power, boldness = minimize(loss, [1.0, 0.0], bounds=[(0.5, 1.5), (-0.2, 1.0)]).x
    return round(float(power), 2), round(float(boldness), 2)
