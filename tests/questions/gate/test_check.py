import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import simbalance
from simbalance import BaselineError, InputError
from simbalance.runs.workers.runner import Runner
from tests.questions.gate.files import SEATS, check, claims, command, limit, recorded, told, write
from tests.questions.gate.test_error_rates import first_seat_wins, shift

HEAD_START = {"head_start.1": 8}


def counts(result):
    (file,) = result.to_json()["files"]
    return file["identical_games"], file["games"]


def test_identical_games_pass_after_a_tenth_of_the_baseline():
    result = check(recorded(), budget=1)
    assert (result.verdict, result.exit_code, counts(result)) == ("pass", 0, (1000, 0))
    whole, *seats = claims(result)
    assert (whole["topic"], whole["verdict"]) == ("drift", "pass")
    assert "With two players, the 1,000 games replayed are identical" in whole["text"]
    assert [(seat["metric"], seat["high"]) for seat in seats] == [
        ("win.seat.1", 0),
        ("win.seat.2", 0),
    ]


def test_a_seed_plays_luck_that_the_baseline_never_had(monkeypatch):
    file, blocks, play = recorded(), [], Runner.play

    def spy(runner, wanted):
        run = play(runner, wanted)
        blocks[:] = run.scan("games").collect()["block"]
        return run

    monkeypatch.setattr(Runner, "play", spy)
    result = check(file, seed=0)
    assert (result.verdict, counts(result)) == ("pass", (0, len(blocks)))
    assert min(blocks) == 10_000


def test_a_drift_is_measured_and_its_cause_is_named():
    result = check(recorded(), settings=HEAD_START)
    first = result.checks.row(0, named=True)
    assert (result.exit_code, first["metric"], first["verdict"]) == (1, "win.seat.1", "drift")
    assert 0.05 < first["low"] < shift(8) < first["high"]
    claim = claims(result)[0]
    assert (claim["verdict"], claim["players"], claim["reference"]) == ("drift", 2, 0.05)
    assert abs(claim["estimate"]) == pytest.approx(first["difference"])
    assert "head_start from [0,0,0,0] to [8,0,0,0]" in told(result)
    assert "put it in the file, run `simbalance baseline pig.toml`" in told(result)


def test_a_strategys_parameter_is_a_change_like_any_other():
    result = check(recorded('[gate]\n"turns.mean" = "5%"'), settings={"strategy.default.at": 4})
    assert result.verdict == "drift"
    assert "strategy.default.at from 20 to 4" in told(result)


def test_a_small_budget_says_how_many_games_are_needed():
    file = recorded()
    result = check(file, seed=1, budget=300)
    assert (result.exit_code, counts(result)) == (3, (0, 300))
    assert "--budget 40000" in told(result)
    assert check(file, seed=1, budget=result.to_json()["files"][0]["games_needed"]).exit_code == 0


def test_on_the_edge_it_says_that_more_games_cannot_help():
    result = check(recorded(f'[gate]\n"win.seat.1" = {shift(3)}'), settings={"head_start.1": 3})
    assert result.verdict == "inconclusive"
    assert "more games cannot settle it" in told(result)


def test_only_the_cells_that_differ_are_played():
    variants = "[variants.a]\n[variants.b]\nhead_start = [{}, 0]\n"
    file = recorded(SEATS + variants.format(0))
    write(SEATS + variants.format(8))
    result = check(file)
    assert result.checks["identical"].to_list() == [True, True, False, False]
    assert result.checks["verdict"].to_list() == ["pass", "pass", "drift", "drift"]
    assert "to [8,0] (in b)" in told(result)


def test_the_same_games_at_another_pace_are_not_the_same_minutes():
    file = recorded('[gate]\n"minutes.mean" = "10%"')
    assert check(file, seconds_per_turn=20).verdict == "drift"


@pytest.mark.parametrize(
    ("most", "verdict", "plays"),
    [(0.7, "pass", False), (0.5, "drift", False), (first_seat_wins(0), "inconclusive", True)],
)
def test_limits_are_judged_when_the_games_are_identical(most, verdict, plays):
    result = check(recorded(SEATS + limit("win.seat.1", max=most)))
    assert result.checks["verdict"].to_list() == ["pass", "pass", verdict]
    assert bool(counts(result)[1]) == plays


