"""A long run's tallies spare the reading of its rows, and change no figure."""

import shutil

import pytest

import simbalance
from simbalance.runs.store.chunks import WINDOWS, Run

OPTIONS = {"strategies": ["hold:at=12", "default"], "settings": {"target": 30}, "report": False}
ASKED = {"columns": {"third": "score / 3"}, "metrics": ["third.sd", "third.p90 where busts > 1"]}


@pytest.fixture
def rows_read(monkeypatch):
    """The furthest block of each reading."""
    stops, read = [], Run.read

    def noted(run, cell, table, start, stop, columns=None):
        stops.append(stop)
        return read(run, cell, table, start, stop, columns)

    monkeypatch.setattr(Run, "read", noted)
    return stops


def play(out, games, **more):
    return simbalance.run("pig", games=games, out=out, **OPTIONS, **ASKED, **more)


def test_a_stored_run_is_answered_from_its_tallies_just_as_from_its_rows(tmp_path, rows_read):
    played = play(tmp_path, 330_000)
    rows_read.clear()
    from_tallies = simbalance.load(tmp_path).to_json()
    assert max(rows_read) <= 50_000  # the first 100,000 games, for the intervals of percentiles
    mean = played.estimates.filter(metric="score.mean")["estimate"].item()
    assert mean == pytest.approx(played.seats["score"].mean(), rel=1e-12)

    shutil.rmtree(tmp_path / WINDOWS)
    assert simbalance.load(tmp_path).to_json() == from_tallies == played.to_json()
    assert max(rows_read) == 165_000


def test_tallies_follow_a_run_that_grows_or_is_cut_short_or_damaged(tmp_path):
    def estimates(folder, games, **more):
        return play(tmp_path / folder, games, **more).to_json()["estimates"]

    short = estimates("grown", 150_000)
    next((tmp_path / "grown" / WINDOWS).iterdir()).write_bytes(b"damaged")
    loaded = simbalance.load(tmp_path / "grown")
    assert estimates("grown", 260_000) == estimates("whole", 260_000, jobs=1)
    assert estimates("grown", 150_000) == short == loaded.to_json()["estimates"]
    assert len(list((tmp_path / "grown" / WINDOWS).iterdir())) == 3
