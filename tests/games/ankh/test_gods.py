"""The five gods."""

import pytest

from simbalance.games.ankh import HEX, Card, Step
from simbalance.games.ankh.components import FULL_HAND, WARRIORS
from simbalance.games.ankh.pieces import pool
from simbalance.kit import count_bits, each_bit
from tests.games.ankh.scene import A, B, C, Scene

CYCLE, PLAGUE = "cycle of maat", "plague of locusts"


def imprison(scene, seat, count):
    for figure in list(each_bit(pool(scene.state, seat) & WARRIORS))[:count]:
        scene.state.trapped |= 1 << figure
    return scene


def test_amun_plays_two_cards_once_in_each_conflict():
    scene = Scene("god A3, warrior H4, amun", "god C3, warrior H5").conflict()
    scene.play("two cards", "play chariots", "play drought", "play chariots")
    assert (scene.state.strength, scene.devotion) == ([5, 4], [2, 0])
    assert scene.asks == (Step.CARD, A)
    assert scene.play("play flood", "play drought").conflict().asks == (Step.TWO_CARDS, A)


def test_amuns_cycle_brings_back_his_other_card_too():
    scene = Scene("god A3, amun", "god C3").conflict()
    scene.play("two cards", f"play {CYCLE}", "play chariots", "play flood")
    assert scene.state.hand[A] == FULL_HAND


def test_amun_needs_two_cards_in_hand():
    scene = Scene("god A3, amun", "god C3")
    scene.state.hand[A] = 1 << Card.CYCLE_OF_MAAT
    assert scene.conflict().options == {f"play {CYCLE}"}


def test_anubis_traps_one_warrior_from_any_battle_and_miracle_counts_it():
    scene = Scene("warrior A3 A4", "god B3", "anubis").conflict("miracle", "chariots")
    assert (scene.asks, scene.options) == (
        (Step.TRAP, C),
        {"trap a warrior of seat 1", "trap nobody"},
    )
    scene.play("trap a warrior of seat 1")
    assert (count_bits(pool(scene.state, A) & WARRIORS), scene.devotion) == (5, [2, 1, 0])


@pytest.mark.parametrize(("reading", "trapped"), [("one", 1), ("one_per_opponent", 2)])
def test_anubis_and_two_opponents(reading, trapped):
    scene = Scene("warrior A3 A4", "warrior B3", "god C3, anubis", anubis_traps=reading)
    scene.conflict(CYCLE, CYCLE, "chariots")
    while scene.state.step == Step.TRAP:
        scene.play(min(scene.options))
    assert count_bits(scene.state.trapped) == trapped


def test_anubis_holds_three_at_most_and_no_guardian_or_own_warrior():
    scene = imprison(Scene("warrior A3", "god B3, anubis"), A, 3)
    assert scene.conflict(CYCLE, CYCLE).state.step == Step.ACTION
    scene = Scene("satet A3", "warrior B3, anubis").conflict(CYCLE, CYCLE)
    assert scene.play("keep the tiebreaker").state.step == Step.ACTION


def test_anubis_adds_his_prisoners_to_resplendent():
    scene = imprison(Scene("god A3, anubis, resplendent, obelisk G5 G6 G7", "god C3"), B, 2)
    assert scene.conflict(CYCLE, CYCLE).state.strength[A] == 5


def test_a_trapped_warrior_is_summoned_for_a_follower():
    scene = imprison(Scene("god K3", "anubis"), A, 1).play(
        "summon", "summon trapped warrior", "on K2"
    )
    assert (scene.followers, scene.state.trapped) == ([0, 2], 0)
    scene = imprison(Scene("god K3", "anubis"), A, 1).having(followers=[0])
    assert scene.play("summon").options == {"summon warrior"}


def test_nobody_has_to_pay_a_ransom():
    scene = imprison(Scene("god K3", "anubis", warriors=1), A, 1).play("summon")
    assert scene.options == {"summon trapped warrior", "stop summoning"}


