"""Long runs: memory, time against the number of games, bytes on disk, and the cost of storing."""

import tempfile
from pathlib import Path

from benchmarks import ours
from benchmarks.timing import command, one_core, rate


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        out = ("--out", folder, "--overwrite")
        for game, strategy, games in (("pig", "default", 100), ("imhotep", "random", 20)):
            command("run", game, "-s", strategy, "-n", 1, "--no-report", *out)
            for millions in (games // 10, games):
                cost = command("run", game, "-s", strategy, "-n", f"{millions}M", *out)
                size = sum(path.stat().st_size for path in folder.glob("*/*.parquet"))
                print(
                    f"{game}, {millions}M {strategy} games and the report: {cost}, "
                    f"{size / millions / 1e6:.1f} bytes a game",
                    flush=True,
                )

        with one_core():
            bare = ours.loop("imhotep", 2_000_000)
            before = rate(bare)
            words = ("run", "imhotep", "-s", "random", "-n", "10M", "-j", 1, "--no-report", *out)
            whole = 10e6 / command(*words).seconds
            after = rate(bare)
        print(
            f"imhotep, the whole command for 10M games on one core: {whole:,.0f} a second, "
            f"{whole / before:.2f}x the bare loop before it and {whole / after:.2f}x after it"
        )


if __name__ == "__main__":
    main()
