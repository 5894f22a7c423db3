import json
import shutil
from pathlib import Path

import pytest

import simbalance
from simbalance import BaselineError, InputError
from simbalance.questions.gate import recording
from tests.questions.gate.files import SEATS, check, claims, limit, recorded, write
from tests.questions.gate.test_error_rates import shift

FILE = Path("pig.baseline.json")


def test_the_usual_gate_is_played_until_every_error_is_a_tenth_of_its_tolerance():
    Path("pig.toml").write_text('game = "pig"')
    simbalance.baseline("pig.toml")
    (cell,) = json.loads(FILE.read_text())["cells"]
    metrics = cell["metrics"]
    assert list(metrics) == ["win.seat.1", "win.seat.2", "turns.mean", "outcome.unfinished"]
    assert all(kept["se"] <= kept["tolerance"] / 10 for kept in metrics.values())
    assert cell["blocks"] == 250_000
    # The exact values for hold-at-20.
    assert metrics["win.seat.1"]["estimate"] == pytest.approx(0.534698, abs=0.004)
    assert metrics["turns.mean"]["tolerance"] == pytest.approx(0.02 * 19.86662, abs=0.001)


def test_the_file_depends_on_neither_the_folder_nor_the_workers(tmp_path):
    simbalance.baseline(write(), jobs=1)
    Path("elsewhere").mkdir()
    simbalance.baseline(tmp_path / write(name="elsewhere/pig"), jobs=2)
    assert FILE.read_bytes() == ("elsewhere" / FILE).read_bytes()
    assert len(FILE.read_bytes()) < 2000


@pytest.mark.parametrize("name", ["pig", "raft"])
def test_format_1_as_first_written_still_passes_by_its_digests_and_on_other_luck(name):
    """The raft watches leaders, in games that nobody wins too, and a constant fraction."""
    shutil.copytree(Path(__file__).with_name("format_1"), ".", dirs_exist_ok=True)
    result = check(f"{name}.toml")
    assert result.verdict == "pass"
    assert result.checks["identical"].all()
    assert result.to_json()["files"][0]["changes"] == []
    afresh = check(f"{name}.toml", seed=1)
    assert (afresh.verdict, afresh.checks["identical"].any()) == ("pass", False)


def test_run_again_it_shows_what_moved():
    recorded()
    written = FILE.read_bytes()
    assert claims(simbalance.baseline("pig.toml"))[0]["verdict"] == "unchanged"
    assert FILE.read_bytes() == written
    result = simbalance.baseline("pig.toml", settings={"head_start.1": 8})
    whole, *seats = claims(result)
    assert [claim["verdict"] for claim in (whole, *seats)] == ["renewed", "moved", "moved"]
    (first,) = (claim for claim in seats if claim["metric"] == "win.seat.1")
    assert first["low"] < shift(8) < first["high"]
    assert result.to_json()["changes"] == ["head_start from [0,0,0,0] to [8,0,0,0]"]


def test_another_python_neither_touches_the_file_nor_blames_the_code(monkeypatch):
    def elsewhere(cell, experiment, setup_of=recording.setup_of):
        return setup_of(cell, experiment).model_copy(update={"code": {"game": "other"}})

    with monkeypatch.context() as patch:
        patch.setattr(recording, "CODE_DIGESTS_BY", "Python 3.99")
        patch.setattr(recording, "setup_of", elsewhere)
        file = recorded()
    written = FILE.read_bytes()
    assert not simbalance.baseline(file).to_json()["written"]
    assert FILE.read_bytes() == written
    assert len(check(file).findings) == 1
    changed = check(file, settings={"target": 21})
    assert changed.to_json()["files"][0]["changes"] == ["target from 20 to 21"]
    assert "may have changed too: the baseline was made with Python 3.99" in changed.findings[1]


def test_too_few_games_are_played_only_on_demand_and_with_a_warning():
    file = write(top="games = 500")
    assert simbalance.baseline(file).to_json()["games"] == 10_000
    data = simbalance.baseline(file, games=500).to_json()
    assert (data["games"], data["games_needed"]) == (500, 10_000)
    assert "It takes about 10,000" in data["findings"][-1]
    assert "It takes about 10,000" in check(file).findings[-1]


