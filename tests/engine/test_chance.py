"""Throws and draws come up as often as they should."""

from collections import Counter
from itertools import permutations

import pytest
from scipy.stats import chisquare

from simbalance.kit import Playthrough
from tests.engine.probe_game import GAME


def shuffled(state):
    state.pile.copy_from((0, 1, 2))
    state.dice.shuffle(state.pile)
    return tuple(state.pile)


def two_cards(state):
    state.deck.add(0, 3)
    state.deck.add(1)
    cards = [state.deck.draw(state.dice) for _ in range(4)]
    assert sorted(cards) == [0, 0, 0, 1]
    return tuple(cards[:2])


def across_turns_and_streams(state):
    first, other = state.dice.below(2), state.weather.below(2)
    state.start_round(0)
    return first, other, state.dice.below(2)


@pytest.mark.parametrize(
    ("draw", "weights"),
    [
        (lambda state: state.dice.roll(), dict.fromkeys(range(1, 7), 1)),
        (lambda state: int(4 * state.dice.uniform()), dict.fromkeys(range(4), 1)),
        (lambda state: state.dice.chance(0.2), {True: 1, False: 4}),
        (lambda state: state.dice.weighted([0.5, 0, 2, 1]), {0: 1, 2: 4, 3: 2}),
        (shuffled, dict.fromkeys(permutations(range(3)), 1)),
        (two_cards, {(0, 0): 2, (0, 1): 1, (1, 0): 1}),
        (across_turns_and_streams, {(n & 1, n >> 1 & 1, n >> 2): 1 for n in range(8)}),
    ],
)
def test_frequencies(draw, weights):
    state, draws = Playthrough.of(GAME).state, 4000
    seen = Counter(draw(state) for _ in range(draws))
    assert seen.keys() == weights.keys()
    expected = [draws * weights[result] / sum(weights.values()) for result in seen]
    assert chisquare(list(seen.values()), expected).pvalue > 1e-4
