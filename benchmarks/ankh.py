"""Ankh on one core: random play, and three `default` players."""

from benchmarks import ours
from benchmarks.timing import one_core, race


def main() -> None:
    with one_core():
        race("Ankh, 3 players, random decisions", ours.loop("ankh", 20_000, decisions=True), {})
        race("Ankh, 3 players, default games", ours.loop("ankh", 2_000, "default"), {})


if __name__ == "__main__":
    main()
