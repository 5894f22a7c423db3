"""Games that a newcomer wrote from the manual, each with a heuristic of its own."""

from pathlib import Path

import polars as pl
import pytest

import simbalance

PORTS = Path(__file__).parents[1] / "ports"
# The learner was never tuned on these. It was on the others that lie beside them.
GAMES = ["kalah", "tricks", "village"]


@pytest.mark.trial
@pytest.mark.parametrize("name", GAMES)
def test_the_default_budget_beats_greedy_and_the_heuristic(name):
    game = PORTS / f"{name}.py"
    player = simbalance.train(game, report=False).to_json()["file"]
    options = {"games": 6_000, "seed": 31, "report": False}
    for rival in ("greedy", PORTS / f"{name}_heuristic.py"):
        result = simbalance.run(game, strategies=[f"ours={player}", f"theirs={rival}"], **options)
        wins = {row["metric"]: row for row in result.to_json()["estimates"]}
        assert wins["win.strategy.ours"]["low"] > wins["win.strategy.theirs"]["high"]


def test_the_seats_of_a_draft_with_secret_picks_play_equally_well():
    """The rules treat the three seats alike, though only the last one's pick reveals them all."""
    game, options = PORTS / "draft.py", {"settings": {"rounds": 1, "hand": 5}, "report": False}
    player = simbalance.train(game, budget=4_000, games=30, **options).to_json()["file"]
    seats = simbalance.run(game, strategies=[player, "random"], games=6_000, **options).seats
    own = seats.filter(pl.col("strategy") != "random")
    wins = own.group_by("seat").agg(pl.col("win_share").mean())["win_share"]
    assert wins.max() - wins.min() < 0.05
