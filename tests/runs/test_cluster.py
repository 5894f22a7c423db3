"""A real Dask scheduler and real workers, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

import simbalance
from simbalance import InputError, RunError
from simbalance.runs import trainer
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers import cluster
from simbalance.runs.workers.runner import Runner
from tests.processes import chunk_files, finish, same_rows, start, succeed, wait_until

GAME = """
from simbalance.kit import *
from track import LENGTH

class State(GameState):
    dice: Stream
    square: PerSeat[int]

def legal_moves(state, moves):
    moves.add(4)
    moves.add(6)

def apply(state, sides):
    state.square[state.seat] += state.dice.roll(sides)
    if state.square[state.seat] >= LENGTH:
        state.win(state.seat)
    state.next_turn()

GAME = Game(name="race", state=State, players=[2], legal_moves=legal_moves, apply=apply)
"""
RACE = ("run", "race.py", "-s", "big.py", "-s", "random", "--no-report")


class Cluster:
    def __init__(self, folder, workers):
        self.folder, note = folder, folder / "scheduler.json"
        where = ("--scheduler-file", note, "--dashboard-address", "127.0.0.1:0")
        self.scheduler = self._dask("scheduler", "--port", 0, *where)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(note.read_text())["address"]
        options = ("--nthreads", 1, "--no-nanny", "--dashboard-address", "127.0.0.1:0")
        self.workers = [self._dask("worker", self.address, *options) for _ in range(workers)]
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == workers)

    def _dask(self, *words):
        return subprocess.Popen(
            [
                sys.executable,
                "-m",
                "dask",
                *map(str, words),
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ],
            cwd=self.folder,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"SIMBALANCE_CACHE": str(self.folder / "cache")},
        )


@pytest.fixture
def servers(tmp_path_factory):
    started = []

    def make(workers):
        started.append(Cluster(tmp_path_factory.mktemp("cluster"), workers))
        return started[-1]

    yield make
    for each in started:
        for process in (each.scheduler, *each.workers):
            process.kill()
            process.wait()


def write_race(folder):
    (folder / "race.py").write_text(GAME)
    (folder / "track.py").write_text("LENGTH = 500\n")
    (folder / "big.py").write_text("def choose(state, moves, me):\n    return max(moves)\n")


def test_rows_equal_a_local_runs_though_the_files_are_gone_and_a_worker_dies(tmp_path, servers):
    dask = servers(2)
    write_race(tmp_path)
    succeed(*RACE, "-n", "200k", "-o", "local", cwd=tmp_path)
    process = start(*RACE, "-n", "200k", "-o", "far", "--scheduler", dask.address, cwd=tmp_path)
    wait_until((tmp_path / "far" / "manifest.json").exists, process)
    for path in tmp_path.glob("*.py"):
        path.unlink()
    wait_until(lambda: len(chunk_files(tmp_path / "far")) >= 5, process)
    dask.workers[0].kill()
    code, _, err = finish(process)
    assert code == 0, err
    assert same_rows(tmp_path / "local", tmp_path / "far")
    # The game and the strategy, each under its source, under its assembly and by function.
    assert len(list((dask.folder / "cache").glob("*.bin"))) == 6


def test_workers_train_the_very_players_that_this_machine_would(tmp_path, servers, monkeypatch):
    far = {"scheduler": servers(1).address}
    options = {"budget": 400, "games": 20, "report": False}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIMBALANCE_CACHE", str(tmp_path / "cache"))
    simbalance.train("tic_tac_toe", out="near.npz", **options)

    monkeypatch.setattr(trainer, "Training", None)  # so that nothing can be trained here
    simbalance.train("tic_tac_toe", out="far.npz", **options, **far)
    assert (tmp_path / "far.npz").read_bytes() == (tmp_path / "near.npz").read_bytes()
    players = [f"p{seed}=trained:seed={seed},budget=200" for seed in (71, 72)]
    result = simbalance.run("tic_tac_toe", strategies=players, games=20, report=False, **far)
    assert result.games.height == 20


def test_without_rows_workers_send_tallies_that_give_the_same_answer(tmp_path, servers):
    options = {"games": 50_000, "report": False, "metrics": "score.mean where busts > 2"}
    far = {"rows": False, "scheduler": servers(1).address, "out": tmp_path / "far"}
    tallied, whole = (
        simbalance.run("pig", **options, **where).estimates["estimate"].to_list()
        for where in (far, {"out": tmp_path / "local"})
    )
    assert tallied == pytest.approx(whole)


@pytest.mark.parametrize(
    "how", [signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.trial)]
)
def test_a_lost_scheduler_is_a_clear_error_and_the_run_resumes_locally(tmp_path, servers, how):
    dask = servers(1)
    pig = ("run", "pig", "--no-report", "-o")
    process = start(*pig, "far", "-n", "30M", "--scheduler", dask.address, cwd=tmp_path)
    wait_until(lambda: len(chunk_files(tmp_path / "far")) >= 4, process)
    dask.scheduler.send_signal(how)
    code, _, err = finish(process)
    assert code == 5
    assert f"Lost the scheduler at {dask.address}" in err
    assert "Traceback" not in err
    games = max(int(path.name.split("-")[2]) for path in chunk_files(tmp_path / "far")) + 100
    for folder in ("far", "local"):
        succeed(*pig, folder, "-n", games, cwd=tmp_path)
    assert same_rows(tmp_path / "far", tmp_path / "local")


def test_other_versions_are_refused_before_play(tmp_path, servers, monkeypatch):
    dask = servers(1)
    monkeypatch.setattr(cluster, "__version__", "0.0.1")
    with pytest.raises(InputError, match=r"worker tcp.* but this machine has 0\.0\.1"):
        simbalance.run("pig", scheduler=dask.address, out=tmp_path)
    assert not chunk_files(tmp_path)


def test_a_worker_that_joins_late_is_checked_too():
    with pytest.raises(InputError, match=r"A worker has llvmlite .* but this machine has 0\.1"):
        cluster._call_if_alike(None, cluster.installation() | {"llvmlite": "0.1"})


def test_work_in_flight_is_bounded(tmp_path, servers, monkeypatch):
    dask, handed_out, ahead = servers(1), [], []
    task, add = Runner._task, Run.add
    monkeypatch.setattr(Runner, "_task", lambda *both: handed_out.append(1) or task(*both))

    def slowly(*arguments):
        time.sleep(0.1)
        ahead.append(len(handed_out) - len(ahead))
        add(*arguments)

    monkeypatch.setattr(Run, "add", slowly)
    options = {"games": 5, "vary": {"target": "1..12"}, "strategies": "random", "report": False}
    simbalance.run("pig", scheduler=dask.address, out=tmp_path, **options)
    assert len(ahead) >= 12 and max(ahead) == 2


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, so that the port is nobody else's, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(RunError, match="Cannot reach a Dask scheduler"):
            simbalance.run("pig", scheduler=address, out=tmp_path)


def test_nothing_listens_without_a_scheduler(tmp_path):
    process = start("run", "pig", "-n", "30M", "-o", "out", cwd=tmp_path)
    try:
        wait_until(lambda: chunk_files(tmp_path / "out"), process)
        assert psutil.Process(process.pid).net_connections("inet") == []
    finally:
        process.kill()
        finish(process)
