"""After an edit, only the functions that can reach it are compiled again, and none is stale."""

import pytest

import simbalance
from simbalance.engine.native import cache
from simbalance.engine.native.compiler import assembly_of
from simbalance.engine.native.syntax.functions import Function
from simbalance.engine.play.ahead import optimise_ahead
from simbalance.engine.play.program import game_unit
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner

GAME = """
from simbalance.kit import *

PRIZES = [1, 2, 3, 4, 5]

class State(GameState):
    label: str
    total: int

    def add(self, points):
        self.total += points

def prize(move):
    return PRIZES[move]

def bonus(state):
    state.label = "lucky"
    return 10

def legal_moves(state, moves):
    moves.add(0)
    moves.add(1)

def apply(state, move):
    state.add(prize(move) + bonus(state))
    state.finish()

def score(state, seat) -> int:
    return state.total

def score_move(state, move, me):
    future = clone(state)
    play(future, move)
    return future.total

GAME = Game(
    name="NAME", state=State, players=[1], legal_moves=legal_moves, apply=apply, score=score
)
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A process keeps what it loads, so each test's game has a number of its own."""
    monkeypatch.setenv("SIMBALANCE_CACHE", str(tmp_path / "cache"))
    file = tmp_path / "prize.py"
    file.write_text(GAME.replace("4, 5]", f"4, {abs(hash(tmp_path)) % 10**9}]"))
    return file


@pytest.fixture
def written(monkeypatch):
    names, write = [], Function.write

    def noted(self, kinds):
        names.append(self.definition.name)
        return write(self, kinds)

    monkeypatch.setattr(Function, "write", noted)
    return names


def score_after(file, old="", new=""):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    options = {"out": file.with_name("out"), "overwrite": True, "report": False}
    return simbalance.run(file, games=1, **options).seats["score"].item()


def test_each_edit_compiles_just_what_can_reach_it(game, written, capsys):
    own = {"prize", "bonus", "legal_moves", "apply", "score_move"}
    assert score_after(game) == 12 and own <= set(written)
    for old, new, expected, again in [
        ("return 10", "return 20", 22, {"bonus", "apply"}),
        ("[1, 2, 3", "[7, 2, 3", 27, {"prize", "apply"}),
        ("return future.total", "return -future.total", 22, {"score_move"}),
        ("moves.add(1)", "moves.add(2)", 23, {"legal_moves"}),
        ("self.total += points", "self.total += 2 * points", 46, own - {"prize"}),
        ("    label: str\n", "    spare: int\n    label: str\n", 46, own - {"prize"}),
    ]:
        written.clear()
        assert score_after(game, old, new) == expected
        assert own & set(written) == again
    assert "interpreted" not in capsys.readouterr().err


def test_a_strategy_is_optimised_beside_its_game(game, monkeypatch):
    here, machine_code = [], cache.machine_code

    def noted(assembly, draft):
        here.append(assembly)
        return machine_code(assembly, draft)

    monkeypatch.setattr(cache, "machine_code", noted)
    (cell,) = Planner(make_experiment(game, {})).cells()
    optimise_ahead([(cell.game.game, cell.strategies)], 2, print)
    table = cell.table()
    assert len(here) == 1 and table.compiled and not table.lineup[0].program.code.draft
    assert score_after(game) == 12


METHODS = """
from enum import IntEnum
from typing import NamedTuple

class Suit(IntEnum):
    CUPS = 0

    @property
    def points(self):
        return 30

class Coin(NamedTuple):
    face: int

    def worth(self):
        return 400 * self.face

SUITS, COIN = [Suit.CUPS], Coin(1)

def bonus(state):
    return SUITS[0].points + COIN.worth()

def unused(state):
"""


def test_an_edit_of_a_method_of_an_enum_or_a_named_tuple_is_seen(game):
    assert score_after(game, "def bonus(state):\n", METHODS) == 432
    assert score_after(game, "return 30", "return 50") == 452
    assert score_after(game, "400 *", "700 *") == 752


TWINS = """
class Purse(Record):
    coins: int

class Bank(Record):
    coins: int

def add(account, coins):
    account.coins += coins

def bonus(state):
    add(state.purse, 1)
    add(state.bank, 2)
    return state.purse.coins + state.bank.coins + 100

class State(GameState):
    purse: Purse
    bank: Bank
"""


def test_records_that_look_alike_do_not_share_a_function(game):
    game.write_text(game.read_text().replace("def bonus(", "def unused("))
    game.write_text(game.read_text().replace("class State(GameState):\n", TWINS))

    def assembly(earlier):
        (cell,) = Planner(make_experiment(game, {})).cells()
        return assembly_of(game_unit(cell.game.game, [], may_draft=False), earlier)

    before = assembly(b"")
    game.write_text(game.read_text().replace("+ 100", "+ 200"))
    assert assembly(before.keepsake).text == assembly(b"").text != before.text
