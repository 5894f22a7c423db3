"""What the questions say when they are given made-up plays."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

import simbalance
from simbalance.questions.common.playtests.checking import checks_of
from simbalance.runs.tables.playtests import Play
from tests.questions.playtests.made_up import EVERYTHING, People, simulated

RELAY = Path(__file__).with_name("relay.py")
FEW = {"games": 500, "report": False, "jobs": 1, "playtests": "plays.csv"}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(heading, rows):
    Path("plays.csv").write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]))


def relay_plays(how_many):
    """Ten minutes to set up and a minute for each of the 20 or 40 turns, give or take 10%."""
    luck = np.exp(0.1 * norm.ppf((np.arange(how_many) + 0.5) / how_many))  # evenly spread
    counts = np.resize([2, 4], how_many)
    write("players,minutes", zip(counts, ((10 + 10 * counts) * luck).round(1), strict=True))


def one(result, metric, **cell):
    return result.estimates.filter(metric=metric, **cell).row(0, named=True)


def claim(result, topic):
    return next(claim for claim in result.to_json()["claims"] if claim["topic"] == topic)


def test_the_fit_reaches_a_player_count_and_a_variant_that_nobody_played():
    relay_plays(60)
    result = simbalance.length(RELAY, players=3, vary={"rounds": [10, 20]}, **FEW)
    for variant, truth in (("rounds=10", 40), ("rounds=20", 70)):
        median = one(result, "minutes.p50", variant=variant)
        assert median["low"] < truth < median["high"]
        assert median["estimate"] == pytest.approx(truth, rel=0.1)
    fit = result.to_json()["playtests"]
    for part, truth in (("setup_minutes", 10), ("spread", 0.1)):
        assert fit[part]["low"] < truth < fit[part]["high"]
    assert fit["verdict"] == "untested"


def test_the_range_for_the_box_is_wider_with_three_plays():
    widths = []
    for plays in (3, 40):
        relay_plays(plays)
        text = simbalance.length(RELAY, players=4, **FEW).findings[0]
        least, most = re.match(r"Most four-player games take (\d+) to (\d+) minutes", text).groups()
        widths.append(int(most) - int(least))
        assert "guess" not in text
    assert widths[0] > 1.5 * widths[1]


def test_a_tuning_aims_at_the_fitted_minutes():
    relay_plays(60)
    options = {"players": 2, "report": False, "jobs": 1, "playtests": "plays.csv", "budget": "20k"}
    result = simbalance.tune(
        RELAY, vary={"rounds": "5,20,60"}, goals={"minutes.p50": 50}, **options
    )
    assert result.to_json()["best"] == {"rounds": 20}  # at the game's own guess, 60 is nearest


@pytest.mark.parametrize(("settings", "verdict"), [((), "agrees"), (("target=60",), "disagrees")])
def test_plays_of_other_rules_are_flagged(settings, verdict):
    people = People("pig", (2,), noted=EVERYTHING, settings=settings, games=500)
    people.sheet(Path("plays.csv"), 12)
    result = simbalance.run("pig", players=2, **FEW)
    assert claim(result, "playtests")["verdict"] == verdict
    assert {"casual", "default"} <= {k["kind"] for k in result.to_json()["playtests"]["likeness"]}


def test_plays_that_are_off_on_both_sides_do_not_cancel():
    games = simulated("pig", 2, 500)
    plays = [Play(row=2, players=2, minutes=9, turns=turns) for turns in (2, 90, 2, 90)]
    (check,) = checks_of([(play, games) for play in plays])
    assert (check.verdict, check.scattered) == ("disagrees", True)


def test_each_kind_of_player_in_a_second_opinion_has_its_own_fit():
    """The run's timid players need far more turns, but it was the same plays that were timed."""
    People("pig", (2,), seconds=60, noted=("turns",), games=500).sheet(Path("plays.csv"), 30)
    options = {"players": 2, "strategies": "hold:at=4", "second_opinion": True}
    result = simbalance.length("pig", **options, **FEW)
    others = {
        (record["lineup"], record["metric"]): record["estimate"]
        for record in result.to_json()["second_opinion"]
    }
    assert one(result, "turns.p50")["estimate"] > 1.5 * others["default", "turns.p50"]
    for kind in ("casual", "default"):
        own = one(result, "minutes.p50")["estimate"]
        assert others[kind, "minutes.p50"] == pytest.approx(own, rel=0.1)
    assert not [kind for kind, metric in others if "usual" in kind and "minutes" in metric]
    assert claim(result, "length")["holds"] != "depends"


def test_a_stored_run_needs_the_sheet_no_more_and_draws_the_plays():
    write("players,minutes,turns", [(2, 20, 17), (2, 26, 22), (2, 15, 14)])
    first = simbalance.length("pig", players=2, out="out", **FEW).to_json()
    Path("plays.csv").unlink()
    again = simbalance.report("out").to_json()
    assert json.dumps(again["estimates"]) == json.dumps(first["estimates"])
    assert again["playtests"] == first["playtests"]
    drawn = {path.stem for path in Path("out/figures").iterdir()}
    assert {"playtests-turns", "playtests-minutes"} <= drawn
    assert "a guess" in simbalance.report("out", seconds_per_turn=5, out="other").findings[0]


def test_a_play_may_name_its_variant_but_no_code():
    write("players,minutes,variant", [(2, 20, ""), (2, 21, ""), (2, 60, "rounds=30")] * 3)
    result = simbalance.length(RELAY, players=2, settings={"steps": 1}, **FEW)
    assert one(result, "minutes.p50")["estimate"] == pytest.approx(20.5, rel=0.05)
    write("players,minutes,variant", [(2, 20, f"game={RELAY}")])
    with pytest.raises(simbalance.InputError, match=r"row 2: .*cannot name code"):
        simbalance.length(RELAY, players=2, **FEW)
