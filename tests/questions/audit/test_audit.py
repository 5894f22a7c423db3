import json
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app
from simbalance.questions.audit.findings import trend
from simbalance.questions.audit.probes import Evidence, Probe, Share

STALLS = Path(__file__).parents[1] / "samples" / "stalls.py"
# For each fault: the settings that plant it, its check, and how its finding begins.
FAULTS = {
    "overpowered": ({"bonus.1": 10}, "dominant", 'The option "fish" is dominant'),
    "useless": ({"bonus.3": -5}, "useless", 'The option "spice" is useless'),
    "first seat": ({"head_start": 3}, "seats", "The seats are unfair"),
    "snowball": ({"interest": 1}, "snowball", "Leaders run away"),
    "pure luck": ({"blind": True}, "skill", "It is all luck and no skill"),
    "endless": ({"endless": 0.02}, "unfinished", "Some games do not end"),
    "dead endgame": ({"idle_rounds": 3}, "endgame", "The endgame changes little"),
    "no choice": ({"closed": 0.7}, "idle", "Most turns have no real choice"),
}


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def audit(game=STALLS, budget=20_000, **options):
    options = {"report": False, "jobs": 1, "max_rounds": 20 if game == STALLS else None} | options
    return simbalance.audit(game, budget=budget, **options)


def problems(result):
    return [one["check"] for one in result.to_json()["checks"] if one["verdict"] == "problem"]


def named_first(fault, **options):
    settings, check, opening = FAULTS[fault]
    result = audit(settings=settings, **options)
    return problems(result)[:1] == [check] and result.findings[0].startswith(opening)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named_first(fault):
    # Showing that something does not matter takes more games than showing that it does.
    assert named_first(fault, budget=100_000 if fault in ("useless", "pure luck") else 20_000)


@pytest.mark.trial
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named_first_by_a_default_audit(fault, players):
    assert named_first(fault, players=players, seed=1, budget=None)


@pytest.mark.parametrize("players", [2, 3])
def test_the_fair_game_raises_no_alarm(players):
    result = audit(players=players)
    assert problems(result) == []
    assert result.findings[-1].startswith("Too costly to settle: the checks for unfair seats")


@pytest.mark.trial
def test_the_fair_game_raises_an_alarm_in_at_most_3_of_100_audits():
    alarms = [problems(audit(players=2 + seed % 3, seed=seed)) for seed in range(100)]
    print("alarms:", [each for each in alarms if each])
    assert sum(map(bool, alarms)) <= 3


def test_chutes_and_ladders_is_all_luck_and_no_skill():
    result = audit("chutes_and_ladders", players=2)
    assert result.findings[0].startswith("It is all luck and no skill")
    assert result.to_json()["luck"][0]["estimate"] == 1
    assert result.scan("gains").collect()["estimate"].to_list() == [0]


def test_connect_four_has_no_luck():
    result = audit("connect_four")
    assert result.to_json()["luck"] == [{"source": "all", "estimate": 0, "low": 0, "high": 0}]
    assert "There is no luck: the game has no source of chance." in result.findings
    assert "skill" not in problems(result)


def test_luck_is_traced_to_its_source():
    """With a single stall open there is no choice, and each source adds half the variance."""
    luck = audit(settings={"closed": 1}, budget=60_000).scan("luck").collect()
    assert luck["source"].to_list() == ["all", "market", "dice"]
    assert luck["estimate"][0] == 1
    # Two normal totals of correlation 1/2 have the same sign with correlation 1/3.
    assert all(low < 1 / 3 < high for low, high in luck[1:].select("low", "high").rows())


def test_an_option_that_the_player_overlooks_is_dominant_and_not_useless():
    def shuns_fish(state, move, me):
        return -99 if move == 0 else state.offers[move]

    options = audit(settings={"bonus.1": 10}, strategies=[shuns_fish]).to_json()["options"]
    assert (options[0]["never_estimate"], options[0]["verdict"]) == (0, "dominant")


@pytest.mark.parametrize("compiles", [True, False])
def test_a_strategy_that_names_its_move_unseen_can_be_restricted(compiles):
    body = "return 0" if compiles else "return {0: 0, 1: None}[0]"
    Path("fishy.py").write_text(f"def choose(state, moves, me):\n    {body}\n")
    lineup = ["denied=fishy.py:never=fish", "fishy.py"]
    options = {"settings": {"bonus.1": 20}, "report": False, "jobs": 1}
    seats = simbalance.run(STALLS, games=10, strategies=lineup, **options).seats
    assert seats.filter(strategy="denied")["win_share"].to_list() == [0] * 10


