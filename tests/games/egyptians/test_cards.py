"""Entombing, raids, barter, battle and the Pharaoh deck."""

import pytest

from tests.games.egyptians.scene import (
    ARTISAN,
    FULL_SET,
    PRIEST,
    SOLDIER,
    SUPPLIES,
    Scene,
    board,
    only,
)
from tests.games.egyptians.tables import assert_mean


def action(card, amount=1, **settings):
    """A throw of 2 from Start draws `card`."""
    return Scene(board=board(Q=2), question_deck=only(card, amount), **settings)


def market(**settings):
    """A throw of 1 barters, and a throw of 2 battles."""
    scene = Scene(players=3, board=board(B=1, X=2), **settings)
    return scene.put(0, hand=[SOLDIER, SOLDIER, PRIEST]).put(1, hand=[ARTISAN, SUPPLIES])


@pytest.mark.parametrize("settings", [{"board": board(P=2)}, {"board": board(Q=2)}])
def test_a_pyramid_or_an_entomb_card_takes_one_card_at_most(settings):
    def offered():
        scene = Scene(question_deck=only("entomb"), **settings)
        return scene.put(0, hand=[SOLDIER, PRIEST]).turn(2)

    assert offered().choices == ["pass", "entomb soldier", "entomb priest"]
    scene = offered().play("entomb priest")
    assert (scene.hand(), scene.pyramid(), scene.choices) == ([SOLDIER], [PRIEST], [])
    assert offered().play("pass").pyramid() == []


def test_duplicates_stay_out_of_the_pyramid():
    assert Scene(board=board(P=2)).put(0, hand=[SOLDIER], pyramid=[SOLDIER]).turn(2).choices == []


def test_entombed_duplicates_do_not_count_towards_the_set():
    scene = Scene(board=board(P=2), entomb_duplicates=True)
    scene.put(0, hand=[SOLDIER], pyramid=FULL_SET[:5]).turn(2).play("entomb soldier")
    assert (len(scene.pyramid()), scene.state.complete[0]) == (6, False)


def test_the_sixth_type_completes_the_set():
    scene = Scene(board=board(P=2)).put(0, hand=[SOLDIER], pyramid=FULL_SET[1:])
    assert scene.turn(2).play("entomb soldier").state.complete[0]


def test_a_raid_takes_one_card_from_a_named_pyramid_into_the_hand():
    scene = action("tomb_raider", players=4).put(0, pyramid=[ARTISAN])
    scene.put(1, pyramid=[SOLDIER, PRIEST]).put(2, hand=[SOLDIER]).put(3, pyramid=[ARTISAN])
    assert scene.turn(2).choices == ["raid seat 2", "raid seat 4"]
    scene.play("raid seat 2")
    assert (len(scene.hand()), sorted(scene.hand() + scene.pyramid(1))) == (1, [SOLDIER, PRIEST])
    assert list(scene.state.raids) == [1, 0, 0, 0]


def test_a_raid_on_empty_pyramids_does_nothing():
    scene = action("tomb_raider").put(1, hand=[SOLDIER]).turn(2)
    assert (scene.choices, scene.state.raids[0]) == ([], 0)


@pytest.mark.parametrize(("count", "taken"), [(0, 0), (2, 2), (5, 3)])
def test_the_size_of_a_raid(count, taken):
    scene = action("tomb_raider", raid_count=count).put(1, pyramid=FULL_SET[:3]).turn(2)
    assert len((scene.play("raid seat 2") if count else scene).hand()) == taken
    assert scene.choices == []


def test_loot_goes_into_the_pyramid_where_it_may():
    scene = action("tomb_raider", raid_count=2, raid_destination="pyramid")
    scene.put(0, pyramid=FULL_SET[1:]).put(1, pyramid=[SOLDIER, PRIEST]).turn(2).play("raid seat 2")
    assert (scene.hand(), scene.state.complete[0]) == ([PRIEST], True)


@pytest.mark.parametrize(
    ("ruling", "victims"),
    [("reopens", [2, 3, 4]), ("immune_on_start", [3, 4]), ("immune", [4])],
)
def test_who_is_immune(ruling, victims):
    scene = action("tomb_raider", players=4, raid_finished_set=ruling)
    scene.put(1, at=0, pyramid=FULL_SET).put(2, at=9, pyramid=FULL_SET).put(3, pyramid=[SOLDIER])
    assert scene.turn(2).choices == [f"raid seat {seat}" for seat in victims]


@pytest.mark.parametrize("landing_pays", [True, False])
def test_a_player_raided_on_start_sets_off_again_unpaid(landing_pays):
    scene = action("tomb_raider", start_landing_pays=landing_pays).put(1, at=37, pyramid=FULL_SET)
    scene.turn(3, seat=1).turn(2).play("raid seat 2").turn(1, seat=1)
    assert (scene.state.position[1], scene.hand(1), scene.state.over) == (1, [], False)
    assert scene.state.sets_reopened == 1


def test_a_complete_set_still_raids_draws_and_is_challenged():
    raider = action("tomb_raider").put(0, at=1, pyramid=FULL_SET).put(1, pyramid=[SOLDIER])
    assert raider.turn(1).choices == ["raid seat 2"]
    assert len(action("draw").put(0, at=1, pyramid=FULL_SET).turn(1).hand()) == 1
    assert "barter seat 2 for 1" in market().put(1, pyramid=FULL_SET).turn(1).choices


