"""The table of moves for 10,000 games of Imhotep, with names and chances of winning."""

import tempfile

from benchmarks.timing import command


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        words = ("run", "imhotep", "--no-report", "--out", scratch, "--overwrite")
        command(*words, "-n", 100, "--moves", 10)  # compiles
        print("imhotep, the moves of 10,000 games:", command(*words, "-n", "10k", "--moves", "10k"))


if __name__ == "__main__":
    main()
