import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app

STALLS = Path(__file__).parents[2] / "samples" / "stalls.py"
HEAD_STARTS = range(31)


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tune(game, vary, goals, budget=10_000, **options):
    options = {"report": False, "jobs": 1} | options
    return simbalance.tune(game, vary=vary, goals=goals, budget=budget, **options)


def answer(result):
    return result.to_json()["claims"][0]


@cache
def one_turn(enough):
    """The chance of banking each total, for a player who holds at `enough`."""
    chances, bust = np.zeros(enough + 6), 0.0
    chances[0] = 1
    for total in range(enough):
        bust += chances[total] / 6
        chances[total + 2 : total + 7] += chances[total] / 6
        chances[total] = 0
    chances[0] = bust
    return chances


@cache
def finishing_turn(start):
    """The chance that hold-at-20 reaches 100 on each turn."""
    banked, finishes = np.zeros(106), []
    banked[start] = 1
    for _ in range(100):
        after = np.zeros(106)
        for score in range(100):
            gains = one_turn(min(20, 100 - score))
            after[score : score + len(gains)] += banked[score] * gains
        finishes.append(after[100:].sum())
        banked = after
    return np.array(finishes)


def first_player_wins(head_start):
    second = finishing_turn(head_start)
    return float(finishing_turn(0) @ (1 - np.cumsum(second) + second))


def finds_the_even_head_start(seed, budget):
    even = sorted(HEAD_STARTS, key=lambda points: abs(first_player_wins(points) - 0.5))[:2]
    found = tune("pig", {"head_start.2": "0..30"}, {"win.seat.1": 0.5}, budget, seed=seed).to_json()
    # A grid does not know the winner beforehand, so every value needs the winner's games.
    grid = len(HEAD_STARTS) * found["goals"][0]["games"]
    print(seed, found["best"], found["verdict"], f"{found['games'] / grid:.3f} of the grid")
    assert found["games"] <= min(budget, grid / 4)
    return found["best"]["head_start.2"] in even


def test_the_exact_calculation_gives_the_published_figure():
    assert first_player_wins(0) == pytest.approx(0.534698, abs=1e-6)


def test_it_finds_the_head_start_that_evens_pig():
    assert finds_the_even_head_start(seed=0, budget=1_000_000)


@pytest.mark.trial
def test_it_finds_that_head_start_for_9_of_10_seeds():
    assert sum(finds_the_even_head_start(seed, 250_000) for seed in range(10)) >= 9


def test_of_many_ways_it_takes_the_smallest_change_and_repeats():
    """Two players take 14 turns in 7 rounds, whatever the other settings are."""
    vary = {"head_start": "0..20", "rounds": "1..40", "interest": "0..9", "blind": [True, False]}
    first, again = (tune(STALLS, vary, {"turns.mean": "..15"}, 40_000, out=out) for out in "ab")
    found = first.to_json()
    assert found["best"] == {"head_start": 0, "rounds": 7, "interest": 0, "blind": False}
    expected = {"topic": "goal", "verdict": "met", "metric": "turns.mean", "players": 2}
    assert answer(first).items() >= (expected | {"estimate": 14, "reference": 15}).items()
    assert first.findings[0].startswith(
        "To meet the goal with two players, change rounds from 12 to 7"
    )
    assert found["candidates"] == again.to_json()["candidates"]
    assert found["games"] <= 40_000


def test_several_goals_hold_at_every_player_count():
    vary = {"rounds": "1..12", "closed": "0..1"}
    goals = {"turns.mean": "..15", "real_choices": 0.5}
    found = tune(STALLS, vary, goals, 150_000, players=[2, 3]).to_json()
    assert found["best"]["rounds"] <= 5
    assert found["best"]["closed"] == pytest.approx(0.5, abs=0.011)


def test_rules_that_meet_the_goal_are_left_alone():
    result = tune(STALLS, {"rounds": "5..20"}, {"turns.mean": "20..30"})
    assert result.to_json()["best"] == {"rounds": 12}
    assert answer(result)["verdict"] == "met"


