"""Within a block, every strategy and role holds every seat equally often."""

from collections import Counter

import numpy as np
import pytest

from simbalance.engine.model.bits import mix
from simbalance.engine.model.seating import Seating


def games_of(seating, blocks):
    places, roles = seating.arrange(5, np.array(blocks))
    names = seating.roles or "-" * seating.players
    return [
        tuple((seating.strategies[p], names[r]) for p, r in zip(*game, strict=True))
        for game in zip(places, roles, strict=True)
    ]


@pytest.mark.parametrize(
    ("strategies", "roles", "size"),
    [
        ("aaaa", "", 1),
        ("abbb", "", 4),
        ("aabb", "", 6),
        ("abcd", "", 24),
        ("abcde", "", 5),
        ("aa", "VWXYZ", 20),
        ("abb", "XYZ", 18),
        ("aaa", "VWXYZ", 5),
        ("abbb", "VWXYZ", 20),
        ("aa", "XXY", 3),
    ],
)
def test_a_block_is_balanced(strategies, roles, size):
    seating = Seating(tuple(strategies), tuple(roles))
    assert seating.block_size == size
    names = roles or "-"
    for block in range(5):
        games = games_of(seating, [block])
        held = Counter((seat, *who) for game in games for seat, who in enumerate(game))
        assert held == {
            (seat, s, r): size * strategies.count(s) * names.count(r) / len(strategies) / len(names)
            for seat in range(len(strategies))
            for s in strategies
            for r in names
        }


def test_drawn_orders_cover_every_table_and_depend_on_the_block_alone():
    seating = Seating(tuple("aaa"), tuple("VWXYZ"))
    games = games_of(seating, range(1200))
    counts = Counter(games)
    assert len(counts) == 60
    assert min(counts.values()) > 100 - 4 * 10
    assert games_of(seating, [700]) == games[3500:3505]


def test_fixed_seats_and_pinned_roles_stay_put():
    assert games_of(Seating(("a", "b"), ("X", "Y"), True, True), [0]) == [(("a", "X"), ("b", "Y"))]
    assert games_of(Seating(("a", "b"), ("X", "Y"), roles_pinned=True), [0]) == [
        (("a", "X"), ("b", "Y")),
        (("b", "X"), ("a", "Y")),
    ]


def test_the_generator_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [mix(1234567, counter) % 2**64 for counter in range(3)] == published
