"""A refused command leaves a results folder as it was, and `--overwrite` leaves nothing stale."""

import shutil
from pathlib import Path

import pytest

import simbalance
from simbalance import InputError, RunError
from simbalance.runs.workers import runner

SMALL = {"games": 200, "jobs": 1, "report": False, "out": "kept"}


@pytest.fixture(autouse=True)
def stored_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simbalance.run("pig", **SMALL)
    simbalance.export("kept")
    Path("kept/report.html").write_text("the old report")


def snapshot(folder="kept"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != ".lock"}


@pytest.fixture
def small_disk(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=5_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("run", {"games": "10e9"}),
        ("run", {"games": None, "precision": 0.0002, "seed": 1}),  # refused after some games
        ("length", {"games": "10e9"}),
        ("sweep", {"games": "1e9", "vary": {"target": "10,20"}}),
        ("tournament", {"games": "1e9", "strategies": ["default", "random"]}),
        ("length", {"games": "10e9", "players": 2, "overwrite": False}),
    ],
)
def test_nothing_is_lost_for_want_of_room(small_disk, command, options):
    before = snapshot()
    with pytest.raises(InputError, match="5 MB free"):
        getattr(simbalance, command)("pig", **SMALL | {"overwrite": True} | options)
    assert snapshot() == before


@pytest.mark.parametrize("error", [RunError("no workers"), KeyboardInterrupt()])
def test_nothing_is_lost_if_play_never_begins(monkeypatch, error):
    def fail(work):
        raise error

    before = snapshot()
    monkeypatch.setattr(runner, "interruptibly", fail)
    with pytest.raises(type(error)):
        simbalance.run("pig", **SMALL, seed=1, overwrite=True)
    assert snapshot() == before


def test_a_refused_command_does_not_claim_a_new_folder(small_disk):
    with pytest.raises(InputError, match="5 MB free"):
        simbalance.run("pig", **SMALL | {"games": "10e9", "out": "new"})
    assert simbalance.run("pig", **SMALL | {"seed": 1, "out": "new"}).games.height == 200


def test_overwrite_clears_the_old_exports_but_not_the_users_files():
    shutil.copy("kept/export/games.csv", "kept/export/my games.csv")
    Path("kept/export/effects.csv").write_text("mine\n")
    simbalance.run("pig", **SMALL, seed=1, overwrite=True)
    assert {path.name for path in Path("kept/export").iterdir()} == {"my games.csv", "effects.csv"}
    names = {path.name for path in Path("kept").iterdir()}
    assert names - {".lock"} == {"export", "games", "seats", "manifest.json"}


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "writ', b"[]", b"\xff\0", None])
def test_overwrite_clears_a_damaged_manifest(content):
    manifest = Path("kept/manifest.json")
    manifest.unlink() if content is None else manifest.write_bytes(content)
    before = snapshot()
    with pytest.raises(InputError, match="--overwrite"):
        simbalance.run("pig", **SMALL)
    assert snapshot() == before
    simbalance.run("pig", **SMALL | {"games": 50}, overwrite=True)
    assert simbalance.load("kept").games.height == 50


def test_a_refused_check_keeps_the_files_of_the_last_one():
    Path("last.xml").write_text("last")
    with pytest.raises(InputError, match="would be overwritten"):
        simbalance.check("a.toml", junit="last.xml", markdown="b.toml")
    assert Path("last.xml").read_text() == "last"
