"""Runs the fenced examples of a docs page, from top to bottom, in one folder.

What a block is for follows from its opening fence:

    ```sh                      each line is a command; `# exits 1` after one says what to expect
    ```python                  is executed; the blocks of a page share their variables
    ```csv file=cards.csv      in any language: is written to that file
    ```diff file=game.py       its - and + lines edit that file; the other lines say where
    ```text output             each line was printed by the block before; `...` matches anything
    ```python skip             is left alone, as are other languages
"""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path

from typer.testing import CliRunner

from simbalance.cli.main import app

ROOT = Path(__file__).parents[2]
_FENCE = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_page(page, folder, replace=None):
    """`page` is relative to the checkout. `replace` shrinks examples, as in {"-n 1M": "-n 2k"}.

    Returns the variables of the Python blocks.
    """
    text = (ROOT / page).read_text("utf-8")
    for old, new in (replace or {}).items():
        assert old in text, f"{page} no longer has {old!r}"
        text = text.replace(old, new)
    blocks = _FENCE.findall(text)
    assert blocks, f"{page} has no examples"
    variables, printed = {"__name__": "example"}, ""
    with chdir(folder):
        for language, notes, body in blocks:
            file = re.search(r"file=(\S+)", notes)
            if "skip" in notes.split():
                continue
            if file and language == "diff":
                _edit(Path(file[1]), body)
            elif file:
                Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
                Path(file[1]).write_text(body, "utf-8")
            elif "output" in notes.split():
                _expect(body, printed)
            elif language in ("sh", "bash"):
                printed = "".join(map(_command, body.replace("\\\n", " ").splitlines()))
            elif language == "python":
                with redirect_stdout(io.StringIO()) as captured:
                    exec(compile(body, str(page), "exec"), variables)
                printed = captured.getvalue()
    return variables


def _command(line):
    words = shlex.split(line, comments=True)
    if not words:
        return ""
    if words[0] == "cd" and len(words) == 2:
        os.chdir(words[1])
        return ""
    if words[0] == "simbalance" and not {"|", ">", "&&", "||"} & set(words):
        # In this process, which saves seconds of imports for each command.
        result = CliRunner().invoke(app, words[1:], catch_exceptions=False)
        code, printed = result.exit_code, result.output
    else:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            line, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
        )
        code, printed = done.returncode, done.stdout + done.stderr
    expected = re.search(r"#.*exits (\d+)", line)
    assert code == (int(expected[1]) if expected else 0), f"{line}\nexited {code}:\n{printed}"
    return printed


def _edit(file, diff):
    text = file.read_text("utf-8")
    for hunk in re.split(r"^@@.*\n", diff, flags=re.MULTILINE):
        lines = hunk.splitlines()
        old, new = ("".join(f"{each[1:]}\n" for each in lines if each[:1] != s) for s in "+-")
        assert not old or text.count(old) == 1, f"{file} does not hold, just once:\n{old}"
        text = text.replace(old, new) if old else text + new
    file.write_text(text, "utf-8")


def _expect(lines, printed):
    flat = " ".join(printed.split())
    for line in lines.splitlines():
        pattern = ".*?".join(map(re.escape, " ".join(line.split()).split("...")))
        assert re.search(pattern, flat), f"{line!r} was not printed. This was:\n{printed}"