def test_a_goal_out_of_reach_is_said_to_be():
    result = tune(STALLS, {"rounds": "5..20"}, {"turns.mean": 100}, 20_000)
    assert (result.to_json()["verdict"], result.to_json()["best"]) == ("missed", {"rounds": 20})
    assert (answer(result)["verdict"], answer(result)["estimate"]) == ("unreachable", 40)
    assert "a wider one may do better" in answer(result)["text"]


def test_a_goal_that_a_small_budget_does_not_find_is_not_called_unreachable():
    """Two players take 74 turns in 37 rounds."""
    asked = STALLS, {"rounds": "1..100"}, {"turns.mean": "73..75"}
    hasty = answer(tune(*asked, budget=2000))
    assert hasty["verdict"] == "not_found"
    assert "Raise --budget" in hasty["text"]
    assert tune(*asked, budget=60_000).to_json()["best"] == {"rounds": 37}


@pytest.mark.trial
def test_a_goal_that_one_combination_meets_is_hardly_ever_called_unreachable():
    """Every value is tried, but on so few games that luck may drop the only one that serves."""
    vary, goal = {"head_start.2": "0..5"}, {"win.seat.1": f"..{first_player_wins(5) + 1e-4}"}
    verdicts = [answer(tune("pig", vary, goal, 5000, seed=seed))["verdict"] for seed in range(40)]
    assert verdicts.count("unreachable") <= 2


def test_an_extreme_is_improved_only_by_a_change_that_is_shown_to_help():
    assert answer(tune(STALLS, {"rounds": [6, 12]}, {"turns.mean": "min"}))["verdict"] == "improved"
    assert answer(tune(STALLS, {"rounds": [12, 18]}, {"turns.mean": "min"}))["verdict"] == "keep"
    # The same bonus at every stall changes no choice and no winner.
    idle = tune(STALLS, {"bonus": [[0, 0, 0], [1, 1, 1]]}, {"win.seat.1": "max"})
    assert answer(idle)["verdict"] == "keep"


def test_seats_are_not_made_fair_by_games_that_never_end():
    options = {"settings": {"head_start": 5}, "max_rounds": 13}
    result = tune(STALLS, {"endless": [0, 0.5, 1]}, {"seat_spread": "min"}, **options)
    assert result.to_json()["best"] == {"endless": 0}


def test_values_that_the_game_refuses_are_passed_over():
    result = tune("pig", {"head_start.2": "90..110"}, {"win.seat.1": "min"}, 20_000)
    assert result.to_json()["best"]["head_start.2"] < 100
    assert any("refused 11 combinations" in text for text in result.to_json()["basis"])


def test_the_best_is_confirmed_on_fresh_seeds_and_written_as_an_experiment(monkeypatch, capsys):
    Path("mine.py").write_text((Path(__file__).parents[3] / "strategies/pig/hold.py").read_text())
    key, goal = "strategy.mine.py:at=2.at", "win.strategy.mine.py:at=2"
    options = {"strategies": ["mine.py:at=2", "default"], "settings": {"head_start.1": 1}}
    result = tune("pig", {key: [2, 20, 70]}, {goal: "max"}, **options)
    found = result.to_json()
    assert found["best"] == {key: 20}
    assert result.games["block"].min() >= max(tried["games"] for tried in found["candidates"])
    assert simbalance.load(result.out).to_json()["goals"] == found["goals"]
    capsys.readouterr()
    assert tune("pig", {key: [2, 20, 70]}, {goal: "max"}, **options).to_json() == found
    assert "Tuning" not in capsys.readouterr().err  # the stored search was taken up

    file = Path(found["experiment"]).resolve()
    monkeypatch.chdir(result.out)
    played = simbalance.run(file, games=10, report=False)
    cell = json.loads((played.out / "manifest.json").read_text())["cells"][0]
    assert cell["strategies"][0]["parameters"] == {"at": 20}
    assert cell["settings"]["head_start"] == [1, 0, 0, 0]


