"""Setting up, the action tracks, the four actions and Control Monument."""

import pytest

from simbalance.games.ankh import NONE, Guardian, Step
from simbalance.games.ankh.pieces import pool
from simbalance.games.ankh.text import figure_name
from simbalance.kit import count_bits, each_bit
from tests.games.ankh.scene import CONTROL, A, B, Scene

ACTIONS = {"move", "summon", "gain followers", "unlock"}


@pytest.mark.parametrize("scenario", ["middle_kingdom", "old_kingdom"])
@pytest.mark.parametrize(("players", "monuments"), [(2, 7), (3, 9), (4, 11), (5, 12)])
def test_the_opening_position(scenario, players, monuments):
    scene = Scene(players=players, scenario=scenario)
    assert count_bits(scene.state.standing) == monuments
    assert scene.ranking == list(range(players))
    assert scene.followers == [1] * players
    assert len(set(scene.state.role)) == players
    for seat in range(players):
        assert sorted(scene.figures(seat).values()) == ["god", "warrior"]
        assert len(scene.monuments(seat)) == 1
        assert count_bits(pool(scene.state, seat)) == 5


def test_the_last_seat_may_start_on_top():
    assert Scene(players=3, starts_on_top="last_seat").ranking == [2, 1, 0]


@pytest.mark.parametrize(
    ("players", "small", "large"), [(2, 1, 1), (3, 2, 2), (4, 3, 2), (5, 3, 2)]
)
def test_copies_of_the_guardians(players, small, large):
    state = Scene(players=players, guardians=["satet", "apep"]).state
    assert [count_bits(copies) for copies in state.copies] == [0, small, 0, large, 0, 0]


def test_one_guardian_of_each_level_is_drawn():
    draws = {tuple(Scene(seed=seed).state.in_play) for seed in range(60)}
    assert len(draws) == 8
    assert all(drawn[n] != drawn[n + 1] for drawn in draws for n in (0, 2, 4))


def test_the_first_three_turns_of_a_game():
    scene = Scene().play("gain followers")
    assert scene.followers == [2, 1]
    assert scene.options == {"unlock"}
    scene.play("unlock", "unlock commanding")
    assert (scene.followers, scene.state.marker) == ([1, 1], [0, 0, 1, 1])
    assert scene.state.guardians == [0, 0]

    scene.play("gain followers", "unlock", "unlock commanding")
    assert (scene.state.events, scene.state.marker) == (1, [0, 0, 2, 0])
    assert scene.monuments(B) == {"F6"}

    scene.play("gain followers")
    assert (scene.state.events, scene.followers[A]) == (2, 2)
    assert (scene.asks, scene.options) == ((Step.ACTION, B), ACTIONS)


def test_the_second_action_comes_later_and_is_compulsory():
    assert Scene().play("move", "stop moving").options == ACTIONS - {"move"}
    assert Scene().play("unlock", "unlock revered").asks == (Step.ACTION, B)


def test_the_second_action_may_be_made_optional():
    scene = Scene(second_action_optional=True).play("gain followers", "no second action")
    assert (scene.asks, scene.state.marker) == ((Step.ACTION, B), [0, 0, 1, 0])


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("extra", [0, 1, 2])
def test_an_action_of_no_effect_still_advances_its_track(players, extra):
    scene = Scene(players=players, starting_followers=0, extra_track_spaces=[1, 1, 1, extra])
    assert scene.play(*["unlock"] * (players + extra - 1)).state.events == 0
    assert scene.play("unlock").state.events == 1
    assert scene.state.unlocks == [0] * players


def test_a_figure_moves_up_to_three_through_anything():
    scene = Scene().play("move", "move god on B5")
    assert len(scene.spots) == 20
    assert "E5" in scene.spots
    assert not scene.spots & {"C5", "B8", "F5"}


def test_figures_move_once_each_and_may_take_a_vacated_hex():
    scene = Scene().play("move", "move god on B5", "to B6")
    assert scene.options == {"move warrior on B4", "stop moving"}
    scene.play("move warrior on B4", "to B5")
    assert (scene.figures(A), scene.asks) == ({"B6": "god", "B5": "warrior"}, (Step.ACTION, A))


