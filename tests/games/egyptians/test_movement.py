"""Throws, sixes, Start, Roll Again and the finish."""

import pytest

from simbalance.games.egyptians import GAME, Stage
from simbalance.kit import Playthrough
from tests.games.egyptians.scene import FULL_SET, SOLDIER, Scene, board, only

AFTER_SIX = ["stop", "throw again"]
ENTOMB = ["pass", "entomb soldier"]


def with_soldier(**settings):
    """A Pyramid square that is resolved shows as a choice."""
    return Scene(**settings).put(0, hand=[SOLDIER])


def homing(short, **settings):
    return Scene(**settings).put(0, at=-short % 40, pyramid=FULL_SET)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_everyone_starts_on_start_with_three_cards_and_seat_1_begins(players):
    state = Playthrough.of(GAME, players).state
    assert list(state.position) == [0] * players
    assert [hand.size for hand in state.hand] == [3] * players
    assert (state.pharaoh_deck.size, state.question_deck.size) == (48 - 3 * players, 60)
    assert state.seat == 0


def test_an_oasis_does_nothing_and_camels_share_squares():
    scene = with_soldier().put(1, at=4).turn(4)
    assert (list(scene.state.position), scene.hand(), scene.state.seat) == ([4, 4], [SOLDIER], 1)


def test_a_six_may_stop_and_resolve_its_square():
    scene = with_soldier(board=board(P=6)).turn(6)
    assert scene.choices == AFTER_SIX
    assert scene.play("stop").choices == ENTOMB


def test_throwing_again_skips_the_square():
    scene = with_soldier(board=board(P=6)).turn(6).play("throw again", 2)
    assert (scene.at, scene.choices) == (8, [])


@pytest.mark.parametrize(("resolves", "choices"), [(True, ENTOMB), (False, [])])
def test_stopping_after_a_second_six(resolves, choices):
    scene = with_soldier(board=board(P=12), resolve_after_second_six=resolves)
    assert scene.turn(6).play("throw again", 6).play("stop").choices == choices


@pytest.mark.parametrize(("resolves", "choices"), [(True, ENTOMB), (False, [])])
@pytest.mark.parametrize("die", [2, 6])
def test_the_third_throw_is_the_last(resolves, choices, die):
    scene = with_soldier(board=board(P=12 + die), resolve_after_last_throw=resolves)
    scene.turn(6).play("throw again", 6).play("throw again", die)
    assert (scene.at, scene.choices) == (12 + die, choices)


def test_roll_again_is_part_of_the_same_turn_and_chains_without_limit():
    scene = Scene(board=board(R=(1, 2, 3, 4, 5))).turn(1, 1, 1, 1, 1, 2)
    assert (scene.at, sum(scene.state.turns[0])) == (7, 1)


def test_roll_again_gives_three_new_throws():
    scene = Scene(board=board(R=13)).turn(6).play("throw again", 6).play("throw again", 1, 6)
    assert scene.play("throw again", 6).choices == AFTER_SIX


def test_roll_again_within_three_throws_in_all():
    scene = Scene(board=board(R=(1, 2, 3)), roll_again_resets_throws=False).turn(1, 1, 1)
    assert (scene.at, scene.choices) == (3, [])


def test_a_six_after_roll_again_is_a_first_six():
    scene = with_soldier(board=board(R=6, P=12), resolve_after_second_six=False)
    assert scene.turn(6).play("stop", 6).play("stop").choices == ENTOMB


def test_the_cap_on_effects_ends_a_chain_of_roll_agains():
    scene = Scene(board=board(R=(1, 2, 3)), max_effects_per_turn=2).turn(1, 1)
    assert (scene.at, scene.choices) == (2, [])


def test_leaving_start_for_the_first_time_pays_nothing():
    assert Scene(start_landing_pays=False).turn(2).hand() == []


def test_passing_start_pays_before_the_choice_after_a_six():
    scene = Scene().put(0, at=37).turn(6)
    assert (scene.at, len(scene.hand()), scene.state.laps[0]) == (3, 1, 1)
    assert scene.choices == AFTER_SIX


def test_the_start_card_can_be_entombed_at_once():
    assert len(Scene(board=board(P=1)).put(0, at=38).turn(3).choices) == 2


@pytest.mark.parametrize(("pays", "on_landing"), [(True, 1), (False, 0)])
def test_landing_on_start_pays_once(pays, on_landing):
    scene = Scene(start_landing_pays=pays).put(0, at=37).turn(3)
    assert len(scene.hand()) == on_landing
    assert len(scene.turn(2).hand()) == 1


