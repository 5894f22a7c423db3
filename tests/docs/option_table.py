"""The table of options in docs/commands.md, made from the flags. Run this module to rewrite it."""

import re
from typing import get_args

import typer

from simbalance.cli.main import app
from simbalance.cli.options import FLAGS
from simbalance.questions.catalogue import QUESTIONS
from tests.docs.examples import ROOT

PAGE = ROOT / "docs/commands.md"
TABLE = re.compile(r"^\| Flag \|.*\n(\|.*\n)+", re.MULTILINE)


def table():
    commands = typer.main.get_command(app).commands
    flags = {
        name: {flag.name: flag for flag in command.params}
        for name, command in commands.items()
        if name in QUESTIONS
    }
    playing = [name for name in flags if "seed" in flags[name]]
    lines = ["| Flag | File key and Python argument | Meaning | Commands |", "|---|---|---|---|"]
    for key, declared in FLAGS.items():
        takers = [name for name in flags if key in flags[name]]
        flag = flags["run" if "run" in takers else takers[0]][key]
        names = ", ".join(f"`{name}`" for name in (*flag.opts, *flag.secondary_opts))
        others = [name for name in playing if name not in takers]
        where = ", ".join(takers)
        if len(others) < len(takers) / 2:
            where = "all that play" + (f" but {', '.join(others)}" if others else "")
        lines.append(f"| {names} | `{key}` | {get_args(declared)[1].help} | {where} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(TABLE.sub(lambda _: table(), PAGE.read_text("utf-8")), "utf-8")
