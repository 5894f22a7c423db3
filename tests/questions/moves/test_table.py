"""The table `moves`: what it holds, and how it is kept."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import simbalance
from simbalance import InputError, RunError
from simbalance.games.classic import pig
from tests.gallery import GALLERY
from tests.test_promises import FORMAT_1

PIG = {"strategies": ["hold", "random"], "games": 60, "report": False}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def moves_of(result):
    return result.scan("moves").collect()


def assert_told_as_in_replay(result, game_id, **code):
    steps = simbalance.replay(result.out, game_id, **code).to_json()["steps"]
    keys = ["round", "turn", "seat", "move", "name"]
    told = [
        (number, *(step[key] for key in keys), steps[number - 1]["scores"][step["seat"] - 1])
        for number, step in enumerate(steps)
        if number and step["move"] != -1
    ]
    own = moves_of(result).filter(game_id=game_id)
    assert own.select("step", *keys, "standing").rows() == told


def test_a_row_for_each_decision_of_the_first_games_and_no_other_change():
    plain = simbalance.compare("pig", "target=30", "target=100", out="a", **PIG)
    result = simbalance.compare("pig", "target=30", "target=100", out="b", moves=25, jobs=2, **PIG)
    assert result.games.equals(plain.games) and result.seats.equals(plain.seats)
    moves, first = moves_of(result), plain.games.filter(pl.col("game_id") < 50)
    assert dict(moves["game_id"].value_counts().rows()) == dict(
        first["game_id", "decisions"].rows()
    )
    seated = moves.join(result.seats, on=["game_id", "seat"])
    for column in ("variant", "block", "strategy"):
        assert (seated[column] == seated[f"{column}_right"]).all()
    assert set(moves["legal"]) == {2}
    assert_told_as_in_replay(result, 7)
    assert pd.read_parquet("b/moves").name.tolist() == moves["name"].to_list()
    assert pl.read_parquet("b/moves").equals(moves)
    holds = result.estimate("name = 'hold'", where="strategy = 'random'")
    assert holds["estimate"].to_list() == pytest.approx([0.5, 0.5], abs=0.1)


def test_names_that_read_the_position_in_games_longer_than_the_buffer():
    def move_name(state, move):
        try:
            return f"hold {state.turn_total}" if move else "roll"
        except Exception:
            return "unknown"

    game = replace(pig.GAME, move_name=move_name)
    result = simbalance.run(game, settings={"target": 1500}, moves=2, **PIG | {"games": 2})
    assert result.games["decisions"].min() > 512
    assert_told_as_in_replay(result, 1, game=game)


def test_steps_without_a_decision_have_no_rows():
    result = simbalance.run(GALLERY["no_decisions"], games=20, moves=20, report=False)
    assert moves_of(result).is_empty() and pd.read_parquet(result.out / "moves").empty


def test_it_is_filled_afterwards_resized_mended_and_replaced():
    direct = moves_of(simbalance.run("pig", out="direct", moves=40, jobs=1, **PIG))
    simbalance.run("pig", out="later", **PIG)
    with pytest.raises(InputError, match="--moves"):
        simbalance.load("later").scan("moves")
    assert moves_of(simbalance.report("later", moves=10)).equals(
        direct.filter(pl.col("game_id") < 10)
    )
    assert moves_of(simbalance.run("pig", out="later", moves=60, **PIG))["game_id"].n_unique() == 60
    assert moves_of(simbalance.run("pig", out="later", moves=40, **PIG)).equals(direct)
    assert moves_of(simbalance.run("pig", out="later", **PIG)).equals(direct)

    next(Path("later/moves").iterdir()).write_bytes(b"damaged")
    assert simbalance.load("later").games.height == 60
    with pytest.raises(InputError, match="--moves"):
        simbalance.load("later").scan("moves")
    simbalance.report("later", moves=40)
    assert pl.read_parquet("later/moves").equals(direct)
    simbalance.export("later", format="parquet")
    assert pl.read_parquet("later/export/moves.parquet").equals(direct)
    simbalance.run("pig", out="later", seed=1, overwrite=True, **PIG)
    assert not list(Path("later").glob("**/moves*"))


def test_the_first_releases_folder_takes_moves():
    shutil.copytree(FORMAT_1, "old")
    result = simbalance.report("old", moves=1_000)
    assert moves_of(result).height == result.games["decisions"].sum()


def test_games_that_no_longer_repeat_are_refused():
    file = Path("mine.py")
    file.write_text("def choose(state, moves, me):\n    return int(state.turn_total > 9)\n")
    simbalance.run("pig", strategies=file, games=20, out="run", report=False)
    file.write_text(file.read_text().replace("9", "25"))
    with pytest.raises(RunError, match="went differently"):
        simbalance.report("run", moves=20)
    file.unlink()
    with pytest.raises(InputError, match="repeat the run's own command"):
        simbalance.report("run", moves=20)
    assert simbalance.load("run").games.height == 20
