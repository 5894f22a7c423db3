"""The games of the study. Each part is stored in a folder of its own, as ordinary results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

import simbalance
from experiments.imhotep_sides.windfalls import windfalls
from simbalance.runs.spec.experiment import make_experiment

EXPERIMENT = Path(__file__).parents[1] / "imhotep-sides.toml"
SITES = ("market", "pyramid", "temple", "burial", "obelisks")
KINDS = {"casual": "casual=default:mistakes=0.1", "default": "default", "trained": "trained"}
# The first of each takes one seat, and the second all the others.
MATCHES = {
    "default among casual": ["better=default", KINDS["casual"]],
    "trained among default": ["better=trained", "default"],
    "trained among slipping": ["better=trained", "slipping=trained:mistakes=0.1"],
}
# Games in each cell. A game between trained players takes as long as dozens of the others.
GAMES = {
    "sides": 3_000,
    "skill": 1_800,
    "picks": 1_500,
    "course": 400,
    "luck": 4_000,
    "layouts": {"casual": 3_000, "default": 3_000, "trained": 80},
    "openings": {"casual": 3_000, "default": 3_000, "trained": 200},
    "windfalls": {"casual": 20_000, "default": 20_000, "trained": 3_000},
}
_FEWEST_GAMES = 4
# Layouts are picked on other luck than they are then measured on, so that no pick is flattered.
_PICKING_SEED = 2


@dataclass(frozen=True)
class Study:
    """`scale` shrinks every part, for a quick look."""

    folder: Path
    scale: float = 1.0
    players: Sequence[int] = (2, 3, 4)

    def play(self) -> None:
        simbalance.compare(EXPERIMENT, **self._options("sides"))
        simbalance.compare(EXPERIMENT, lineups=MATCHES, **self._options("skill"))
        course = self._options("course")
        lineups = {"trained": ["trained"]}
        simbalance.compare(EXPERIMENT, lineups=lineups, moves=course["games"], **course)
        luck = self._options("luck") | {"players": max(self.players)}
        casual = {"casual": [KINDS["casual"]]}
        simbalance.compare(EXPERIMENT, lineups=casual, moves=luck["games"], **luck)
        for kind in KINDS:
            simbalance.openings(EXPERIMENT, **self._options("openings", kind))
            self.play_windfalls(kind)
            layouts = self._options("layouts", kind) | {"seed": _PICKING_SEED}
            simbalance.sweep("imhotep", vary={site: ["A", "B"] for site in SITES}, **layouts)
        self.play_picks()

    def play_windfalls(self, kind: str) -> None:
        options = self._options("windfalls", kind)
        frame = windfalls(make_experiment(EXPERIMENT, options))
        frame.write_parquet(options["out"].with_suffix(".parquet"))

    def play_picks(self) -> None:
        lineups = {kind: [strategy] for kind, strategy in KINDS.items()}
        for (players,), picks in self.picks().partition_by("players", as_dict=True).items():
            options = self._options("picks") | {"players": players, "lineups": lineups}
            options["out"] = self.folder / f"picks-{players}"
            layouts = sorted(set(picks["layout"]))
            simbalance.run("imhotep", vary={"sides": layouts}, seed=1, **options)

    def _options(self, part: str, kind: str = "") -> dict[str, Any]:
        games: Any = GAMES[part]
        options = {"players": list(self.players), "report": False, "overwrite": True}
        if kind:
            games, part = games[kind], f"{part}-{kind}"
            options["lineups"] = {kind: [KINDS[kind]]}
        games = max(round(games * self.scale), _FEWEST_GAMES)
        return options | {"games": games, "out": self.folder / part}

    def results(self, part: str) -> list[simbalance.Result]:
        return [simbalance.load(path) for path in sorted(self.folder.glob(f"{part}*"))]

    def table(self, part: str, name: str = "games") -> pl.LazyFrame:
        """Of all the kinds of player together."""
        if part == "windfalls":
            return pl.scan_parquet(sorted(self.folder.glob("windfalls-*.parquet")))
        return pl.concat([result.scan(name) for result in self.results(part)], how="diagonal")

    def picks(self) -> pl.DataFrame:
        """For each player count, the layout that looks fairest and the one that looks closest.

        Each kind of player has one vote, but trained players have too few games to judge seats.
        """
        layout = pl.concat_str(f"setting_{site}" for site in SITES).alias("layout")
        cell = ["players", layout, "lineup"]
        seats = self.table("layouts", "seats").filter(pl.col("lineup") != "trained")
        wins = seats.group_by(*cell, "seat").agg(value=pl.col("win_share").mean())
        value = pl.col("value")
        figures = {
            "fairest": wins.group_by("players", "layout", "lineup").agg(value.max() - value.min()),
            "closest": self.table("layouts").group_by(cell).agg(value=pl.col("margin").mean()),
        }
        return pl.concat(
            rows.group_by("players", "layout")
            .agg(value.mean().round(9))
            .sort("players", "value", "layout")
            .group_by("players", maintain_order=True)
            .first()
            .select("players", "layout", pick=pl.lit(pick))
            for pick, rows in figures.items()
        ).collect()
