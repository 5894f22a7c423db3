"""`-s trained`: which player it is, when it is trained, and what it tells of a position."""

import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import simbalance
from simbalance import InputError
from simbalance.engine.play.playthrough import Playthrough
from simbalance.learning.player_file import PlayerFile
from simbalance.questions.common.folders import SECOND_OPINION
from simbalance.questions.common.kinds import played_by
from simbalance.runs import trained
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.manifest import read_manifest
from tests.learning.conftest import RIDDLE, SHORT_PIG

BRIEF = "trained:budget=64"


def cells_of(game, **options):
    return Planner(make_experiment(game, options)).cells()


@pytest.fixture(autouse=True)
def nothing_shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(trained, "SHIPPED_STRATEGIES", tmp_path / "shipped")


@pytest.fixture
def shipped_pig(pig, tmp_path, monkeypatch):
    """As if the player of Pig to 30 came with the game."""
    (tmp_path / "shipped" / "pig").mkdir(parents=True)
    player = PlayerFile(pig[0].read_bytes())
    header = player.header.model_copy(update={"usual_games": 256})
    content = PlayerFile.of(header, player._weights).content
    (tmp_path / "shipped" / "pig" / "trained-2p.npz").write_bytes(content)


def test_it_is_trained_on_first_use_and_kept(capsys):
    options = SHORT_PIG | {"strategies": BRIEF, "games": 20}
    (cell,) = cells_of("pig", **options)
    assert trained.untrained(cell) == [BRIEF] and not trained.at_hand(cell)
    first = simbalance.run("pig", **options)
    assert "Training a player for Pig" in capsys.readouterr().err
    trained._MET.clear()
    again = simbalance.run("pig", out="again", **options)
    assert "Training" not in capsys.readouterr().err
    assert again.games.equals(first.games) and trained.untrained(cell) == []
    assert simbalance.replay(first.out, 3).exit_code == 0
    sent = pickle.loads(pickle.dumps(cell))
    assert sent.contenders[0].found.code == cell.contenders[0].found.code
    other_seed = played_by(cell, [f"{BRIEF},seed=1"])
    assert trained.player_of(other_seed) is None


def test_train_makes_the_player_that_trained_would():
    simbalance.train("pig", budget=64, out="mine.npz", **SHORT_PIG | {"games": 20})
    (cell,) = cells_of("pig", strategies=BRIEF, **SHORT_PIG)
    assert trained.player_of(cell).content.content == Path("mine.npz").read_bytes()
    shutil.rmtree(".cache")
    trained._MET.clear()
    (cell,) = cells_of("pig", strategies=BRIEF, **SHORT_PIG)
    assert trained.player_of(cell, train=True).content.content == Path("mine.npz").read_bytes()


def test_bad_input_is_found_before_any_training():
    with pytest.raises(InputError, match="target"):
        simbalance.compare("pig", "target=30", "target=-1", strategies="trained")
    assert not Path(".cache").exists()


def test_every_variant_trains_on_as_much_from_the_shipped_player(shipped_pig, capsys):
    (alone,) = cells_of("pig", **SHORT_PIG)
    assert trained.at_hand(alone) and trained.player_of(alone).content.header.games == 4_000
    options = {"strategies": ["trained", "hold:at=4"], "games": 400, "jobs": 1, "report": False}
    result = simbalance.compare("pig", "target=30", "target=50", **options)
    assert capsys.readouterr().err.count("Training the shipped player on") == 2
    cells = cells_of("pig", vary={"target": [30, 50]})
    assert [trained.player_of(cell).content.header.games for cell in cells] == [4_064] * 2
    wins = result.estimates.filter(metric="win.strategy.trained")["low"]
    assert wins.min() > 0.55  # so what the shipped player knew was not lost
    assert simbalance.replay(result.out, 3).exit_code == 0


def test_without_training_the_shipped_player_plays_as_it_is_or_the_cure_is_given(shipped_pig):
    rules = {"settings": {"target": 50}}
    cell = trained.without_training(cells_of("pig", strategies="trained", **rules)[0])
    player = trained.player_of(cell).content
    assert player.header.games == 4_000 and "target" in trained.misfit(player, cell)
    with pytest.raises(InputError, match="simbalance train pig -p 3 -o player"):
        trained.without_training(cells_of("pig", strategies="trained", players=3)[0])
    assert not Path(".cache", "players").exists()


def test_the_second_opinion_asks_a_trained_player_that_is_at_hand(shipped_pig):
    def asked(target):
        result = simbalance.run("pig", settings={"target": target}, games=400, jobs=1)
        manifest = read_manifest(result.out / SECOND_OPINION)
        return {strategy.name for cell in manifest.cells for strategy in cell.strategies}

    assert "trained" in asked(30)
    assert "trained" not in asked(31)


