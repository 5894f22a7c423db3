import json
import shutil

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app
from tests.samples import ARENA, copy_of


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(game, games=4, **options):
    return simbalance.run(game, games=games, out="out", report=False, jobs=1, **options)


def test_every_game_of_every_cell_replays_to_its_row():
    stored = run(
        ARENA,
        players=[2, 3],
        strategies=["greedy:mistakes=0.3", "random:never=bold"],
        variants={"gods": {"favour": 2}, "short": {"doom": 0.5, "rounds": 2}},
        seed=5,
    )
    assert stored.games["variant"].n_unique() == 2
    for row in stored.games.to_dicts():
        told = simbalance.replay("out", row["game_id"]).to_json()
        seats = stored.seats.filter(game_id=row["game_id"])
        assert (told["matches_row"], told["code_changed"]) == (True, False)
        assert told["game"].items() <= row.items()
        assert told["seats"] == seats.select(list(told["seats"][0])).to_dicts()


def test_the_story_has_the_dice_the_scores_and_the_board():
    stored = run("pig", settings={"target": 30})
    done = CliRunner().invoke(app, ["replay", "out", "2", "--json"])
    banked, total = [0, 0], 0
    for step in json.loads(done.stdout)["steps"][1:]:
        if step["name"] == "hold":
            banked[step["seat"] - 1] += total
        die = step["draws"][0]["result"] if step["name"] == "roll" else 1
        total = total + die if die > 1 else 0
        assert step["scores"] == banked
    assert banked == stored.seats.filter(game_id=2)["score"].to_list()

    text = CliRunner().invoke(app, ["replay", "out", "2"]).stdout
    assert "Round 1, turn 1\n  seat 1: roll; dice rolls " in text
    assert f"| banked {banked}, this turn 0" in text
    assert f"Seat {banked.index(max(banked)) + 1} (default) wins in round" in text


def test_a_change_of_the_code_is_reported_and_a_comment_is_not(tmp_path):
    run(copy_of(ARENA, tmp_path), strategies="random")
    copy_of(ARENA, tmp_path, ("def setup", "# A remark.\ndef setup"))
    assert simbalance.replay("out", 0).findings[1:] == ["The result matches the stored row."]
    copy_of(ARENA, tmp_path, ("BOLD else 1", "BOLD else 100"))
    _, changed, differs = simbalance.replay("out", 0).findings
    assert changed == "The code of arena has changed since the run."
    assert differs.startswith("This is NOT the game that was stored")


def test_a_game_beyond_the_run_says_that_it_has_no_row():
    run("pig")
    assert "no row for this game" in simbalance.replay("out", 4).findings[-1]
    with pytest.raises(simbalance.InputError, match="game_id"):
        simbalance.replay("out", -1)


def test_a_moved_file_is_asked_for(tmp_path):
    run(copy_of(ARENA, tmp_path), strategies="random")
    (tmp_path / "arena.py").rename("moved.py")
    with pytest.raises(simbalance.InputError, match=r"not there now\. Name it with --game"):
        simbalance.replay("out", 1)
    assert simbalance.replay("out", 1, game="moved.py").to_json()["matches_row"]


def test_a_strategy_from_a_script_is_asked_for():
    def stubborn(state, moves, me):
        return int(state.turn_total >= 20)

    run("pig", strategies=[stubborn, "hold:at=9"])
    with pytest.raises(simbalance.InputError, match='"stubborn" came from a script'):
        simbalance.replay("out", 1)
    assert simbalance.replay("out", 1, strategies=[stubborn]).to_json()["matches_row"]


def test_no_code_in_the_results_folder_is_run(tmp_path, monkeypatch):
    run("pig", strategies="random")
    folder = tmp_path / "out"
    (folder / "strategies").mkdir()
    (folder / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    shutil.copy(folder / "game.py", folder / "strategies" / "random.py")
    monkeypatch.chdir(folder)
    assert simbalance.replay(".", 0).to_json()["matches_row"]

    manifest = json.loads((folder / "manifest.json").read_text())
    for record in (manifest["cells"][0]["strategies"][0], manifest["cells"][0]["game"]):
        record["file"] = "game.py"
        (folder / "manifest.json").write_text(json.dumps(manifest))
        with pytest.raises(simbalance.InputError, match="lies in the results folder"):
            simbalance.replay(".", 0)
    assert not (tmp_path / "ran").exists()


def test_a_users_text_stays_text(tmp_path):
    name = "name='arena', move_name=lambda state, move: '[bold]<i>\\x1b[2J',"
    run(copy_of(ARENA, tmp_path, ('name="arena",', name)), strategies="random")
    assert ": [bold]<i> [2J" in CliRunner().invoke(app, ["replay", "out", "0"]).stdout
    assert "<i>" not in simbalance.replay("out", 0)._repr_html_()
