"""Whether an answer holds for other players, on a game where the rules say who sees what."""

import math
import shutil
from pathlib import Path

import pytest

import simbalance
from tests.gallery import GALLERY
from tests.reporting.reading import claims, most_figures, only

HARVEST = Path(__file__).parents[1] / "samples" / "harvest.py"
QUICK = {"games": 4000, "players": 2, "report": False, "second_opinion": True, "jobs": 1}
# With no crop, taking the point is the best play.
NO_CROP = {"crop": 0}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(**options):
    return simbalance.run(HARVEST, **QUICK | options)


def test_weak_players_are_the_first_finding_with_the_cure():
    result = run()
    first = claims(result)[0]
    assert (first["topic"], first["verdict"]) == ("players", "weak")
    assert "simbalance train harvest.py" in result.findings[0]
    assert most_figures(result.findings) <= 8


def test_the_best_players_are_sound_and_that_is_not_printed():
    result = run(settings=NO_CROP)
    claim = only(result, topic="players")
    assert claim["verdict"] == "sound"
    assert claim["text"] not in result.findings


def test_an_edge_that_only_better_players_find_depends_on_who_plays():
    claim = only(run(settings={"sunshine": 1}, games=40_000), topic="fairness")
    assert (claim["verdict"], claim["holds"]) == ("fair", "depends")
    assert "depends on who plays" in claim["text"]


def test_a_head_start_holds_for_everyone():
    claim = only(run(settings=NO_CROP | {"head_start": 2}), topic="fairness")
    assert (claim["verdict"], claim["holds"]) == ("unfair", "everyone")
    assert "holds for casual and searching players" in claim["text"]


@pytest.mark.parametrize("question", ["compare", "sweep"])
@pytest.mark.parametrize(("setting", "holds"), [("head_start", "everyone"), ("crop", "depends")])
def test_a_change_is_asked_again(question, setting, holds):
    options = QUICK | {"metrics": "score.mean"}
    if question == "compare":
        result = simbalance.compare(HARVEST, {setting: 3}, {setting: 6}, **options)
    else:
        result = simbalance.sweep(HARVEST, vary={setting: [3, 6]}, **options)
    assert {claim["holds"] for claim in claims(result, topic="change", metric="score.mean")} == {
        holds
    }


def test_a_lone_player_is_judged_on_the_same_luck():
    assert only(run(players=1), topic="players")["verdict"] == "weak"
    assert only(run(players=1, settings=NO_CROP), topic="players")["verdict"] == "sound"


def test_its_rows_lie_apart():
    asked, plain = run(out="asked"), run(out="plain", second_opinion=False)
    assert asked.games.equals(plain.games)
    assert asked.seats.equals(plain.seats)
    assert asked.estimates.equals(plain.estimates)
    assert not claims(plain, topic="players")
    assert {claim["holds"] for claim in claims(plain)} == {"unchecked"}
    assert not Path("plain", "second-opinion").exists()


def test_it_is_the_same_for_any_workers_and_after_a_resumed_run():
    alone = run(out="alone").to_json()
    run(out="resumed", games=1000)
    for again in (run(out="pair", jobs=2), run(out="resumed"), simbalance.load("alone")):
        assert again.to_json()["claims"] == alone["claims"]
        assert again.to_json()["second_opinion"] == alone["second_opinion"]


@pytest.mark.parametrize(
    ("options", "asked"),
    [
        ({"report": True}, True),
        ({"report": False}, False),
        ({"report": True, "strategies": "greedy"}, False),
    ],
)
def test_by_default_it_comes_with_a_report_unless_a_strategy_is_named(options, asked):
    result = run(second_opinion=None, games=400, **options)
    assert bool(claims(result, topic="players")) == asked


def test_overwriting_replaces_it():
    run(out="folder")
    result = run(out="folder", overwrite=True, settings=NO_CROP)
    assert only(result, topic="players")["verdict"] == "sound"
    run(out="folder", overwrite=True, second_opinion=False)
    assert not list(Path("folder", "second-opinion").rglob("*.parquet"))


