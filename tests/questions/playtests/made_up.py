"""Made-up plays: simulated games, timed at a known pace by tables with a known spread."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from simbalance.questions.common.playtests.simulated import Simulated
from simbalance.questions.common.rows import cell_rows
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.tables.playtests import Play
from simbalance.runs.workers.runner import open_runner

PEOPLE_SEED = 977  # the plays share no luck with the games that they are set against


@cache
def rows(game, players, games, seed=0, settings=(), strategy="default"):
    options = {"players": players, "seed": seed, "settings": list(settings), "jobs": 1}
    experiment = make_experiment(game, options | {"strategies": strategy})
    with open_runner(Planner(experiment).cells(), experiment, stored=False) as runner:
        (cell,) = cell_rows(runner.play(runner.blocks_for(games)))
    return cell


@cache
def simulated(game, players, games=2_000, seed=0, strategy="default"):
    return Simulated.of(rows(game, players, games, seed, strategy=strategy))


@dataclass(frozen=True)
class People:
    """`skewed` tables vary by a gamma curve and all set up as fast, unlike the fit's model."""

    game: str
    counts: tuple[int, ...]
    setup: float = 0.0
    seconds: float = 20.0
    spread: float = 0.2
    noted: tuple[str, ...] = ()
    skewed: bool = False
    settings: tuple[str, ...] = ()
    strategy: str = "default"
    games: int = 20_000

    @cache  # noqa: B019
    def pool(self, players):
        cell = rows(self.game, players, self.games, PEOPLE_SEED, self.settings, self.strategy)
        games, seats = (cell.read(table, 0, cell.blocks) for table in ("games", "seats"))
        pool = {name: games[name].to_numpy() for name in ("rounds", "turns")}
        for name in {"score", "win_share"} & set(seats.columns):
            pool[name] = seats[name].to_numpy().reshape(-1, players)
        return pool

    def minutes(self, turns, rng):
        playing = turns * self.seconds / 60
        if self.skewed:
            return self.setup + playing * rng.gamma(
                self.spread**-2, self.spread**2, np.shape(turns)
            )
        return (self.setup + playing) * rng.lognormal(0, self.spread, np.shape(turns))

    def all_minutes(self, players):
        """Sorted, and so many that they are the truth."""
        turns = np.repeat(self.pool(players)["turns"], 20)
        return np.sort(self.minutes(turns, np.random.default_rng(0)))

    def plays(self, how_many, rng):
        plays = []
        for row in range(how_many):
            players = self.counts[row % len(self.counts)]
            pool, index = self.pool(players), rng.integers(self.games)
            known = {name: int(pool[name][index]) for name in ("rounds", "turns")}
            known["winners"] = (np.flatnonzero(pool["win_share"][index]) + 1).tolist()
            known["scores"] = pool["score"][index].tolist() if "score" in pool else None
            minutes = float(self.minutes(known["turns"], rng))
            noted = {name: known[name] for name in self.noted}
            plays.append(Play(row=row + 2, players=players, minutes=minutes, **noted))
        return plays

    def sheet(self, path, how_many, seed=0):
        lines = ["players,minutes,rounds,turns,winner,score_1,score_2,score_3,score_4"]
        for play in self.plays(how_many, np.random.default_rng(seed)):
            cells = [play.players, f"{play.minutes:.2f}", play.rounds or "", play.turns or ""]
            cells += ["&".join(map(str, play.winners or [])), *(play.scores or [])]
            lines.append(",".join(map(str, cells)))
        path.write_text("\n".join(lines))
        return path


EVERYTHING = ("rounds", "turns", "winners", "scores")