@pytest.mark.parametrize(("die", "verb"), [(1, "barter"), (2, "battle")])
def test_a_challenge_is_optional_and_limited_by_the_smaller_hand(die, verb):
    scene = market().put(2, pyramid=[SOLDIER]).turn(die)
    assert scene.choices == ["pass", f"{verb} seat 2 for 1", f"{verb} seat 2 for 2"]
    assert (scene.play("pass").choices, len(scene.hand())) == ([], 3)
    assert market().put(2, pyramid=[SOLDIER]).turn(die, seat=2).choices == []


def test_both_sides_of_a_barter_select_before_any_card_moves():
    scene = market().turn(1).play("barter seat 2 for 1").play("stake soldier")
    assert (scene.state.seat, scene.choices) == (1, ["stake artisan", "stake supplies"])
    scene.play("stake supplies")
    assert (scene.hand(), scene.hand(1)) == ([SOLDIER, PRIEST, SUPPLIES], [SOLDIER, ARTISAN])
    assert (list(scene.state.barters), scene.state.battles[0]) == ([1, 0, 0], 0)


@pytest.mark.parametrize(("dice", "sizes"), [((5, 2), [5, 0]), ((3, 3, 6, 6, 1, 2), [1, 4])])
def test_the_higher_throw_takes_both_stakes_and_ties_are_thrown_again(dice, sizes):
    scene = market().turn(2).play("battle seat 2 for 2").play("stake soldier")
    scene.play("stake soldier", *dice)
    assert [len(scene.hand(seat)) for seat in (0, 1)] == sizes
    assert (list(scene.state.battles), scene.state.barters[0]) == ([1, 0, 0], 0)


@pytest.mark.parametrize(
    ("die", "verb", "other"), [(1, "barter", "battle"), (2, "battle", "barter")]
)
def test_a_refusable_challenge(die, verb, other):
    def challenged(refusable):
        return market(**{f"{refusable}_refusable": True}).turn(die).play(f"{verb} seat 2 for 1")

    scene = challenged(verb)
    assert (scene.state.seat, scene.choices) == (1, ["refuse", "agree"])
    state = scene.play("refuse").state
    assert (state.active, len(scene.hand()), state.barters[0] + state.battles[0]) == (1, 3, 0)
    assert challenged(verb).play("agree").choices == ["stake soldier", "stake priest"]
    assert challenged(other).choices == ["stake soldier", "stake priest"]


def test_random_stakes_are_uniform_over_cards_not_types():
    scenes = (market(seed=seed, stake_pick="random") for seed in range(400))
    given = [SOLDIER in scene.turn(1).play("barter seat 2 for 1").hand(1) for scene in scenes]
    assert_mean(given, 2 / 3)


@pytest.mark.parametrize("cards", [1, 3])
def test_a_draw_card(cards):
    scene = action("draw", cards).turn(2)
    assert (len(scene.hand()), scene.state.pharaoh_deck.size) == (cards, 48 - cards)


def test_a_card_must_be_put_under_the_deck_and_is_drawn_last():
    scene = action("put_under", copies_per_type=1).put(0, hand=[SOLDIER, PRIEST]).turn(2)
    assert scene.choices == ["put under soldier", "put under priest"]
    scene.play("put under priest")
    held = [PRIEST in scene.put(1, at=38).turn(3, seat=1).hand(1) for _ in range(5)]
    assert held == [False] * 4 + [True]
    assert action("put_under").turn(2).choices == []


def nearly_empty(left, **settings):
    """Of six cards, one is entombed, `left` are in the deck, and seat 2 holds the others."""
    scene = action("draw", players=3, copies_per_type=1, **settings)
    return scene.put(0, pyramid=[SOLDIER]).put(1, hand=FULL_SET[1 + left :])


def sizes(scene):
    state = scene.state
    return [hand.size for hand in state.hand], state.pharaoh_deck.size, state.deck_resets


def test_the_deck_resets_when_a_draw_finds_it_empty():
    assert sizes(nearly_empty(1).turn(2)) == ([1, 4, 0], 0, 0)
    scene = nearly_empty(0).turn(2)
    assert (sizes(scene), scene.pyramid()) == (([1, 0, 0], 4, 1), [SOLDIER])


def test_the_deck_may_reset_as_its_last_card_is_taken_which_is_pooled_too():
    scene = action("draw", copies_per_type=2, deck_reset_when="last_card_taken")
    scene.put(0, pyramid=[SOLDIER]).put(1, hand=FULL_SET[1:] * 2)
    assert sizes(scene.turn(2)) == ([0, 0], 11, 1)


def test_the_redeal_follows_the_draw_and_starts_with_the_drawer_while_cards_last():
    assert sizes(nearly_empty(0, redeal_after_reset=3).turn(2, seat=2)) == ([1, 1, 3], 0, 1)


def test_a_reset_counts_even_with_nothing_to_pool():
    scene = action("draw", copies_per_type=1).put(1, pyramid=FULL_SET).turn(2)
    assert sizes(scene) == ([0, 0], 0, 1)
