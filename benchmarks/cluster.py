"""What a chunk costs the scheduler and the client, which bounds the workers that a run can feed."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import open_runner

GAMES = 8_000_000


def dask(*words: str) -> "subprocess.Popen[bytes]":
    program = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
    return subprocess.Popen(program, stderr=subprocess.DEVNULL)


def processor_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return float(times.user + times.system)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        note = Path(scratch, "scheduler.json")
        where = ("--scheduler-file", str(note))
        servers = [dask("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", *where)]
        servers += [dask("worker", "--nthreads", "1", "--no-nanny", *where) for _ in range(2)]
        try:
            time.sleep(8)
            address = note.read_text().split('"address": "')[1].split('"')[0]
            options = {"strategies": "random", "scheduler": address, "out": Path(scratch, "run")}
            experiment = make_experiment("imhotep", options)
            with open_runner(Planner(experiment).cells(), experiment) as runner:
                runner.play([500_000])
                files = len(list(Path(scratch, "run", "games").iterdir()))
                pids = [psutil.Process().pid, *(server.pid for server in servers)]
                before = [processor_seconds(pid) for pid in pids]
                runner.play([GAMES])
                spent = [processor_seconds(p) - each for p, each in zip(pids, before, strict=True)]
            chunks = len(list(Path(scratch, "run", "games").iterdir())) - files
        finally:
            for server in servers:
                server.kill()
    client, scheduler, worker = (1000 * x / chunks for x in (spent[0], spent[1], sum(spent[2:])))
    print(
        f"{chunks} chunks of imhotep; processor time for each: client {client:.1f} ms, "
        f"scheduler {scheduler:.1f} ms, worker {worker:.0f} ms"
    )


if __name__ == "__main__":
    main()
