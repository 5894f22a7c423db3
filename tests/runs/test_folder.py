"""A results folder is resumed and extended, and never mixed into or silently short."""

import errno
import json
import shutil
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import simbalance
from simbalance import InputError, RunError
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import open_runner
from tests.processes import chunk_files, finish, same_rows, start, stored_rows


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pig(games=3000, **options):
    return simbalance.run("pig", games=games, **{"report": False} | options)


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_larger_n_adds_only_the_missing_games():
    small = pig(1000, players=[2, 3])
    before = {path: path.stat().st_mtime_ns for path in chunk_files(small.out)}
    large = pig(2500, players=[2, 3])
    assert large.out == small.out
    assert all(path.stat().st_mtime_ns == written for path, written in before.items())
    assert large.games.height == large.games["game_id"].n_unique() == 5000
    assert large.games.filter(pl.col("block") < 1000).equals(small.games)
    assert same_rows(large.out, pig(2500, players=[2, 3], out="fresh").out)


def test_a_smaller_n_reports_the_first_n_and_keeps_the_rest():
    pig(5000, players=[2, 3], checkpoints=True)
    fewer = pig(777, players=[2, 3], checkpoints=True)
    fresh = pig(777, players=[2, 3], checkpoints=True, out="fresh")
    for table in ("games", "seats", "checkpoints", "estimates"):
        assert fewer.scan(table).collect().equals(fresh.scan(table).collect())
    assert simbalance.load(fewer.out).games.height == 10_000


def test_games_are_rounded_up_to_whole_blocks():
    result = pig(7, players=3, strategies=["hold:at=10", "hold:at=20", "random"])
    assert result.games["block"].to_list() == [0] * 6 + [1] * 6
    assert result.seats.group_by("seat", "strategy").len()["len"].to_list() == [4] * 9


def test_the_folder_name_covers_the_experiment_but_not_its_size_or_pace():
    usual = pig(10).out
    assert pig(20, jobs=1, seconds_per_turn=3, settings={"target": "100"}).out == usual
    changes = [
        {"seed": 1},
        {"settings": {"target": 99}},
        {"strategies": "default:at=21"},
        {"max_rounds": 999},
        {"players": 3},
    ]
    assert len({usual, *(pig(10, **change).out for change in changes)}) == 6


def test_another_experiment_is_refused_and_overwrite_spares_the_users_files():
    pig(out="here", report=True)
    for name in ("notes.txt", "games/mine.parquet"):
        Path("here", name).write_text("mine")
    before = snapshot("here")
    with pytest.raises(InputError, match=r"another experiment \(it differs in seed\).*--overwrite"):
        pig(out="here", seed=2)
    assert snapshot("here") == before
    replaced = pig(100, out="here", seed=2, overwrite=True)
    assert replaced.games.equals(pig(100, seed=2).games)
    assert simbalance.load("here").games.height == 100
    assert Path("here/notes.txt").read_text() == Path("here/games/mine.parquet").read_text()
    assert not Path("here/report.html").exists()


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "report.html"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_folder_of_the_users_own_is_never_touched(name, overwrite):
    Path("mine").mkdir()
    Path("mine", name).write_text('{"format": 1}')
    with pytest.raises(InputError, match="did not write"):
        pig(out="mine", overwrite=overwrite)
    assert snapshot("mine") == {Path("mine", name): b'{"format": 1}'}


@pytest.mark.parametrize("out", ["file", "file/inside"])
def test_an_unwritable_folder_is_bad_input(out):
    Path("file").write_text("x")
    with pytest.raises(InputError, match=r"Cannot write to file.*--out"):
        pig(out=out)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("table", ["games", "seats"])
@pytest.mark.parametrize(
    "harm", [Path.unlink, flip_a_bit, lambda path: path.write_bytes(path.read_bytes()[:-9])]
)
def test_a_harmed_chunk_is_never_left_out_of_a_total(table, harm, capsys):
    folder = pig().out
    shutil.copytree(folder, "sound")
    harm(sorted((folder / table).iterdir())[-1])
    with pytest.raises(InputError, match=r"lacks [\d,]+ games.*simbalance run pig -n 3000"):
        simbalance.load(folder)
    pig(1)
    assert "played again" in capsys.readouterr().err
    assert same_rows(folder, Path("sound"))


def test_a_full_disk_loses_nothing(monkeypatch):
    write, calls = Path.write_bytes, []

    def fill_up(path, content):
        calls.append(path)
        if len(calls) > 6:
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        with pytest.raises(RunError, match=r"No space left.*same command"):
            pig(100_000, out="full")
    kept = chunk_files(Path("full"))
    assert len(kept) == 2
    pig(100_000, out="full")
    assert all(path.exists() for path in kept)
    assert same_rows(Path("full"), pig(100_000).out)


def test_too_little_disk_is_noticed_before_the_run(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=5_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(InputError, match="5 MB free"):
        pig("10M", out="big")
    assert not chunk_files(Path("big"))


def test_a_second_process_on_a_folder_is_refused(tmp_path):
    experiment = make_experiment("pig", {"out": "busy"})
    with open_runner(Planner(experiment).cells(), experiment):
        code, _, err = finish(start("run", "pig", "-o", "busy", cwd=tmp_path))
    assert code == 2
    assert "Another simbalance is writing" in err


def test_a_newer_format_is_refused_by_name():
    manifest = pig(10).out / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        simbalance.load(manifest.parent)


def test_other_tools_read_the_tables_directly():
    result = pig(50, vary={"target": "20,30"}, out="a [b] café")
    games = pd.read_parquet(result.out / "games")
    start = ["variant", "players", "lineup", "setting_target", "game_id", "block"]
    assert list(games.columns[:11]) == [*start, "outcome", "rounds", "turns", "decisions", "margin"]
    assert games.groupby("variant")["setting_target"].mean().to_dict() == {
        "target=20": 20,
        "target=30": 30,
    }
    assert list(result.to_pandas("seats").columns[6:11]) == [
        *("seat", "strategy", "win_share", "rank", "score")
    ]
    shutil.copytree(result.out, "plain")
    assert stored_rows(Path("plain"))[1].equals(result.seats)


def test_a_capped_game_is_kept_as_unfinished():
    result = pig(200, max_rounds=2, settings={"target": 1000})
    assert result.games["outcome"].to_list() == ["unfinished"] * 200
    assert set(result.games["rounds"]) == {2}
    assert set(result.games["turns"]) == {4}
    assert result.seats["win_share"].sum() == 0
