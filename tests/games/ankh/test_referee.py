"""The naive referee checks the legal moves and every event of compiled games."""

from collections import Counter
from dataclasses import replace

import pytest

from simbalance.kit import Playthrough
from tests.games.ankh.referee import STEP_OF, Referee
from tests.games.ankh.tables import table
from tests.naive.ankh_position import Readings

OTHER_READINGS = Readings(
    tracks="long_unlock",
    top=30,
    last_red=18,
    first_seat_on_top=False,
    plague_before_build=False,
    auction_per_card=True,
    drought_strength=2,
    trap_from_each_opponent=True,
    push_across_borders=False,
    guardian_unlocks=(2, 4, 6),
    second_action_optional=True,
)
OTHER_SETTINGS = {
    "extra_track_spaces": [1, 1, 1, 1],
    "winning_devotion": 30,
    "last_red_space": 18,
    "starts_on_top": "last_seat",
    "build_before_plague": True,
    "auction_per_plague": True,
    "card_strength": {"drought": 2},
    "anubis_traps": "one_per_opponent",
    "satet_pushes_across_borders": False,
    "guardian_unlocks": [2, 4, 6],
    "scenario": "middle_kingdom_alternative",
    "second_action_optional": True,
}
SPHINXES = {"pharaoh": True, "sphinxes": True}
VARIANTS = [
    ({}, Readings()),
    ({"pharaoh": True}, Readings(pharaoh=True)),
    (OTHER_SETTINGS, OTHER_READINGS),
    (
        {**SPHINXES, "scenario": "old_kingdom", "extra_track_spaces": [2, 2, 2, 1]},
        replace(Readings(**SPHINXES), tracks="all_longer"),
    ),
]


def refereed(games_of_each):
    """Careless players meet the odd corners; careful ones, the strong powers and the top."""
    seen = Counter()
    for seed, (settings, readings) in enumerate(VARIANTS):
        for players in (2, 3, 4, 5):
            for block in range(games_of_each):
                mistakes = (0.15, 0.5, 1.0)[(block + players) % 3]
                sitting = table(["default"] * players, seed=seed, mistakes=mistakes, **settings)
                seen += Referee(Playthrough(sitting, block), readings).follow()
    return seen


def test_the_referee_agrees():
    seen = refereed(2)
    assert seen["conflict"] >= 100
    assert seen["camel"] >= 60


@pytest.mark.trial
def test_the_referee_agrees_on_every_kind_of_choice():
    seen = refereed(15)
    assert [kind for kind in STEP_OF if not seen[kind]] == []
