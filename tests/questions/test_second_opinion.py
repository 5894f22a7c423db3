"""Whether an answer holds for other players, on a game where the rules say who sees what."""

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
