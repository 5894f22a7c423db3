"""The twelve ankh powers."""

import pytest

from simbalance.games.ankh import Step
from tests.games.ankh.scene import A, B, Scene

CYCLE = "cycle of maat"


def test_commanding_pays_for_battles_but_not_for_domination():
    scene = Scene("god A3, warrior H4, commanding", "god B3, commanding")
    assert scene.conflict("chariots", CYCLE).followers == [4, 1]


def test_inspiring_builds_for_nothing():
    scene = Scene("god A3, inspiring", "god B3").conflict("build monument", "chariots")
    scene.play("build pyramid", "on A4")
    assert (scene.followers[A], scene.monuments(A)) == (1, {"A4"})


def test_omnipresent_pays_for_each_region_before_any_battle():
    assert Scene("god A3, warrior A4 H4, omnipresent", "god B3").conflict().followers == [3, 1]


def test_revered_gives_a_follower_even_with_no_monument():
    assert Scene("god A3, revered", "").play("gain followers").followers == [2, 1]


@pytest.mark.parametrize(
    ("monuments", "strength"), [("temple G5 G6 F2", 3), ("temple G5 G6, obelisk F2", 1)]
)
def test_resplendent_needs_three_of_one_type(monuments, strength):
    scene = Scene(f"god A3, resplendent, {monuments}", "god B3").conflict(CYCLE, "chariots")
    assert scene.state.strength[A] == strength


def test_obelisk_attuned_brings_figures_to_fight_a_second_time():
    scene = Scene("god A3, warrior H4, obelisk K3 I9, obelisk_attuned", "god G7").conflict()
    assert scene.devotion == [1, 0]
    assert scene.play("bring god on A3").spots == {"K2", "J2", "J8", "I8", "H8"}
    assert scene.play("to K2").options == {"bring warrior on H4", "bring nobody"}
    scene.play("bring nobody", f"play {CYCLE}", f"play {CYCLE}")
    assert (scene.state.strength, scene.devotion) == ([2, 1], [3, 0])


def test_a_figure_that_is_brought_no_longer_counts_where_it_left():
    scene = Scene("god A3, warrior H4, obelisk E9, obelisk_attuned", "god B3").conflict()
    scene.play("bring warrior on H4", "to E8", "bring nobody", f"play {CYCLE}", f"play {CYCLE}")
    assert scene.devotion == [2, 0]


def test_holders_of_obelisk_attuned_alternate_from_the_last():
    scene = Scene(
        "god A3, warrior H4 H5, obelisk B7, obelisk_attuned",
        "god B3, warrior G7 G8, obelisk D4, obelisk_attuned",
    ).conflict()
    scene.play("bring warrior on G7", "to E4", "bring warrior on H4", "to B8")
    scene.play("bring nobody", "bring warrior on H5", "to A7")
    assert scene.asks == (Step.ATTUNE, A)


def test_temple_attuned_adds_two_for_each_attended_temple():
    scene = Scene("god A3, warrior A5, temple A4 A6 E9, temple_attuned", "god C3")
    assert scene.conflict(CYCLE, CYCLE).state.strength[A] == 2 + 4


def test_pyramid_attuned_summons_an_extra_at_each_pyramid():
    scene = Scene("god A1, pyramid K3 E9, pyramid_attuned", "").play("summon")
    extras = {f"summon warrior by the pyramid on {spot}" for spot in ("K3", "E9")}
    assert scene.options == {"summon warrior"} | extras
    assert scene.play("summon warrior by the pyramid on E9").spots == {"E8", "D8"}
    scene.play("on E8", "summon warrior", "on E7")
    assert scene.options == {"summon warrior by the pyramid on K3", "stop summoning"}


@pytest.mark.parametrize(("card", "reward"), [(CYCLE, 3), ("drought", 1)])
def test_glorious_needs_a_margin_of_three(card, reward):
    assert Scene("god A3, glorious", "god C3").conflict("chariots", card).devotion == [reward, 0]


def test_glorious_drought_and_bountiful_make_one_gain():
    scene = Scene("god A3, warrior A4 C3 D3, glorious, bountiful", "god B3, warrior B4")
    scene.having(devotion=[10]).conflict("drought", CYCLE)
    assert (scene.state.strength, scene.devotion[A]) == ([5, 2], 16)


def test_bountiful_stops_outside_the_red():
    scene = Scene("god A3, temple A4, bountiful", "god B3").having(devotion=[20])
    assert scene.conflict("chariots", CYCLE).devotion[A] == 23


def test_magnanimous_and_miracle_both_pay_for_a_defeat():
    scene = Scene("god A3, warrior A4 A5, magnanimous", "god B3").having(devotion=[22])
    assert scene.conflict("miracle", "chariots").devotion[A] == 26


def test_magnanimous_counts_a_tie_but_needs_two_figures():
    scene = Scene("god A3, warrior A4, magnanimous", "god B3, magnanimous")
    assert scene.conflict(CYCLE, "drought").play("keep the tiebreaker").devotion == [2, 0]


def test_worshipful_buys_one_devotion_after_a_battle():
    scene = Scene("god A3, warrior H4, worshipful", "god B3, worshipful").having(followers=[5, 1])
    assert scene.conflict(CYCLE, "chariots").asks == (Step.WORSHIP, A)
    scene.play("worship")
    assert (scene.devotion, scene.followers, scene.asks) == ([2, 1], [3, 1], (Step.ACTION, B))
