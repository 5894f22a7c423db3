"""The estimates and the report for ten million stored games of four-player Imhotep."""

import tempfile
from pathlib import Path

from benchmarks.timing import command


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        command("run", "imhotep", "-s", "random", "-n", "10M", "--no-report", "--out", folder)
        for attempt in (1, 2, 3):
            print(
                f"report of 10M games, attempt {attempt}: {command('report', folder)}", flush=True
            )


if __name__ == "__main__":
    main()