def test_each_pass_of_one_move_pays():
    scene = Scene(board="SP").turn(4)
    assert (len(scene.hand()), scene.state.laps[0]) == (2, 2)


@pytest.mark.parametrize("cards", [0, 2])
def test_cards_per_lap(cards):
    scene = Scene(board=board(X=20), opening_hand=3, cards_per_lap=cards).put(0, at=37).turn(4)
    assert len(scene.hand()) == 3 + cards


@pytest.mark.parametrize("profile", ["adult", "expert"])
@pytest.mark.parametrize(("move", "cards"), [("take the card", 1), ("leave the card", 0)])
def test_adults_need_not_take_the_start_card(profile, move, cards):
    scene = Scene(profiles=profile).put(0, at=37).turn(6).play(move)
    assert (len(scene.hand()), scene.choices) == (cards, AFTER_SIX)


@pytest.mark.parametrize(
    ("profile", "cards"), [("child", 1), ("junior", 1), ("adult", 0), ("expert", 0)]
)
def test_the_handicap_denies_the_start_card_to_adults_alone(profile, cards):
    scene = Scene(profiles=[profile, "child"], adult_start_card="never").put(0, at=37).turn(4)
    assert (len(scene.hand()), scene.choices) == (cards, [])


def test_the_exact_finish_pays_no_card_and_the_1_waits_for_the_next_turn():
    scene = homing(6).turn(6)
    assert (scene.at, scene.hand(), scene.choices, scene.state.laps[0]) == (0, [], [], 1)


@pytest.mark.parametrize("die", [3, 6])
def test_too_large_a_throw_ends_the_turn_and_resolves_nothing(die):
    scene = homing(2, board=board(R=38)).turn(die)
    assert (scene.at, scene.choices) == (38, [])


def test_overshooting_after_a_six_forfeits_its_square():
    scene = homing(8, board=board(R=38)).turn(6).play("throw again", 5)
    assert (scene.at, scene.choices) == (38, [])


def test_a_blocked_six_may_give_a_new_throw_but_no_fourth():
    assert homing(2, blocked_six_rethrows=True).turn(6, 2).at == 0
    assert homing(2, blocked_six_rethrows=True).turn(6, 6, 6).at == 38


def test_squares_and_sixes_work_when_homing():
    assert homing(20, board=board(R=22)).turn(2, 6).choices == AFTER_SIX


@pytest.mark.parametrize("die", [2, 6])
def test_squares_and_sixes_can_be_switched_off_when_homing(die):
    scene = homing(20, board=board(R=(22, 26)), homing_squares_active=False).turn(die)
    assert (scene.at, scene.choices) == (20 + die, [])


def test_without_the_exact_finish_a_large_throw_stops_on_start():
    scene = homing(2, exact_finish=False).turn(5)
    assert (scene.at, scene.hand()) == (0, [])


def test_six_types_in_hand_are_no_set():
    assert Scene().put(0, at=38, hand=FULL_SET).turn(4).at == 2


@pytest.mark.parametrize("die", range(1, 7))
@pytest.mark.parametrize("at_most", [1, 3])
def test_only_a_low_throw_reaches_ra(die, at_most):
    scene = homing(0, ra_throw_at_most=at_most).turn(die)
    assert scene.state.over == scene.state.has_won(0) == (die <= at_most)
    assert (scene.at, scene.choices, scene.state.has_won(1)) == (0, [], False)


def test_one_throw_for_ra_in_the_turn_of_arrival():
    assert homing(6, ra_throw_same_turn=True).turn(6, 1).state.has_won(0)
    assert not homing(6, ra_throw_same_turn=True).turn(6, 6).state.over
    by_card = homing(
        4, ra_throw_same_turn=True, board=board(Q=37), question_deck=only("forward", 3)
    )
    assert by_card.turn(1, 1).state.has_won(0)


def test_time_is_counted_by_stage():
    state = homing(3).turn(3).turn(2, seat=1).turn(5).turn(5).state
    assert [list(turns) for turns in state.turns] == [[0, 1, 2], [1, 0, 0]]
    assert (state.rounds[Stage.HOMING], state.rounds[Stage.WAITING]) == (1, 2)


def test_standings_rise_from_cards_in_hand_to_ra():
    scenes = [
        Scene(),
        Scene().put(0, hand=[SOLDIER, SOLDIER]),
        Scene().put(0, hand=[SOLDIER], pyramid=[SOLDIER]),
        Scene().put(0, hand=FULL_SET, pyramid=FULL_SET[1:]),
        homing(30),
        homing(0),
        homing(0).turn(1),
    ]
    assert [GAME.standing(scene.state, 0) for scene in scenes] == [0, 0.5, 1, 5.5, 6.25, 7, 8]
