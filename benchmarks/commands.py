"""Whole commands: start-up, compiling, two workers against one, and each game's speed."""

import tempfile
from pathlib import Path

from benchmarks import ours
from benchmarks.timing import command, one_core, race, rate

SEARCH = "mcts:iterations=300,playout=random"
# Enough games for about a second.
GAMES = {
    "imhotep": {"random": 200_000, "default": 30_000, SEARCH: 4},
    "egyptians": {"random": 20_000, "default": 50_000, SEARCH: 1},
    "ankh": {"random": 10_000, "default": 1_000, SEARCH: 1},
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = ("--out", Path(scratch, "run"), "--overwrite")
        print("--help:", min((command("--help") for _ in range(3)), key=lambda cost: cost.seconds))
        for game in GAMES:
            cold = command("run", game, "-n", 1, "--no-report", *out, SIMBALANCE_CACHE=scratch)
            print(f"{game}, first run, compiling the rules and default: {cold}", flush=True)
        command("run", "imhotep", "-n", 1, "--no-report", *out)
        print(
            "imhotep, 1,000 games, no report:",
            command("run", "imhotep", "-n", 1000, "--no-report", *out),
        )
        print(
            "imhotep, 1M default games and the report:", command("run", "imhotep", "-n", "1M", *out)
        )

    two, one = (ours.stored("imhotep", 1_500_000, jobs) for jobs in (2, 1))
    race("imhotep, random games written by two workers", two, {"one worker": one})

    with one_core():
        for game, counts in GAMES.items():
            for strategy, games in counts.items():
                speeds = [
                    rate(ours.loop(game, games, strategy, decisions=each)) for each in (False, True)
                ]
                print("{}, {}: {:,.1f} games, {:,.0f} decisions".format(game, strategy, *speeds))


if __name__ == "__main__":
    main()
