"""`-s FILE.npz`: what it plays, where, and when it is refused."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import simbalance
from simbalance import InputError
from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.table import Sitting
from simbalance.games.classic.pig import GAME, State
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from tests.learning.conftest import SHORT_PIG


def cell_of(*strategies):
    options = {"strategies": strategies, "settings": {"target": 30}}
    return Planner(make_experiment("pig", options)).cells()[0]


def scores(table, blocks):
    sitting = Sitting(table, 0, blocks)
    play_chunk(sitting)
    return sitting.seat_floats[1, : 2 * sitting.games].tolist()


def win_share(strategy, rival):
    result = simbalance.run("pig", strategies=[f"mine={strategy}", rival], **SHORT_PIG)
    return result.estimates.filter(metric="win.strategy.mine")["estimate"].item()


def test_numpy_plays_the_same_games_as_the_processors_vectors(pig):
    cell = cell_of(pig[0], "hold")
    assert cell.table().compiled
    assert scores(cell.table(compiled=False), 2) == scores(cell.table(), 2)


def test_a_worker_needs_no_file(pig):
    cell = cell_of(shutil.copy(pig[0], "copy.npz"), "hold")
    sent = pickle.dumps(cell)
    Path("copy.npz").unlink()
    assert scores(pickle.loads(sent).table(), 50) == scores(cell.table(), 50)


def test_the_manifest_holds_a_digest_and_a_game_can_be_replayed(pig):
    shutil.copy(pig[0], "mine.npz")
    first = simbalance.run("pig", strategies="mine.npz", **SHORT_PIG)
    assert (first.out / "manifest.json").stat().st_size < 10_000
    assert simbalance.replay(first.out, 3).exit_code == 0
    rewrite("mine.npz", outputs=lambda outputs: -outputs)
    assert simbalance.run("pig", strategies="mine.npz", **SHORT_PIG).out != first.out


def test_it_takes_what_any_strategy_takes_and_search(pig):
    file = pig[0]
    assert win_share(f"{file}:never=hold", file) == win_share(f"{file}:always=roll", file) == 0
    assert win_share(f"{file}:mistakes=0.5", file) < 0.35
    assert win_share(f"{file}:search=30", "hold:at=4") > 0.6


def rewrite(path, **changes):
    with np.load(path) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays | {name: change(arrays[name]) for name, change in changes.items()})


def with_header(**fields):
    def change(header):
        return np.frombuffer(json.dumps(json.loads(header.tobytes()) | fields).encode(), np.uint8)

    return {"header": change}


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (with_header(format=2), "is in format 2"),
        (with_header(game="hog"), "plays hog, not pig"),
        (with_header(style={}), "is damaged"),
        ({"places": lambda places: places + 10_000}, "is damaged"),
        ({"table": lambda table: table * 2}, "is damaged"),
        ({"table": lambda table: table[0]}, "is damaged"),
        ({"rows": lambda rows: rows[:-1]}, "is damaged"),
        ({"rows": lambda rows: rows.astype(float)}, "is damaged"),
        ({"rows": lambda rows: np.array([Trap()])}, "is damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_cure(pig, changes, message):
    rewrite(shutil.copy(pig[0], "bad.npz"), **changes)
    with pytest.raises(InputError, match=f"bad.npz {message}.*`simbalance train pig`"):
        cell_of("bad.npz")
    assert not Path("sprung").exists()


def test_a_cut_or_missing_file_is_refused(pig):
    Path("cut.npz").write_bytes(pig[0].read_bytes()[:-100])
    with pytest.raises(InputError, match="is damaged"):
        cell_of("cut.npz")
    with pytest.raises(InputError, match=r'Did you mean "cut\.npz"'):
        cell_of("cat.npz")


class Wider(State):
    streak: int


@pytest.mark.parametrize(
    ("game", "players", "message"),
    [
        (replace(GAME, version=2), 2, "learned version 1 of the game, which is at 2"),
        (replace(GAME, state=Wider), 2, "other fields"),
        ("pig", 3, "for 2 players, not for 3.*simbalance train pig -p 3"),
    ],
)
def test_a_player_that_no_longer_fits_is_refused(pig, game, players, message):
    with pytest.raises(InputError, match=message):
        simbalance.run(game, players=players, strategies=pig[0])
