"""The Pharaoh expansion."""

import pytest

from simbalance.games.ankh import GAME, HEX, Room, Step
from tests.games.ankh.scene import CONTROL, THIRD_CONFLICT, A, B, C, Scene

CYCLE = "cycle of maat"
TRIBUTE, MARCH, LEVY, APPOINTMENT = range(4)


def palace(*seats, priests=(), **settings):
    """`priests` has, for each seat, the number in each room."""
    scene = Scene(*seats, pharaoh=True, **settings)
    for seat, rooms in enumerate(priests):
        scene.state.priests[seat].copy_from(rooms)
    scene.state.face_up.copy_from([TRIBUTE, MARCH, LEVY])
    return scene


def holding(card, *seats):
    scene = palace(*seats)
    scene.state.political_hand[A][card] = 2
    return scene.turn_of(A)


def test_the_set_up():
    state = Scene(pharaoh=True).state
    assert (state.pharaoh, len(state.face_up), state.political_deck.size) == (HEX["G3"], 3, 21)
    assert not Scene().state.occupied[HEX["G3"]]


@pytest.mark.parametrize(
    ("monument", "room"),
    [("obelisk", "war room"), ("temple", "chamber of law"), ("pyramid", "high office")],
)
def test_a_priest_enters_by_anyones_monument_after_the_summon(monument, room):
    scene = palace("god K3", f"{monument} J2").play("summon", "summon warrior", "on K2")
    assert scene.options == {f"priest to {room}", "priest to civil court", "no priest"}
    assert sum(scene.play(f"priest to {room}").state.priests[A]) == 1


def test_with_sphinxes_the_court_needs_one():
    scene = palace("god A3, sphinx A4", "", sphinxes=True).play("summon", "summon warrior", "on A2")
    assert scene.options == {"priest to civil court", "no priest"}
    scene = palace("god A3, temple A4", "", sphinxes=True).play("summon", "summon warrior", "on A2")
    assert scene.options == {"priest to chamber of law", "no priest"}


def test_a_sphinx_is_built_and_has_its_own_majority():
    scene = palace("god A3, temple A4", "god B3", sphinxes=True).having(followers=[3])
    scene.conflict("build monument", "chariots").play("build sphinx", "on E9")
    assert scene.devotion == [2, 1]


def test_each_player_has_three_priests():
    scene = palace("god A3, temple A4", "", priests=[[1, 0, 2, 0]])
    assert scene.play("summon", "summon warrior", "on A2").state.step == Step.ACTION


def test_each_priest_moves_one_room_round_the_ring():
    scene = palace("god A3", "", priests=[[2, 0, 0, 0]]).play("move", "stop moving")
    steps = {f"priest from war room to {room}" for room in ("chamber of law", "civil court")}
    assert scene.options == steps | {"stop moving priests"}
    scene.play(*steps)
    assert (scene.state.priests[A], scene.state.step) == ([0, 1, 0, 1], Step.ACTION)


def test_the_war_room_goes_to_a_majority_and_a_tied_room_to_nobody():
    scene = palace("warrior A3 H4 F2", "", priests=[[2, 0, 1, 0], [1, 0, 1, 0]]).event(CONTROL, B)
    assert scene.asks == (Step.MOVE_PHARAOH, A)
    assert scene.spots & {"G6", "G7", "H4", "G0"} == {"G6"}
    state = scene.play("pharaoh to G6").state
    assert (state.priests[A], state.priests[B]) == ([0, 0, 1, 0], [1, 0, 1, 0])
    assert (state.pharaoh, state.occupied[HEX["G3"]], scene.devotion) == (HEX["G6"], False, [0, 0])


def test_the_chamber_of_law_gives_the_rightmost_card_and_a_follower():
    scene = palace("", "", priests=[[0, 1, 0, 0]]).event(CONTROL)
    assert (scene.state.political_hand[A][TRIBUTE], scene.followers) == (1, [2, 1])
    assert (scene.state.face_up[:2], len(scene.state.face_up)) == ([MARCH, LEVY], 3)


@pytest.mark.parametrize(("figures", "gain"), [("A3 H4 F2", 1), ("A3 A4 H4", 0)])
def test_the_high_office_asks_for_three_regions(figures, gain):
    scene = palace(f"warrior {figures}", "", priests=[[0, 0, 1, 0]]).event(CONTROL)
    assert (scene.devotion[A], scene.state.priests[A][Room.HIGH_OFFICE]) == (gain, 0)


def test_the_civil_court_gives_any_face_up_card():
    scene = palace("", "", priests=[[0, 0, 0, 1]]).event(CONTROL)
    assert len(scene.options) == 3
    scene.play("take march, card 2 from the right")
    assert (scene.state.political_hand[A][MARCH], scene.state.face_up[:2]) == (1, [TRIBUTE, LEVY])


def test_the_pharaoh_fills_his_hex_and_adds_to_battles_alone():
    assert "G3" not in palace("god G2", "").play("move", "move god on G2").spots
    assert palace("god G2", "").conflict().devotion == [1, 0]
    assert palace("god G2, bountiful", "god F2").conflict("chariots", CYCLE).devotion == [3, 0]
    assert palace("god A3", "god B3").conflict("chariots", CYCLE).devotion == [1, 0]


def test_one_political_card_a_turn_and_it_comes_back_with_the_cycle():
    scene = holding(TRIBUTE, "god A3", "god B3").play("play tribute")
    assert (scene.followers[A], scene.asks, scene.state.marker) == (2, (Step.ACTION, A), [0] * 4)
    assert scene.conflict("chariots", CYCLE).state.political_hand[A][TRIBUTE] == 1
    assert scene.conflict(CYCLE, "chariots").state.political_hand[A][TRIBUTE] == 2


def test_the_other_political_cards():
    scene = holding(MARCH, "god A3, warrior A4", "").play("play march", "move god on A3", "to A6")
    assert (set(scene.figures(A)), scene.state.step) == ({"A6", "A4"}, Step.ACTION)
    scene = holding(LEVY, "god K3, satet, pyramid E9, pyramid_attuned", "").play("play levy")
    assert scene.options == {"summon warrior"}
    assert scene.play("summon warrior", "on K2").state.step == Step.ACTION
    assert len(holding(APPOINTMENT, "", "").play("play appointment").options) == 4 + 1


def test_the_deck_is_a_setting_and_runs_out():
    gold = {"name": "gold", "effect": "followers", "amount": 4, "copies": 1}
    scene = Scene("", "", pharaoh=True, political_cards=[gold])
    for _ in range(2):
        scene.state.priests[A][Room.CHAMBER_OF_LAW] = 1
        scene.event(CONTROL)
    assert scene.turn_of(A).play("play gold").followers[A] == 1 + 2 + 4


def test_the_lower_gods_priests_and_cards_leave_at_a_merge():
    scene = palace("", "", "", priests=[[0] * 4, [1, 0, 0, 0], [0, 1, 0, 0]])
    scene.state.political_hand[C][LEVY] = 1
    state = scene.event(THIRD_CONFLICT).state
    assert (state.priests[B], state.priests[C]) == ([1, 0, 0, 0], [0] * 4)
    assert sum(state.political_hand[B]) + sum(state.political_hand[C]) == 0


def test_reports_say_that_the_expansion_is_a_stand_in():
    assert "stand-in" in GAME.caveat_for(GAME.settings(pharaoh=True))
    assert "stand-in" not in GAME.caveat_for(GAME.settings())
