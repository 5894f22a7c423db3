"""Rebuild this folder from `experiments/`: every report, or those named. Run by `make reports`."""

import re
import sys
import time
import tomllib
from contextlib import chdir
from pathlib import Path

from PIL import Image, PngImagePlugin

import simbalance
from experiments.imhotep_sides.answers import Answers
from experiments.imhotep_sides.playing import Study
from experiments.imhotep_sides.writing import document_of
from simbalance.reporting.files import write_report

ROOT = Path(__file__).parents[1]
FLAGSHIP = "imhotep-sides"
INTRODUCTION = """# Reports

What the files in [experiments](../experiments) found; `make reports` rebuilds them. Each line
gives a report's question and its first finding. The players are programs, and people may play
otherwise.
"""


def build(name: str) -> None:
    """A comment in the file names its command, unless `run` can tell the question."""
    began = time.monotonic()
    file = Path("experiments", f"{name}.toml")
    named = re.search(r"For `simbalance (\w+)`", file.read_text("utf-8"))
    command = getattr(simbalance, named[1] if named else "run")
    # A report counts every stored game, so games left by an earlier build would change it.
    page: Path | None
    if name == FLAGSHIP:
        study = Study(Path("runs", name))
        study.play()
        page = write_report(document_of(Answers(study)), Path("reports", name))
    else:
        result = command(file, overwrite=True)
        page = simbalance.report(result.out, out=Path("reports", name)).report
    assert page
    page.unlink()  # Markdown is what a repository shows
    for figure in page.parent.glob("figures/*.png"):
        shrink(figure)
    print(f"{name}: {time.monotonic() - began:.0f} s", flush=True)


def shrink(figure: Path) -> None:
    """With a palette, a figure takes a third of the room in git."""
    with Image.open(figure) as image:
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Software", image.info["Software"])
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    small.save(figure, pnginfo=notes, optimize=True)


def index_line(name: str) -> str:
    lines = Path("reports", name, "report.md").read_text("utf-8").splitlines()
    question = lines[0].removeprefix("# ")
    finding = next(line for line in lines if line.startswith("1. ")).removeprefix("1. ")
    return f"- [{name}]({name}/report.md): **{question}** {finding}{warning(name)}\n"


def warning(name: str) -> str:
    """The gist of the game's caveat, since a line may be read, or quoted, by itself."""
    game = tomllib.loads(Path("experiments", f"{name}.toml").read_text("utf-8"))["game"]
    caveat = simbalance.describe(game).to_json()["caveat"]
    return f" *{caveat.partition('. ')[0]}.*" if caveat else ""


def main() -> None:
    with chdir(ROOT):
        every = sorted(path.stem for path in Path("experiments").glob("*.toml"))
        every.sort(key=lambda name: name != FLAGSHIP)
        for name in sys.argv[1:] or every:
            build(name)
        lines = [index_line(name) for name in every if Path("reports", name).is_dir()]
        Path("reports", "README.md").write_text("\n".join([INTRODUCTION, "".join(lines)]), "utf-8")


if __name__ == "__main__":
    main()
