"""Short runs play lightly optimised drafts, long ones optimised code, and the rows are the same."""

from dataclasses import replace

import pytest

import simbalance
from simbalance.engine.native import cache
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers import drafts
from simbalance.runs.workers.drafts import Drafts

GAME = """
from simbalance.kit import *

class State(GameState):
    dice: Stream
    total: PerSeat[int]

def legal_moves(state, moves):
    for move in range(3):
        moves.append(move)

def apply(state, move):
    state.total[state.seat] += move + state.dice.roll()
    if state.total[state.seat] >= {goal}:
        state.finish()
    else:
        state.next_turn()

def score(state, seat) -> int:
    return state.total[seat]

GAME = Game(
    name="race", state=State, players=[2], legal_moves=legal_moves, apply=apply, score=score
)
"""


@pytest.fixture
def race(tmp_path, monkeypatch):
    """Writes the game. Each test takes goals of its own, since a process keeps what it loads."""
    monkeypatch.setenv("SIMBALANCE_CACHE", str(tmp_path / "cache"))

    def write(goal):
        (tmp_path / "race.py").write_text(GAME.format(goal=goal))
        return tmp_path / "race.py"

    return write


def cell_of(file):
    return Planner(make_experiment(file, {"strategies": "greedy"})).cells()[0]


def rows(file, **options):
    out = file.with_name("out")
    return simbalance.run(file, games=500, jobs=1, out=out, overwrite=True, report=False, **options)


def test_a_run_that_outgrows_its_drafts_gives_the_same_rows(race, monkeypatch, capsys):
    file = race(41)
    monkeypatch.setattr(drafts, "_LEAST_SECONDS_TO_JUDGE", 1e9)
    drafted = rows(file).seats
    assert "Optimising" not in capsys.readouterr().err
    assert cell_of(file).table(may_draft=True).program.code.draft

    monkeypatch.setattr(drafts, "_LEAST_SECONDS_TO_JUDGE", 1e-9)
    monkeypatch.setattr(drafts, "_SECONDS_TO_OPTIMISE_A_BYTE", 0)
    assert rows(file).seats.equals(drafted)
    assert "Optimising Race" in capsys.readouterr().err
    table = cell_of(file).table(may_draft=True)
    assert not table.program.code.draft and not table.lineup[0].program.code.draft


def test_drafts_are_outgrown_once_they_cost_more_than_optimising(race, monkeypatch):
    table = cell_of(race(42)).table(may_draft=True)
    size = table.program.code.size + table.lineup[0].program.code.size
    monkeypatch.setattr(drafts, "_SECONDS_TO_OPTIMISE_A_BYTE", 10 / size)
    first = Drafts([table], workers=2)
    first.note(games=100, seconds=8)  # 4 s on the clock
    assert not first.are_outgrown(games_left=140)
    assert first.are_outgrown(games_left=160)
    first.save()

    second = Drafts([table], workers=2)
    second.note(games=100, seconds=8)
    assert not second.are_outgrown(games_left=40)
    assert second.are_outgrown(games_left=60)

    interpreted = replace(table, program=cell_of(race(42)).table(compiled=False).program)
    assert not Drafts([interpreted], workers=2).are_outgrown(games_left=10**9)


def test_an_edit_of_the_rules_does_not_optimise_the_strategy_again(race, monkeypatch):
    monkeypatch.setenv("SIMBALANCE_OPTIMISE", "1")
    optimised, machine_code = [], cache.machine_code

    def noted(assembly, draft):
        optimised.append(assembly)
        return machine_code(assembly, draft)

    monkeypatch.setattr(cache, "machine_code", noted)
    assert rows(race(43)).seats.group_by("game_id").max()["score"].min() >= 43
    assert len(optimised) == 2
    assert rows(race(93)).seats.group_by("game_id").max()["score"].min() >= 93
    assert len(optimised) == 3
