"""A team's repository, with its own game: each command is a new process, as in CI."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from simbalance.games.classic import pig
from tests.questions.gate.files import git

GATE = """
game = "dice.py"
strategies = ["random"]
[settings]
target = 20
[gate]
"win.seat.*" = 0.05
"turns.mean" = "10%"
"b*.mean" = 0.2
"""
RULE = "        if die > 1:\n"


def simbalance(command):
    line = [sys.executable, "-m", "simbalance", command, "balance.toml", "--json"]
    line += ["--no-report"] * (command == "check")
    done = subprocess.run(line, capture_output=True, text=True, timeout=600)
    return done.returncode, json.loads(done.stdout or "{}"), done.stderr


def edit(old, new):
    text = Path("dice.py").read_text()
    assert text.count(old) == 1
    Path("dice.py").write_text(text.replace(old, new))


@pytest.fixture
def repository(monkeypatch):
    Path("dice.py").write_text(Path(pig.__file__).read_text().replace('"pig"', '"dice"'))
    Path("balance.toml").write_text(GATE)
    git("init")
    assert simbalance("baseline")[0] == 0
    git("add", "dice.py", "balance.toml", "balance.baseline.json")
    git("commit", "-m", "Add the game and its gate")
    git("clone", ".", "checkout")
    monkeypatch.chdir("checkout")


def test_a_rule_change_fails_until_the_baseline_is_renewed(repository):
    edit(RULE, "        # A 1 ends the turn.\n" + RULE)
    code, data, _ = simbalance("check")
    assert (code, data["files"][0]["changes"], data["files"][0]["games"]) == (0, [], 0)

    edit(RULE, "        if is_safe(die):\n")
    edit("def apply(", "def is_safe(die: int) -> bool:\n    return die != 1\n\n\ndef apply(")
    code, data, _ = simbalance("check")
    (file,) = data["files"]
    assert (code, file["changes"], file["games"]) == (0, ["the game's code"], 0)
    git("commit", "-am", "Name the rule")

    edit("return die != 1", "return die > 3")
    code, data, _ = simbalance("check")
    assert (code, data["verdict"], data["files"][0]["changes"]) == (1, "drift", ["the game's code"])

    assert simbalance("baseline")[0] == 0
    assert simbalance("check")[0] == 0
    assert git("diff", "--name-only").split() == ["balance.baseline.json", "dice.py"]
    added = int(git("diff", "--numstat", "balance.baseline.json").split()[0])
    assert added <= 10  # the metrics, the digests and the checksum

    # The pattern still matches a metric, but not the one that it watched.
    Path("dice.py").write_text(Path("dice.py").read_text().replace("busts", "blunders"))
    code, _, error = simbalance("check")
    assert code == 4
    assert "watches busts.mean, which has gone" in error
