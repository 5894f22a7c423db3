"""Small gates on Pig, in the current folder."""

import subprocess
from pathlib import Path

from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app

SEATS = '[gate]\n"win.seat.*" = 0.05\n'


def write(tables=SEATS, top="", name="pig"):
    """Games to 20 points are over in a few turns."""
    Path(f"{name}.toml").write_text(f'game = "pig"\nsettings.target = 20\n{top}\n{tables}', "utf-8")
    return f"{name}.toml"


def recorded(tables=SEATS, top="", name="pig"):
    simbalance.baseline(file := write(tables, top, name))
    return file


def limit(metric, **keys):
    return f'[[limits]]\nmetric = "{metric}"\n' + "".join(f"{k} = {v}\n" for k, v in keys.items())


def check(*files, **options):
    return simbalance.check(*files, report=False, **options)


def command(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def claims(result):
    return result.to_json()["claims"]


def told(result):
    return " ".join(result.findings)


def git(*words):
    done = subprocess.run(["git", *words], check=True, capture_output=True, encoding="utf-8")
    return done.stdout.strip()


def commit(subject):
    """Of everything that is there. It returns the commit's id."""
    git("add", "--all")
    git("commit", "--allow-empty", "--message", subject)
    return git("rev-parse", "HEAD")


def released(tables=SEATS, top=""):
    """A repository whose branch main has the gate and its baseline, tagged v1."""
    git("init", "--initial-branch", "main")
    file = recorded(tables, top)
    commit("Add the gate")
    git("tag", "v1")
    return file


def head_start(points):
    """For the top of the file."""
    return f"settings.head_start = [{points}, 0, 0, 0]\n"