def test_a_folder_opens_without_it(capsys):
    games = run(out="folder").games
    shutil.rmtree(Path("folder", "second-opinion"))
    result = simbalance.load("folder")
    assert result.games.equals(games)
    assert not claims(result, topic="players")
    assert "no second opinion" in capsys.readouterr().err


@pytest.mark.parametrize("kind", GALLERY)
def test_every_kind_of_game_gets_short_sentences(kind):
    result = simbalance.run(GALLERY[kind], **QUICK | {"players": None, "max_rounds": 50})
    assert most_figures(result.findings) <= 8
    if kind == "no_decisions":
        assert not claims(result, topic="players")


@pytest.mark.parametrize("own", ["greedy", "mine=default:mistakes=0.1"])
def test_the_same_players_under_another_name_are_no_second_opinion(own):
    others = set(run(strategies=own).scan("second_opinion").collect()["lineup"])
    assert others & {"casual", "default"} == {"casual" if own == "greedy" else "default"}


def tuned(goal, **settings):
    options = {"players": 2, "report": False, "second_opinion": True, "jobs": 1, "budget": 40_000}
    goals = {"score.seat.1": goal}
    return simbalance.tune(
        HARVEST, vary={"head_start": "0..9"}, goals=goals, settings=settings, **options
    )


@pytest.mark.parametrize(("crop", "holds"), [(1, "everyone"), (9, "depends")])
def test_a_goal_that_is_met_is_asked_again(crop, holds):
    # Taking three points and a throw gives 6.5, as does sowing for a crop of 1. Sowing for 9, as
    # a search does, gives 30.5.
    result = tuned("10..11", crop=crop)
    assert result.to_json()["best"] == {"head_start": 4}
    assert {claim["holds"] for claim in claims(result, topic="goal")[:2]} == {holds}
    assert simbalance.load(result.out).findings == result.findings


def test_an_improvement_is_asked_again_and_a_missed_goal_is_not():
    improved = claims(tuned("max", crop=1), topic="goal")[0]
    assert (improved["verdict"], improved["holds"]) == ("improved", "everyone")
    missed = claims(tuned("20..", crop=1), topic="goal")[0]
    assert (missed["verdict"], missed["holds"]) == ("unreachable", "unchecked")


def test_a_tuning_asks_others_only_when_told_to():
    goals = {"score.seat.1": "max"}
    result = simbalance.tune(HARVEST, vary={"head_start": "0..1"}, goals=goals, budget=4_000)
    assert "second_opinion" not in result.to_json()


def test_advice_to_keep_the_rules_is_not_borne_out_by_others_playing_other_rules():
    # The present head start of 0 gives 6.5, and lies outside the range.
    result = simbalance.tune(
        HARVEST,
        vary={"head_start": "1..2"},
        goals={"score.seat.1": "min"},
        settings={"crop": 1},
        **{"players": 2, "budget": 20_000, "report": False, "second_opinion": True},
    )
    first = claims(result, topic="goal")[0]
    assert (first["verdict"], first["holds"]) == ("keep", "unchecked")


def test_a_gain_too_small_to_notice_still_holds_for_others():
    options = {"budget": "1M", "report": False, "second_opinion": True}
    result = simbalance.tune(
        "pig", vary={"target": [99, 100]}, goals={"turns.mean": "min"}, **options
    )
    first = claims(result)[0]
    assert first["verdict"] == "improved" and first["holds"] != "depends"


def test_a_change_of_strategy_gets_no_second_opinion(capsys):
    options = QUICK | {"strategies": "hold", "games": 200}
    result = simbalance.sweep("pig", vary={"strategy.hold.at": [10, 20]}, **options)
    assert "second_opinion" not in result.to_json()
    assert "no second opinion" in capsys.readouterr().err


def test_a_value_that_is_only_much_the_same_says_how_nearly():
    result = simbalance.run("imhotep", **QUICK | {"players": 4})
    own = result.games["turns"].median()
    others = result.scan("second_opinion").collect().filter(metric="turns.p50", lineup="trained")
    gap = math.ceil(100 * abs(others["estimate"].item() / own - 1))
    assert gap > 2 and f"too, to within {gap}%." in only(result, topic="length")["text"]
