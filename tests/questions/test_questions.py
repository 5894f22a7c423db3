"""`length`, `compare` and `sweep`, on games whose answers are known."""

import json
import shlex
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app
from simbalance.games.classic import pig
from tests.reporting.reading import claims
from tests.stats.test_coverage import CHUTES_TURNS, PIG_FIRST_WINS, chutes_over_by

CHUTES = "chutes_and_ladders"
QUIET = {"report": False, "games": 200}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def row(frame, **keys):
    return frame.filter(**keys).row(by_predicate=pl.lit(True), named=True)


def near(found, truth):
    """Within about four standard errors."""
    return abs(found["estimate"] - truth) <= found["high"] - found["low"]


def command(line):
    ran = CliRunner().invoke(app, [*shlex.split(line), "--json"])
    assert ran.exit_code == 0, ran.output
    return json.loads(ran.stdout)


def test_length_covers_every_player_count_and_matches_the_markov_chain():
    result = simbalance.length(CHUTES, games=20_000, seconds_per_turn=6, within=5, report=False)
    for players in (1, 2, 3, 4):
        rounds = row(result.estimates, players=players, metric="rounds.mean")
        assert near(rounds, (1 - chutes_over_by(players=players)).sum())
    assert near(row(result.estimates, players=1, metric="minutes.within.5"), chutes_over_by()[50])
    assert "at 6 seconds a turn" in result.findings[0]
    assert "That is the pace that you gave." in " ".join(result.to_json()["basis"])


def test_length_leaves_out_the_counts_that_the_lineup_does_not_fit(capsys):
    result = simbalance.length("pig", strategies=["a=hold", "b=hold", "c=hold"], **QUIET)
    assert set(result.estimates["players"]) == {3, 4}
    assert "Leaving out the 2-player game" in capsys.readouterr().err


def test_capped_games_are_the_first_finding_and_lengths_become_lower_bounds():
    result = simbalance.length(CHUTES, players=1, max_rounds=40, games=2000, report=False)
    assert "did not finish" in result.findings[0]
    assert near(row(result.estimates, metric="outcome.unfinished"), 1 - chutes_over_by()[40])
    assert row(result.estimates, metric="rounds.mean")["capped"]
    assert not row(result.estimates, metric="rounds.p25")["capped"]


def test_the_finishing_rules_of_chutes_and_ladders_come_out_right():
    variants = " ".join(f"finish={each}" for each in CHUTES_TURNS)
    found = command(f"compare {CHUTES} {variants} -p 1 -n 50k --no-report")
    for finish in ("overshoot", "bounce"):
        turns = row(
            pl.DataFrame(found["differences"]), variant=f"finish={finish}", metric="turns.mean"
        )
        assert turns["low"] <= CHUTES_TURNS[finish] - CHUTES_TURNS["exact"] <= turns["high"]
        assert (turns["against"], turns["verdict"]) == ("finish=exact", "differs")
        assert turns["gain"] > 2
    # The first seat's chance moves by only 0.0009.
    two = simbalance.compare(CHUTES, "finish=overshoot", players=2, games=50_000, report=False)
    assert row(two.differences, metric="win.seat.1")["verdict"] == "same"


def test_the_command_in_a_report_reproduces_it():
    first = simbalance.compare("pig", {"head_start": [0, 9]}, seed=5, **QUIET)
    again = json.loads((first.out / "manifest.json").read_text())["command"]
    found = command(again.removeprefix("simbalance") + " --no-report -o again")
    assert found["differences"] == first.to_json()["differences"]
    assert {each["against"] for each in found["differences"]} == {"base"}


FILE = """game = "pig"
[variants.Long]
target = 200
[variants.Short]
target = 50
"""


def test_variants_are_picked_from_the_file_in_the_order_given():
    Path("ab.toml").write_text(FILE + '[gate]\n"turns.*" = 100\n"turns.p10" = 2')
    for result in (simbalance.compare("ab.toml", **QUIET), simbalance.run("ab.toml", **QUIET)):
        turns = row(result.differences, variant="Short", against="Long", metric="turns.mean")
        assert (turns["margin"], turns["verdict"]) == (100, "same")
        assert row(result.differences, metric="turns.p10")["verdict"] == "differs"
    turned = simbalance.compare("ab.toml", "short", "base", **QUIET).differences
    assert row(turned, variant="base", against="Short", metric="turns.mean")["estimate"] > 0


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('"turn.mean" = 1', 'line 7.*no metric "turn.mean".*Did you mean "turns.mean"'),
        ('"win.*" = "2%"', "line 7.*ambiguous"),
        ('"turns.mean" = "lots"', "line 7.*above 0"),
    ],
)
def test_a_bad_margin_is_refused_before_the_games_are_played(entry, message):
    Path("ab.toml").write_text(f"{FILE}[gate]\n{entry}")
    with pytest.raises(InputError, match=message):
        simbalance.compare("ab.toml")
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare pig", "nothing to compare"),
        ("compare pig base", "nothing to compare"),
        ("compare pig target=5 target=5", "comes twice"),
        ("compare ab.toml Lnog Short", 'Did you mean "Long"'),
        ("compare pig targt=5", 'Did you mean "target"'),
        ("sweep pig", "two or more values"),
        ("sweep pig --vary target=50", "two or more values"),
        ("sweep pig --vary target=1..100 --vary head_start.1=0..19", "2,000 cells"),
        ("length pig --within 0", "within"),
        ("report nowhere", "not a results folder"),
        ("export nowhere --format xls", "csv, parquet"),
    ],
)
def test_bad_questions_exit_2_and_play_nothing(line, message):
    Path("ab.toml").write_text(FILE)
    ran = CliRunner().invoke(app, line.split())
    assert (ran.exit_code, message in ran.stderr) == (2, True), ran.stderr
    assert not Path("runs").exists()


