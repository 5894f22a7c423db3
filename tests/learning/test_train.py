"""`train`, as its user meets it."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError, RunError
from simbalance.cli.main import app
from simbalance.learning.training import Training
from tests.learning.conftest import RIDDLE, SHORT_PIG
from tests.reporting.reading import most_figures
from tests.samples import copy_of, line_of

QUICK = {"jobs": 1, "report": False}


def verdicts(found):
    return {record["against"]: record["verdict"] for record in found["strength"]}


def test_it_outgrows_a_timid_teacher_and_reports_it(pig):
    file, found = pig
    assert file.name == "pig-2p.npz"
    assert [record["kind"] for record in found["strength"]] == ["teacher", "random", "search"]
    assert verdicts(found)["hold:at=4"] == verdicts(found)["random"] == "stronger"
    assert {claim["topic"]: claim["verdict"] for claim in found["claims"]}["players"] == "sound"
    assert [point["games"] for point in found["curve"]][-1] == 4_000
    assert most_figures(found["findings"]) <= 8
    assert (file.parent / found["report"]).is_file()
    loaded = simbalance.load(file.parent / found["out"])
    assert loaded.to_json()["strength"] == found["strength"]
    assert set(loaded.figures) == {"strength", "learning"}


def test_a_player_worse_than_its_teacher_says_so_first():
    result = simbalance.train("pig", strategies="hold:at=20", budget=8, games=200, **QUICK)
    found = result.to_json()
    assert verdicts(found)["hold:at=20"] == "weaker"
    assert (found["claims"][0]["topic"], found["claims"][0]["verdict"]) == ("players", "weak")


def test_it_learns_all_that_its_seat_may_see_and_no_more():
    found = simbalance.train(RIDDLE, budget=4_000, games=4_000, **QUICK).to_json()
    random = next(record for record in found["strength"] if record["kind"] == "random")
    assert random["estimate"] == pytest.approx(1 / 2, abs=0.03)
    assert random["reference"] == pytest.approx(1 / 6, abs=0.03)
    searching = simbalance.run(RIDDLE, strategies="riddle-2p.npz:search=20", games=4_000, **QUICK)
    assert (searching.games["outcome"] != "none").mean() == pytest.approx(1 / 2, abs=0.03)


def test_an_interrupted_training_goes_on_to_the_same_file(monkeypatch, capsys):
    options = SHORT_PIG | {"budget": 400, "games": 20}
    simbalance.train("pig", out="whole.npz", **options)
    advance = Training.advance

    def interrupted(training):
        if training.games >= 200:
            raise KeyboardInterrupt
        advance(training)

    with monkeypatch.context() as patch:
        patch.setattr("simbalance.runs.trainer.SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(Training, "advance", interrupted)
        with pytest.raises(KeyboardInterrupt, match="run the same command again"):
            simbalance.train("pig", out="resumed.npz", **options)
    assert not Path("resumed.npz").exists()
    simbalance.train("pig", out="resumed.npz", **options)
    assert "Going on from 200 games" in capsys.readouterr().err
    assert Path("resumed.npz").read_bytes() == Path("whole.npz").read_bytes()


def test_a_file_is_kept_unless_it_may_be_replaced():
    command = "train pig --set target=30 --budget 16 -n 20 -j 1 --no-report --json -o a/mine.npz"

    def train(*more):
        return CliRunner().invoke(app, [*command.split(), *more])

    assert json.loads(train().stdout)["file"] == str(Path("a/mine.npz"))
    first = Path("a/mine.npz").read_bytes()
    assert "holds this training already" in train().stderr
    refused = train("--seed", "1")
    assert refused.exit_code == 2 and "--overwrite" in refused.stderr
    assert Path("a/mine.npz").read_bytes() == first
    assert train("--seed", "1", "--overwrite").exit_code == 0
    assert Path("a/mine.npz").read_bytes() != first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"guesses": 1}}, "never offers a choice"),
        ({"settings": {"endless": True}}, "never ended"),
        ({"players": [1, 2]}, "one player count"),
        ({"strategies": ["random", "greedy"]}, "one teacher"),
        ({"out": "folder"}, "the player's file"),
        ({"out": RIDDLE / "player.npz"}, "Cannot write"),
    ],
)
def test_what_cannot_be_learned_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        simbalance.train(RIDDLE, **options)
    assert list(Path().iterdir()) == []


def test_a_game_that_does_not_compile_is_refused_at_its_line(tmp_path):
    game = copy_of(RIDDLE, tmp_path, ("def setup(state):\n", "def setup(state):\n    print(1)\n"))
    with pytest.raises(InputError, match=rf"(?s)does not compile.*line {line_of(game, 'print')}:"):
        simbalance.train(game)


def test_a_fault_in_the_rules_names_its_line():
    with pytest.raises(RunError, match=rf"line {line_of(RIDDLE, 'too many')}.*five is too many"):
        simbalance.train(RIDDLE, settings={"faulty": True})
