"""Domination, majorities, battles and the seven cards. Columns A to E from row 3 are the West."""

import pytest

from simbalance.games.ankh import GAME, Card, Step
from simbalance.games.ankh.components import FULL_HAND
from simbalance.games.ankh.counters import Ending
from simbalance.kit import clone
from tests.games.ankh.scene import CONFLICT, A, B, C, Scene

CYCLE, PLAGUE, BUILD = "cycle of maat", "plague of locusts", "build monument"


@pytest.mark.parametrize(("power", "expected"), [("", 7), (",bountiful", 9)])
def test_domination_scores_majorities_and_then_one_more(power, expected):
    own = "god A3, warrior A4 A5, pyramid B3 B4, temple B5"
    scene = Scene(own + power, "temple C3, obelisk C4").having(devotion=[5, 5])
    assert scene.conflict().devotion == [expected, 5]
    assert scene.state.hand[A] == FULL_HAND


def test_neutral_monuments_and_empty_regions_count_for_nothing():
    scene = Scene("god A3, temple B3, obelisk G7", "", neutral="temple B4 B5")
    assert scene.conflict().devotion == [2, 0]


def test_the_stronger_side_wins_and_the_losers_warriors_die():
    scene = Scene("warrior A3", "god B3, warrior B4 B5").conflict("chariots", CYCLE)
    assert (scene.state.strength, scene.devotion) == ([4, 3], [1, 0])
    assert (scene.figures(A), scene.figures(B)) == ({"A3": "warrior"}, {"B3": "god"})


def test_a_tie_is_lost_by_all_when_the_tiebreaker_is_not_among_the_tied():
    scene = Scene("warrior A3", "warrior B3", "warrior C3 C4")
    scene.conflict("chariots", "chariots", CYCLE, trigger=C)
    assert (scene.state.strength, scene.devotion) == ([4, 4, 2], [0, 0, 0])
    assert scene.state.army == [0, 0, 0]


def test_the_tiebreaker_is_good_for_one_battle():
    scene = Scene("god A3, warrior H4", "god B3, warrior H5").conflict(CYCLE, CYCLE, trigger=B)
    scene.play("use the tiebreaker", "play chariots", "play chariots")
    assert (scene.devotion, scene.state.step) == ([0, 1], Step.ACTION)


def test_the_tiebreaker_can_be_kept_for_a_later_battle():
    scene = Scene("god A3, warrior H4", "god B3, warrior H5").conflict(CYCLE, CYCLE)
    scene.play("keep the tiebreaker", "play chariots", "play chariots", "use the tiebreaker")
    assert (scene.devotion, scene.figures(B)) == ([1, 0], {"B3": "god"})


def test_the_lower_token_reaches_the_top_first():
    scene = Scene("god A3, temple A4", "god B3, obelisk B4").having(devotion=[30, 30])
    scene.conflict("chariots", CYCLE)
    assert (scene.winners, scene.devotion) == ([B], [30, 31])
    assert scene.state.ending[Ending.TOP_OF_TRACK]


def test_equal_gains_keep_the_order_of_the_stack():
    scene = Scene("god A3, temple A4", "god B3, obelisk B4").having(devotion=[12, 12])
    scene.conflict(CYCLE, CYCLE).play("keep the tiebreaker")
    assert (scene.devotion, scene.ranking) == ([13, 13], [A, B])


def test_a_token_that_arrives_goes_on_top():
    assert Scene("", "god B3").having(devotion=[1, 0]).conflict().ranking == [B, A]


def test_played_cards_stay_out_until_cycle_of_maat():
    scene = Scene("god A3", "god B3").conflict("chariots", "drought").conflict()
    assert len(scene.options) == 6
    assert "play chariots" not in scene.options
    scene.play(f"play {CYCLE}", "play chariots")
    assert scene.state.hand == [FULL_HAND, FULL_HAND - (1 << Card.DROUGHT) - (1 << Card.CHARIOTS)]


def test_the_highest_bid_survives_a_plague_and_all_bids_are_paid():
    scene = Scene("god A3, warrior A4", "warrior B3 B4 B5").having(followers=[3, 3])
    assert scene.conflict("chariots", PLAGUE).options == {"bid 0", "bid 1", "bid 2", "bid 3"}
    scene.play("bid 2", "bid 1")
    assert (scene.followers, scene.state.strength, scene.devotion) == ([1, 2], [5, 0], [1, 0])


def test_tied_bids_spare_nobody():
    scene = Scene("god A3, warrior A4", "warrior B3 B4 B5").having(followers=[3, 3])
    scene.conflict("chariots", PLAGUE).play("bid 2", "bid 2")
    assert (scene.state.strength, scene.devotion) == ([4, 0], [1, 0])
    assert (scene.figures(A), scene.figures(B)) == ({"A3": "god"}, {})


def test_a_plague_may_leave_nobody_to_win():
    scene = Scene("warrior A3, temple A4", "warrior B3").conflict("chariots", PLAGUE)
    assert scene.play("bid 0", "bid 0").devotion == [0, 0]
    assert scene.state.step == Step.ACTION


