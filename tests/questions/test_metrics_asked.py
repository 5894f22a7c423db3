"""`--metric`, and counters that are yes or no."""

import re

import pytest

import simbalance
from simbalance import InputError
from simbalance.games.classic import pig
from tests.questions.gate.files import command, write
from tests.reporting.reading import claims

QUIET = {"report": False, "games": 2000}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_metric_that_a_run_does_not_report_is_estimated_and_told_first():
    result = simbalance.run("pig", players=[2, 4], metrics="busts.p90", **QUIET)
    two, four = (
        result.seats.filter(players=players)["busts"].sort()[1800 * players - 1]
        for players in (2, 4)
    )
    assert result.estimates.filter(metric="busts.p90")["estimate"].to_list() == [two, four]
    first = claims(result)[0]
    assert two > four and (first["metric"], first["verdict"]) == ("busts.p90", "falls")
    assert f"from {two} with two players to {four} with four" in result.findings[0]
    assert next(iter(result.figures)).startswith("asked")
    assert simbalance.load(result.out).findings == result.findings


def test_unfinished_games_still_come_first_and_the_metric_is_judged_as_a_change():
    variants = ("target=100", "head_start=[0,30]")
    result = simbalance.compare("pig", *variants, max_rounds=12, metrics="busts.seat.*", **QUIET)
    first, second, *_ = claims(result)
    assert (first["verdict"], second["topic"]) == ("unfinished", "change")
    assert second["metric"].startswith("busts.seat.")
    assert result.differences.filter(metric="busts.seat.2").height == 1
    assert result.figures["asked-1"]().axes


def test_stored_runs_can_be_asked_too():
    old, new = (simbalance.run("pig", seed=seed, **QUIET).out for seed in (1, 2))
    assert "the greatest busts is" in command(f"report {old} --metric busts.max").stdout
    compared = simbalance.compare(old, new, metrics=["busts.sd"], report=False)
    assert claims(compared)[0]["metric"] == "busts.sd"
    assert command(f"report {old} --metric bust.max").exit_code == 2


def test_an_unknown_metric_is_refused_with_its_line_before_play(tmp_path):
    with pytest.raises(InputError, match=r'line 3: pig has no metric "bust.mean".*"busts.mean"'):
        simbalance.run(write("", 'metrics = ["bust.mean"]'))
    assert not (tmp_path / "runs").exists()


def test_the_mean_of_a_yes_or_no_counter_is_a_share(tmp_path):
    source = (tmp_path / pig.__file__).read_text()
    source = source.replace('[int], Counter("Turns lost to a 1")', '[bool], Counter("Threw a 1")')
    (tmp_path / "flag.py").write_text(source.replace("[state.seat] += 1", "[state.seat] = True"))
    options = {"settings": {"target": 2}, "players": 1, "strategies": "hold"}
    result = simbalance.run("flag.py", metrics="busts.mean", **options, **QUIET)
    # Any other throw wins at once, so only the first throw can decide whether there is a 1.
    found = result.estimates.filter(metric="busts.mean").row(0, named=True)
    assert abs(found["estimate"] - 1 / 6) < found["high"] - found["low"]
    assert re.search(r'the rate of "threw a 1" is 1\d% \(', result.findings[0])


def test_a_comparison_answers_its_time_limits_first():
    result = simbalance.compare("pig", "target=50", within=3, **QUIET)
    assert claims(result)[0]["metric"] == "minutes.within.3"


def test_the_games_needed_between_identical_variants_are_enough_and_not_many_more():
    def seat(games):
        found = simbalance.compare("pig", "target=100", games=games, report=False).differences
        return found.filter(metric="win.seat.1").row(0, named=True)

    needed = seat(100)["games_needed"]
    assert (seat(needed)["verdict"], seat(needed // 3)["verdict"]) == ("same", "undecided")
