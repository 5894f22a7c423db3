"""Questions, and the action cards that move a camel or cost a turn."""

from collections import Counter

import pytest

from simbalance.games.egyptians import Step
from simbalance.kit import AUTO
from tests.games.egyptians.scene import FULL_SET, SOLDIER, Scene, board, only

ALWAYS, NEVER = [1, 1, 1], [0, 0, 0]


def quiz(card="question", amount=1, **settings):
    """A throw of 2 from Start draws `card`."""
    return Scene(**{"board": board(Q=2), "question_deck": only(card, amount), **settings})


def chances_faced(scene):
    faced = []
    vars(scene.state.answers)["chance"] = faced.append
    return faced


@pytest.mark.parametrize(("chances", "square"), [(ALWAYS, 3), (NEVER, 2)])
def test_a_right_answer_advances_one_square(chances, square):
    scene = quiz(junior_chances=chances).turn(2)
    assert (scene.at, scene.state.questions_asked[0]) == (square, 1)
    assert scene.state.questions_answered[0] == square - 2


def test_the_turn_after_a_wrong_answer_opens_with_a_throw():
    scene = quiz(junior_chances=NEVER).turn(2).turn(3)
    assert (scene.at, scene.state.questions_asked[0]) == (5, 1)


@pytest.mark.parametrize(
    ("profile", "by_profile", "easy", "medium", "hard"),
    [
        ("child", 0.70, 0.70, 0.40, 0.33),
        ("junior", 0.60, 0.85, 0.60, 0.45),
        ("adult", 0.60, 0.95, 0.75, 0.60),
        ("expert", 0.70, 0.98, 0.85, 0.70),
    ],
)
def test_the_chance_follows_the_profile_and_the_grade(profile, by_profile, easy, medium, hard):
    picks = {"by_profile": by_profile, "easy": easy, "medium": medium, "hard": hard}
    for pick, chance in picks.items():
        scene = quiz(profiles=["junior", profile], question_pick=pick)
        faced = chances_faced(scene)
        if scene.turn(2, seat=1).choices:
            scene.play("answer")
        assert faced == [chance]


def test_a_random_grade_is_any_of_the_three():
    scene = quiz(question_pick="random")
    faced = chances_faced(scene)
    for _ in range(300):
        scene.put(0, at=0).turn(2)
    counts = Counter(faced)
    assert set(counts) == {0.85, 0.60, 0.45}
    assert all(abs(count - 100) < 33 for count in counts.values())  # 4 standard errors


def test_the_left_hand_neighbour_may_pick_the_grade():
    scene = quiz(players=3, question_pick="asker", junior_chances=[0, 0, 1]).turn(2, seat=2)
    assert (scene.state.seat, scene.choices) == (0, ["ask easy", "ask medium", "ask hard"])
    assert list(scene.play("ask hard").state.position) == [0, 0, 3]


@pytest.mark.parametrize(("move", "asked"), [("answer", 1), ("decline", 0)])
def test_a_child_need_not_answer(move, asked):
    scene = quiz(profiles="child", child_chances=ALWAYS).turn(2).play(move)
    assert (scene.at, scene.state.questions_asked[0]) == (2 + asked, asked)


def test_children_can_be_made_to_decline():
    scene = quiz(profiles="child", child_chances=ALWAYS, child_answers=False).turn(2)
    assert (scene.at, scene.choices) == (2, [])


@pytest.mark.parametrize("triggers", [False, True])
@pytest.mark.parametrize(
    ("card", "amount", "ruling", "other"),
    [
        ("question", 1, "bonus_step_triggers", "card_move_triggers"),
        ("forward", 3, "card_move_triggers", "bonus_step_triggers"),
        ("back", 3, "card_move_triggers", "bonus_step_triggers"),
    ],
)
def test_whether_a_move_by_card_resolves_its_square(card, amount, ruling, other, triggers):
    rulings = {ruling: triggers, other: not triggers}
    scene = quiz(card, amount, board=board(Q=5, P=(2, 6, 8)), junior_chances=ALWAYS, **rulings)
    scene.put(0, hand=[SOLDIER]).turn(5)
    assert scene.at == (2 if card == "back" else 5 + amount)
    assert (scene.state.step == Step.ENTOMB) == triggers


@pytest.mark.parametrize(("pyramid", "cards"), [((), 1), (FULL_SET, 0)])
def test_the_bonus_step_onto_start_pays_or_finishes(pyramid, cards):
    scene = quiz(board=board(Q=39, P=5), junior_chances=ALWAYS).put(0, at=38, pyramid=pyramid)
    assert (scene.turn(1).at, len(scene.hand())) == (0, cards)


def test_a_card_that_overshoots_start_is_cancelled_and_triggers_nothing():
    scene = quiz("forward", 3, board=board(Q=38), card_move_triggers=True)
    scene.put(0, at=37, pyramid=FULL_SET).turn(1)
    assert (scene.at, scene.state.effects) == (38, 1)


@pytest.mark.parametrize("square", [1, 2, 3])
def test_going_back_halts_on_square_1(square):
    scene = quiz("back", 3, board=board(Q=square), card_move_triggers=True).turn(square)
    assert (scene.at, scene.state.effects) == (1, 1 if square == 1 else 2)


def test_going_back_over_start_leaves_the_next_pass_unpaid():
    scene = quiz("back", 4, back_crosses_start=True).turn(2)
    assert scene.at == 38
    assert (scene.turn(5).hand(), scene.state.laps[0]) == ([], 0)
    assert len(scene.put(0, at=38).turn(5).hand()) == 1


def test_going_back_over_start_twice_leaves_two_passes_unpaid():
    scene = quiz("back", 9, board="SOQP", back_crosses_start=True).turn(2)
    assert (scene.at, scene.turn(4).turn(4).hand()) == (1, [])
    assert len(scene.turn(4).hand()) == 1


@pytest.mark.parametrize(("squares", "home"), [(2, 0), (3, 39)])
def test_a_complete_set_may_go_home_backwards_where_start_can_be_crossed(squares, home):
    scene = quiz("back", squares, back_crosses_start=True).put(0, 1, pyramid=FULL_SET).turn(1)
    assert scene.at == home
    assert scene.turn(1).state.has_won(0) == (home == 0)


def test_a_missed_turn_is_a_turn_without_a_throw():
    scene = quiz("miss_turn").turn(2).turn()
    assert (scene.at, scene.state.seat, sum(scene.state.turns[0])) == (2, 1, 2)
    assert scene.turn(1).at == 3


def test_a_card_may_cost_several_turns():
    assert quiz("miss_turn", 2).turn(2).turn().turn().turn(1).at == 3


def test_a_blank_card_does_nothing():
    scene = quiz("blank").put(0, hand=[SOLDIER]).turn(2)
    assert (scene.at, scene.hand(), scene.choices) == (2, [SOLDIER], [])


def test_the_deck_is_shuffled_once_and_then_cycled():
    scene = Scene(board=board(Q=2), question_deck=[only("forward", n)[0] for n in range(1, 9)])
    moved = [scene.put(0, at=0).turn(2).at - 2 for _ in range(24)]
    assert sorted(moved[:8]) == list(range(1, 9))
    assert moved == moved[:8] * 3


def test_a_board_that_would_loop_for_ever_stops_at_the_cap():
    scene = quiz("forward", 2, board="SQPQ", card_move_triggers=True)
    scene.play(AUTO, 1)
    assert (scene.state.effects, scene.state.seat) == (100, 1)