def test_isis_protects_figures_next_to_an_enemy_even_a_dying_one():
    scene = Scene("warrior A3 E9, isis", "warrior A4", "god C3").conflict(
        "miracle", CYCLE, "chariots"
    )
    scene.play("protect the rest")
    assert (set(scene.figures(A)), scene.figures(B), scene.devotion) == ({"A3"}, {}, [1, 0, 1])


def test_isis_may_let_a_figure_die():
    scene = Scene("warrior A3 A5, isis", "god A4").conflict("miracle", "chariots")
    scene.play("give up warrior on A5", "protect the rest")
    assert (set(scene.figures(A)), scene.devotion) == ({"A3"}, [1, 1])


def test_isis_does_not_stop_a_plague():
    scene = Scene("warrior A3, isis", "god A4").conflict(CYCLE, PLAGUE).play("bid 0", "bid 0")
    assert scene.figures(A) == {}


def with_underworld(scene, *spots):
    scene.state.underworld.copy_from([HEX[spot] for spot in spots])
    return scene


def test_osiris_places_or_moves_a_token_after_a_defeat():
    scene = with_underworld(Scene("god A3, osiris", "god B3"), "G7", "A4").conflict(
        CYCLE, "chariots"
    )
    assert scene.spots == {"G7", "A4", "pool", "token"}
    assert len(scene.play("underworld token from G7").spots) == 32 - 3
    assert scene.play("on E9").state.underworld == [HEX["E9"], HEX["A4"]]

    scene = with_underworld(Scene("god A3, osiris", "god B3"), "G6", "G7", "G8")
    assert "pool" not in scene.conflict(CYCLE, "chariots").spots
    assert Scene("god A3, osiris", "god B3").conflict("chariots", CYCLE).state.step == Step.ACTION


def test_only_osiris_stops_on_the_underworld_and_nobody_builds_there():
    scene = with_underworld(Scene("god A3, osiris", "god B3"), "A4").having(followers=[3])
    assert "A4" in scene.play("move", "move god on A3").spots
    assert "A4" not in scene.turn_of(B).play("move", "move god on B3").spots
    assert "A4" not in scene.turn_of(B).play("summon", "summon warrior").spots
    assert "A4" not in scene.conflict("build monument", CYCLE).play("build temple").spots


def test_the_underworld_is_neither_desert_nor_fertile():
    scene = with_underworld(Scene("god A3, warrior C3, osiris", "god B3"), "A3", "C3")
    assert scene.conflict("drought", CYCLE).devotion == [1, 0]
    assert scene.conflict("flood", CYCLE).followers == [1, 1]


def test_osiris_summons_one_extra_figure_onto_a_token():
    scene = with_underworld(Scene("god K3, osiris", ""), "A3", "A4")
    scene.play("summon", "summon warrior by the underworld on A3", "on A3")
    assert scene.options == {"summon warrior"}
    assert set(scene.play("summon warrior", "on K2").figures(A)) == {"K3", "K2", "A3"}


def with_suns(scene, *spots):
    scene.state.radiant = sum(1 << scene.figure_on(spot) for spot in spots)
    return scene


def test_ra_gives_suns_to_summoned_figures_while_he_has_any():
    scene = with_suns(Scene("god K3, warrior A3 A4, ra", ""), "A3", "A4")
    scene.play("summon", "summon warrior", "on K2", "give a sun token")
    assert scene.turn_of(A).play("summon", "summon warrior", "on J2").state.step == Step.ACTION


def test_radiance_adds_one_in_all_to_a_win_or_a_domination():
    scene = with_suns(Scene("warrior A3 A4 H4 F2, ra", "god B3"), "A3", "A4", "H4")
    assert scene.conflict("chariots", CYCLE).devotion == [2 + 2 + 1, 0]


def test_a_sun_comes_back_when_its_figure_dies():
    scene = with_suns(Scene("warrior A3, ra", "god B3"), "A3")
    assert scene.conflict(CYCLE, "chariots").state.radiant == 0
