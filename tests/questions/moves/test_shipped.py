"""The chances that the shipped players give, against the exact ones and against what happens."""

import numpy as np
import pytest

import simbalance
from tests.learning import optimal_pig
from tests.questions.moves import exact_pig

QUIET = {"seed": 17, "report": False}


@pytest.mark.trial
@pytest.mark.parametrize("strategy", ["hold", optimal_pig.__file__])
def test_pig_is_within_3_points_of_the_exact_chance(strategy, tmp_path):
    holds = exact_pig.holding_at(20) if strategy == "hold" else optimal_pig.HOLDS
    chances = exact_pig.chances_under(holds)
    assert chances[0, 0, 0] == pytest.approx(0.5347 if strategy == "hold" else 0.5306, abs=1e-4)
    simbalance.run("pig", strategies=strategy, games=2_000, moves=200, out=tmp_path, **QUIET)
    error = np.abs(exact_pig.errors(tmp_path, 200, chances)).mean()
    print(f"\n{strategy}: off by {100 * error:.2f} points on average", end="")
    assert error < 0.03


@pytest.mark.trial
@pytest.mark.parametrize("sides", ["A", "B"])
@pytest.mark.parametrize("strategy", ["default", "trained"])
def test_imhoteps_chances_come_true_in_each_tenth(strategy, sides, tmp_path):
    options = {"strategies": strategy, "settings": {"sides": sides}, "out": tmp_path, **QUIET}
    result = simbalance.run("imhotep", games=5_000, moves=5_000, **options)
    tenths = result.scan("calibration").collect()
    worst = (tenths["estimate"] - tenths["predicted"]).abs().max()
    luck = result.scan("course").filter(metric="luck").collect()["estimate"].item()
    print(f"\n{strategy}, {sides}: at most {100 * worst:.1f} points off; luck {luck:.1%}", end="")
    assert tenths.height == 10 and worst < 0.03


@pytest.mark.trial
@pytest.mark.parametrize(("game", "share"), [("chutes_and_ladders", 1), ("connect_four", 0)])
def test_lucks_share_at_the_extremes(game, share, tmp_path):
    result = simbalance.run(game, games=200, moves=200, out=tmp_path, **QUIET)
    assert result.scan("claims").filter(topic="luck").collect()["estimate"].to_list() == [share]
