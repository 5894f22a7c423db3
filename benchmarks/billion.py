"""A billion games of tic-tac-toe without rows, killed on the way, against the exact shares."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import simbalance
from benchmarks.timing import command

SECONDS_BEFORE_THE_KILL = 30
# Between random players, of 1,260 games the first wins 737, the second 363, and they share 160.
EXACT = {"win.seat.1": 817 / 1260, "win.seat.2": 443 / 1260, "outcome.sole": 1100 / 1260}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        words = ["run", "tic_tac_toe", "-s", "random", "-n", "1e9", "--no-rows", "-o", str(folder)]
        first = subprocess.Popen([sys.executable, "-m", "simbalance", *words])
        time.sleep(SECONDS_BEFORE_THE_KILL)
        first.kill()
        first.wait()
        kept = len(list(folder.glob("tallies/*.parquet")))
        print(f"Killed after {SECONDS_BEFORE_THE_KILL} s, with {kept} files of tallies")
        print(f"The rest, and the report: {command(*words)}")
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        print(f"On disk: {size / 1e6:.1f} MB")
        for row in simbalance.load(folder).to_json()["estimates"]:
            if exact := EXACT.get(row["metric"]):
                print(
                    f"{row['metric']}: {row['low']:.6f} to {row['high']:.6f}; exactly {exact:.6f}"
                )


if __name__ == "__main__":
    main()
