"""What the second opinion adds to a command. It may add 10 s, or a quarter of the run's time."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.timing import command

ROUNDS = 3
COMMANDS = [
    "run pig",
    "run connect_four",
    "run imhotep",
    "run imhotep -n 1M",
    "compare imhotep sides=A sides=B",
    "length egyptians",
    "run ankh",
]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = ("--out", Path(scratch, "run"), "--overwrite")
        for line in COMMANDS:
            command(*line.split(), "-n", 100, *out)  # compiles
            plain, added = [], []
            for _ in range(ROUNDS):
                plain.append(command(*line.split(), "--no-second-opinion", *out).seconds)
                added.append(command(*line.split(), *out).seconds - plain[-1])
            print(
                f"{line}: {statistics.median(plain):.1f} s without it, and it adds "
                f"{statistics.median(added):.1f} s ({min(added):.1f} to {max(added):.1f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