def command(*words):
    return CliRunner().invoke(app, ["tune", "pig", "--budget", "10k", *words])


def test_the_command_writes_a_report():
    done = command("--vary", "target=20..60", "--goal", "rounds.p50=5", "-o", "out")
    assert done.exit_code == 0, done.output
    assert "The goal is 5" in Path("out/report.md").read_text("utf-8")
    assert Path("out/figures/goal-1.png").is_file()


@pytest.mark.parametrize(
    ("vary", "goal", "cure"),
    [
        ("target=20..60", "round.p50=5", 'Did you mean "rounds.p50"'),
        ("target=60..20", "rounds.p50=5", "Did you mean 20..60"),
        ("target=20..60", "rounds.p50=9..5", "Did you mean 5..9"),
        ("traget=20..60", "rounds.p50=5", 'Did you mean "target"'),
        ("target=-9..0", "rounds.p50=5", "the nearest valid value is 1"),
        ("target=a,b", "rounds.p50=5", "it takes numbers"),
        ("target=20..60", "win.seat.1=50", "Write 0.5 or 50%"),
    ],
)
def test_bad_input_exits_2_with_the_cure(vary, goal, cure):
    done = command("--vary", vary, "--goal", goal)
    assert (done.exit_code, cure in done.stderr) == (2, True), done.stderr
    assert not Path("runs").exists()


def test_a_missing_extra_exits_2_with_the_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    done = command("--vary", "target=20..60", "--goal", "rounds.p50=5")
    assert done.exit_code == 2
    assert 'pip install ".[tune]"' in done.stderr


def test_a_folder_in_use_is_refused_before_the_search(capsys):
    simbalance.run("pig", games=10, out="taken", report=False)
    with pytest.raises(InputError, match="--overwrite"):
        tune("pig", {"target": "20..60"}, {"rounds.p50": 5}, out="taken")
    assert "Tuning" not in capsys.readouterr().err


@pytest.mark.parametrize("goal", ["max", "15.."])
def test_present_rules_outside_the_ranges_are_not_talked_down(goal):
    result = tune("pig", {"target": "10..50:20"}, {"turns.mean": goal})
    assert answer(result)["verdict"] == "keep"


def test_a_search_is_made_again_when_a_file_that_it_varies_has_changed():
    def best(*targets):
        for number, target in enumerate(targets):
            Path(f"{number}.json").write_text(str(target))
        files = [f"@{number}.json" for number in range(len(targets))]
        vary = {"head_start": files}
        return tune("pig", vary, {"win.seat.1": "max"}).to_json()["best"]["head_start"]

    assert best([10], [20], [30], [40], [50], [60]) == "@5.json"
    assert best([90], [20], [30], [40], [50], [60]) == "@0.json"


def test_an_extreme_that_is_traded_for_another_goal_is_said_to_be_worse():
    result = tune(STALLS, {"rounds": [6, 12]}, {"turns.mean": "..15", "score.mean": "max"})
    whole, *goals = (claim for claim in result.to_json()["claims"] if claim["topic"] == "goal")
    assert (whole["verdict"], whole["metric"]) == ("met", "turns.mean")
    assert {goal["metric"]: goal["verdict"] for goal in goals} == {
        "turns.mean": "met",
        "score.mean": "worse",
    }


def test_a_search_that_was_stored_without_what_it_ruled_out_is_taken_up_and_claims_less(capsys):
    """The first release kept no such count."""
    asked = STALLS, {"rounds": "5..20"}, {"turns.mean": 100}, 20_000
    first = tune(*asked)
    manifest = json.loads((first.out / "manifest.json").read_text())
    assert manifest["details"]["search"].pop("ruled_out") == 12
    (first.out / "manifest.json").write_text(json.dumps(manifest))
    assert answer(simbalance.load(first.out))["verdict"] == "not_found"
    capsys.readouterr()
    assert tune(*asked).to_json()["goals"] == first.to_json()["goals"]
    assert "Tuning" not in capsys.readouterr().err
