"""The chance of winning and what is made of it, in a game where all of it can be worked out."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import simbalance
from tests.gallery import GALLERY

TUG = Path(__file__).parents[2] / "samples" / "tug.py"
TURNS, FACES = 12, np.arange(6)
QUIET = {"jobs": 1, "report": False}


@cache
def after(turns, lead, weight):
    """Seat 1's chance with that lead after so many turns of random play. A tie is half a win."""
    if turns == TURNS:
        return (np.sign(lead) + 1) / 2
    return outcomes(turns, lead, weight).mean()


@cache
def outcomes(turns, lead, weight):
    """Seat 1's chance after the next turn, by pull and by die."""
    steps = (-1) ** turns * (FACES[:, None] + weight * FACES)
    return np.array([[after(turns + 1, lead + step, weight) for step in row] for row in steps])


def exact_luck(weight):
    """The variance that the dice add to seat 1's chance, over that which all steps add."""
    leads, luck, total = {0.0: 1.0}, 0.0, 0.0
    for turns in range(TURNS):
        following = {}
        for lead, chance in leads.items():
            luck += chance * outcomes(turns, lead, weight).var(axis=1).mean()
            total += chance * outcomes(turns, lead, weight).var()
            for step in (-1) ** turns * (FACES[:, None] + weight * FACES).ravel():
                following[lead + step] = following.get(lead + step, 0) + chance / 36
        leads = following
    return luck / total


def judged_tug(folder, weight, games, budget):
    """A learned player who always slips plays at random, and is at hand to judge."""
    options = {"settings": {"weight": weight}, **QUIET}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        teacher = {"strategies": "random", "budget": budget, "games": 100}
        file = folder / simbalance.train(TUG, **teacher, **options).to_json()["file"]
    options |= {"strategies": f"{file}:mistakes=1", "out": folder / "run"}
    return simbalance.run(TUG, games=games, moves=games, **options)


def figure(result, name):
    return result.scan("course").filter(metric=name).collect().row(0, named=True)


@pytest.fixture(scope="module")
def tug(tmp_path_factory):
    return judged_tug(tmp_path_factory.mktemp("tug"), 1.0, games=2_000, budget=6_000)


@pytest.fixture(scope="module")
def moves(tug):
    """With `exact`, seat 1's true chance before the move, and the true `loss` by the move."""
    own = pl.col("standing")
    other = own.shift(-1).over("game_id")  # the other seat's stands until it has moved
    rows = tug.scan("moves").with_columns(lead=(own - other) * (3 - 2 * pl.col("seat")))
    rows = rows.drop_nulls("lead").collect()
    facts = rows["turn", "lead", "move", "seat"].rows()
    by_pull = [outcomes(turn - 1, lead, 1.0).mean(axis=1) for turn, lead, _, _ in facts]
    losses = [abs(v[5] - v[move]) for v, (_, _, move, _) in zip(by_pull, facts, strict=True)]
    return rows.with_columns(exact=np.mean(by_pull, axis=1), loss=np.array(losses))


def test_the_chances_and_regrets_are_near_the_exact_ones(moves):
    assert (moves["chance_1"] - moves["exact"]).abs().mean() < 0.06  # it learned the best play
    assert (moves["chance_1"] + moves["chance_2"] - 1).abs().max() < 1e-3
    own = pl.when(seat=1).then("chance_1").otherwise("chance_2")
    assert moves.select((pl.col("win_chance") == own).all()).item()
    assert (moves["regret"] - moves["loss"]).abs().mean() < 0.025
    assert moves["regret"].min() == 0