def test_a_summon_is_compulsory_and_adjacent_to_an_own_piece():
    scene = Scene("god G5, temple A1", "god H4").play("summon")
    assert scene.options == {"summon warrior"}
    assert scene.play("summon warrior").spots == {"G4", "H5", "G6", "A2"}


def test_an_empty_pool_summons_nothing():
    assert Scene("god G5", "god A1", warriors=1).play("summon", "summon warrior", "on G4").turn_of(
        A
    ).play("summon").asks == (Step.ACTION, A)


def test_followers_come_once_from_each_own_or_neutral_monument():
    scene = Scene("god B4, warrior A4, temple A5", "god G7, temple B3", neutral="obelisk C4")
    assert scene.play("gain followers").followers == [3, 1]


def test_a_river_stops_followers_and_control():
    scene = Scene("god G5", "god A1", neutral="pyramid F5")
    assert scene.play("gain followers").followers[A] == 1
    assert scene.event(CONTROL).monuments(NONE) == {"F5"}
    assert scene.asks == (Step.ACTION, B)


@pytest.mark.parametrize("unlocks", [(2, 4, 5), (2, 4, 6)])
def test_six_unlocks_with_their_prices_and_guardians(unlocks):
    scene = Scene(
        guardians=["satet", "apep", "androsphinx"],
        guardian_unlocks=list(unlocks),
        extra_track_spaces=[1, 1, 1, 10],
    ).having(followers=[20])
    followers, guardians, offers = [], [], []
    for _ in range(6):
        offers.append(len(scene.turn_of(A).play("unlock").options))
        scene.play(min(scene.options))
        followers.append(scene.followers[A])
        guardians.append(scene.state.guardians[A])
    assert followers == [19, 18, 16, 14, 11, 8]
    assert offers == [4, 3, 4, 3, 4, 3]
    assert guardians == [sum(due <= count for due in unlocks) for count in range(1, 7)]
    waiting = {figure_name(scene.state, each) for each in each_bit(pool(scene.state, A))}
    assert waiting == {"warrior", "satet", "apep", "androsphinx"}
    assert scene.turn_of(A).play("unlock").asks == (Step.ACTION, B)


def test_a_guardian_is_lost_with_no_copy_left_or_no_base():
    scene = Scene(guardians=["satet"], extra_track_spaces=[1, 1, 1, 5])
    scene.add(A, "revered")
    scene.add(B, "revered")
    scene.play("unlock", "unlock inspiring", "unlock", "unlock inspiring")
    assert scene.state.owned[A] & scene.state.copies[Guardian.SATET]
    assert scene.state.guardians == [1, 0]

    scene = Scene(guardians=["satet"], small_bases=0)
    scene.add(A, "revered")
    assert scene.play("unlock", "unlock inspiring").state.guardians == [0, 0]


def test_control_takes_an_adjacent_neutral_monument():
    scene = Scene("god B4", "god G7, temple B3", neutral="obelisk A4, pyramid B5, temple H4")
    assert scene.event(CONTROL).options == {"control obelisk on A4", "control pyramid on B5"}
    assert scene.play("control obelisk on A4").monuments(A) == {"A4"}


def test_enemy_monuments_are_taken_only_when_no_neutral_one_is_left():
    assert Scene("god B4", "god G7, temple B3", neutral="obelisk I1").event(CONTROL).asks[1] == B
    scene = Scene("god B4", "god G7, temple B3").event(CONTROL).play("control temple on B3")
    assert (scene.monuments(A), scene.monuments(B)) == ({"B3"}, set())


def test_control_needs_a_free_ankh_token():
    nine = "god B4, temple B0 C0 D0 B1 C1 D1 E1 F1 G1"
    scene = Scene(nine, "god G7", neutral="obelisk A4").event(CONTROL)
    assert (scene.asks, scene.monuments(NONE)) == ((Step.ACTION, B), {"A4"})
