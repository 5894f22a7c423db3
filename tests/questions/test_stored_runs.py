"""What can be done with a results folder without playing: compare, report and export."""

import csv
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import simbalance
from simbalance import InputError


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(out, game="pig", **options):
    return simbalance.run(game, **{"games": 300, "out": out, "report": False} | options)


def test_two_stored_runs_compare_as_two_variants_would():
    stored("before", players=[2, 3])
    stored("after", players=[3, 2], settings={"target": 60})
    found = simbalance.compare("before", "after", report=False)
    together = simbalance.compare("pig", "target=60", players=[2, 3], games=300, report=False)

    def numbers(result):
        return result.differences.drop("variant", "against").sort("players", "metric")

    assert numbers(found).equals(numbers(together))
    assert set(found.differences["variant"]) == {"after"}
    assert "Changed from before to after: target from 100 to 60." in found.to_json()["basis"]


def test_runs_on_other_seeds_and_with_other_players_say_so():
    stored("a", strategies="hold")
    stored("b", strategies="random", seed=1, games=500)
    result = simbalance.compare("a", "b", out="ab")
    basis = " ".join(result.to_json()["basis"])
    assert "share no luck" in basis and "the line-up from hold to random" in basis
    assert result.report == Path("ab/report.html") and result.report.exists()


def test_runs_that_do_not_correspond_are_refused():
    stored("two")
    stored("three", players=3)
    stored("other", "chutes_and_ladders")
    for arguments, options, message in [
        (("two", "three"), {}, "No cell of three corresponds"),
        (("two", "other"), {}, "two runs of one game"),
        (("two",), {}, "two different results folders"),
        (("two", "missing"), {}, "missing is not a results folder"),
        (("pig", "two"), {}, "two is a results folder, but pig is not"),
        (("two", "three"), {"seed": 0}, "seed does not apply"),
    ]:
        with pytest.raises(InputError, match=message):
            simbalance.compare(*arguments, **options)
    assert not Path("runs").exists()


def test_a_report_is_rebuilt_for_the_same_question_and_at_any_pace():
    first = simbalance.length("pig", players=2, games=300, out="run")
    written = Path("run/report.md").read_text()
    Path("run/report.md").unlink()
    assert simbalance.report("run").findings == first.findings
    assert Path("run/report.md").read_text() == written
    slower = simbalance.report("run", seconds_per_turn=60, out="slower")
    medians = dict(slower.estimates.select("metric", "estimate").iter_rows())
    assert medians["minutes.p50"] == medians["turns.p50"]
    assert Path("run/report.md").read_text() == written
    assert simbalance.load("run").findings == first.findings


def test_nothing_of_the_users_is_replaced():
    stored("run")
    Path("mine").mkdir()
    for name in ("report.md", "games.csv"):
        Path("mine", name).write_text("my,own\n1,2\n")
    for write in (simbalance.report, simbalance.export):
        with pytest.raises(InputError, match="simbalance did not write"):
            write("run", out="mine")
    assert {path.read_text() for path in Path("mine").iterdir()} == {"my,own\n1,2\n"}
    with pytest.raises(InputError, match="own rows"):
        simbalance.export("run", out="run/games", format="parquet")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_an_export_holds_every_table_and_can_be_repeated(kind):
    result = stored("run", checkpoints=True, vary={"target": [30, 40]})
    simbalance.export("run", format=kind)
    files = simbalance.export("run", format=kind.upper()).to_json()["files"]
    names = ["games", "seats", "checkpoints", "estimates", "differences", "effects"]
    assert files == [f"run/export/{name}.{kind}" for name in names]
    for name, file in zip(names, files, strict=True):
        table = result.scan(name).collect()
        read = pl.read_csv(file, schema=table.schema) if kind == "csv" else pl.read_parquet(file)
        assert read.equals(table)


def test_no_cell_of_a_csv_is_a_formula():
    names = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "\t=1", 'Zoë, "the" first']
    variants = {name: {"target": 20 + n} for n, name in enumerate(names)}
    stored("run", games=5, variants=variants, strategies=["@x=hold", "hold"])
    cells = set()
    for file in simbalance.export("run").to_json()["files"]:
        with Path(file).open(newline="", encoding="utf-8") as opened:
            cells |= {cell for line in csv.reader(opened) for cell in line}
    assert {f"'{name}" for name in [*names[:-1], "@x"]} | {names[-1]} <= cells
    for cell in cells:
        if cell.lstrip().startswith(("=", "+", "-", "@")):
            assert float(cell) <= 0


def test_a_change_of_pace_or_of_mistakes_is_named():
    stored("a", strategies="hold")
    stored("b", strategies="hold", seconds_per_turn=30, settings={"strategy.hold.mistakes": 0.5})
    basis = simbalance.compare("a", "b", report=False).to_json()["basis"]
    assert "Changed from a to b: the strategy hold; the pace from 10 to 30 seconds a turn." in basis


def test_audits_compare_in_the_cells_that_both_played():
    simbalance.audit("pig", budget=2_000, out="a", report=False)
    shutil.copytree("a", "b")
    assert set(simbalance.compare("a", "b", report=False).differences["estimate"]) <= {0, None}


def test_the_stored_command_gives_all_the_stored_games():
    for games, most in [(300, 300), (100, 300), (400, 400)]:
        stored("run", games=games)
        assert json.loads(Path("run/manifest.json").read_text())["command"].endswith(f"-n {most}")


def test_the_time_to_play_follows_the_pace_too():
    stored("quick", seconds_per_turn=10)
    stored("slow", seconds_per_turn=30, settings={"target": 50})
    findings = " ".join(simbalance.compare("quick", "slow", report=False).findings)
    assert "gets shorter by" in findings and "minutes more, at a guessed pace." in findings


def test_a_sweep_of_many_cells_gives_each_its_own_rows_even_once_its_folder_is_gone(tmp_path):
    options = {"vary": {"target": "10..45"}, "players": [2, 3], "games": 30, "report": False}
    result = simbalance.sweep("pig", out=tmp_path / "sweep", **options)
    means = result.seats.group_by("variant", "players").agg(pl.col("score").mean())
    expected = {(variant, players): mean for variant, players, mean in means.rows()}
    assert len(expected) == 72 and result.findings
    shutil.rmtree(result.out)
    found = result.estimates.filter(metric="score.mean").select("variant", "players", "estimate")
    assert {row[:2]: row[2] for row in found.rows()} == pytest.approx(expected)
    for change in result.differences.filter(metric="score.mean").to_dicts():
        now, before = (expected[change[key], change["players"]] for key in ("variant", "against"))
        assert change["estimate"] == pytest.approx(now - before)
    assert result.differences.filter(metric="score.mean").height == 70
