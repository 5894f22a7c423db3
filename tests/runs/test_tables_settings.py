"""Tables as settings: rows by name, and a default that lies in a file."""

import json
import pickle
import subprocess
import sys

import pytest

import simbalance
from simbalance.engine.model.columns import row_labels
from simbalance.errors import InputError
from simbalance.kit import Settings, setting
from simbalance.runs.spec.assignments import Change, applied, value_at
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner


class Card(Settings):
    name: str = setting(..., "Its name")
    cost: int = setting(0, "Its price")


NAMES = ["Hut", "St. Ives", "Strike", "Strike+", "Goat", "Goat", "2", "Ra's Boat"]


class Rules(Settings):
    cards: list[Card] = setting([Card(name=name) for name in NAMES], "The deck")


GAME = """
from typing import Annotated
from simbalance.kit import *

class Card(Settings):
    name: str = setting(..., "Its name")
    cost: int = setting(0, "Its price")

class Rules(Settings):
    cards: list[Card] = setting(TableFile("cards.csv"), "The deck", max_length=5)

class State(GameState):
    rules: Rules
    paid: Annotated[Ints, Size(Rows("cards")), Counter("Coins paid")]

def apply(state, move):
    for card in range(len(state.rules.cards)):
        state.paid[card] = state.rules.cards[card].cost
    state.win(0)

GAME = Game(name="shop", state=State, players=(2,), apply=apply)
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A game and its sheet, in another folder than the current one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "design").mkdir()
    (tmp_path / "design/cards.csv").write_text("name,cost\nHut,2\nHut,3\nOld Mill,7\n")
    (tmp_path / "design/shop.py").write_text(GAME)
    return tmp_path / "design/shop.py"


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("Hut", 0),
        ("hut", 0),
        ("St. Ives", 1),
        ("st_ives", 1),
        ("Strike", 2),
        ("strike+", 3),
        ("Goat (2)", 5),
        ("goat_2", 5),
        ("2", 1),
        ('"2"', 6),
        ("Ra’s boat", 7),
    ],
)
def test_a_row_is_set_by_its_name(name, index):
    rules = applied(Rules, [Change(f"cards.{name}.cost", "9")], "shop")
    assert [card.cost for card in rules.cards] == [9 * (row == index) for row in range(8)]
    assert value_at(rules, f"cards.{name}.cost") == 9


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("cards.Hutt.cost", 'no row "Hutt". Did you mean "Hut"'),
        ("cards.Goat.cost", '2 rows called "Goat", with the numbers 5, 6.*cards.5.cost'),
        ("cards.Hut.cots", 'cards.Hut has no setting "cots". Did you mean "cost"'),
        ("cards.9.cost", "count from 1 to 8"),
        ("cards.Hut", r"cards.Hut is a row.*cards.Hut.cost=VALUE"),
    ],
)
def test_a_name_that_picks_no_one_cell_is_refused(key, message):
    with pytest.raises(InputError, match=message):
        applied(Rules, [Change(key, "9")], "shop")


def test_rows_of_one_name_get_labels_of_their_own():
    rows = [{"name": name} for name in ("Hut", "hut", "Hut 2", "", "Hut")]
    assert row_labels(rows) == ["Hut", "hut (3)", "Hut 2", "4", "Hut (4)"]
    assert row_labels([{"type": "beast", "name": name} for name in "AB"]) == ["A", "B"]
    assert row_labels([{"id": name.lower(), "name": name} for name in "AB"]) == ["a", "b"]


def test_an_experiment_file_sets_and_varies_rows_by_name(shop):
    file = shop.with_name("prices.toml")
    file.write_text(
        'game = "shop.py"\n[settings]\ncards.hut_2.cost = 5\n'
        '[vary]\ncards."Old Mill".cost = [8, 9]\ncards."Old Mill".name = ["Mill"]\n'
    )
    cells = Planner(make_experiment(file, {})).cells()
    costs = [[card["cost"] for card in cell.settings["cards"]] for cell in cells]
    assert costs == [[2, 5, 8], [2, 5, 9]]
    assert list(cells[0].varied.values()) == [8, "Mill"]


def test_a_default_file_is_played_names_the_run_and_is_not_needed_again(shop):
    def play():
        return simbalance.run(shop, games=2, strategies=["random"], jobs=1, report=False)

    first = play()
    assert first.games.select("paid_hut", "paid_hut_2", "paid_old_mill").row(0) == (2, 3, 7)
    shop.with_name("cards.csv").write_text("name,cost\nHut,4\n")
    second = play()
    assert second.out != first.out
    assert second.games["paid_hut"].to_list() == [4, 4]

    shop.with_name("cards.csv").unlink()
    assert simbalance.replay(first.out, game_id=0).to_json()["code_changed"] is False
    with pytest.raises(InputError, match=r"no file design.cards\.csv"):
        play()


def test_a_worker_needs_no_default_file(shop):
    [cell] = Planner(make_experiment(shop, {})).cells()
    shop.with_name("cards.csv").unlink()
    shop.unlink()
    worker = "import pickle, sys; print(pickle.load(sys.stdin.buffer).rules.model_dump_json())"
    done = subprocess.run(
        [sys.executable, "-c", worker], input=pickle.dumps(cell), capture_output=True, check=True
    )
    assert [card["cost"] for card in json.loads(done.stdout)["cards"]] == [2, 3, 7]


def test_a_default_file_serves_a_script_that_imports_the_game(shop):
    script = "import shop; print(shop.Rules().cards[2].name)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=shop.parent, capture_output=True, text=True, check=True
    )
    assert done.stdout == "Old Mill\n"