def test_pig_has_its_known_edge_two_real_options_and_a_dominant_style():
    result = audit("pig", strategies=["default", "hold:at=5", "hold:at=60"], budget=40_000)
    checks = {one["check"]: one for one in result.to_json()["checks"]}
    assert checks["seats"]["low"] < 2 * 0.534698 - 1 < checks["seats"]["high"]
    assert (checks["style"]["verdict"], checks["style"]["subject"]) == ("problem", "default")
    options = result.scan("options").collect()
    assert options["verdict"].to_list() == ["matters", "matters"]
    assert options["never_estimate"].to_list() == [0.5, 0.5]  # either way it never scores


def test_wins_are_not_overstated_where_games_go_unwon():
    result = audit(settings={"endless": 0.5}, budget=8_000)
    rows = result.seats.filter(lineup="default random", strategy="default")
    skill = next(text for text in result.findings if text.startswith("Skill counts"))
    assert f"default wins {rows['win_share'].mean():.1%}" in skill


def test_a_game_for_one_is_judged_by_the_games_won():
    result = audit(players=1, settings={"endless": 0.5}, budget=5_000)
    assert problems(result)[0] == "unfinished"
    assert "seats" not in result.scan("checks").collect()["check"]
    assert result.scan("options").collect()["never_estimate"].to_list() == [0, 0, 0]


def test_it_keeps_to_its_budget_resumes_and_is_rebuilt_from_its_folder(capsys):
    small = audit(budget=4_000)
    assert "with up to 4,000 games: " in capsys.readouterr().err
    assert small.games.height == small.to_json()["games"] <= 4_000
    before = set(small.out.glob("games/*"))
    resumed, direct = audit(budget=12_000), audit(budget=12_000, out="direct", jobs=2)
    assert resumed.out == small.out
    assert before < set(resumed.out.glob("games/*"))
    assert resumed.games.equals(direct.games)
    assert resumed.games.select(pl.col("game_id").is_unique().all()).item()
    assert simbalance.load("direct").to_json()["checks"] == resumed.to_json()["checks"]


def test_the_command_writes_a_report():
    done = CliRunner().invoke(app, ["audit", str(STALLS), "--budget", "5k", "--json", "-o", "out"])
    assert done.exit_code == 0, done.output
    assert json.loads(done.stdout)["findings"][0] in Path("out/report.html").read_text("utf-8")
    drawn = {path.stem for path in Path("out/figures").iterdir()}
    assert drawn == {"seats", "ladder", "luck", "leads", "options"}


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"budget": 20}, "Give at least"),
        ({"players": [2, 3]}, "Give one player count"),
        ({"games": 1000}, "takes no games.*budget"),
        ({"variants": ["base", "rounds=3"]}, "Keep one"),
        ({"strategies": "default:never=fish"}, "Leave out never="),
    ],
)
def test_bad_input_names_the_cure(options, cure):
    with pytest.raises(InputError, match=cure):
        audit(**options)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("gain", "told"),
    [(0.3, "shrinks with skill"), (-0.3, "grows with skill"), (0, "no change with skill")],
)
def test_a_search_counts_as_more_skilled_only_if_it_wins(monkeypatch, gain, told):
    """The seats are 30 points apart among default players, and even among searches."""
    probes = [Probe("table", "default"), Probe("table", "mcts", iterations=32)]
    probes.append(Probe("rung", "mcts", "default", 32))
    table = SimpleNamespace(
        blocks=1, players=2, role_names=(), game=SimpleNamespace(cooperative=False)
    )
    evidence = Evidence(probes, [table] * 3)

    def around(value):
        return Share(value, value - 0.01, value + 0.01)

    monkeypatch.setattr(evidence, "fair_share", lambda probe: 0.5)
    monkeypatch.setattr(evidence, "spread", lambda _, probe: around(0.3 * (not probe.iterations)))
    monkeypatch.setattr(evidence, "gain", lambda probe: around(gain))
    assert told in trend(evidence, "seat")
