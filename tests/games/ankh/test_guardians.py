"""The six guardians."""

import pytest

from simbalance.games.ankh import HEX, NONE, Step
from tests.games.ankh.scene import A, B, C, Scene

CYCLE, PLAGUE = "cycle of maat", "plague of locusts"


def test_a_dead_cat_mummy_costs_every_other_god_one_devotion():
    scene = Scene("cat_mummy A3", "god B3", "", "").having(devotion=[5, 5, 5, 0])
    assert scene.conflict(CYCLE, "chariots").devotion == [5, 5, 4, 0]
    assert scene.ranking[0] == B


@pytest.mark.parametrize(
    ("card", "bids", "over"), [("chariots", [], True), (PLAGUE, ["bid 0"] * 2, False)]
)
def test_a_cat_mummys_curse_comes_at_once_only_in_a_plague(card, bids, over):
    scene = Scene("cat_mummy A3", "god B3").having(devotion=[0, 30])
    assert scene.conflict(CYCLE, card).play(*bids).state.over == over


@pytest.mark.parametrize(("across", "beyond"), [(True, {"F4", "F5"}), (False, set())])
def test_satet_pushes_even_a_god(across, beyond):
    scene = Scene("satet G4", "god G5", neutral="temple H4", satet_pushes_across_borders=across)
    scene.play("move", "move satet on G4", "to G5")
    assert (scene.asks, scene.spots) == ((Step.PUSH, A), {"G4", "H5", "G6"} | beyond)
    scene.play("push god to G4")
    assert (scene.figures(A), scene.figures(B)) == ({"G5": "satet"}, {"G4": "god"})


def test_satet_pushes_only_an_enemy_with_somewhere_to_go():
    scene = Scene("satet I2, warrior K2", "god K3, warrior J2, apep J3")
    spots = scene.play("move", "move satet on I2").spots
    assert spots & {"K2", "K3", "J2", "J3"} == {"J2"}


def test_a_pushed_scorpion_is_aimed_by_its_owner():
    scene = Scene("satet G4", "giant_scorpion G5").play("move", "move satet on G4", "to G5")
    assert scene.play("push giant scorpion to G6").asks == (Step.AIM, B)


def test_a_mummy_returns_beside_its_god_and_fights_again():
    scene = Scene("god K3, mummy A3", "god B3, warrior H4").conflict("miracle", "chariots")
    assert scene.options == {"mummy returns on K2", "mummy returns on J2"}
    scene.play("mummy returns on K2", f"play {CYCLE}", f"play {CYCLE}")
    assert (scene.state.strength, scene.devotion) == ([2, 1], [2, 1])


def test_a_mummy_with_no_room_goes_to_the_pool():
    scene = Scene("god K3, mummy A3", "god B3", neutral="temple K2 J2")
    scene.conflict(CYCLE, "chariots")
    assert (scene.figures(A), scene.state.step) == ({"K3": "god"}, Step.ACTION)


def test_a_mummy_back_from_a_plague_fights_and_can_die_twice():
    scene = Scene("god A3, mummy A4", "god C3, warrior C4").conflict("miracle", PLAGUE)
    scene.play("bid 0", "bid 1", "mummy returns on A4", "mummy returns on A4")
    assert (scene.state.strength, scene.devotion) == ([2, 3], [2, 1])


def test_ras_mummy_may_return_radiant():
    scene = Scene("god K3, mummy A3, ra", "god B3").conflict(CYCLE, "chariots")
    assert scene.play("mummy returns on K2", "give a sun token").devotion == [2, 1]


def test_apep_is_summoned_to_any_water_but_cannot_move_to_it():
    scene = Scene("god K3, apep", "").play("summon", "summon apep")
    assert len(scene.spots) == 19 + 2
    scene.play("on E6").turn_of(A).play("move", "move apep on E6")
    assert not scene.spots & {"D6", "C6", "C5"}


def test_apep_in_water_is_present_in_every_region_that_it_touches():
    assert Scene("apep E6", "").conflict().devotion == [2, 0]
    assert Scene("apep E6", "god B3").conflict(CYCLE, "chariots").devotion == [0, 1]


def test_apep_in_water_is_adjacent_to_all_its_neighbours():
    scene = Scene("apep E6", "", neutral="temple F5 F6")
    assert scene.play("gain followers").followers[A] == 3


def test_a_scorpion_destroys_the_monuments_at_which_it_is_aimed():
    scene = Scene("god A1, giant_scorpion B7, temple B3", "temple C4 B5", neutral="obelisk A4")
    scene.play("move", "move giant scorpion on B7", "to B4")
    assert len(scene.options) == 6
    scene.play("aim N and NE").conflict()
    assert [scene.monuments(side) for side in (A, B, NONE)] == [set(), {"B5"}, {"A4"}]


def test_a_scorpion_turns_on_the_spot_and_does_not_reach_across_a_river():
    scene = Scene("giant_scorpion G5", "temple F5 G6")
    scene.play("move", "move giant scorpion on G5", "to G5", "aim S and SW").conflict()
    assert scene.monuments(B) == {"F5"}


def test_a_summoned_scorpion_is_aimed():
    scene = Scene("god K3, giant_scorpion", "").play("summon", "summon giant scorpion", "on K2")
    assert scene.asks == (Step.AIM, A)


def test_an_androsphinx_takes_the_strength_of_adjacent_enemies_only():
    god = "god B3, resplendent, temple_attuned, temple A3 G5 G6"
    scene = Scene("androsphinx B4, warrior A4", f"{god}, warrior B5 E9", "warrior A5")
    scene.conflict(CYCLE, "chariots", CYCLE)
    assert scene.state.strength == [2, 1 + 2 + 3, 0]
    assert scene.state.figure_at[HEX["A5"]] == NONE
    assert scene.state.battles[C] == 1
