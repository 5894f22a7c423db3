"""Nothing that the user gives goes unheeded."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import simbalance
from simbalance import InputError
from tests.questions.gate.files import command, recorded, write

SMALL = {"games": 20, "report": False}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("run", "budget", 100),
        ("sweep", "goals", ["rounds.mean=min"]),
        ("tournament", "within", 5),
        ("audit", "fixed_seats", True),
        ("tune", "precision", 0.01),
        ("baseline", "precision", 0.01),
        ("baseline", "out", "elsewhere"),
        ("check", "games", 100),
        ("verify", "scheduler", "cluster"),
    ],
)
def test_an_argument_that_is_for_another_command_is_refused(name, option, value):
    with pytest.raises(InputError, match=f"{name} takes no {option}"):
        getattr(simbalance, name)(write(), **{option: value})


@pytest.mark.parametrize(
    ("name", "top", "message"),
    [
        ("audit", 'lineups = ["hold", "random"]', "line 3: An audit forms its own line-ups"),
        ("tournament", 'lineups = ["hold random"]', "line 3: A tournament forms its own line-ups"),
        ("tournament", "fixed_seats = true", "line 3: A tournament plays every seating"),
    ],
)
def test_a_key_that_a_study_cannot_follow_is_refused(name, top, message):
    with pytest.raises(InputError, match=message):
        getattr(simbalance, name)(write("", top))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare pig target=20 target=30 --vary target=40,50", 'in the variant "target=20"'),
        ("sweep pig --vary target=20,30 --vary TARGET=40,50", "target is varied, and set once"),
        ("run pig --lineup a=hold --lineup a=random", 'two different ones are labelled "a"'),
        ("run pig --players=", "players: it is empty"),
        ("verify pig -p 2,9", "not for 9 players"),
    ],
)
def test_a_flag_that_would_be_lost_is_refused(line, message):
    done = command(line)
    assert done.exit_code == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("tables", "noticed"),
    [
        ("[variants.a]\ntarget = 20\n[variants.b]\ntarget = 30", True),
        ("[vary]\ntarget = [20, 30]", True),
        ("[variants.a]\ntarget = 20\n[variants.b]", False),
        ("", False),
    ],
)
def test_a_setting_that_every_variant_replaces_is_pointed_out(tables, noticed, capsys):
    simbalance.run(write(tables), settings={"target": 40}, **SMALL)
    assert ("sets target in each variant" in capsys.readouterr().err) == noticed


@pytest.mark.parametrize(
    ("name", "options"), [("run", {"within": 5}), ("length", {"vary": {"target": [20, 30]}})]
)
def test_the_stored_command_can_be_typed(name, options):
    first = getattr(simbalance, name)("pig", players=2, **options, **SMALL)
    typed = simbalance.load(first.out)._run.manifest.command.removeprefix("simbalance ")
    assert str(first.out) in command(f"{typed} --no-report").stdout


def test_flags_override_the_file_of_a_gate():
    file = recorded()
    assert command(f"check {file} -p 3 --no-report").exit_code == 4
    capped = command(f"check {file} --max-rounds 1 --no-report")
    assert capped.exit_code == 1 and "put it in the file" in capped.stdout


def test_a_time_limit_is_refused_for_a_report_that_has_none():
    stored = simbalance.tournament("pig", strategies=["hold", "random"], **SMALL)
    with pytest.raises(InputError, match="takes no within"):
        simbalance.report(stored.out, within=5)
    assert not Path(stored.out, "report.html").exists()


def test_a_replay_refuses_a_strategy_that_did_not_play():
    stored = simbalance.run("pig", strategies="hold", **SMALL)
    with pytest.raises(InputError, match='"random" did not play this game'):
        simbalance.replay(stored.out, 0, strategies="random")
    assert simbalance.replay(stored.out, 0, strategies="hold").seats["seat"].to_list() == [1, 2]


def test_a_reader_that_stops_early_does_not_look_like_drift():
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-m", "simbalance", "describe", "pig"]
    done = subprocess.run(words, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_whole_list_does_not_undo_a_change_to_one_of_its_items():
    changes = ["head_start.2=9", "head_start=[1,1]"]
    for options in ({"settings": changes}, {"variants": [",".join(changes)]}, {"vary": changes}):
        result = simbalance.run("pig", **options, **SMALL)
        assert result._run.cells[0].settings["head_start"] == [1, 9]
    Path("mine.toml").write_text('game = "pig"\n[settings]\n"head_start.2" = 9')
    result = simbalance.run("mine.toml", settings=["head_start=1,1"], **SMALL)
    assert result._run.cells[0].settings["head_start"] == [1, 1]


@pytest.mark.parametrize("line", ["sweep pig --vary target=20,30", "compare pig target=2 target=3"])
def test_a_setting_that_the_same_command_replaces_is_pointed_out(line):
    done = command(f"{line} --set target=90 -n 20 --no-report")
    assert done.stderr.count("sets target in each variant") == 1


def test_values_to_vary_may_be_an_array():
    result = simbalance.sweep("pig", vary={"target": np.arange(20, 40, 10)}, **SMALL)
    assert set(result.games["setting_target"]) == {20, 30}


def test_a_failure_is_one_json_object_too():
    done = command("run pgi --json")
    data = json.loads(done.stdout)
    assert (data["format"], data["exit_code"], done.exit_code) == (1, 2, 2)
    assert 'Did you mean "pig"' in data["error"] and data["error"] in done.stderr
