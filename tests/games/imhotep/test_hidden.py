"""The face-down pair, and the pairs that were discarded unseen."""

from collections import Counter

import pytest

from simbalance.games.imhotep import GAME, Card, Step
from simbalance.kit import Playthrough, clone, imagine
from tests.games.imhotep.positions import K, W, named, play, position


def worlds(state, seat, count):
    rng = clone(Playthrough.of(GAME, seed=9).state.market_luck)
    for _ in range(count):
        world = clone(state)
        imagine(world, seat, rng)
        yield world


def hide(game, deck, pair, discarded):
    state = game.state
    state.market_deck.unseen.fill(0)
    state.market_deck.size = 0
    for card in named(deck):
        state.market_deck.add(card)
    state.pair.copy_from(named(pair))
    state.unseen_discards.copy_from(named(discarded))
    return state


def test_worlds_do_not_depend_on_which_card_lies_where():
    one = hide(position(sides="B"), "statue sail", "lever hammer", "chisel entrance")
    other = hide(position(sides="B"), "lever chisel", "entrance statue", "sail hammer")
    assert GAME.visible(one, K) == GAME.visible(other, K)
    assert list(map(repr, worlds(one, K, 20))) == list(map(repr, worlds(other, K, 20)))


def test_any_unseen_card_is_as_likely_to_be_in_the_pair():
    state = hide(position(sides="B"), "statue statue", "lever hammer", "statue statue")
    found = Counter(world.pair[0] for world in worlds(state, K, 900))
    shares = [found[card] / 900 for card in (Card.LEVER, Card.HAMMER, Card.STATUE)]
    assert shares == pytest.approx([1 / 6, 1 / 6, 4 / 6], abs=0.06)


def test_only_the_taker_sees_the_pair():
    game = position("W .", sides="B")
    state = hide(game, "statue " * 20, "lever hammer", "")
    play(game, "sail ship 1 to market", "take pair")
    assert all(world.pair == named("lever hammer") for world in worlds(state, W, 10))
    assert any(world.pair != named("lever hammer") for world in worlds(state, K, 10))


def test_a_world_keeps_the_rules_and_all_that_is_visible():
    game = Playthrough.of(GAME, 2, sides="B", compiled=True)
    while not game.ended:
        if game.state.step != Step.ACTION or game.steps % 5 == 0:
            for seat in (K, W):
                (world,) = worlds(game.state, seat, 1)
                GAME.invariants(world)
                assert GAME.visible(world, seat) == GAME.visible(game.state, seat)
        game.step()
