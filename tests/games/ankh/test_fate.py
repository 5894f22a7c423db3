"""The merge, forgotten gods and the four endings."""

import pytest

from simbalance.games.ankh import GAME, HEX, Card, God, Power, Step
from simbalance.games.ankh.counters import Ending, Source
from simbalance.kit import count_bits
from tests.games.ankh.scene import (
    CAMEL,
    FOURTH_CONFLICT,
    LAST_CONFLICT,
    THIRD_CONFLICT,
    A,
    B,
    C,
    D,
    Scene,
)
from tests.games.ankh.test_gods import imprison

CYCLE = "cycle of maat"
# So that the Conflict before a merge or an ending changes nobody's devotion.
NO_GAINS = {"domination_devotion": 0, "majority_devotion": 0}


def merged(higher="god A3", lower="god H4", **settings):
    scene = Scene("", "", higher, lower, **NO_GAINS, **settings)
    return scene.having(devotion=[19, 15, 12, 9], followers=[0, 0, 2, 4])


def test_the_last_two_merge_after_the_third_conflict():
    scene = merged(
        "god A3, temple A4, isis, revered", "god H4, warrior H5, temple G7, ra, inspiring"
    )
    scene.state.hand[C] -= 1 << Card.CHARIOTS
    state = scene.event(THIRD_CONFLICT).state
    assert (scene.devotion, scene.followers) == ([19, 15, 9, 9], [0, 0, 6, 0])
    assert (scene.figures(C), scene.figures(D)) == ({"A3": "god"}, {})
    assert (scene.monuments(C), count_bits(state.standing)) == ({"A4"}, 1)
    assert [power for power in Power if state.power[C][power]] == [Power.REVERED]
    assert [god for god in God if state.is_god(C, god)] == [God.ISIS, God.RA]
    assert count_bits(state.hand[C]) == 6
    assert state.merged == state.trailing == [False, False, True, True]
    assert (state.points[C][Source.MERGE], sum(state.points[C])) == (-3, 9)


def test_the_merged_god_takes_the_lowers_place_in_the_stack():
    scene = Scene("", "", "").having(devotion=[9, 9, 9]).event(THIRD_CONFLICT)
    assert (scene.ranking, scene.state.side_of) == ([A, B], [A, B, B])


def test_no_merge_with_two_players_or_without_the_setting():
    assert not any(Scene("", "").event(THIRD_CONFLICT).state.merged)
    state = merged(merge=False).event(THIRD_CONFLICT).state
    assert (any(state.merged), state.trailing) == (False, [False, False, True, True])


def test_guardians_pass_where_they_stand():
    scene = merged(lower="satet H4, apep").event(THIRD_CONFLICT)
    assert scene.figures(C) == {"A3": "god", "H4": "satet"}
    assert "summon apep" in scene.turn_of(D).play("summon").options


def test_the_higher_god_chooses_which_guardians_get_its_bases():
    scene = merged("god A3, satet", "cat_mummy H4, mummy H5").event(THIRD_CONFLICT, D)
    assert scene.asks == (Step.INHERIT, C)
    assert scene.options == {"keep cat mummy from H4", "keep mummy from H5"}
    assert scene.play("keep mummy from H5").figures(C) == {"A3": "god", "H5": "mummy"}
    assert scene.devotion == [19, 15, 9, 9]


def test_removed_figures_are_not_killed():
    scene = merged("god A3, anubis, satet, mummy", "warrior H4, cat_mummy H5, mummy H6")
    scene.event(THIRD_CONFLICT)
    assert (scene.devotion, scene.state.trapped, scene.state.step) == (
        [19, 15, 9, 9],
        0,
        Step.ACTION,
    )


def test_tokens_and_prisoners_at_a_merge():
    scene = imprison(merged(lower="warrior H4, anubis, osiris, ra"), A, 2)
    scene.state.underworld.append(HEX["G7"])
    scene.state.radiant = 1 << scene.figure_on("H4")
    state = scene.having(devotion=[19, 15, 12, 8]).event(THIRD_CONFLICT).state
    assert (count_bits(state.trapped), state.underworld, state.radiant) == (2, [HEX["G7"]], 0)
    assert imprison(merged("anubis"), D, 2).event(THIRD_CONFLICT).state.trapped == 0


def test_each_of_the_pair_takes_one_action_and_resolves_its_own_events():
    scene = merged().event(THIRD_CONFLICT, B).play("gain followers")
    assert scene.asks == (Step.ACTION, D)
    assert scene.play("move", "move god on A3").asks == (Step.DESTINATION, D)
    assert scene.play("to A4").asks == (Step.ACTION, A)
    assert scene.event(CAMEL, D).asks == (Step.CARAVAN, D)


def test_the_pair_fights_as_one_and_wins_together():
    scene = merged().event(THIRD_CONFLICT).having(devotion=[19, 15, 30, 30])
    scene.add(A, "god B3")
    assert scene.conflict(CYCLE, trigger=D).asks == (Step.CARD, C)
    assert scene.play("play chariots").winners == [C, D]
    assert GAME.team(scene.state, C) == GAME.team(scene.state, D)
    assert scene.state.trailing_won


def test_a_god_in_the_red_is_forgotten_with_all_it_has():
    scene = Scene("", "", "god A3, cat_mummy A4, temple A5, anubis, osiris", **NO_GAINS)
    imprison(scene, A, 2).state.underworld.append(HEX["G7"])
    state = scene.having(devotion=[24, 21, 20]).event(FOURTH_CONFLICT, B).state
    assert (state.forgotten, state.over, scene.devotion) == (
        [False, False, True],
        False,
        [24, 21, 20],
    )
    assert (state.occupied.count(True), state.trapped, state.underworld) == (0, 0, [])
    assert (scene.followers[C], scene.asks) == (0, (Step.ACTION, A))


def test_the_pair_is_forgotten_together():
    scene = merged().event(THIRD_CONFLICT).having(devotion=[25, 22]).event(FOURTH_CONFLICT)
    assert scene.state.forgotten == [False, False, True, True]


@pytest.mark.parametrize(
    ("devotion", "red", "winners", "ending"),
    [
        ([24, 20, 20], 20, [A], Ending.ONE_GOD_LEFT),
        ([20, 19, 18], 20, [], Ending.ALL_FORGOTTEN),
        ([18, 19, 18], 18, [B], Ending.ONE_GOD_LEFT),
    ],
)
def test_endings_after_the_fourth_conflict(devotion, red, winners, ending):
    scene = Scene("", "", "", last_red_space=red).having(devotion=devotion).event(FOURTH_CONFLICT)
    assert (scene.winners, scene.state.ending[ending]) == (winners, True)


def test_a_lone_merged_god_is_one_god():
    scene = merged().event(THIRD_CONFLICT).having(devotion=[19, 15, 21, 21])
    assert scene.event(FOURTH_CONFLICT).winners == [C, D]


def test_after_the_last_conflict_most_devotion_wins_and_the_stack_breaks_ties():
    scene = Scene("", "god A3").having(devotion=[25, 24]).event(LAST_CONFLICT)
    assert (scene.devotion, scene.winners) == ([25, 25], [B])
    assert scene.state.ending[Ending.MOST_DEVOTION]


@pytest.mark.parametrize("top", [30, 31])
def test_the_top_of_the_track_ends_the_game_at_once(top):
    scene = Scene("god A3, temple A4, obelisk A5", "god H4", winning_devotion=top)
    scene.having(devotion=[top - 1, top - 1]).conflict()
    assert (scene.devotion, scene.winners) == ([top, top - 1], [A])
