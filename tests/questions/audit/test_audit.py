import json
import re
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

import simbalance
from simbalance import InputError
from simbalance.cli.main import app
from simbalance.reporting.terminal import plain_text
from tests.gallery import GALLERY, bold, steady
from tests.reporting.layout import faults
from tests.reporting.reading import claims, most_figures, only

STALLS = Path(__file__).parents[2] / "samples" / "stalls.py"
# For each fault: the settings that plant it, its check, and the topic and verdict of its claim.
FAULTS = {
    "overpowered": ({"bonus.1": 10}, "dominant", ("options", "problem")),
    "useless": ({"bonus.3": -5}, "useless", ("options", "problem")),
    "first seat": ({"head_start": 3}, "seats", ("fairness", "unfair")),
    "snowball": ({"interest": 1}, "snowball", ("lead", "lasting")),
    "pure luck": ({"blind": True}, "skill", ("skill", "problem")),
    "endless": ({"endless": 0.02}, "unfinished", ("endings", "unfinished")),
    "dead endgame": ({"idle_rounds": 3}, "endgame", ("endings", "problem")),
    "no choice": ({"closed": 0.7}, "idle", ("choices", "problem")),
}


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def audit(game=STALLS, budget=20_000, **options):
    options = {"report": False, "jobs": 1, "max_rounds": 20 if game == STALLS else None} | options
    return simbalance.audit(game, budget=budget, **options)


def problems(result):
    return [check["check"] for check in result.to_json()["checks"] if check["verdict"] == "problem"]


def all_text(result):
    """What the terminal shows."""
    return plain_text(result._answer.document)


def first_claim(result):
    return result.scan("claims").select("topic", "verdict").collect().row(0)


def named_first(fault, **options):
    settings, check, judged = FAULTS[fault]
    result = audit(settings=settings, **options)
    return problems(result)[:1] == [check] and first_claim(result) == judged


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
    assert first_claim(result) == ("checks", "not shown")
    assert "too few to rule out unfair seats" in result.findings[-1]


@pytest.mark.trial
def test_the_fair_game_raises_an_alarm_in_at_most_3_of_100_audits():
    alarms = [problems(audit(players=2 + seed % 3, seed=seed)) for seed in range(100)]
    print("alarms:", list(filter(None, alarms)))
    assert sum(map(bool, alarms)) <= 3


def test_chutes_and_ladders_is_all_luck_and_no_skill():
    result = audit("chutes_and_ladders", players=2)
    assert first_claim(result) == ("skill", "problem")
    assert result.to_json()["luck"][0]["estimate"] == 1
    assert result.scan("gains").collect()["estimate"].to_list() == [0]


def test_connect_four_has_no_luck():
    result = audit("connect_four")
    assert result.to_json()["luck"] == [{"source": "all", "estimate": 0, "low": 0, "high": 0}]
    assert only(result, topic="luck")["verdict"] == "fine"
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
    checks = {check["check"]: check for check in result.to_json()["checks"]}
    assert checks["seats"]["low"] < 2 * 0.534698 - 1 < checks["seats"]["high"]
    assert (checks["style"]["verdict"], checks["style"]["subject"]) == ("problem", "default")
    options = result.scan("options").collect()
    assert options["verdict"].to_list() == ["matters", "matters"]
    assert options["never_estimate"].to_list() == [0.5, 0.5]  # either way it never scores


def test_wins_are_not_overstated_where_games_go_unwon():
    result = audit(settings={"endless": 0.5}, budget=8_000)
    rows = result.seats.filter(lineup="default random", strategy="default")
    assert f'"default" wins {rows["win_share"].mean():.0%}' in only(result, topic="skill")["text"]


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
    assert drawn == {"wins-by-seat", "ladder", "leader", "options"}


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


