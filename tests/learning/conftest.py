from pathlib import Path

import pytest

import simbalance

RIDDLE = Path(__file__).parents[1] / "samples" / "riddle.py"
SHORT_PIG = {"settings": {"target": 30}, "games": 400, "jobs": 1, "report": False}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Players are kept there too, so that none is at hand from an earlier test."""
    monkeypatch.chdir(tmp_path)
    for module in ("trained", "trainer"):
        monkeypatch.setattr(f"simbalance.runs.{module}.cache_folder", lambda: tmp_path / ".cache")


@pytest.fixture(scope="session")
def pig(tmp_path_factory):
    """A player of Pig to 30, taught by a timid teacher: its file, and the training's result."""
    folder = tmp_path_factory.mktemp("pig")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        options = SHORT_PIG | {"report": True}
        result = simbalance.train("pig", strategies="hold:at=4", budget=4_000, **options)
        found = result.to_json()
    return folder / found["file"], found
