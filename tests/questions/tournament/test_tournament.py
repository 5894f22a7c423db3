import json
from collections import Counter

import polars as pl
import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app
from simbalance.kit import Game, GameState, PerSeat
from simbalance.questions.tournament.playing import tables


class State(GameState):
    sign: PerSeat[int]


def legal_moves(state, moves):
    for sign in range(3):
        moves.add(sign)


def apply(state, sign):
    state.sign[state.seat] = sign
    if state.seat == 1 and sign == state.sign[0]:
        state.everybody_wins()
    elif state.seat == 1:
        state.win(1 if sign == (state.sign[0] + 1) % 3 else 0)
    state.next_turn()


HANDS = Game(name="hands", state=State, players=(2,), legal_moves=legal_moves, apply=apply)
HOLDERS = ["timid=hold:at=5", "sound=hold:at=22", "wild=hold:at=60"]


def rock(state, moves, me):
    return 0


def paper(state, moves, me):
    return 1


def scissors(state, moves, me):
    return 2


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def overall(result):
    rows = result.estimates.filter(pl.col("lineup") == "tournament").to_dicts()
    return {row["metric"].removeprefix("win.strategy."): row for row in rows}


@pytest.mark.parametrize(
    ("strategies", "players", "count"), [(5, 2, 10), (6, 4, 15), (4, 4, 1), (2, 4, 3), (3, 5, 6)]
)
def test_every_strategy_gets_as_many_seats(strategies, players, count):
    formed = tables(strategies, players)
    assert len(set(formed)) == count and {len(table) for table in formed} == {players}
    seats = Counter(one for table in formed for one in table)
    assert seats == dict.fromkeys(range(strategies), count * players // strategies)


def test_rock_paper_scissors_is_a_cycle_of_equals():
    result = simbalance.tournament(HANDS, strategies=[rock, paper, scissors], games=200)
    assert {row["estimate"] for row in overall(result).values()} == {0.5}
    assert result.to_json()["cycles"][0]["strategies"] == ["rock", "scissors", "paper"]
    matchups = result.scan("matchups").filter(pl.col("estimate") == 1).collect()
    assert set(matchups.select("strategy", "against").rows()) == {
        ("paper", "rock"),
        ("scissors", "paper"),
        ("rock", "scissors"),
    }
    assert "rock beats scissors" in " ".join(result.findings)
    assert "cannot tell which is best" in result.findings[0]
    figures = {path.stem for path in (result.out / "figures").iterdir()}
    assert figures == {"win-shares-2", "ratings-2", "matchups-1"}
    assert simbalance.load(result.out).findings == result.findings


def test_the_command_plays_every_table_in_every_seating():
    flags = [word for each in HOLDERS for word in ("-s", each)]
    command = ["tournament", "pig", *flags, "-p", "4", "-n", "1200", "--no-report", "--json"]
    printed = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    result = simbalance.load(printed["out"])
    # Three tables of 1,200 games; each strategy has a third of the games in each seat.
    assert set(result.seats.group_by("strategy", "seat").len()["len"]) == {1200}
    means = dict(result.seats.group_by("strategy").agg(pl.col("win_share").mean()).rows())
    assert {label: row["estimate"] for label, row in overall(result).items()} == pytest.approx(
        means
    )
    assert printed["findings"][0].startswith("sound is best")
    assert printed["ratings"][0]["strategy"] == "sound" and printed["ratings"][0]["low"] > 0


def test_variants_show_who_gains_and_precision_is_met():
    # To a target of 5, all three hold as soon as they can win, and so are equals.
    result = simbalance.tournament(
        "pig", strategies=HOLDERS, vary={"target": [5, 100]}, precision=0.02, report=False
    )
    shares = result.estimates.filter(pl.col("lineup") == "tournament")
    assert (shares["high"] - shares["estimate"]).max() <= 0.02
    assert shares.filter(variant="target=5")["estimate"].to_list() == pytest.approx([0.5] * 3)
    gain = result.differences.row(0, named=True)
    assert (gain["metric"], gain["verdict"]) == ("win.strategy.sound", "differs")
    assert "Gaining: sound +" in " ".join(result.findings)
    assert "gains-2" in result.figures and result.figures["gains-2"]().axes


def test_unfinished_games_are_told_first():
    result = simbalance.tournament("pig", strategies=HOLDERS, games=20, max_rounds=1, seed=1)
    assert "did not finish" in result.findings[0]
    json.dumps(result.to_json(), allow_nan=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": ["hold"]}, "two or more strategies.*greedy"),
        ({"strategies": ["hold", "hold"]}, "entered twice"),
        ({"strategies": HOLDERS, "players": 1}, "players who compete"),
        ({"strategies": HOLDERS, "fixed_seats": True}, "takes no fixed_seats"),
        ({"lineups": ["hold random"]}, "takes no lineups"),
        ({"strategies": [f"hold:at={at}" for at in range(1, 60)], "players": 4}, "455,126 tables"),
    ],
)
def test_what_is_no_tournament_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        simbalance.tournament("pig", **options)
