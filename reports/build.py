"""Rebuild this folder from `experiments/`: every report, or those named. Run by `make reports`."""

import re
import sys
import time
from contextlib import chdir
from pathlib import Path

import simbalance

ROOT = Path(__file__).parents[1]
INTRODUCTION = """# Reports

What the files in [experiments](../experiments) found; `make reports` rebuilds them. Each line
gives a report's question and its first finding. The players are programs, and people may play
otherwise.
"""


def build(experiment: Path) -> None:
    """A file's first line or name gives its command, unless `run` can tell the question."""
    commands = {
        "audit": simbalance.audit,
        "tournament": simbalance.tournament,
        "tune": simbalance.tune,
    }
    began = time.monotonic()
    named = re.match(r".* For `simbalance (\w+)`", experiment.read_text("utf-8"))
    command = named[1] if named else experiment.stem.partition("-")[0]
    result = commands.get(command, simbalance.run)(experiment, report=False)
    assert result.out
    page = simbalance.report(result.out, out=Path("reports", experiment.stem)).report
    assert page
    page.unlink()  # Markdown is what a repository shows
    print(f"{experiment.stem}: {time.monotonic() - began:.0f} s", flush=True)


def index_line(experiment: Path) -> str:
    question = experiment.read_text("utf-8").partition("\n")[0].removeprefix("# ")
    question = question.partition(" For `")[0].partition("? ")[0].rstrip("?.")
    lines = Path("reports", experiment.stem, "report.md").read_text("utf-8").splitlines()
    finding = next(line for line in lines if line.startswith(("- ", "1. "))).partition(" ")[2]
    return f"- [{experiment.stem}]({experiment.stem}/report.md): **{question}?** {finding}\n"


def main() -> None:
    with chdir(ROOT):
        for name in sys.argv[1:] or sorted(
            path.stem for path in Path("experiments").glob("*.toml")
        ):
            build(Path("experiments", f"{name}.toml"))
        built = sorted(path.parent.name for path in Path("reports").glob("*/report.md"))
        lines = [index_line(Path("experiments", f"{name}.toml")) for name in built]
        Path("reports", "README.md").write_text("\n".join([INTRODUCTION, "".join(lines)]), "utf-8")


if __name__ == "__main__":
    main()
