"""One small use of every command and of every dependency, through the real program.

`make lowest-test` runs it with the oldest versions that `pyproject.toml` admits.
"""

import json

import pytest

import simbalance
from tests.processes import finish, start

pytestmark = pytest.mark.tour

INTERPRETED = "def choose(state, moves, me):\n    return int(eval('state.turn_total >= 20'))\n"
GATE = 'game = "pig"\n[gate]\n"turns.mean" = "5%"\n'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exit_code(command):
    code, _, err = finish(start(*command.split(), cwd="."))
    assert "Traceback" not in err
    assert "not expected" not in err, err
    return code


def test_help_and_bad_usage():
    assert [exit_code(words) for words in ("--help", "run -h", "--version")] == [0, 0, 0]
    assert [exit_code(words) for words in ("run", "run pig --nothing", "run pog")] == [2, 2, 2]


def test_a_run_is_reported_exported_and_replayed(tmp_path):
    assert exit_code("run pig -n 500 -p 2,3 --checkpoints -o out") == 0
    assert (tmp_path / "out" / "report.html").stat().st_size > 10_000
    assert simbalance.load("out").to_pandas("games").shape[0] == 1000
    assert simbalance.export("out").to_json()["files"]
    assert simbalance.replay("out", 7).to_json()["matches_row"]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("length", {"games": 300}),
        ("sweep", {"games": 300, "vary": {"target": "20,30,40"}}),
        ("tournament", {"games": 300, "strategies": ["default", "random", "hold:at=5"]}),
        ("audit", {"budget": "20k", "settings": {"target": 20}}),
        ("tune", {"budget": "100k", "vary": {"target": "5..400"}, "goals": {"turns.mean": 8}}),
    ],
)
def test_each_question_writes_its_report(command, options):
    result = getattr(simbalance, command)("pig", jobs=1, **options)
    assert result.findings
    assert result.report.stat().st_size > 10_000
    json.dumps(result.to_json(), allow_nan=False)


def test_the_gate_passes_and_finds_drift(tmp_path):
    (tmp_path / "gate.toml").write_text(GATE)
    simbalance.baseline("gate.toml")
    assert exit_code("check gate.toml --no-report") == 0
    assert exit_code("check gate.toml --no-report --set target=50") == 1


def test_a_new_game_passes_verify():
    simbalance.new("game", "mine")
    assert simbalance.verify("mine.py", games=1, players=2).exit_code == 0


def test_threads_processes_and_a_cluster_give_the_same_rows(tmp_path):
    from distributed import LocalCluster

    (tmp_path / "slow.py").write_text(INTERPRETED)

    def rows(out, **options):
        return simbalance.run(
            "pig", strategies="slow.py", games=40, report=False, out=out, **options
        )

    alone = rows("alone", jobs=1).seats
    assert rows("processes", jobs=2).seats.equals(alone)
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        assert rows("cluster", scheduler=cluster.scheduler_address).seats.equals(alone)
