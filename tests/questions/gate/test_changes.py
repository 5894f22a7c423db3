"""How the gate names what was changed."""

from pathlib import Path

import pytest

import simbalance
from tests.questions.gate.files import check

GAME = """
from simbalance.kit import Game, GameState, Settings, TableFile, setting

class Card(Settings):
    name: str
    cost: int

class Rules(Settings):
    cards: list[Card] = setting(TableFile("cards.csv"), "The deck", max_length=9)
    purse: int = setting(5, "Coins at the start")

class State(GameState):
    rules: Rules

def apply(state, move):
    state.nobody_wins()

GAME = Game(name="shop", state=State, players=(2,), apply=apply)
"""


@pytest.fixture(autouse=True)
def _recorded(in_scratch_folder):
    Path("shop.py").write_text(GAME)
    Path("cards.csv").write_text("name,cost\nHut,2\nGoat,3\n")
    Path("shop.toml").write_text('game = "shop.py"\n[gate]\n"turns.mean" = 1')
    simbalance.baseline("shop.toml", jobs=1)


def changes(**options):
    return check("shop.toml", jobs=1, **options).to_json()["files"][0]["changes"]


def test_a_changed_data_file_is_named_with_its_rows():
    assert changes(settings={"cards.Hut.cost": 4}) == ["cards.Hut.cost from 2 to 4"]
    Path("other.csv").write_text("name,cost\nGoat,3\nHut,2\n")
    assert changes(settings={"cards": "@other.csv"}) == ["the order of cards in other.csv"]
    Path("cards.csv").write_text("name,cost\nWell,1\nHut,2\nGoat,4\n")
    assert changes() == [
        "cards.Goat.cost from 3 to 4 in cards.csv",
        "cards.Well (new: cost=1) in cards.csv",
    ]


def test_a_renamed_setting_shows_its_values():
    Path("shop.py").write_text(GAME.replace("purse: int = setting(5", "coins: int = setting(7"))
    assert changes()[-2:] == ["purse (removed: was 5)", "coins (new: 7)"]
