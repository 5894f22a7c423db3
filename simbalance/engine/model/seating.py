"""Who sits where in each game of a block."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.bits import GOLDEN, MIX_1, MIX_2
from simbalance.engine.model.streams import stream_key

MOST_SEATINGS = 24
Indexes = NDArray[np.int32]


@dataclass(frozen=True)
class Seating:
    """A block plays every distinct order of the strategies with every order of the roles.

    Where that makes more than 24 games, each block draws an order of each and plays all its
    rotations. Every strategy and role then holds every seat equally often within the block,
    and neighbours even out over the blocks.
    """

    strategies: tuple[str, ...]  # one for each place in the line-up
    roles: tuple[str, ...] = ()  # there may be more of them than seats
    fixed_seats: bool = False
    roles_pinned: bool = False

    @property
    def players(self) -> int:
        return len(self.strategies)

    @cached_property
    def _orders(self) -> tuple[Indexes, Indexes] | None:
        """Every order of the places and of the roles, unless there are too many."""
        places = _orders(self.strategies, self.players, self.fixed_seats)
        roles = _orders(self.roles or ("",) * self.players, self.players, self.roles_pinned)
        if places is None or roles is None or len(places) * len(roles) > MOST_SEATINGS:
            return None
        return places, roles

    def _turns(self, names: tuple[str, ...], fixed: bool) -> int:
        return 1 if fixed or len(set(names)) < 2 else len(names)

    @property
    def block_size(self) -> int:
        if self._orders:
            return prod(map(len, self._orders))
        return self._turns(self.strategies, self.fixed_seats) * self._turns(
            self.roles, self.roles_pinned
        )

    def arrange(self, seed: int, blocks: NDArray[np.int64]) -> tuple[Indexes, Indexes]:
        """For each game and seat: the place in `strategies`, and the index into `roles`."""
        if self._orders:
            places, roles = (each[None] for each in self._orders)
        else:
            places = self._rotations(seed, blocks, "strategies", self.strategies, self.fixed_seats)
            roles = self._rotations(seed, blocks, "roles", self.roles, self.roles_pinned)
        shape = (len(blocks), places.shape[1], roles.shape[1], self.players)
        return (
            np.broadcast_to(places[:, :, None], shape).copy().reshape(-1, self.players),
            np.broadcast_to(roles[:, None], shape).copy().reshape(-1, self.players),
        )

    def _rotations(
        self, seed: int, blocks: NDArray[np.int64], what: str, names: tuple[str, ...], fixed: bool
    ) -> Indexes:
        turns = self._turns(names, fixed)
        if turns == 1:
            return np.arange(self.players, dtype=np.int32)[None, None]
        counters = blocks[:, None] * turns + np.arange(turns)
        order = np.argsort(_mix(stream_key(seed, f"seating of {what}"), counters), axis=1)
        rotations = (np.arange(turns)[:, None] + np.arange(self.players)) % turns
        return order[:, rotations].astype(np.int32)


def _orders(names: Sequence[Hashable], seats: int, fixed: bool) -> Indexes | None:
    """The distinct ways to seat some of `names`, as indexes; None if there are too many."""
    if fixed:
        return np.arange(seats, dtype=np.int32)[None]
    if len(names) > seats and 1 < len(set(names)) < len(names):
        return None  # distinct orders would not sample repeated names in proportion
    orders: list[tuple[int, ...]] = [()]
    for _ in range(seats):
        orders = [
            (*order, index)
            for order in orders
            for index in {
                names[i]: i for i in reversed(range(len(names))) if i not in order
            }.values()
        ]
        if len(orders) > MOST_SEATINGS:
            return None
    return np.array(sorted(orders), np.int32)


def _mix(key: int, counters: NDArray[np.int64]) -> NDArray[np.uint64]:
    """`bits.mix` for many counters at once."""
    z = np.uint64(key % 2**64) + (counters.astype(np.uint64) + np.uint64(1)) * np.uint64(GOLDEN)
    for shift, factor in ((30, MIX_1), (27, MIX_2), (31, 1)):
        z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
    return z
