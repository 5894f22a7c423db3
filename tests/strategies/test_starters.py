import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app
from simbalance.games.classic import pig
from simbalance.runs.loading.catalog import SHIPPED_STRATEGIES
from tests.strategies.tables import estimate, run

WITH_OWN_STARTER = {path.parent.name for path in SHIPPED_STRATEGIES.glob("*/_starter.py")}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("game", [*sorted(WITH_OWN_STARTER - {"general"}), "connect_four"])
def test_a_new_strategy_is_short_compiles_and_beats_random(game, capsys):
    simbalance.new("strategy", "mine", game=game)
    assert len(Path("mine.py").read_text().splitlines()) <= 24
    result = run(game, "run", "mine.py", "random", games=200, players=2)
    assert estimate(result, "win.strategy.mine.py")["low"] > 0.5
    assert "interpreted" not in capsys.readouterr().err


def test_for_a_game_of_ones_own_it_lists_the_fields_and_its_next_step_works():
    Path("my game.py").write_text(Path(pig.__file__).read_text())
    done = CliRunner().invoke(app, ["new", "strategy", "mine", "--game", "my game.py"])
    assert "state.banked, state.turn_total" in Path("mine.py").read_text()
    command = shlex.split(done.stdout.partition("simbalance ")[2])
    played = CliRunner().invoke(app, [*command, "--no-report"])
    assert played.exit_code == 0 and "Standings" in played.stdout, played.output


def test_nothing_is_written_for_an_unknown_game_or_over_a_file():
    with pytest.raises(InputError, match='Did you mean "pig"'):
        simbalance.new("strategy", "mine", game="pigs")
    assert not Path("mine.py").exists()
    Path("mine.py").write_text("precious")
    with pytest.raises(InputError, match="there already"):
        simbalance.new("strategy", "mine", game="pig")
    assert Path("mine.py").read_text() == "precious"
