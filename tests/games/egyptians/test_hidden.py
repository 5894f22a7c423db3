"""What a strategy's copy of the state gives away, and what it keeps."""

import pytest

from simbalance.engine.model.records import clone
from simbalance.games.egyptians import GAME, NO, Step
from simbalance.games.egyptians.hidden import deal_hidden
from simbalance.kit import AUTO, imagine
from tests.games.egyptians.scene import (
    ARTISAN,
    FULL_SET,
    PRIEST,
    SOLDIER,
    SUPPLIES,
    Scene,
    board,
    listed,
    only,
)
from tests.games.egyptians.tables import assert_mean


def worlds(scene, seat, count):
    rng = Scene().state.answers
    for _ in range(count):
        world = clone(scene.state)
        imagine(world, seat, rng)
        if world.cards_hidden:
            deal_hidden(world)
        GAME.invariants(world)
        assert GAME.visible(world, seat) == GAME.visible(scene.state, seat)
        yield world


def every_card(state):
    deck = state.pharaoh_deck
    places = (*state.hand, *state.pyramid, *state.stake)
    return list(map(listed, places)), list(deck.unseen), list(deck.underneath)


def secrets(entombed, staked, kept, buried):
    """Seat 2 is to answer a stake, having seen none of these cards."""
    scene = Scene(players=3, board=board(B=1, Q=2), question_deck=only("put_under"))
    scene.put(0, hand=[staked, kept], pyramid=[entombed]).put(1, hand=[SOLDIER, PRIEST])
    scene.put(2, hand=[buried]).turn(2, seat=2).play(f"put under {buried.name.lower()}")
    return scene.turn(1).play("barter seat 2 for 1").play(f"stake {staked.name.lower()}")


@pytest.mark.parametrize("seat", [1, 2])
def test_the_imagined_cards_do_not_depend_on_the_true_ones(seat):
    one, other = secrets(*FULL_SET[:4]), secrets(*FULL_SET[1:5])
    assert every_card(one.state) != every_card(other.state)
    imagined = [list(map(every_card, worlds(scene, seat, 10))) for scene in (one, other)]
    assert imagined[0] == imagined[1]
    assert imagined[0][0] != imagined[0][1]


def test_a_strategy_sees_how_many_cards_a_rival_has_but_not_which():
    scene = secrets(*FULL_SET[:4])
    world = clone(scene.state)
    imagine(world, 1, clone(world.dice))
    assert (world.hand[0].size, world.pyramid[0].size, world.stake[0].size) == (1, 1, 1)
    assert every_card(world) == ([[], [SOLDIER, PRIEST], *[[]] * 7], [0] * 6, [])
    assert list(world.unseen) == [7, 7, 8, 8, 8, 8]
    assert "pyramid: 1 unseen; hand: 1 unseen; stake: 1 unseen" in GAME.show(world)
    assert GAME.standing(world, 0) in (1, 1.5)


def test_a_move_tried_on_the_copy_meets_real_cards():
    world = clone(secrets(*FULL_SET[:4]).state)
    imagine(world, 1, clone(world.dice))
    GAME.apply(world, secrets(*FULL_SET[:4]).game.names()["stake soldier"])
    GAME.apply(world, AUTO)
    assert (len(listed(world.hand[1])), SOLDIER in listed(world.hand[0])) == (2, True)


def test_a_rivals_card_is_any_of_the_unseen_ones():
    scene = Scene(copies_per_type=2).put(0, hand=[SOLDIER, SOLDIER, PRIEST]).put(1, hand=[ARTISAN])
    cards = [listed(world.hand[1])[0] for world in worlds(scene, 0, 900)]
    assert SOLDIER not in cards
    assert_mean([card == PRIEST for card in cards], 1 / 9)
    assert_mean([card == ARTISAN for card in cards], 2 / 9)


def test_pyramids_are_imagined_without_duplicates_even_if_they_use_every_card():
    scene = Scene(players=4, copies_per_type=2).put(1, pyramid=FULL_SET[:4])
    scene.put(2, pyramid=FULL_SET[2:]).put(3, pyramid=FULL_SET[:2] + FULL_SET[4:])
    for world in worlds(scene, 0, 100):
        assert [len(set(listed(pyramid))) for pyramid in world.pyramid] == [0, 4, 4, 4]


def test_imagined_duplicates_leave_a_set_complete_or_incomplete():
    scene = Scene(players=3, entomb_duplicates=True)
    scene.put(1, pyramid=FULL_SET[:5] * 3).put(2, pyramid=[*FULL_SET, SUPPLIES])
    for world in worlds(scene, 0, 50):
        assert len(set(listed(world.pyramid[1]))) < len(set(listed(world.pyramid[2]))) == 6


def test_entombing_is_a_secret_choice():
    state = Scene(board=board(P=1)).put(0, hand=[SOLDIER, PRIEST]).turn(1).state
    assert (state.step, GAME.is_secret(state)) == (Step.ENTOMB, True)


def test_a_stake_is_a_secret_choice_but_a_challenge_is_not():
    scene = Scene(board=board(B=1)).put(0, hand=[SOLDIER, PRIEST]).put(1, hand=[ARTISAN]).turn(1)
    assert (GAME.is_secret(scene.state), GAME.mid_action(scene.state)) == (False, False)
    assert not GAME.uses_option(scene.state, NO, GAME.options.index("barter"))
    state = scene.play("barter seat 2 for 1").state
    assert (state.step, GAME.is_secret(state), GAME.mid_action(state)) == (Step.STAKE, True, True)
    seen = []
    for move in scene.game.moves():
        world = clone(state)
        GAME.apply(world, move)
        seen.append(GAME.visible(world, 1))
    assert seen[0] == seen[1]
