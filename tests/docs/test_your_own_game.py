import pytest

import simbalance
from tests.docs.examples import ROOT, run_page


def test_from_an_empty_folder_to_a_balance_report(tmp_path):
    fewer = {"-n 20k": "-n 2k", "-n 50k": "-n 2k", "interest=2": "interest=2 --no-report"}
    games = run_page("docs/your-own-game.md", tmp_path, fewer)["games"]
    assert "bought_mill" not in games.columns
    assert "<html" in (tmp_path / "runs/balance/report.html").read_text("utf-8")


def test_the_example_of_hidden_dice_is_part_of_a_sound_game():
    page, game = ROOT / "docs/your-own-game.md", ROOT / "tests/samples/liars_dice.py"
    example = page.read_text("utf-8").split("```python skip\n")[1].split("```")[0]
    assert example in game.read_text("utf-8")
    checks = simbalance.verify(game, games=2).scan("checks").collect()
    assert {"keeps", "varies", "compiled"} <= set(checks.filter(verdict="pass")["name"])
    assert checks.filter(verdict="fault").is_empty()


def test_verify_and_replay(tmp_path):
    run_page("docs/verify-and-replay.md", tmp_path)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("taken", "there already"),
        ("a/b", "cannot name"),
        ("2up", "cannot name"),
        ("random", "hide"),
    ],
)
def test_new_game_refuses_a_bad_name_and_replaces_nothing(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.py").write_text("mine")
    with pytest.raises(simbalance.InputError, match=message):
        simbalance.new("game", name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
