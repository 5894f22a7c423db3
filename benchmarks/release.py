"""Whole commands against the first release, which is checked out and installed beside them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE

RELEASE = "5563350"
ROOT = Path(__file__).parents[1]
ROUNDS = 3
_HEURISTIC = """
def score_move(state: State, move: int, me: object) -> float:
    return 2.5 if move == SAVE else state.rules.cards[state.market[move]].points


GAME = Game("""
_SWEEP = "sweep pig --vary target=61..100 --vary head_start.2=0..24 -n 200"


@dataclass(frozen=True)
class Side:
    python: Path
    folder: Path

    def seconds(self, line: str, cache: str = "cache") -> float:
        environment = self._environment(cache)
        words = [str(self.python), "-m", "simbalance", *line.split()]
        if not line.startswith("new"):
            words += ["-o", "out", "--overwrite"]
        began = time.perf_counter()
        subprocess.run(words, cwd=self.folder, env=environment, check=True, capture_output=True)
        return time.perf_counter() - began

    def _environment(self, cache: str) -> dict[str, str]:
        """Both sides get Python's bytecode, as an installed package has it."""
        own = {"SIMBALANCE_CACHE": str(self.folder / cache), "PYTHONDONTWRITEBYTECODE": ""}
        return os.environ | own | {"PYTHONPATH": ""}

    def watched(self, edit: Callable[["Side"], None], rounds: int) -> list[float]:
        """The seconds from each save to its answer."""
        words = [str(self.python), "-m", "simbalance", "run", "market.py", "--watch", "--json"]
        with subprocess.Popen(
            words, cwd=self.folder, env=self._environment("cache"), stdout=PIPE, stderr=DEVNULL
        ) as process:
            assert process.stdout
            process.stdout.readline()
            seconds = []
            for _ in range(rounds):
                began = time.perf_counter()
                edit(self)
                process.stdout.readline()
                seconds.append(time.perf_counter() - began)
            process.terminate()
        return seconds


def installed_release() -> Path:
    """It is kept in .venv-release for the next time."""
    home = ROOT / ".venv-release"
    python = home / "bin" / "python"
    if not (home / "bin" / "simbalance").exists():
        venv.create(home, clear=True, with_pip=True)
        subprocess.run(["git", "clone", "--quiet", ROOT, home / "source"], check=True)
        subprocess.run(["git", "-C", home / "source", "checkout", "--quiet", RELEASE], check=True)
        pinned = ["--constraint", str(home / "source" / "requirements.lock")]
        subprocess.run([python, "-m", "pip", "install", "-q", *pinned, home / "source"], check=True)
    return python


def race(title: str, sides: list[Side], work: Callable[[Side], float], rounds: int) -> None:
    pairs = [[work(side) for side in sides] for _ in range(rounds)]
    now, then = map(statistics.median, zip(*pairs, strict=True))
    ratios = [old / new for new, old in pairs]
    spread = f"{statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{title}: {now:.1f} s against {then:.1f} s, {spread}", flush=True)


def main() -> None:
    rounds, numbers = int(os.environ.get("ROUNDS", ROUNDS)), count(1)
    with tempfile.TemporaryDirectory() as scratch:
        pythons = {"now": Path(sys.executable), "then": installed_release()}
        sides = [Side(python, Path(scratch, name)) for name, python in pythons.items()]
        for side in sides:
            side.folder.mkdir()
        sides[1].seconds("new game market")
        game = (sides[1].folder / "market.py").read_text().replace("\nGAME = Game(", _HEURISTIC)

        def edit(side: Side) -> None:
            line = f"state.saves[state.seat] += {next(numbers)}"
            (side.folder / "market.py").write_text(
                game.replace("state.saves[state.seat] += 1", line)
            )

        def edited(side: Side) -> float:
            edit(side)
            return side.seconds("run market.py --no-report")

        def cold(name: str) -> Callable[[Side], float]:
            return lambda side: side.seconds(f"run {name} -n 100 --no-report", f"{next(numbers)}")

        def warm(line: str) -> Callable[[Side], float]:
            return lambda side: side.seconds(line)

        for side in sides:
            edited(side)
            side.seconds("run imhotep -n 100k --no-report")
            side.seconds("run pig -n 1M")
        for title, work in {
            "An edit of a game, to the printed answer": edited,
            "The first run of Imhotep": cold("imhotep"),
            "The first run of Ankh": cold("ankh"),
            "1,000 warm games, no report": warm("run imhotep -n 1000 --no-report"),
            "A million games of Imhotep, no report": warm("run imhotep -n 1M --no-report"),
            "A sweep of 1,000 cells, with its report": warm(_SWEEP),
        }.items():
            race(title, sides, work, rounds)
        print(f"An edit under --watch: {statistics.median(sides[0].watched(edit, rounds)):.1f} s")


if __name__ == "__main__":
    main()
