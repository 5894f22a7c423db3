"""Each strategy plays as it says."""

from math import sqrt
from types import SimpleNamespace

import pytest

from simbalance.engine.model.fields import record_layout
from simbalance.engine.model.records import allocate, clone
from simbalance.games.egyptians import GAME, Step
from simbalance.kit import Playthrough, imagine
from strategies.egyptians import cautious, default, gambler, shrewd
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
from tests.games.egyptians.tables import assert_mean, play, table


def choices(strategy, scene, times):
    state, rng = scene.state, Scene().state.answers
    memory = allocate(record_layout(shrewd.Memory))
    me = SimpleNamespace(seat=state.seat, rng=rng, params=shrewd.Parameters(), memory=memory)
    world = clone(state)
    imagine(world, state.seat, rng)
    moves = scene.game.moves()
    return [GAME.name_of(state, strategy.choose(world, moves, me)) for _ in range(times)]


def choice(strategy, scene):
    return choices(strategy, scene, 1)[0]


def assert_shares(picked, expected):
    assert set(picked) == set(expected)
    for name, share in expected.items():
        assert_mean([each == name for each in picked], share)


@pytest.mark.parametrize(
    ("letter", "hand", "expected"),
    [
        ("R", [], "stop"),
        ("P", [PRIEST], "stop"),
        ("P", [SOLDIER], "throw again"),
        *((letter, [SOLDIER, PRIEST], "throw again") for letter in "QBXO"),
    ],
)
def test_after_a_six(letter, hand, expected):
    scene = Scene(board=board(**{letter: 6})).put(0, hand=hand, pyramid=[SOLDIER]).turn(6)
    assert choice(default, scene) == choice(cautious, scene) == expected
    assert choice(gambler, scene) == "throw again"


def test_default_throws_again_even_at_the_risk_of_overshooting():
    assert choice(default, Scene().put(0, at=33, pyramid=FULL_SET).turn(6)) == "throw again"


def test_default_takes_the_card_answers_and_asks_what_fits():
    assert choice(default, Scene(profiles="adult").put(0, at=37).turn(4)) == "take the card"
    scene = Scene(
        board=board(Q=2),
        question_deck=only("question"),
        profiles=["child", "adult"],
        question_pick="asker",
    )
    assert choice(default, scene.turn(2)) == "answer"
    assert choice(default, scene.play("answer")) == "ask easy"
    assert choice(shrewd, scene) == "ask hard"


def test_default_entombs_any_useful_type_and_no_duplicate():
    scene = Scene(board=board(P=2), entomb_duplicates=True)
    scene.put(0, hand=[SOLDIER, PRIEST, PRIEST, PRIEST, ARTISAN], pyramid=[SOLDIER]).turn(2)
    assert_shares(choices(default, scene, 400), {"entomb priest": 0.5, "entomb artisan": 0.5})


def market(hand, pyramid=(), **settings):
    """Seat 2 holds `hand`. Seats 1 and 4 have three cards each, and seat 3 has two."""
    scene = Scene(players=4, board=board(B=(1, 3), X=(2, 4)), **settings)
    scene.put(0, hand=[SUPPLIES] * 3).put(2, hand=[ARTISAN] * 2).put(3, hand=[ARTISAN] * 3)
    return scene.put(1, at=2, hand=hand, pyramid=pyramid)


@pytest.mark.parametrize(("die", "verb"), [(1, "barter"), (2, "battle")])
@pytest.mark.parametrize(
    ("hand", "pyramid", "spared", "all_in"),
    [
        ([SOLDIER, PRIEST], [], 0, 2),
        ([SOLDIER, SOLDIER, PRIEST], [], 1, 3),
        ([SOLDIER, SOLDIER, PRIEST], [SOLDIER], 2, 3),
        ([SOLDIER] * 6, [], 3, 3),
        ([SOLDIER], FULL_SET, 0, 1),
    ],
)
def test_challenges_go_to_the_largest_hand_that_plays_soonest(
    die, verb, hand, pyramid, spared, all_in
):
    scene = market(hand, pyramid).turn(die, seat=1)
    assert choice(default, scene) == (f"{verb} seat 4 for {spared}" if spared else "pass")
    assert choice(gambler, scene) == f"{verb} seat 4 for {all_in}"
    assert choice(cautious, scene) == "pass"


