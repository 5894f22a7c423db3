"""Each metric through the committed versions of a baseline."""

import json
import shutil
from pathlib import Path

import pytest

import simbalance
from simbalance import BaselineError, InputError
from simbalance.runs.workers.runner import Runner
from tests.questions.gate.files import (
    claims,
    command,
    commit,
    git,
    head_start,
    recorded,
    released,
    told,
    write,
)
from tests.questions.gate.test_error_rates import first_seat_wins


def history(file="pig.toml", **options):
    return simbalance.history(file, report=False, **options)


def course(result, metric="win.seat.1"):
    return result.scan("history").collect().filter(metric=metric)


def renewed(points, subject="Change the head start"):
    recorded(top=head_start(points))
    return commit(subject)


def test_it_names_the_commit_that_moved_a_metric_and_plays_nothing(monkeypatch):
    released()
    ids = [git("rev-parse", "HEAD"), renewed(1)]
    commit("Touch nothing")
    ids += [renewed(9, "Help $seat$ <b>1</b> | für 9"), renewed(10)]
    monkeypatch.delattr(Runner, "play")
    result = simbalance.history("pig.toml")
    found = course(result)
    assert found["commit"].to_list() == ids
    assert found["moved"].to_list() == [False, False, True, False]
    for points, low, high in zip((0, 1, 9, 10), found["low"], found["high"], strict=True):
        assert low < first_seat_wins(points) < high
    assert result.findings[1].startswith(f'Commit {ids[2][:7]} "Help $seat$ <b>1</b> | für 9"')
    assert "head_start from [1,0,0,0] to [9,0,0,0]" in result.findings[1]
    assert "<b>1</b>" not in result.report.read_text("utf-8")
    assert Path("runs/history/figures/history.png").read_bytes().startswith(b"\x89PNG")


def test_small_steps_are_told_as_creep():
    released()
    ids = [renewed(points) for points in (1, 2, 3, 4)]
    result = history()
    assert not course(result)["moved"].any()
    assert claims(result)[0]["verdict"] == "crept"
    assert all(name[:7] in result.findings[1] for name in ids)


def test_other_luck_moves_nothing():
    released()
    assert "committed only once" in told(history())
    recorded(top="seed = 1")
    commit("Take another seed")
    result = history()
    assert claims(result)[0]["verdict"] == "steady"
    assert result.to_json()["commits"][1]["changes"] == ["seed from 0 to 1"]


def test_from_the_first_releases_baseline_across_a_rename():
    git("init")
    for name in ("pig.toml", "pig.baseline.json"):
        shutil.copy(Path(__file__).with_name("format_1") / name, name)
    (cell,) = json.loads(Path("pig.baseline.json").read_text())["cells"]
    first = commit("Add the gate")
    Path("gates").mkdir()
    text = Path("pig.toml").read_text()
    git("rm", "pig.toml", "pig.baseline.json")
    Path("gates/dice.toml").write_text(text.replace("target = 30", "target = 60"))
    simbalance.baseline("gates/dice.toml")
    second = commit("Move the gate, and play longer")
    git("mv", "gates", "balance")
    commit("Only move it")
    found = course(history("balance/dice.toml", metrics="turns.*"), "turns.mean")
    assert found["commit"].to_list() == [first, second]
    assert found["estimate"][0] == cell["metrics"]["turns.mean"]["estimate"]
    assert found["moved"].to_list() == [False, True]


def test_a_merge_is_not_blamed_for_its_branch():
    released()
    git("switch", "--create", "branch")
    guilty = renewed(8)
    git("switch", "main")
    commit("Work on something else")
    git("merge", "--no-edit", "branch")
    assert course(history()).filter(moved=True)["commit"].to_list() == [guilty]


def test_two_branches_that_both_renew_are_followed_along_the_main_line():
    released()
    first = git("rev-parse", "HEAD")
    git("switch", "--create", "branch")
    aside = renewed(1)
    git("switch", "main")
    guilty = renewed(8)
    git("switch", "branch")
    git("merge", "--no-commit", "--strategy", "ours", "main")
    merge = renewed(9)
    git("switch", "main")
    git("merge", "--no-ff", "--no-edit", "branch")
    found = course(result := history())
    assert found["commit"].to_list() == [first, guilty, merge]
    assert found["change"].sum() == pytest.approx(found["estimate"][-1] - found["estimate"][0])
    assert found["moved"].to_list() == [False, True, False]
    assert aside[:7] in told(result)


def test_a_merge_that_keeps_the_branchs_baseline_replaces_the_main_lines():
    released()
    git("switch", "--create", "branch")
    renewed(1)
    git("switch", "main")
    guilty = renewed(8)
    git("merge", "--no-commit", "--strategy", "ours", "branch")
    git("checkout", "branch", "--", ".")
    merge = commit("Take the branch's")
    assert course(history()).filter(moved=True)["commit"].to_list() == [guilty, merge]


def test_a_damaged_version_is_left_out_by_name():
    released()
    Path("pig.baseline.json").write_text("<<<<<<< HEAD")
    damaged = commit("Merge badly")
    renewed(8)
    result = history()
    assert course(result)["moved"].to_list() == [False, True]
    assert f"Left out as damaged or in a newer format: {damaged[:7]}." in result.findings


def test_it_needs_neither_the_game_nor_a_sound_experiment():
    released()
    Path("pig.toml").write_text('game = "gone.py')
    assert command("history pig.toml --no-report").exit_code == 0


def test_each_lack_has_its_cure(tmp_path):
    git("init")
    with pytest.raises(BaselineError, match=r"Run `simbalance baseline pig\.toml`, and commit"):
        history(write())
    recorded()
    commit("Add the gate")
    with pytest.raises(InputError, match=r"There is no file pog\.toml"):
        history("pog.toml")
    with pytest.raises(InputError, match=r'Did you mean "win\.seat\.'):
        history(metrics="win.seat.3")
    renewed(8)
    git("clone", "--depth", "1", tmp_path.as_uri(), "clone")
    with pytest.raises(InputError, match="git fetch --unshallow"):
        history("clone/pig.toml")