def test_a_new_limit_or_tolerance_needs_no_new_baseline():
    file = recorded()
    write('[gate]\n"win.seat.*" = 0.3\n' + limit("turns.p95", max=30))
    result = check(file, settings=HEAD_START)
    assert result.verdict == "pass"
    assert "the tolerance of win.seat.* from 0.05 to 0.3" in told(result)
    write(SEATS + limit("turns.p95", max=3))
    assert "a new baseline does not lift it" in told(check(file))


def test_a_cap_cannot_make_a_limit_on_length_hold():
    result = check(recorded(SEATS + limit("rounds.p95", max=3), top="max_rounds = 1"))
    assert result.verdict == "inconclusive"
    assert "Raise max_rounds" in told(result)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('game = "tic_tac_toe"', "for the game pig, not tic_tac_toe"),
        ('game = "pig"\nplayers = [2, 3]', "player counts 2, not 2, 3"),
        ('game = "pig"\nstrategies = ["random"]', "line-ups default, not random"),
        ('game = "pig"\nlineups.default = ["default", "random"]', "is default default, not"),
        ('game = "pig"\n[variants.a]', "variants base, not a"),
        ('game = "pig"\n[gate]\n"score.mean" = 1', "no estimate of score.mean"),
    ],
)
def test_another_question_needs_another_baseline(text, message):
    Path(recorded()).write_text(text)
    with pytest.raises(BaselineError, match=f"{message}.*`simbalance baseline pig.toml`"):
        check("pig.toml")


def test_a_pattern_that_matches_nothing_fails_identical_games_too():
    file = recorded()
    write(SEATS + '"cards_*" = 1')
    with pytest.raises(InputError, match="no metric that matches"):
        check(file)


def test_a_metric_that_no_game_defines_any_more_is_an_error():
    file = recorded('[gate]\n"score.mean" = 2')
    with pytest.raises(BaselineError, match=r"watches score\.mean, but no game gives it a value"):
        check(file, settings={"target": 1000}, max_rounds=1)


