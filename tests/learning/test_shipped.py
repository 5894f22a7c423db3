"""The players that come with the games."""

import pytest

import simbalance
from simbalance.runs import trained
from simbalance.runs.loading.catalog import SHIPPED_STRATEGIES
from tests.learning.test_trained import cells_of

COUNTS = {"imhotep": [2, 3, 4], "egyptians": [2, 3, 4], "ankh": [2, 3, 4, 5], "pig": [2]}


@pytest.mark.parametrize("game", COUNTS)
def test_every_player_count_has_one_that_fits(game):
    assert all(map(trained.at_hand, cells_of(game, players=COUNTS[game])))


def test_every_layout_of_imhotep_is_known_in_either_spelling():
    by_site = {site: ["A", "B"] for site in ("market", "pyramid", "temple", "burial", "obelisks")}
    assert all(map(trained.at_hand, cells_of("imhotep", vary=by_site)))
    assert all(map(trained.at_hand, cells_of("imhotep", vary={"sides": ["B", "ABBAB"]})))
    assert not trained.at_hand(cells_of("imhotep", settings={"wrath": True})[0])


def test_they_take_at_most_15_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED_STRATEGIES.glob("*/*.npz")) <= 15e6


def test_imhoteps_player_beats_its_teacher_on_both_sides():
    options = {"strategies": ["trained", "default"], "games": 400, "report": False}
    result = simbalance.run("imhotep", vary={"sides": ["A", "B"]}, **options)
    assert result.estimates.filter(metric="win.strategy.trained")["low"].min() > 0.25
