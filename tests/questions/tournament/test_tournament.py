import json
import re
from collections import Counter

import polars as pl
import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app
from simbalance.kit import Game, GameState, PerSeat
from simbalance.questions.tournament.playing import tables
from tests.gallery import CHANGES, GALLERY, KINDS, bold, steady
from tests.reporting.layout import faults
from tests.reporting.reading import claims, most_figures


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


def verdicts(result, topic="strategy"):
    return [(claim["verdict"], claim["metric"]) for claim in claims(result, topic=topic)]


def quick(game, strategies=(steady, bold, "random"), games=4_000, **options):
    options = {"report": False, "jobs": 1} | options
    return simbalance.tournament(game, strategies=list(strategies), games=games, **options)


@pytest.mark.parametrize(
    ("strategies", "players", "count"), [(5, 2, 10), (6, 4, 15), (4, 4, 1), (2, 4, 3), (3, 5, 6)]
)
def test_every_strategy_gets_as_many_seats(strategies, players, count):
    formed = tables(strategies, players)
    assert len(set(formed)) == count and {len(table) for table in formed} == {players}
    seats = Counter(strategy for table in formed for strategy in table)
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
    assert [verdict for verdict, _ in verdicts(result)] == ["cycle", "undecided", "beats"]
    assert "rock beats scissors, which beats paper, which beats rock" in result.findings[0]
    figures = {path.stem for path in (result.out / "figures").iterdir()}
    assert figures == {"win-shares"}
    assert simbalance.load(result.out).findings == result.findings


def test_the_command_plays_every_table_in_every_seating():
    flags = [word for holder in HOLDERS for word in ("-s", holder)]
    command = ["tournament", "pig", *flags, "-p", "4", "-n", "1200", "--no-report", "--json"]
    printed = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    result = simbalance.load(printed["out"])
    # Three tables of 1,200 games; each strategy has a third of the games in each seat.
    assert set(result.seats.group_by("strategy", "seat").len()["len"]) == {1200}
    means = dict(result.seats.group_by("strategy").agg(pl.col("win_share").mean()).rows())
    assert {label: row["estimate"] for label, row in overall(result).items()} == pytest.approx(
        means
    )
    first = printed["claims"][0]
    assert (first["verdict"], first["metric"]) == ("best", "win.strategy.sound")
    assert (first["players"], first["reference"]) == (4, pytest.approx(0.25))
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
    first = claims(result)[0]
    assert (first["topic"], first["verdict"], first["variant"]) == (
        "change",
        "differs",
        "target=100",
    )
    assert "better for sound" in first["text"]
    assert result.figures["gains"]().axes


def test_unfinished_games_are_told_first():
    result = simbalance.tournament("pig", strategies=HOLDERS, games=20, max_rounds=1, seed=1)
    assert claims(result)[0]["verdict"] == "unfinished"
    json.dumps(result.to_json(), allow_nan=False)


@pytest.mark.parametrize(("kind", "share"), [("solitaire", "win"), ("cooperative", "won")])
def test_without_rivals_each_strategy_fills_the_table(kind, share):
    result = quick(GALLERY[kind], [steady, bold], vary={"goal": [30, 24]})
    data = result.to_json()
    assert set(result.games["lineup"]) == {"steady", "bold"}
    assert data["ratings"] == data["matchups"] == data["cycles"] == []
    # Steady never wins, so each gap is the chance that six dice reach the goal.
    for gap, throws in zip(data["gaps"], (918, 13_035), strict=True):
        assert (gap["strategy"], gap["against"]) == ("bold", "steady")
        assert gap["low"] < throws / 6**6 < gap["high"]
    gain = data["differences"][0]
    assert gain["low"] < (13_035 - 918) / 6**6 < gain["high"]
    assert set(verdicts(result)) == {("best", f"{share}.strategy.bold")}
    assert not re.search(r"\bseat", repr(result) + " ".join(data["basis"]))


def test_where_no_game_is_won_the_score_ranks_the_strategies():
    result = quick(GALLERY["solitaire"], [bold, steady], games=200, settings={"goal": 60})
    first, second = claims(result)
    assert (first["topic"], first["verdict"], first["estimate"]) == ("score", "best", 10)
    assert "steady is best on health left" in first["text"]
    assert second["verdict"] == "wins alike"


def test_where_every_game_is_won_speed_ranks_the_strategies():
    result = quick("pig", ["hold:at=2", "hold:at=20"], games=500, players=1)
    [length] = result.scan("claims").filter(topic="length").collect().to_dicts()
    assert length["verdict"] == "best" and "hold:at=20 is quickest" in length["text"]


@pytest.mark.parametrize("kind", ["no_decisions", "unequal_teams"])
def test_a_game_without_decisions_has_nothing_to_rank(kind):
    result = quick(GALLERY[kind], ["default", "random"], games=60)
    assert [claim["verdict"] for claim in claims(result)] == ["no decisions"]
    assert not result.figures
    with pytest.raises(InputError, match="has no decisions"):
        simbalance.tournament(GALLERY[kind])


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_game_is_told_in_short_sentences(kind):
    setting, *values = CHANGES[kind]
    strategies = ["default", "random", "casual=default:mistakes=0.5"]
    result = quick(GALLERY[kind], strategies, games=400, vary={setting: values}, max_rounds=30)
    has_decisions = kind not in ("unequal_teams", "draws", "no_decisions")
    assert len(claims(result, topic="change")) == has_decisions
    assert most_figures(claim["text"] for claim in claims(result)) <= 8
    assert [fault for draw in result.figures.values() for fault in faults(draw())] == []


def test_a_strategy_that_is_best_everywhere_is_told_once():
    result = quick("pig", HOLDERS, games=600, players=[2, 3])
    assert len(result.findings) == 1
    assert verdicts(result) == [("best", "win.strategy.sound")] * 3
    assert result.scan("claims").collect()["players"].to_list() == [None, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": ["hold"]}, "two or more strategies.*greedy"),
        ({"strategies": ["hold", "hold"]}, "entered twice"),
        ({"strategies": HOLDERS, "fixed_seats": True}, "takes no fixed_seats"),
        ({"lineups": ["hold random"]}, "takes no lineups"),
        ({"strategies": [f"hold:at={at}" for at in range(1, 60)], "players": 4}, "455,126 tables"),
    ],
)
def test_what_is_no_tournament_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        simbalance.tournament("pig", **options)
