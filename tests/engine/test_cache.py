"""The compile cache never serves old code, and a harmed cache costs only time."""

import json
import os
from pathlib import Path

import pytest

import simbalance
from tests.processes import finish, start, succeed

GAME = """
from simbalance.kit import *
import prices

class State(GameState):
    dice: Stream

def apply(state, move):
    state.finish()

def score(state, seat) -> int:
    return prices.worth()

GAME = Game(name="fixed", state=State, players=[1], apply=apply, score=score)
"""
PRICES = """
TABLE = [1, 2, 3, 4, 5]
EXTRA = 10

def bonus(times=1):
    return 100 * times

def worth():
    return TABLE[2] + EXTRA + bonus()
"""
RUN = ("run", "fixed.py", "-n", 2, "--json", "--no-report")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "fixed.py").write_text(GAME)
    (tmp_path / "prices.py").write_text(PRICES)
    return tmp_path


def edit(path, old, new):
    """Keep the size and the time, which is all that Python's own cache looks at."""
    before = path.stat()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def score_in(out):
    return next(e["estimate"] for e in json.loads(out)["estimates"] if e["metric"] == "score.mean")


def play(home, cache="cache"):
    """The score, and whether it compiled."""
    environment = {"SIMBALANCE_CACHE": str(home / cache), "PYTHONDONTWRITEBYTECODE": ""}
    out, err = succeed(*RUN, "-o", "out", "--overwrite", cwd=home, **environment)
    assert "interpreted" not in err
    return score_in(out), "Compiling Fixed" in err


def test_new_processes_see_an_edit_in_another_file_and_survive_a_damaged_cache(home):
    assert play(home) == (113, True)
    edit(home / "prices.py", "def worth():", 'def worth():  # why\n    """And a docstring."""')
    assert play(home) == (113, False)
    edit(home / "prices.py", "100 * times", "200 * times")
    assert play(home) == (213, True)
    for path in (home / "cache").glob("*.bin"):
        path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    assert play(home) == (213, True)


def test_one_process_sees_every_kind_of_edit(home):
    def score():
        result = simbalance.run(
            home / "fixed.py", games=1, out=home / "out", overwrite=True, report=False
        )
        return result.seats["score"].item()

    assert score() == 113
    for old, new, expected in [
        ("2, 3, 4", "2, 7, 4", 117),
        ("EXTRA = 10", "EXTRA = 20", 127),
        ("times=1", "times=3", 327),
        ("+ EXTRA", "- EXTRA", 287),
    ]:
        edit(home / "prices.py", old, new)
        assert score() == expected


def test_two_processes_share_a_cold_cache(home):
    cache = str(home / "cache")
    both = [start(*RUN, "-o", name, cwd=home, SIMBALANCE_CACHE=cache) for name in "ab"]
    assert [(code, score_in(out)) for code, out, _ in map(finish, both)] == [(0, 113)] * 2
    assert len(list(Path(cache).glob("*.bin"))) == 6  # the game and `greedy`, each in three ways


def test_a_cache_that_cannot_be_written_is_done_without(home):
    (home / "file").write_text("")
    assert play(home, "file/cache") == (113, True)
