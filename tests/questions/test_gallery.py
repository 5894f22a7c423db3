"""Small games of every kind through run, length, compare and sweep."""

import re

import polars as pl
import pytest

import simbalance
from simbalance import InputError
from tests.gallery import CHANGES, GALLERY, bold, steady
from tests.reporting.reading import claims, most_figures, only

QUICK = {"games": 4000, "report": False, "max_rounds": 50, "jobs": 1}
# The chances that six dice reach 30 and 24.
HARD, EASY = 918 / 6**6, 13_035 / 6**6


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ask(question, kind, /, **options):
    setting, first, second = CHANGES[kind]
    options = {**QUICK, "strategies": "random", **options}
    if question == "compare":
        return simbalance.compare(GALLERY[kind], {setting: first}, {setting: second}, **options)
    if question == "sweep":
        options["vary"] = {setting: [first, second]}
    return getattr(simbalance, question)(GALLERY[kind], **options)


def all_words(result):
    """Everything that a reader of the report sees."""
    document = result._answer.document
    parts = [document.title, *document.basis, *(claim.text for claim in document.claims)]
    parts += [f"{figure.alt} {figure.note}" for figure in document.figures]
    for table in document.tables:
        parts += [table.title, *table.columns, *(text for row in table.rows for text in row)]
    return " ".join(parts)


UNSPEAKABLE = {
    "solitaire": r"seat|\bscore\b(?!\.)",
    "cooperative": "seat",
    "no_decisions": "strateg|random|score|margin|leader",
    "no_score": "score|margin|leader",
    "draws": "strateg|played by",
}


@pytest.mark.parametrize("question", ["run", "length", "compare", "sweep"])
@pytest.mark.parametrize("kind", GALLERY)
def test_every_answer_is_short_and_suits_the_kind_of_game(kind, question):
    result = ask(question, kind)
    assert re.search(r"(one|two|three|four) player|every player count", result.findings[0])
    assert most_figures(result.findings) <= 8
    assert claims(result, topic="length")
    unsuited = UNSPEAKABLE.get(kind, r"\bnan\b")
    assert not re.findall(rf".{{0,40}}(?:{unsuited}).{{0,40}}", all_words(result), re.IGNORECASE)


@pytest.mark.parametrize(("lone_wins", "verdict"), [(0.5, "fair"), (0.3333, "unfair")])
def test_one_against_two_is_judged_by_side(lone_wins, verdict):
    result = ask("run", "unequal_teams", settings={"lone_wins": lone_wins}, games=50_000)
    claim = only(result, topic="fairness")
    assert (claim["verdict"], claim["metric"], claim["reference"]) == (verdict, "won.seat.1", 0.5)
    assert claim["estimate"] == pytest.approx(lone_wins, abs=0.01)
    shares = dict(result.estimates.select("metric", "estimate").iter_rows())
    assert shares["won.seat.2"] == pytest.approx(1 - shares["won.seat.1"])
    assert shares["win.seat.2"] == pytest.approx(shares["won.seat.2"] / 2)


def test_a_strategy_has_won_a_game_if_any_of_its_seats_has():
    result = simbalance.run("pig", players=3, strategies=["hold", "random"], **QUICK)
    by_game = result.seats.group_by("strategy", "game_id").agg(won=pl.col("win_share").max() > 0)
    for strategy, share in by_game.group_by("strategy").agg(pl.col("won").mean()).iter_rows():
        found = result.estimates.filter(metric=f"won.strategy.{strategy}")["estimate"].item()
        assert found == pytest.approx(share)


def test_games_that_nobody_wins_change_no_verdict_on_leads_or_seats():
    result = ask("compare", "draws", games=40_000)
    assert [claim["verdict"] for claim in claims(result, topic="lead")] == ["lasting", "lasting"]
    assert only(result, topic="change", metric="lead_held_50")["verdict"] == "same"
    assert claims(result)[0]["metric"] == "outcome.none"


def test_no_leader_is_noted_at_the_end_of_the_game():
    # Of eight rounds, 90% rounds up to all eight, and 75% to six.
    metrics = set(ask("run", "draws").estimates["metric"])
    assert "lead_held_75" in metrics and "lead_held_90" not in metrics


@pytest.mark.parametrize("kind", ["solitaire", "cooperative"])
def test_strategies_without_rivals_are_compared_on_shared_luck(kind):
    result = simbalance.compare(
        GALLERY[kind], strategies=[steady, bold], settings={"goal": 24}, **QUICK
    )
    first = claims(result)[0]
    assert (first["metric"], first["lineup"], first["verdict"]) == (
        "outcome.sole",
        "bold",
        "differs",
    )
    assert first["low"] < EASY < first["high"]
    assert set(result.differences["against"]) == {"steady"}


def test_a_solitaire_leads_with_its_chance_and_names_its_score():
    result = ask("run", "solitaire", strategies=[bold], games=40_000)
    first = claims(result)[0]
    assert first["topic"] == "winning" and first["estimate"] == pytest.approx(HARD, abs=0.003)
    assert "health left" in only(result, topic="score")["text"]


def test_a_game_that_stalls_says_so_first():
    first = claims(ask("length", "stalls"))[0]
    assert first["verdict"] == "unfinished" and first["estimate"] == pytest.approx(0.2, abs=0.03)


def test_a_sweeps_estimates_join_its_rows_by_setting():
    result = ask("sweep", "no_decisions")
    means = result.games.group_by("setting_length").agg(pl.col("turns").mean())
    joined = result.estimates.filter(metric="turns.mean").join(means, on="setting_length")
    assert joined.height == 2
    assert joined["estimate"].to_list() == pytest.approx(joined["turns"].to_list())


def test_the_question_and_the_focus_are_stored_and_can_be_changed():
    result = ask("run", "no_decisions", question="Is the race fair?", focus="fairness")
    for told in (result, simbalance.load(result.out)):
        assert repr(told).startswith("Is the race fair?\n")
        assert told.scan("claims").collect()["topic"][0] == "fairness"
    again = simbalance.report(result.out, out="again", question="How long?", focus="length")
    assert repr(again).startswith("How long?\n") and claims(again)[0]["topic"] == "length"


@pytest.mark.parametrize(
    ("focus", "message"),
    [("fairnes", 'Did you mean "fairness"'), ("turn.mean", 'Did you mean "turns.mean"')],
)
def test_a_mistyped_focus_is_refused_before_play(focus, message, tmp_path):
    with pytest.raises(InputError, match=message):
        ask("run", "no_decisions", focus=focus)
    assert not (tmp_path / "runs").exists()


def test_a_focus_that_does_not_apply_is_named(capsys):
    assert ask("run", "solitaire", focus="fairness").findings
    assert "says nothing of fairness" in capsys.readouterr().err
