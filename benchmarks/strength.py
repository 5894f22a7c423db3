"""How strong the trained players are, on a seed that no training or tuning has met."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import polars as pl

import simbalance
from benchmarks import ours
from benchmarks.timing import one_core, rate
from simbalance.reporting.words import Point, amount

SEED = 20_270_102
OPTIMAL_PIG = Path(__file__).parents[1] / "tests" / "learning" / "optimal_pig.py"
PORTS = Path(__file__).parents[1] / "tests" / "ports"
_ACTIONS = ["move", "summon", "gain followers", "unlock"]
MIXED = ["AABBA", "BABAB", "ABBAB", "BBAAA"]


def match(game: Any, strategies: Sequence[str], games: int, **options: Any) -> None:
    """Print the wins of the first strategy, which has one seat."""
    first, *others = strategies
    lineup = [f"one={first}", *others]
    result = simbalance.run(
        game, strategies=lineup, games=games, seed=SEED, report=False, **options
    )
    for row in result.estimates.filter(metric="win.strategy.one").to_dicts():
        wins = amount(Point(row["estimate"], row["low"], row["high"], share=True))
        rivals = Path(others[0]).name
        place = f"{Path(game).name}, {row['players']} players, {row['variant']}"
        cell = {"variant": row["variant"], "players": row["players"]}
        won = result.estimates.filter(metric="won.strategy.one", **cell)["estimate"].item()
        print(f"{place}: {first} wins {wins} among {rivals}; {won:.1%} unsplit", flush=True)


def shipped() -> None:
    sides = {"sides": ["A", "B"]}
    match("imhotep", ["trained", "default"], 3_000, players=[2, 3, 4], vary=sides)
    match("imhotep", ["trained", "default"], 1_000, vary={"sides": MIXED})
    match("imhotep", ["mcts", "trained"], 60, vary=sides)
    match("ankh", ["trained", "default"], 1_800, players=[2, 3, 4, 5])
    match("egyptians", ["trained", "default"], 6_000, players=[2, 3])
    match("egyptians", ["trained", "default"], 40_000, players=4)
    match("egyptians", ["shrewd", "default"], 60_000, players=[2, 3, 4])


def speed() -> None:
    for sides in "AB":
        with one_core():
            work = ours.loop("imhotep", 1_000, "trained", settings=f"sides={sides}")
            games = rate(work, time.process_time)
        print(f"Four trained players of Imhotep {sides}: {games:,.0f} games a second on one core")


def variety() -> None:
    for strategy in ("default", "trained"):
        result = simbalance.run(
            "ankh", strategies=strategy, players=3, games=300, moves=100, seed=SEED, report=False
        )
        early = result.scan("moves").filter(pl.col("turn") <= 6).collect()
        actions = early.filter(pl.col("name").is_in(_ACTIONS))
        openings = actions.group_by("game_id").agg("name")["name"].n_unique()
        powers = result.seats.select(pl.selectors.starts_with("power_")).mean().row(0)
        print(
            f"Three {strategy} players of Ankh: {openings} orders of actions in the first six "
            f"turns of 100 games; {sum(share >= 0.05 for share in powers)} of {len(powers)} powers "
            "are taken by one god in twenty or more"
        )


def learned(game: Any, **options: Any) -> str:
    began = time.perf_counter()
    found = simbalance.train(game, report=False, **options).to_json()
    games, seconds = found["curve"][-1]["games"], time.perf_counter() - began
    print(f"{Path(game).name}: {games:,} games of training and the match in {seconds:.0f} s")
    return str(found["file"])


def classics() -> None:
    match("pig", [learned("pig", players=2, budget=100_000), str(OPTIMAL_PIG)], 100_000, players=2)
    player = learned("connect_four")
    with one_core():
        searching = rate(ours.loop("connect_four", 200, f"{player}:search=100"), time.process_time)
        usual = rate(ours.loop("connect_four", 200, "mcts:iterations=1000"), time.process_time)
    iterations = round(1_000 * usual / searching)
    print(f"search=100 takes as long as mcts with {iterations:,} iterations")
    match("connect_four", [f"{player}:search=100", f"mcts:iterations={iterations}"], 1_000)


def ports() -> None:
    for heuristic in sorted(PORTS.glob("*_heuristic.py")):
        game = heuristic.with_name(heuristic.name.replace("_heuristic", ""))
        player = learned(game)
        for rival in ("greedy", str(heuristic)):
            match(game, [player, rival], 3_000)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shipped()
        speed()
        variety()
        classics()
        ports()


if __name__ == "__main__":
    main()
