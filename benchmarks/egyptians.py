"""Egyptians on one core: four `default` players, and four `shrewd` ones."""

from benchmarks import ours
from benchmarks.timing import one_core, race


def main() -> None:
    with one_core():
        for strategy in ("default", "shrewd"):
            title = f"Egyptians, 4 players, {strategy} games"
            race(title, ours.loop("egyptians", 30_000, strategy), {})


if __name__ == "__main__":
    main()
