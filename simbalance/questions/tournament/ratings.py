"""Bradley–Terry ratings for any number of players.

The model is P(the player in seat i wins) ∝ exp(its strategy's rating + seat i's effect), fitted
to win shares by maximum likelihood (Bradley and Terry, 1952; Luce, 1959). Its errors are the
sandwich estimate over blocks (Liang and Zeger, 1986), which holds even if the model does not.
"""

import math

import numpy as np
from numpy.typing import NDArray

from simbalance.questions.tournament.league import Indexes, League, TableResults, windows
from simbalance.reporting.words import Point
from simbalance.stats.intervals import Z95, Floats, bonferroni, mean_interval

POINTS = 400 / math.log(10)
"""Rating points for each unit of log odds: as in chess, 400 points are odds of ten to one."""
Seatings = tuple[Indexes, Floats, Floats]
"""A row for each seating: the strategy in each seat, the games, and each seat's summed wins."""


def anchor_of(league: League) -> str:
    """The strategy whose rating is 0."""
    return "default" if "default" in league.labels else league.labels[0]


def ratings_of(league: League) -> dict[str, Point]:
    """In points above the anchor's. An unbeaten strategy's interval has no upper end."""
    mean_games = np.mean([table.cell.games for table in league.tables])
    weights = {table: float(mean_games / table.cell.games) for table in league.tables}
    played = {table: _seatings(table, weight) for table, weight in weights.items()}
    seated, games, wins = map(np.concatenate, zip(*played.values(), strict=True))
    fit = BradleyTerry(seated, games, wins, league.labels.index(anchor_of(league)))

    totals = {table: fit.influence(who, won).sum(axis=0) for table, (who, _, won) in played.items()}
    variances = fit.least_variance()
    for start, stop in windows(league):
        pulls = np.zeros((stop - start, len(league.labels)))
        for table, blocks in league.playing(start, stop):
            by_game = weights[table] * fit.influence(*table.read(start, start + blocks))
            pulls[:blocks] += table.by_block(by_game, totals[table])
        variances += (pulls**2).sum(axis=0)

    z, found = bonferroni(Z95, len(league.labels) - 1), {}
    has_floor, has_ceiling = fit.bounded()
    for label in league.win_shares:
        n = league.labels.index(label)
        value, se = POINTS * float(fit.ratings[n]), POINTS * math.sqrt(variances[n])
        low, high = mean_interval(value, se, league.blocks, z, step=0)
        ends = low if has_floor[n] else -math.inf, high if has_ceiling[n] else math.inf
        found[label] = Point(value, *ends)
    return found | {anchor_of(league): Point(0.0, 0.0, 0.0)}


def _seatings(table: TableResults, weight: float) -> Seatings:
    parts = []
    for span in table.cell.windows():
        seated, wins = table.read(*span)
        distinct, which, counts = np.unique(seated, axis=0, return_inverse=True, return_counts=True)
        sums = np.stack([np.bincount(which.ravel(), seat) for seat in wins.T], axis=1)
        parts.append((distinct, counts * weight, sums * weight))
    seated, games, wins = map(np.concatenate, zip(*parts, strict=True))
    return seated, games, wins


class BradleyTerry:
    """`ratings` are in log odds, with that of strategy `anchor` at 0.

    An unbeaten strategy would be infinitely good, so each strategy also plays one imaginary game,
    spread over its seatings, whose win all the seats share.
    """

    def __init__(self, strategies: Indexes, games: Floats, wins: Floats, anchor: int) -> None:
        from scipy.optimize import minimize

        self._strategies, self._real_wins, self._anchor = strategies, wins, anchor
        self._count, players = int(strategies.max()) + 1, strategies.shape[1]
        # The parameters are the ratings and then the seats' effects, less one of each.
        self._size = self._count + players
        self._free = np.delete(np.arange(self._size), [anchor, self._count])
        # For each seating and seat, 1 for each parameter that applies to it.
        identity = np.eye(self._size)
        self._design = (identity[strategies] + identity[self._count :])[:, :, self._free]
        self._seated = np.eye(self._count)[strategies]
        self._imagined = games / (games @ self._seated.max(axis=1)).mean()
        self._wins = wins + self._imagined[:, None] / players

        found = minimize(
            self._loss,
            np.zeros(len(self._free)),
            jac=True,
            hess=self._information,
            method="trust-exact",
            options={"gtol": 1e-7},
        )
        self._parameters: Floats = found.x
        self.ratings = self._for_strategies(self._parameters)
        self._inverse = np.linalg.inv(self._information(self._parameters))

    def influence(self, strategies: Indexes, wins: Floats) -> Floats:
        """How far each row of results pulls each rating. Sums over blocks give the errors."""
        surprise = wins - wins.sum(axis=1, keepdims=True) * self._chances_at(strategies)
        scores = np.zeros((len(wins), self._size))
        scores[:, self._count :] = surprise
        for seat in range(wins.shape[1]):
            scores[np.arange(len(wins)), strategies[:, seat]] += surprise[:, seat]
        return self._for_strategies(np.einsum("gi,ij->gj", scores[:, self._free], self._inverse))

    def least_variance(self) -> Floats:
        """What the imaginary games add, so that results which never vary still leave doubt.

        For a strategy that wins all its two-player games, this gives Haldane's (1956) variance.
        """
        strategies = self._strategies
        players = strategies.shape[1]
        variance = np.zeros(self._count)
        for winner in np.eye(players):
            pull = self.influence(strategies, np.broadcast_to(winner, strategies.shape))
            variance += np.einsum("g,gs,gs->s", self._imagined / players, pull, pull)
        return variance

    def bounded(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether the real games bound each rating from below, and from above (Ford, 1957).

        A rating has a floor only if a chain of wins leads from that strategy to the anchor.
        """
        from scipy.sparse.csgraph import shortest_path

        won = np.einsum("gi,gis->gs", self._real_wins, self._seated)
        chained = np.isfinite(shortest_path(won.T @ self._seated.max(axis=1) > 0))
        return chained[:, self._anchor], chained[self._anchor]

    def _chances_at(self, strategies: Indexes) -> Floats:
        every = self._with_anchors(self._parameters)
        return np.exp(_log_chances(every[strategies] + every[self._count :]))

    def _loss(self, parameters: Floats) -> tuple[float, Floats]:
        logs = _log_chances(self._design @ parameters)
        surprise = self._wins - self._wins.sum(axis=1, keepdims=True) * np.exp(logs)
        return -float((self._wins * logs).sum()), -np.einsum("gi,gip->p", surprise, self._design)

    def _information(self, parameters: Floats) -> Floats:
        chances = np.exp(_log_chances(self._design @ parameters))
        centred = self._design - np.einsum("gi,gip->gp", chances, self._design)[:, None]
        weights = chances * self._wins.sum(axis=1, keepdims=True)
        information: Floats = np.einsum("gi,gip,giq->pq", weights, centred, centred)
        return information

    def _with_anchors(self, free: Floats) -> Floats:
        every = np.zeros((*free.shape[:-1], self._size))
        every[..., self._free] = free
        return every

    def _for_strategies(self, free: Floats) -> Floats:
        return self._with_anchors(free)[..., : self._count]


def _log_chances(strengths: Floats) -> Floats:
    logs: Floats = strengths - np.logaddexp.reduce(strengths, axis=1, keepdims=True)
    return logs
