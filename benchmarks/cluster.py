"""What a chunk costs the scheduler and the client, which bounds the workers that a run can feed."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil

import simbalance

GAMES = 4_000_000


def dask(*words: str) -> "subprocess.Popen[bytes]":
    program = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
    return subprocess.Popen(program, stderr=subprocess.DEVNULL)


def processor_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return float(times.user + times.system)


def measure(address: str, folder: Path, servers: list[int], rows: bool) -> None:
    """The first run warms the workers, and the second adds games to it."""

    def play(games: int) -> tuple[int, list[float]]:
        where: dict[str, Any] = {"scheduler": address, "out": folder, "report": False}
        simbalance.run("imhotep", strategies="random", games=games, rows=rows, **where)
        chunks = len(list((folder / ("games" if rows else "tallies")).iterdir()))
        return chunks, [processor_seconds(pid) for pid in (psutil.Process().pid, *servers)]

    (earlier, before), (chunks, after) = play(300_000), play(GAMES)
    chunks -= earlier
    client, scheduler, *workers = (
        1000 * (b - a) / chunks for a, b in zip(before, after, strict=True)
    )
    print(
        f"{chunks} chunks of imhotep, as {'rows' if rows else 'tallies'}; processor time for each: "
        f"client {client:.1f} ms, scheduler {scheduler:.1f} ms, worker {sum(workers):.0f} ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        note = Path(scratch, "scheduler.json")
        where = ("--scheduler-file", str(note))
        servers = [dask("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", *where)]
        servers += [dask("worker", "--nthreads", "1", "--no-nanny", *where) for _ in range(2)]
        try:
            time.sleep(8)
            address = note.read_text().split('"address": "')[1].split('"')[0]
            for rows in (True, False):
                measure(address, Path(scratch, str(rows)), [server.pid for server in servers], rows)
        finally:
            for server in servers:
                server.kill()


if __name__ == "__main__":
    main()