def test_two_versions_of_a_game_file():
    source = Path(pig.__file__).read_text()
    Path("old.py").write_text(source)
    Path("new.py").write_text(source.replace("setting(100,", "setting(50,"))
    options = {"strategies": "random", **QUIET}
    files = simbalance.compare("old.py", "new.py", **options).differences
    settings = simbalance.compare("pig", "target=50", **options).differences
    assert set(zip(files["against"], files["variant"], strict=True)) == {("old.py", "new.py")}
    assert files.drop("variant", "against").equals(settings.drop("variant", "against"))


def test_a_sweep_gives_known_effects_and_the_extremes():
    vary = {"strategy.hold.at": [20, 25], "target": [100, 60]}
    result = simbalance.sweep("pig", strategies="hold", vary=vary, games=20_000, report=False)
    bolder = row(result.differences, variant="strategy.hold.at=25,target=100", metric="win.seat.1")
    assert bolder["low"] <= PIG_FIRST_WINS[25, 25] - PIG_FIRST_WINS[20, 20] <= bolder["high"]

    means = result.games.group_by("setting_target").agg(pl.col("turns").mean())
    by_target = dict(means.iter_rows())
    effects = result.scan("effects").collect()
    shorter = row(effects, change="target=60", against="target=100", metric="turns.mean")
    assert shorter["estimate"] == pytest.approx(by_target[60] - by_target[100])
    assert set(effects["kind"]) == {"main", "interaction"}
    shortest = row(result.scan("standouts").collect(), superlative="shortest")
    assert all("target=60" in name for name in [shortest["variant"], *shortest["ties"]])


@pytest.mark.parametrize(
    ("routes", "holds"),
    [([40, 20], "everyone"), ([4, 12], "depends"), ([4, 8], "unchecked")],
)
def test_the_shortest_of_a_sweep_is_set_against_the_other_lineups(routes, holds):
    # `greedy` always takes, so the first routes last 8 turns. For `random` they last 19.
    detour = Path(__file__).parents[1] / "samples" / "detour.py"
    vary = {"routes": [[30, 8], routes]}
    result = simbalance.sweep(detour, lineups=["greedy", "random"], vary=vary, **QUIET)
    assert claims(result, verdict="shortest")[0]["holds"] == holds


def test_a_sweep_survives_settings_that_overlap():
    vary = {"head_start": [[0, 0], [9, 0]], "head_start.2": [0, 9]}
    assert set(simbalance.sweep("pig", vary=vary, **QUIET).scan("effects").collect()["kind"]) == {
        "main"
    }


def test_each_lineup_is_asked_the_question():
    lineups = ["hold", "hold random"]
    result = simbalance.compare("pig", "target=50", lineups=lineups, games=2000, report=False)
    assert set(result.differences["lineup"]) == set(lineups)
    assert {c["holds"] for c in claims(result, topic="change", metric="turns.mean")} == {"everyone"}


def test_precision_is_met_in_every_cell():
    result = simbalance.run("pig", players=[2, 4], precision=0.01, report=False)
    wins = result.estimates.filter(pl.col("metric").str.starts_with("win."))
    widest = wins.group_by("players").agg((pl.col("high") - pl.col("estimate")).max())["high"]
    assert 0.0085 < widest.min() <= widest.max() <= 0.01


def test_checkpoints_bear_out_the_shape_columns():
    result = simbalance.run("pig", players=3, checkpoints=True, **QUIET)
    standings = result.scan("checkpoints").collect().partition_by("game_id")
    winners = result.seats.filter(win_share=1)["seat"]
    for game, course, winner in zip(
        result.games.iter_rows(named=True), standings, winners, strict=True
    ):
        rounds = course["standing"].to_numpy().reshape(-1, 3)
        assert len(rounds) == game["rounds"]
        deficits = rounds.max(axis=1) - rounds[:, winner - 1]
        assert game["max_deficit"] == deficits.max()
        assert game["winner_behind"] == pytest.approx((deficits > 0).mean())
        leaders = [each.argmax() if (each == each.max()).sum() == 1 else None for each in rounds]
        sole = [each for each in leaders if each is not None]
        assert game["lead_changes"] == sum(a != b for a, b in pairwise(sole))
        halfway = leaders[-(-len(rounds) // 2) - 1]
        assert game["leader_won_50"] == (None if halfway is None else halfway == winner - 1)
