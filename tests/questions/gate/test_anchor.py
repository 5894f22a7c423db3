"""Holding the metrics to a release, and finding the commit that moved them."""

import subprocess
import sys
from pathlib import Path

import pytest

import simbalance
from simbalance import BaselineError, InputError
from tests.questions.gate.files import (
    SEATS,
    check,
    command,
    commit,
    git,
    head_start,
    recorded,
    released,
    told,
    write,
)
from tests.questions.gate.test_error_rates import shift

ANCHOR = 'anchor = "v1"\n'


def test_small_steps_that_each_pass_are_caught_by_the_anchor():
    file = released()
    for points in range(1, 7):
        assert check(write(top=head_start(points))).verdict == "pass"
        simbalance.baseline(file)
        commit(f"Raise the head start to {points}")
    write(top=ANCHOR + head_start(6))
    for result in (check(file), check(file, against="HEAD~1")):
        anchored = result.checks.filter(kind="anchor").row(0, named=True)
        assert (result.exit_code, anchored["verdict"], anchored["against"]) == (1, "drift", "v1")
        assert 0.05 < anchored["low"] < shift(6) < anchored["high"]
        assert "Changed since v1: head_start from [0,0,0,0] to [6,0,0,0]" in told(result)
        assert "A new baseline does not lift the anchor" in told(result)
    git("tag", "v2")
    assert check(file, anchor="v2").exit_code == 0


def test_an_anchor_that_the_baselines_satisfy_costs_no_games():
    released()
    result = check(recorded(top=ANCHOR + head_start(1)))
    assert (result.verdict, result.to_json()["files"][0]["games"]) == ("pass", 0)
    assert "Nothing has drifted from the anchor v1" in told(result)


def test_a_renewal_warns_that_it_breaks_the_anchor():
    released()
    renewal = simbalance.baseline(write(top=ANCHOR + head_start(10)))
    assert "`simbalance check` will fail on the anchor" in told(renewal)


def test_what_the_anchor_lacks_is_named_and_the_rest_is_held():
    released()
    result = check(recorded(SEATS + '"turns.mean" = 1', top=ANCHOR + "players = [2, 3]"))
    assert result.checks.filter(kind="anchor")["metric"].to_list() == ["win.seat.1", "win.seat.2"]
    assert "nothing to compare: turns.mean and pig for three players" in told(result)
    with pytest.raises(BaselineError, match="none of the set-ups and metrics"):
        check(recorded(top=ANCHOR + "players = 3"))


def test_an_unknown_anchor_stops_the_check_at_its_line_but_not_the_baseline(capsys):
    released()
    file = recorded(top='anchor = "v2"')
    assert "will fail on the anchor" in capsys.readouterr().err
    with pytest.raises(InputError, match=r'pig\.toml, line 3: Git knows no .* "v2"'):
        check(file)


GUILTY, BROKEN, ON_THE_EDGE = 12, 8, 4


@pytest.fixture
def commits():
    """Sixteen after the release. The guilty one renews the baseline, which must not excuse it."""
    gate = f'[gate]\n"win.seat.1" = {shift(3)}'
    file, ids = released(gate), {}
    for number in range(1, 17):
        points = 3 if number == ON_THE_EDGE else 8 if number >= GUILTY else 0
        write(gate, top=head_start(points) + ("settings.tagret = 5" if number == BROKEN else ""))
        if number == GUILTY:
            simbalance.baseline(file)
        ids[number] = commit(f"Change {number}")
    return ids


def test_only_a_drift_is_blamed_and_only_a_pass_is_cleared(commits):
    for number, code in {1: 0, ON_THE_EDGE: 125, BROKEN: 125, 11: 0, GUILTY: 1, 16: 1}.items():
        git("checkout", commits[number])
        assert command("check pig.toml --bisect --against v1").exit_code == code, number
    assert not Path("runs").exists()
    assert command("check missing.toml --bisect").exit_code == 125


CHECK = [sys.executable, "-m", "simbalance", "check", "pig.toml", "--bisect", "--against"]


def test_a_mistyped_command_ends_the_bisection_and_blames_nobody():
    released()
    assert subprocess.run([*CHECK, "v9"], capture_output=True).returncode == 128


@pytest.mark.trial
def test_git_finds_the_guilty_commit(commits):
    git("bisect", "start", "main", "v1")
    assert f"{commits[GUILTY]} is the first bad commit" in git("bisect", "run", *CHECK, "v1")
    assert f"git bisect skip {commits[BROKEN]}" in git("bisect", "log")