def test_a_widened_network_values_positions_as_its_parent_did(pig):
    from concurrent.futures import ThreadPoolExecutor

    from simbalance.learning.appraiser import Appraiser
    from simbalance.learning.training import Training
    from simbalance.runs.trainer import course_for

    (cell,) = cells_of("pig", strategies=pig[0], settings={"target": 60})
    parent, table = trained.player_of(cell).network, cell.table()
    heir = Training(course_for([cell]), 8, ThreadPoolExecutor(1), 1)._networks[0]
    assert len(heir.weights.rows) > len(parent.weights.rows)
    judges = [Appraiser(network, table.program, print) for network in (parent, heir)]
    game = Playthrough(table)
    while not game.ended:
        before, after = (judge.win_chance(game.state, 0) for judge in judges)
        assert after == pytest.approx(before, abs=0.02)
        game.step()


def test_an_edited_game_keeps_its_player_and_says_so_until_its_version_rises(capsys):
    game = Path(shutil.copy(RIDDLE, "riddle.py"))
    options = {"strategies": BRIEF, "games": 20, "jobs": 1, "report": False}
    simbalance.run(game, **options)
    capsys.readouterr()
    game.write_text(game.read_text().replace("five is", "5 is"))
    (cell,) = cells_of(game, **options)
    assert "before riddle.py last changed" in cell.contenders[0].found.note(cell.rules)
    assert "raise `version`" in capsys.readouterr().err
    game.write_text(game.read_text().replace("cooperative=True", "cooperative=True, version=2"))
    assert trained.untrained(cells_of(game, **options)[0]) == [BRIEF]


def test_a_users_own_strategy_of_that_name_comes_first():
    Path("strategies").mkdir()
    Path("strategies/trained.py").write_text("def choose(state, moves, me):\n    return moves[0]\n")
    assert not cells_of("pig", strategies="trained")[0].contenders[0].found.learned


def test_one_player_learns_several_variants_and_tells_them_apart():
    simbalance.train("pig", vary={"target": [10, 60]}, budget=2_000, games=20, report=False, jobs=1)
    cells = cells_of("pig", strategies="pig-2p.npz", vary={"target": [10, 60, 30]})
    player = trained.player_of(cells[0]).content
    assert [trained.misfit(player, cell) for cell in cells] == [
        None,
        None,
        "learned the game with other values of target",
    ]
    chances = []
    for cell in cells[:2]:
        state = Playthrough(cell.table()).state
        state.banked[0], state.turn = 8, 3
        chances.append(trained.appraiser_for(cell).win_chance(state, 0))
    assert chances[0] > chances[1] + 0.1  # 8 points are most of 10, and little of 60


def test_an_appraiser_needs_a_player_and_knows_a_sure_win(pig):
    assert trained.appraiser_for(cells_of("pig", **SHORT_PIG)[0]) is None
    (cell,) = cells_of("pig", strategies=pig[0], **SHORT_PIG)
    appraiser, game = trained.appraiser_for(cell), Playthrough(cell.table())
    game.state.banked[0], game.state.banked[1], game.state.turn_total = 20, 25, 10
    moves = game.names()
    chances = appraiser.move_chances(game.state)
    assert chances[moves["hold"]] == 1 > chances[moves["roll"]]
    assert appraiser.best_move(game.state) == moves["hold"]
    game.play("hold")
    assert [appraiser.win_chance(game.state, seat) for seat in (0, 1)] == [1, 0]


def test_an_appraiser_does_not_see_what_is_hidden():
    (cell,) = cells_of(RIDDLE, strategies=BRIEF)
    appraiser, state = trained.appraiser_for(cell, train=True), Playthrough(cell.table()).state
    answers = []
    for state.secret in (0, 3):
        answers.append([*appraiser.move_chances(state).values(), appraiser.win_chance(state, 0)])
    assert answers[0] == answers[1] and np.ptp(answers[0]) > 0


def test_a_file_takes_no_seed_and_fits_one_player_count(pig):
    with pytest.raises(InputError, match="trained already, so it takes no seed"):
        cells_of("pig", strategies=f"{pig[0]}:seed=1")
    (cell,) = cells_of("pig", **SHORT_PIG)
    player = PlayerFile(pig[0].read_bytes())
    assert trained.misfit(player, cell) is None
    assert "not for 3" in trained.misfit(player, replace(cell, contenders=cell.contenders[:1] * 3))


def test_the_spread_between_trainings_is_given_beside_the_interval():
    lineups = [[f"t{seed}={BRIEF},seed={seed}"] for seed in (1, 2, 3)] + [["default"]]
    result = simbalance.run("pig", lineups=lineups, **SHORT_PIG)
    first = result.seats.filter(pl.col("lineup") != "default", seat=1)
    wins = first.group_by("lineup").agg(pl.col("win_share").mean())
    (found,) = result.scan("trainings").filter(metric="win.seat.1").collect().to_dicts()
    assert found["spread"] == pytest.approx(wins["win_share"].max() - wins["win_share"].min())
    assert "Three independent trainings differ by up to" in result.to_json()["basis"][1]
