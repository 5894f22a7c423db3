"""What a branch changes against its base. The shifts in Pig are known exactly."""

import json
from pathlib import Path

import pytest

import simbalance
from simbalance import BaselineError
from tests.questions.gate.files import (
    SEATS,
    check,
    command,
    commit,
    git,
    head_start,
    limit,
    recorded,
    released,
    told,
    write,
)
from tests.questions.gate.test_error_rates import shift


@pytest.fixture
def file(in_scratch_folder):
    file = released()
    git("switch", "--create", "branch")
    return file


def test_a_change_drifts_until_the_branch_renews_and_is_then_shown_as_accepted(file):
    write(top=head_start(8))
    result = check(file, against="main")
    assert (result.exit_code, result.to_json()["files"][0]["renewed"]) == (1, False)
    assert "The branch did not renew the baseline." in result.findings

    assert command(f"baseline {file} --markdown renewal.md").exit_code == 0
    assert "2 estimates moved by more than the tolerance" in Path("renewal.md").read_text("utf-8")
    commit("Give seat 1 a head start")
    done = command(f"check {file} --against main --no-report --json --markdown pr.md")
    data = json.loads(done.stdout)
    first = data["checks"][0]
    assert (done.exit_code, data["verdict"], data["files"][0]["renewed"]) == (0, "pass", True)
    assert (first["kind"], first["against"], first["verdict"]) == ("branch", "main", "accepted")
    assert 0.05 < first["low"] < shift(8) < first["high"]
    title, _, moves, changes, renewal, *_ = Path("pr.md").read_text("utf-8").splitlines()
    assert title == "### Drift gate: pass, with an accepted change"
    assert moves.startswith("- This branch moves 2 of 2 metrics. With two players, the win share")
    assert changes == r"- Changed against main: head_start from \[0,0,0,0\] to \[8,0,0,0\]."
    assert renewal.startswith("- The branch renewed the baseline, and today's code matches it")


def test_a_branch_that_changes_nothing_passes(file):
    result = check(file, against="main")
    assert (result.exit_code, result.to_json()["files"][0]["changes"]) == (0, [])
    assert result.checks["against"].to_list() == ["main", "main"]


def test_a_renewal_does_not_excuse_what_came_after_it(file):
    recorded(top=head_start(1))
    write(top=head_start(10))
    result = check(file, against="main")
    assert result.exit_code == 1
    assert result.checks["verdict"].to_list() == ["moved", "moved", "drift", "drift"]
    assert "today's code has drifted from that one" in told(result)


def test_a_renewal_on_the_base_is_not_taken_for_the_branchs(file):
    git("switch", "main")
    recorded(top=head_start(8))
    commit("Give seat 1 a head start")
    git("switch", "branch")
    result = check(file, against="main")
    assert (result.exit_code, result.to_json()["files"][0]["renewed"]) == (1, False)
    assert "merge it into the branch" in told(result)
    git("merge", "main")
    assert check(file, against="main").exit_code == 0


def test_other_strategies_and_other_tables_are_named(file):
    recorded(top='strategies = ["random"]\nplayers = [2, 3]')
    result = check(file, against="main")
    assert result.to_json()["files"][0]["changes"] == [
        "the strategies from default to random",
        "pig for three players played by random (new)",
    ]
    assert result.checks.filter(kind="branch")["players"].to_list() == [2, 2]


def test_a_branch_cannot_loosen_the_gate_unseen():
    file = released(SEATS + limit("win.seat.1", max=0.7), top='anchor = "v1"')
    write('[gate]\n"win.seat.*" = 0.3\n', top=head_start(8))
    result = check(file, against="main")
    assert repr(result).startswith("Drift gate: pass, but the branch changes the gate itself")
    assert check(file, against="main", bisect=True).exit_code == 1
    assert result.to_json()["files"][0]["changes"][1:] == [
        "the tolerance of win.seat.* from 0.05 to 0.3",
        "the limits",
        "the anchor from v1 to none",
    ]


def test_the_base_is_found_under_its_old_name_and_from_another_folder(file, monkeypatch):
    Path("gates").mkdir()
    git("mv", file, "gates/new name.toml")
    git("mv", "pig.baseline.json", "gates/new name.baseline.json")
    monkeypatch.chdir("gates")
    assert check("new name.toml", against="main").exit_code == 0
    recorded(top=head_start(8), name="new name")
    commit("Move the gate, and change the game")
    assert check("new name.toml", against="main").checks["verdict"][0] == "accepted"


def test_over_several_files_it_says_which_were_renewed(file):
    other = recorded(name="other")
    base = commit("Add another gate")
    recorded(top=head_start(8))
    result = check(other, file, against=base)
    assert result.findings[0] == "Of 2 files, 2 passed. The branch renewed the baseline of 1."
    assert result.findings[1].startswith("pig.toml: This branch moves 2 of 2 metrics.")


def refusal(*flags):
    done = command(" ".join(["check pig.toml --no-report", *flags]))
    assert done.stdout == ""
    return done.exit_code, done.stderr


def test_no_repository_and_no_git(monkeypatch, tmp_path):
    recorded()
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    code, message = refusal("--against main")
    assert (code, "git init" in message) == (2, True)
    monkeypatch.setenv("PATH", str(tmp_path))
    code, message = refusal("--against main")
    assert (code, "Install git" in message) == (2, True)
    assert check("pig.toml").verdict == "pass"


@pytest.mark.parametrize(
    ("ref", "cure"),
    [
        ("mian", 'Did you mean "main"?'),
        ("", "Name a branch"),
        ("--output=written", "git fetch"),
        ("main; touch written", "git fetch"),
        ("main..branch", "git fetch"),
        ("^main", "git fetch"),
        ("main:pig.toml", "git fetch"),
        ("main\0", "git fetch"),
    ],
)
def test_an_unknown_ref_is_only_text(file, ref, cure):
    with pytest.raises(simbalance.InputError) as raised:
        check(file, against=ref)
    assert cure in str(raised.value)
    assert git("status", "--porcelain") == ""


def test_a_base_without_a_sound_baseline(file):
    with pytest.raises(BaselineError, match=r"There is no other\.baseline\.json at main"):
        check(recorded(name="other"), against="main")
    Path("pig.baseline.json").write_text("<<<<<<< HEAD")
    damaged = commit("Merge badly")
    recorded()
    with pytest.raises(BaselineError, match=f"at {damaged} is damaged"):
        check(file, against=damaged)


def test_clones_that_lack_the_base(file, tmp_path, monkeypatch):
    recorded(top=head_start(8))
    commit("Give seat 1 a head start")
    git("clone", "--depth", "1", tmp_path.as_uri(), "clone")
    monkeypatch.chdir("clone")
    code, message = refusal("--against origin/main")
    assert (code, "git fetch --unshallow" in message) == (2, True)
    git("fetch", "--depth", "1", "origin", "main:refs/remotes/origin/main")
    assert "cannot tell which side renewed it" in refusal("--against origin/main")[1]
    git("fetch", "--unshallow")
    assert "Write origin/main" in refusal("--against main")[1]
    assert check(file, against="origin/main").checks["verdict"][0] == "accepted"


def test_a_bisection_keeps_each_set_ups_usual_gate():
    Path("both.toml").write_text('game = "pig"\nplayers = [1, 2]\n[settings]\ntarget = 10\n')
    git("init")
    simbalance.baseline("both.toml", games=2_000)
    commit("Add the gate")
    assert check("both.toml", against="HEAD", bisect=True).exit_code == 0