def test_a_side_wiped_out_by_a_plague_keeps_its_consolations():
    scene = Scene("warrior A3 A4, temple A5, worshipful, osiris", "god B3").having(followers=[2])
    scene.conflict("miracle", PLAGUE).play("bid 0", "bid 0")
    assert scene.devotion == [2, 1]
    scene.play("worship", "underworld token from the pool", "on A3")
    assert (scene.devotion, len(scene.state.underworld)) == ([3, 1], 1)

    scene = Scene("warrior A3", "god B3").conflict("chariots", CYCLE)
    assert scene.conflict(CYCLE, PLAGUE).play("bid 0", "bid 0").state.hand[A] == FULL_HAND


@pytest.mark.parametrize(("setting", "auctions"), [(False, 1), (True, 2)])
def test_two_plagues(setting, auctions):
    scene = Scene("god A3, warrior A4", "god B3", auction_per_plague=setting).having(followers=[5])
    scene.conflict(PLAGUE, PLAGUE).play(*["bid 1", "bid 0"] * auctions)
    assert (scene.followers[A], scene.state.step) == (5 - auctions, Step.ACTION)


def test_flood_pays_for_and_shelters_figures_on_fertile_land():
    scene = Scene("warrior C3 D3 B4", "god A3").conflict("flood")
    assert scene.followers[A] == 1
    scene.play("play chariots")
    assert (scene.followers[A], set(scene.figures(A))) == (3, {"C3", "D3"})


def test_flood_does_not_stop_a_plague():
    scene = Scene("warrior C3", "god A3").conflict("flood", PLAGUE)
    assert "bid 2" in scene.options
    assert scene.play("bid 0", "bid 0").figures(A) == {}


@pytest.mark.parametrize("strength", [1, 2])
def test_drought_rewards_a_winners_figures_on_desert(strength):
    scene = Scene("god A3, warrior A4 C3 H4", "god B3", card_strength={"drought": strength})
    scene.conflict("drought", "drought")
    assert scene.state.strength == [3 + strength, 1 + strength]
    assert scene.devotion == [3 + 1, 0]


def test_miracle_counts_deaths_even_for_the_winner():
    scene = Scene("god A3, warrior A4 A5", "warrior B3").conflict("miracle", PLAGUE)
    assert scene.play("bid 0", "bid 0").devotion == [1 + 2, 0]


def test_a_monument_is_built_anywhere_in_the_region_and_scores_at_once():
    scene = Scene("god A3", "god B3").having(followers=[3]).conflict(BUILD, "chariots")
    assert scene.options == {"build obelisk", "build pyramid", "build temple", "build nothing"}
    assert len(scene.play("build temple").options) == 30
    scene.play("on E9")
    assert (scene.monuments(A), scene.followers[A], scene.devotion) == ({"E9"}, 0, [1, 1])


def test_building_needs_followers_a_token_and_a_monument():
    assert Scene("god A3", "god B3").conflict(BUILD, "chariots").state.step == Step.ACTION
    scene = Scene("god A3, temple G7", "god B3", ankh_tokens=1).having(followers=[3])
    assert scene.conflict(BUILD, "chariots").state.step == Step.ACTION
    scene = Scene("god A3", "god B3", neutral="temple G5 G6 G7", monuments_per_type=3)
    assert "build temple" not in scene.having(followers=[3]).conflict(BUILD, CYCLE).options


def test_the_side_with_less_devotion_builds_first():
    scene = Scene("god A3", "god B3").having(followers=[3, 3]).conflict(BUILD, BUILD)
    assert scene.asks == (Step.BUILD, B)


def test_building_follows_the_plague_even_with_no_figure_left():
    scene = Scene("warrior A3", "god B3").having(followers=[3]).conflict(BUILD, PLAGUE)
    scene.play("bid 0", "bid 0", "build temple", "on A3")
    assert (scene.monuments(A), scene.devotion) == ({"A3"}, [0, 1])


@pytest.mark.parametrize(("figure", "scored"), [("god", 1), ("warrior", 0)])
def test_building_before_the_plague(figure, scored):
    scene = Scene(f"{figure} A3", "god B3", build_before_plague=True).having(followers=[3])
    assert scene.conflict(BUILD, PLAGUE).play("build temple", "on E9").options == {"bid 0"}
    assert scene.play("bid 0", "bid 0").devotion == [scored, 1]


def imagined(scene, seat):
    for _ in range(200):
        world = clone(scene.state)
        GAME.imagine(world, seat, scene.state.guardian_draw)
        world.guardian_draw.copy_from(scene.state.guardian_draw)
        assert GAME.visible(world, seat) == GAME.visible(scene.state, seat)
        yield world


def test_a_chosen_card_is_secret_until_all_are_revealed():
    scene = Scene("god A3", "god B3").conflict("chariots", CYCLE).event(CONFLICT).play("play flood")
    assert GAME.is_secret(scene.state)
    in_hand = {1 << card for card in Card if card != Card.CHARIOTS}
    assert {world.cards[A] for world in imagined(scene, B)} == in_hand
    assert {world.cards[A] for world in imagined(scene, A)} == {1 << Card.FLOOD}


def test_a_bid_is_secret_and_unpaid_until_all_have_bid():
    scene = Scene("god A3", "god B3").having(followers=[3]).conflict(PLAGUE, CYCLE).play("bid 2")
    assert (GAME.is_secret(scene.state), scene.followers[A]) == (True, 3)
    worlds = list(imagined(scene, B))
    assert {world.bid[A] for world in worlds} == {0, 1, 2, 3}
    assert {world.cards[A] for world in worlds} == {1 << Card.PLAGUE_OF_LOCUSTS}