def test_a_broken_limit_is_pointed_out():
    result = simbalance.baseline(write(SEATS + limit("win.seat.1", max=0.5)))
    assert [(claim["verdict"], claim["reference"]) for claim in claims(result)] == [
        ("new", None),
        ("drift", 0.5),
    ]


def test_patterns_need_to_fit_only_some_cells():
    file = recorded('[gate]\n"win.seat.2" = 0.05\n"margin.*" = 3\n', top="players = [1, 2]")
    checks = check(file).checks
    assert set(checks["players"]) == {2}
    assert set(checks["metric"]) == {"win.seat.2", "margin.mean", "margin.p50", "margin.p90"}


def test_the_most_specific_pattern_wins():
    file = recorded('[gate]\n"win.seat.2" = 0.07\n"win.*" = 0.05\n')
    assert check(file).checks["tolerance"].to_list() == [0.07, 0.05]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ('[gate]\n"win.saet.*" = 0.05', 'line 5: pig has no metric that matches "win.saet'),
        ('[gate]\n"win.seat.*" = "2%"', "line 5: .* is ambiguous"),
        ('[gate]\n"win.seat.*" = 2', "One point is 0.01"),
        ('[gate]\n"turns.mean" = 0', "a tolerance above 0"),
        ('[gate]\n"turns.mean" = "lots"', "a tolerance above 0"),
        ('[gate]\n"turns.p50" = "2%"', "steps of 1, .* could never pass"),
        ('[gate]\n"turns.max" = 5', "an extreme"),
        ('[gate]\n"tiebreak.sd" = "5%"', "may be 0"),
        ('[gate]\n"win.seat.1" = 0.0005', "needs about [0-9,]{10,} games"),
        ('players = 1\n[gate]\n"margin.mean" = 1', "No game gives a value"),
        (limit("win.seat.*"), "line 4: .* needs a min, a max or both"),
        (limit("win.seat.*", max=30), "For 30%, write 0.30"),
        (limit("win.seat.*", min=0.4, max=0.3), "Swap them"),
        (limit("outcome.unfinished", max=0), "Leave some room"),
        (limit("win.seat.*", max=0.3, players=3), "players = 3, which is not played"),
        (limit("win.seat.3", max=0.3), 'no metric "win.seat.3"'),
    ],
)
def test_what_could_never_be_decided_is_refused(tables, message):
    with pytest.raises(InputError, match=message):
        simbalance.baseline(write(tables))
    assert not FILE.exists()


def test_it_never_writes_over_a_file_of_another_kind():
    Path("cards.json").write_text("[]")
    with pytest.raises(InputError, match="is no baseline"):
        simbalance.baseline(write(), baseline="cards.json")
    assert Path("cards.json").read_text() == "[]"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: "", "damaged"),
        (lambda text: text[:300], "damaged"),
        (lambda text: "[1]", "damaged"),
        (lambda text: '{"format": 1}', "damaged"),
        (lambda text: f"<<<<<<< HEAD\n{text}", "damaged"),
        (lambda text: text.replace('"estimate": 0.6', '"estimate": 0.7'), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "in format 2.* Upgrade"),
    ],
)
def test_a_spoilt_baseline_is_refused_and_can_be_renewed(spoil, message):
    file = recorded()
    FILE.write_text(spoil(FILE.read_text()))
    with pytest.raises(BaselineError, match=f"{message}.*`simbalance baseline pig.toml`"):
        check(file)
    assert claims(simbalance.baseline(file))[0]["verdict"] == "replaced"


def test_a_formatter_or_windows_does_no_damage():
    file = recorded()
    content = json.loads(FILE.read_text().replace("10.0", "10"))
    FILE.write_text(json.dumps(content, indent=4, sort_keys=True), "utf-8-sig", newline="\r\n")
    assert check(file).verdict == "pass"
