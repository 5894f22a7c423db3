"""Help, version and completion, and output for terminals of all kinds."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app
from tests.processes import succeed

COMPARE = ("compare", "pig", "target=30", "target=10", "-n", "200", "-j", "1", "--no-report")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
COLOUR = re.compile(r"\x1b\[(\d+;)*[349]\d[;m]")


def commands(group, path=()):
    for name, command in getattr(group, "commands", {}).items():
        yield (*path, name), command
        yield from commands(command, (*path, name))


COMMANDS = dict(commands(get_command(app)))


def on_a_terminal(*words, cwd, columns, **environment):
    """What the command writes when its stdout is a terminal so wide."""
    screen, port = os.openpty()
    inherited = {key: value for key, value in os.environ.items() if "COLOR" not in key}
    with subprocess.Popen(
        [sys.executable, "-m", "simbalance", *words],
        cwd=cwd,
        env=inherited | {"TERM": "xterm", "COLUMNS": str(columns)} | environment,
        stdout=port,
        stderr=subprocess.DEVNULL,
    ) as process:
        os.close(port)
        written = b""
        # Once the writer has gone, Linux raises an error where other systems give b"".
        with suppress(OSError):
            while more := os.read(screen, 4096):
                written += more
        os.close(screen)
    assert process.returncode == 0
    return written.decode()


def in_an_ascii_locale(*words, cwd):
    """Without `site`, which cannot read an editable install's path there if it has an accent."""
    done = subprocess.run(
        [sys.executable, "-S", "-m", "simbalance", *words],
        cwd=cwd,
        env=os.environ | ASCII_LOCALE | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout, done.stderr


def lines_of(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text).splitlines()


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_each_command_has_an_example_that_uses_its_own_flags(path):
    shown = CliRunner().invoke(app, [*path, "--help"]).output
    assert f"Example: simbalance {' '.join(path)} " in " ".join(" ".join(lines_of(shown)).split())
    command = COMMANDS[path]
    example = shlex.split(command.help.partition("Example:")[2])
    flags = {flag for each in command.params for flag in each.opts}
    assert {word for word in example if word.startswith("-")} <= flags


def test_the_version_is_the_package_s():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"simbalance {simbalance.__version__}\n")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("le", ["length"]), ("new s", ["strategy"]), ("run --fi", ["--fixed-seats"])],
)
def test_bash_completes_commands_and_flags(typed, offered):
    request = {
        "_SIMBALANCE_COMPLETE": "complete_bash",
        "COMP_WORDS": f"simbalance {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert CliRunner().invoke(app, env=request, prog_name="simbalance").output.split() == offered


def test_narrow_help_shows_every_flag_in_full(tmp_path):
    lines = lines_of(on_a_terminal("run", "--help", cwd=tmp_path, columns=50))
    flags = {flag for each in COMMANDS["run",].params for flag in each.opts if flag[0] == "-"}
    assert flags <= set(re.split(r"[\s,]+", " ".join(lines)))
    assert max(map(len, lines)) <= 50


def test_an_answer_fits_a_narrow_terminal_and_is_unbroken_in_a_pipe(tmp_path):
    narrow = lines_of(on_a_terminal(*COMPARE, cwd=tmp_path, columns=50))
    assert max(map(len, narrow)) <= 50
    assert "…" not in "".join(narrow)
    piped, _ = succeed(*COMPARE, cwd=tmp_path, COLUMNS="50")
    assert re.search(r"games of Pig.* the luck of the games played\..*\.$", piped, re.M)
    assert "\x1b" not in piped


def test_no_color_is_obeyed(tmp_path):
    assert COLOUR.search(on_a_terminal("--help", cwd=tmp_path, columns=100))
    assert not COLOUR.search(on_a_terminal("--help", cwd=tmp_path, columns=100, NO_COLOR="1"))


def test_minus_signs_survive_an_ascii_locale(tmp_path):
    code, out, err = in_an_ascii_locale(*COMPARE, cwd=tmp_path)
    assert code == 0, err
    assert re.search(r"Mean length in turns .*\|-\d[\d.]* \(-\d[\d.]* to -\d", out)
    assert "?" not in out


def test_a_path_is_printed_as_typed_in_an_ascii_locale(tmp_path):
    code, _, err = in_an_ascii_locale("report", "été", cwd=tmp_path)
    assert code == 2
    assert "été" in err