@pytest.mark.parametrize("kind", ["solitaire", "cooperative"])
def test_skill_is_judged_against_what_can_be_won(kind):
    """Always throwing the die wins 2% of games, and that is many times what random play wins."""
    result = audit(GALLERY[kind], strategies=[bold], budget=40_000)
    skill = only(result, topic="skill")
    assert skill["verdict"] == "fine"
    assert skill["low"] < 918 / 6**6 and skill["high"] < 0.1  # under the limit of an even game
    assert not re.search(r"\bseat", all_text(result))


def test_wins_that_never_vary_condemn_neither_skill_nor_options():
    result = audit(players=1, budget=3_000)
    verdicts = dict(result.scan("checks").select("check", "verdict").collect().rows())
    assert {verdicts[check] for check in ("skill", "useless", "dominant")} == {"not shown"}


@pytest.mark.parametrize(("lone_wins", "verdict"), [(0.5, "fair"), (1 / 3, "unfair")])
def test_unequal_teams_are_judged_by_side(lone_wins, verdict):
    result = audit(GALLERY["unequal_teams"], settings={"lone_wins": lone_wins}, budget=100_000)
    sides = only(result, topic="fairness")
    assert (sides["verdict"], sides["metric"], sides["reference"]) == (verdict, "won.seat.1", 0.5)
    assert sides["low"] < lone_wins < sides["high"]
    assert ("seats" in problems(result)) == (verdict == "unfair")
    assert not any("rule out" in text for text in result.findings)


@pytest.mark.parametrize("storm", [0.0, 0.3])
def test_games_that_nobody_wins_change_no_verdict_on_leads(storm):
    result = audit(GALLERY["draws"], settings={"storm": storm}, budget=10_000)
    assert only(result, topic="lead")["verdict"] == "lasting"
    assert "snowball" in problems(result)


def test_a_game_without_decisions_or_score_is_judged_on_neither():
    result = audit(GALLERY["no_decisions"], budget=3_000)
    assert not re.search("strateg|default|random|mcts|lead", all_text(result))
    assert not {"lead", "players", "strategy"} & set(result.scan("claims").collect()["topic"])


@pytest.mark.parametrize(("player", "verdict"), [("default", "sound"), (steady, "weak")])
def test_the_usual_player_is_judged_against_a_search(player, verdict):
    """The default takes the best offer, which is the best play there is."""
    assert only(audit(strategies=[player]), topic="players")["verdict"] == verdict


def test_a_head_start_holds_whoever_plays():
    assert only(audit(settings={"head_start": 10}), topic="fairness")["holds"] == "everyone"


def test_an_edge_that_only_good_play_finds_depends_on_who_plays():
    """From 12 sticks the second player can always win, while random players win about evenly."""

    def leaves_fours(state, moves, me):
        return (12 - state.taken) % 4 or 1

    seats = only(audit(GALLERY["no_score"], strategies=[leaves_fours]), topic="fairness")
    assert (seats["verdict"], seats["metric"], seats["estimate"]) == ("unfair", "win.seat.2", 1)
    assert seats["holds"] == "depends" and "among random players" in seats["text"]


@pytest.mark.parametrize(
    ("kind", "topics"),
    {
        "solitaire": "skill players luck choices",
        "cooperative": "skill players luck choices",
        "unequal_teams": "fairness skill luck choices",
        "draws": "fairness lead endings skill luck choices",
        "no_decisions": "fairness skill luck choices",
        "no_score": "fairness skill players luck choices",
        "stalls": "fairness lead endings skill players luck choices",
    }.items(),
)
def test_each_kind_of_game_gets_its_own_topics_in_short_sentences(kind, topics):
    result = audit(GALLERY[kind], budget=4_000, max_rounds=30)
    assert {claim["topic"] for claim in claims(result)} - {"checks"} == set(topics.split())
    assert most_figures(claim["text"] for claim in claims(result)) <= 8
    assert [fault for draw in result.figures.values() for fault in faults(draw())] == []