def test_the_course_is_what_the_rows_say(tug):
    rows = tug.scan("moves").join(tug.scan("seats").filter(seat=1), on="game_id").collect()
    chance, result = pl.col("chance_1"), pl.col("win_share")
    winners = pl.when(result == 1).then(chance).when(result == 0).then(1 - chance)
    games = rows.group_by("game_id").agg(
        decided=pl.col("turn").filter((chance - result).abs() > 0.2).max().fill_null(0) / TURNS,
        real_comeback=(winners.min() < 0.1).fill_null(False),
    )
    for name in ("decided", "real_comeback"):
        assert figure(tug, name)["estimate"] == pytest.approx(games[name].mean(), abs=0.002)
    assert figure(tug, "weighty_choices")["estimate"] == pytest.approx(
        (rows["stakes"] >= 0.01).mean()
    )
    assert figure(tug, "luck")["estimate"] == pytest.approx(exact_luck(1.0), abs=0.08)
    claims = tug.scan("claims").collect()
    assert claims.filter(metric="course.calibration")["verdict"].item() != "miscalibrated"
    assert {"decided", "stakes", "calibration"} <= tug.figures.keys()
    assert simbalance.load(tug.out).findings == tug.findings


def test_a_replay_has_the_tables_curve_and_marks_its_widest_swings(tug):
    told = simbalance.replay(tug.out, 3)
    found = told.to_json()
    curve = [step["chances"][0] for step in found["steps"]]
    assert curve[:-1] == tug.scan("moves").filter(game_id=3).collect()["chance_1"].to_list()
    assert curve[-1] == found["seats"][0]["win_share"]
    widest = np.argsort(-abs(np.diff(curve)))[:3] + 1
    assert [point["step"] for point in found["turning_points"]] == sorted(widest)
    assert str(told).count("Turning point") == 3 and "Chance of winning" in str(told)


@pytest.mark.parametrize(("game", "share"), [(GALLERY["no_decisions"], 1), ("tic_tac_toe", 0)])
def test_all_luck_and_no_luck_take_no_trained_player(game, share, tmp_path):
    result = simbalance.run(game, strategies="random", games=20, moves=20, out=tmp_path, **QUIET)
    assert result.scan("claims").filter(topic="luck").collect()["estimate"].to_list() == [share]


@pytest.mark.trial
@pytest.mark.parametrize("weight", [4.0, 2.0, 1.0, 0.5, 0.25, 0.0])
def test_lucks_share_falls_with_the_weight_of_the_dice(weight, tmp_path):
    luck = figure(judged_tug(tmp_path, weight, games=10_000, budget=20_000), "luck")
    print(f"\nweight {weight}: {luck['estimate']:.1%}, exactly {exact_luck(weight):.1%}", end="")
    assert luck["estimate"] == pytest.approx(exact_luck(weight), abs=0.04)


def forked(result):
    """The variance that forks found, and its standard error."""
    groups = json.loads((result.out / "manifest.json").read_text())["traces"]["moves"][0]["luck"]
    return np.mean(groups), np.std(groups, ddof=1) / np.sqrt(len(groups))


def test_forks_find_the_variance_that_the_dice_give(tug):
    variance, error = forked(tug)
    results = tug.scan("seats").filter(seat=1).collect()["win_share"]
    assert error < 0.01
    assert variance == pytest.approx(exact_luck(1.0) * results.var(), abs=3 * error)


HEAD_START = """
from simbalance.kit import Game, GameState, Stream

class State(GameState):
    coin: Stream
    ahead: int

def setup(state):
    state.ahead = state.coin.below(2)

def legal_moves(state, moves):
    moves.add(0)
    moves.add(1)

def apply(state, move):
    state.ahead += move
    state.finish()

GAME = Game(
    name="head_start", state=State, players=(2,), setup=setup, legal_moves=legal_moves,
    apply=apply, score=lambda state, seat: state.ahead if seat == 0 else 0.5,
)
"""


def test_forks_count_the_luck_of_the_set_up(tmp_path, monkeypatch):
    # A coin makes seat 1's chance 1 or 1/2, whose variance is 1/16.
    monkeypatch.chdir(tmp_path)
    Path("head_start.py").write_text(HEAD_START)
    file = simbalance.train("head_start.py", budget=200, games=20, **QUIET).to_json()["file"]
    options = {"strategies": f"{file}:mistakes=1", "out": tmp_path / "run", **QUIET}
    variance, error = forked(simbalance.run("head_start.py", games=800, moves=800, **options))
    assert error < 0.003 and variance == pytest.approx(1 / 16, abs=3 * error)
