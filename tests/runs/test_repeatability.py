"""The rows depend on the experiment and the seed, and on nothing else."""

import io
import signal

import polars as pl
import pytest

import simbalance
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Chunk
from simbalance.runs.store.frames import headings
from simbalance.runs.store.manifest import record_of
from simbalance.runs.workers.tasks import Task, perform
from tests.processes import chunk_files, finish, same_rows, start, succeed, wait_until

MIXED = ("imhotep", "-s", "default", "-s", "random", "--set", "sides=ABBAB", "--no-report")


def test_any_number_of_jobs_and_a_new_process_give_the_same_rows(tmp_path):
    options = {"strategies": ["default", "random"], "settings": {"sides": "ABBAB"}, "report": False}
    simbalance.run("imhotep", games=6000, jobs=1, out=tmp_path / "one", **options)
    simbalance.run("imhotep", games=6000, jobs=5, out=tmp_path / "five", **options)
    succeed("run", *MIXED, "-n", "6k", "-j", 2, "-o", "new", cwd=tmp_path, PYTHONHASHSEED="7")
    assert same_rows(tmp_path / "one", tmp_path / "five")
    assert same_rows(tmp_path / "one", tmp_path / "new")


@pytest.mark.parametrize("sides", ["A", "B"])
def test_interpreted_play_gives_the_same_rows(sides):
    options = {"strategies": ["default", "random"], "settings": {"sides": sides}}
    [cell] = Planner(make_experiment("imhotep", options | {"checkpoints": True})).cells()
    task = Task(Chunk(0, 3, 6), cell, headings([record_of(cell)])[0])
    fast, slow = cell.table(), cell.table(compiled=False)
    assert fast.compiled
    assert not slow.compiled
    compiled, interpreted = (perform(task, table).contents for table in (fast, slow))
    assert pl.read_parquet(io.BytesIO(compiled["games"])).height == 12
    assert compiled == interpreted


def test_seed_0_is_a_seed_like_any_other(tmp_path):
    def turns(name, **options):
        result = simbalance.run("pig", games=200, out=tmp_path / name, report=False, **options)
        return result.games["turns"].to_list()

    assert turns("unset") == turns("zero", seed=0)
    assert turns("zero", seed=0) != turns("one", seed=1)
    assert len(set(turns("zero", seed=0))) > 10


def test_the_same_block_is_the_same_luck_in_every_cell(tmp_path):
    lineups = {"one name": ["hold:at=20"], "another": ["default"]}
    games = simbalance.run("pig", games=300, lineups=lineups, out=tmp_path, report=False).games
    first, second = games.partition_by("lineup")
    assert first["block"].to_list() == second["block"].to_list() == list(range(300))
    assert first["turns"].to_list() == second["turns"].to_list()
    assert games["game_id"].n_unique() == 600


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_to_the_same_rows(tmp_path, how, code):
    process = start("run", *MIXED, "-n", "3M", "-o", "cut", cwd=tmp_path)
    wait_until(lambda: len(chunk_files(tmp_path / "cut")) >= 6, process)
    process.send_signal(how)
    exit_code, _, err = finish(process)
    assert exit_code == code
    if how == signal.SIGINT:
        assert "run the same command again" in err
        assert "Traceback" not in err
    kept = {path: path.stat().st_mtime_ns for path in chunk_files(tmp_path / "cut")}
    games = 4 * max(int(path.name.split("-")[2]) for path in kept) + 4000
    for folder in ("cut", "whole"):
        succeed("run", *MIXED, "-n", games, "-o", folder, cwd=tmp_path)
    assert same_rows(tmp_path / "cut", tmp_path / "whole")
    assert all(path.stat().st_mtime_ns == written for path, written in kept.items())
