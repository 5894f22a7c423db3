import dataclasses

import pytest

from simbalance.games.classic import pig
from simbalance.runs.loading.catalog import game_names
from tests.golden import playthroughs
from tests.golden.playthroughs import needs_new_version, path_of, playthrough


@pytest.mark.parametrize("name", game_names())
def test_the_rules_play_as_they_did(name):
    stored, now = path_of(name).read_text("utf-8"), playthrough(name)
    assert not needs_new_version(stored, now), "Raise the game's `version`, then `make golden`."
    assert now.splitlines() == stored.splitlines(), "If this is meant, run `make golden`."


def test_changed_rules_are_not_stored_under_the_old_version(tmp_path, monkeypatch):
    stored = tmp_path / "pig.txt"
    stored.write_text(playthrough("pig"))
    monkeypatch.setattr(playthroughs, "path_of", lambda name: stored)
    monkeypatch.setattr(playthroughs, "game_names", lambda: ["pig"])

    changed = dataclasses.replace(pig.GAME, variants=[{"target": 50}])
    monkeypatch.setattr(pig, "GAME", changed)
    with pytest.raises(SystemExit, match="Raise the `version` of pig"):
        playthroughs.regenerate(same_rules=False)

    monkeypatch.setattr(pig, "GAME", dataclasses.replace(changed, version=99))
    playthroughs.regenerate(same_rules=False)
    assert stored.read_text().startswith("Pig, rules version 99")