def test_over_several_files_the_gravest_code_wins():
    recorded(name="good")
    recorded(SEATS + limit("win.seat.1", max=first_seat_wins(0)), name="open")
    recorded(SEATS + limit("win.seat.1", max=0.5), name="moved")
    write(name="missing")
    Path("faulty.py").write_text("def choose(state, moves, me):\n    return 99\n")
    recorded(top='strategies = ["x=default"]', name="fails")
    write(top='strategies = ["x=faulty.py"]', name="fails")
    write(top="playres = 2", name="typo")
    names = []
    codes = {"good": 0, "open": 3, "moved": 1, "missing": 4, "fails": 5, "typo": 2}
    for name, code in codes.items():
        names.insert(len(names) // 2, f"{name}.toml")
        done = command(f"check {' '.join(names)} --json --no-report --junit j.xml")
        assert done.exit_code == code, done.output
    data = json.loads(done.stdout)
    assert data["verdict"] == "error"
    assert len(data["files"]) == 6
    verdicts = [claim["verdict"] for claim in data["claims"][:7]]
    assert verdicts == ["error"] * 4 + ["drift", "inconclusive", "pass"]
    assert {row["file"] for row in data["checks"]} == {"good.toml", "open.toml", "moved.toml"}
    assert done.stderr.count("Error: ") == 3
    totals = ElementTree.parse("j.xml").getroot().attrib
    assert (totals["tests"], totals["failures"], totals["errors"]) == ("11", "2", "3")


def test_a_missing_baseline_reaches_the_ci_files_too():
    done = command(f"check {write()} --junit out/j.xml --markdown out/m.md")
    assert (done.exit_code, done.stdout) == (4, "")
    assert "Run `simbalance baseline pig.toml`" in done.stderr
    assert "Run `simbalance baseline pig.toml`" in Path("out/m.md").read_text("utf-8")
    assert ElementTree.parse("out/j.xml").find(".//error").get("type") == "BaselineError"


def test_another_baseline_can_be_chosen():
    assert command(f"baseline {write()} --baseline old/v1.json --set head_start.1=8").exit_code == 0
    done = command("check pig.toml --baseline old/v1.json --no-report")
    assert done.exit_code == 1
    assert "`simbalance baseline pig.toml --baseline old/v1.json`" in done.stdout
    assert command("check pig.toml pig.toml --baseline old/v1.json").exit_code == 2


def test_a_forgotten_value_does_not_destroy_an_experiment():
    before = Path(write()).read_text()
    assert command("check --junit pig.toml other.toml").exit_code == 2
    assert Path("pig.toml").read_text() == before


def test_the_plot_is_drawn_when_there_is_something_to_see_and_names_stay_text():
    name = "<b>[red]$x$ | @all \x07"
    file = recorded(f"{SEATS}[variants.a]\n[variants.{json.dumps(name)}]\n")
    done = command(f"check {file} --set head_start.1=8 --junit j.xml --markdown m.md")
    assert (done.exit_code, done.stderr) == (1, "")
    assert "<b>[red]$x$ | @all" in done.stdout
    assert r"\<b\>\[red\]\$x\$ \| \@all" in Path("m.md").read_text("utf-8")
    assert "<b>[red]" in ElementTree.parse("j.xml").findall(".//testcase")[-1].get("name")
    assert Path("runs/check/figures/drift.png").read_bytes().startswith(b"\x89PNG")
    assert command(f"check {file}").exit_code == 0
    assert not list(Path("runs/check").rglob("*.*"))


def test_the_assertion_for_pytest():
    file = recorded()
    assert simbalance.assert_no_drift(file).verdict == "pass"
    with pytest.raises(AssertionError, match=r"win\.seat\.1 .* DRIFT"):
        simbalance.assert_no_drift(file, settings=HEAD_START)
    with pytest.raises(AssertionError, match="Drift gate: inconclusive"):
        simbalance.assert_no_drift(file, seed=1, budget=10)
    assert not Path("runs").exists()


def test_many_changes_are_spread_over_sentences():
    changes = {"target": 21, "head_start.1": 8, "strategy.default.at": 19}
    result = check(recorded(), settings=changes, max_rounds=99)
    assert all(change in told(result) for change in result.to_json()["files"][0]["changes"])
    assert len(result.to_json()["files"][0]["changes"]) == 4
    assert told(result).count(". Also ") == 2  # the head starts alone hold eight figures


def test_a_newly_watched_metric_does_not_keep_the_others_from_being_checked():
    file = recorded()
    write(SEATS + '"turns.mean" = 1')
    with pytest.raises(BaselineError, match=r"no estimate of turns\.mean.* 2 other checks: pass"):
        check(file)
    moved = check(file, settings=HEAD_START)
    assert (moved.exit_code, moved.checks.height) == (1, 2)
    assert "Not checked: the baseline has no estimate of turns.mean" in told(moved)


def test_each_junit_case_begins_with_its_own_sentence_and_has_a_time():
    check(recorded(), settings=HEAD_START, junit="j.xml")
    root = ElementTree.parse("j.xml").getroot()
    for seat, failure in zip((1, 2), root.iter("failure"), strict=True):
        first, *others = failure.text.splitlines()
        assert first == failure.get("message")
        assert f"win share of seat {seat} went" in first
        assert "head_start" in others[0]
    times = [float(case.get("time")) for case in root.iter("testcase")]
    assert 0 < sum(times) == pytest.approx(float(root.get("time")), abs=0.002)


# From junit-10.xsd of Jenkins' xUnit plugin: the attributes needed and allowed, and the children.
JENKINS = {
    "testsuites": ("", "name time tests failures errors", "testsuite"),
    "testsuite": ("name tests failures errors", "time skipped", "testcase"),
    "testcase": ("name", "time classname", "failure error skipped system-out"),
    "failure": ("", "type message", ""),
    "error": ("", "type message", ""),
    "skipped": ("", "type message", ""),
    "system-out": ("", "", ""),
}


def test_junit_keeps_to_jenkins_schema_and_no_two_cases_read_alike():
    gate = SEATS + '"turns.mean" = 0.5\n' + limit("turns.p95", max=30)
    check(recorded(gate), "missing.toml", settings=HEAD_START, junit="j.xml")
    root = ElementTree.parse("j.xml").getroot()
    assert {element.tag for element in root.iter()} == set(JENKINS)
    for element in root.iter():
        needed, allowed, children = (set(names.split()) for names in JENKINS[element.tag])
        assert needed <= set(element.attrib) <= needed | allowed
        assert {child.tag for child in element} <= children
    openings = [body.text.splitlines()[0] for (body,) in root.iter("testcase")]
    assert len(set(openings)) == 5