def test_only_cautious_refuses():
    scene = market([SOLDIER], barter_refusable=True).turn(1).play("barter seat 2 for 1")
    picks = [choice(each, scene) for each in (default, gambler, cautious)]
    assert picks == ["agree", "agree", "refuse"]


def test_default_gives_spares_first_and_any_of_them_alike():
    scene = market([SOLDIER] * 3 + [PRIEST, ARTISAN], [PRIEST]).turn(1).play("barter seat 2 for 3")
    assert_shares(choices(default, scene, 600), {"stake soldier": 2 / 3, "stake priest": 1 / 3})
    scene = market([SOLDIER, PRIEST]).turn(1).play("barter seat 2 for 1").play("stake supplies")
    assert_shares(choices(default, scene, 400), {"stake soldier": 0.5, "stake priest": 0.5})


def raid(**settings):
    scene = Scene(players=4, board=board(Q=2), question_deck=only("tomb_raider"), **settings)
    return scene.put(0, at=30, pyramid=FULL_SET).put(2, pyramid=[SOLDIER])


def test_default_raids_the_fullest_pyramid_that_it_may():
    assert choice(default, raid().put(3, at=5, pyramid=FULL_SET).turn(2, seat=1)) == "raid seat 4"
    scene = raid(raid_finished_set="immune").put(3, pyramid=FULL_SET[:2]).turn(2, seat=1)
    assert choice(default, scene) == "raid seat 4"


def test_shrewd_raids_whoever_is_nearest_to_winning():
    assert choice(shrewd, raid().put(3, at=5, pyramid=FULL_SET).turn(2, seat=1)) == "raid seat 1"


def test_shrewd_barters_to_block_when_it_needs_nothing_itself():
    scene = Scene(players=3, board=board(B=2)).put(0, at=1, hand=[PRIEST], pyramid=FULL_SET)
    scene.put(1, hand=[PRIEST] * 4).put(2, hand=[SOLDIER], pyramid=FULL_SET[1:]).turn(1)
    assert (choice(shrewd, scene), choice(default, scene)) == ("barter seat 3 for 1", "pass")


def test_shrewd_stakes_a_type_that_the_rival_has_shown_to_be_spare():
    game = Playthrough(table(["shrewd"] * 2, opening_hand=0))
    state = game.state
    for seat, cards in enumerate(([SOLDIER] * 3, [PRIEST])):
        for card in cards:
            state.hand[seat].add(card)
    state.step = Step.BARTER
    game.step()  # a soldier for the priest
    while state.turn == 1:
        game.step()
    state.hand[0].remove(SOLDIER)
    state.hand[0].add(PRIEST)
    state.start_turn(0)
    state.step = Step.BARTER
    game.choose()  # it looks at what it was given
    for _ in range(3):
        state.hand[0].add(ARTISAN)
    game.step()
    assert GAME.name_of(state, game.choose()) == "stake priest"


def test_cautious_players_never_barter_or_battle():
    columns = play(table(["cautious"] * 3), 300)
    assert columns["finished"].all()
    assert columns["barters"].max() == columns["battles"].max() == 0


@pytest.mark.parametrize(
    ("name", "players", "blocks", "sign"),
    [("shrewd", 2, 20_000, 1), ("shrewd", 4, 12_000, 1), ("random", 4, 300, -1)],
)
def test_strength_against_default(name, players, blocks, sign):
    columns = play(table([name, *["default"] * (players - 1)]), blocks)
    shares = columns["win"][columns["place"] == 0].reshape(blocks, players).mean(axis=1)
    assert sign * (shares.mean() - 1 / players) > 4 * shares.std() / sqrt(blocks)
