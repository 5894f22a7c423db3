"""The list of legal moves that a game fills in."""

from typing import Self

from simbalance.engine.model.bits import count_bits
from simbalance.engine.model.layout import INT, Sequence
from simbalance.engine.model.records import Pile, allocate, capacity, resize

# The only move of a step at which nobody decides anything. It does not count as a decision.
AUTO = -1
MAX_MOVES = 1024

_BITS_OF_BYTE = tuple(
    bit for byte in range(256) for bit in sorted(range(8), key=lambda b: not byte >> b & 1)
)


class Moves(Pile[int]):
    """Legal moves, each a whole number from 0. `Moves()` makes an empty list to look ahead with."""

    __slots__ = ()

    def __new__(cls) -> Self:
        moves: Self = allocate(MOVES)
        return moves

    def add(self, move: int) -> None:
        length = len(self)
        if length >= capacity(self):
            raise IndexError(
                f"there are more than {length} legal moves: split the choice into smaller ones"
            )
        resize(self, length + 1)
        self[length] = move

    def add_bits(self, first: int, members: int, width: int) -> None:
        """Add `first + i` for each bit i that is set among the lowest `width` of `members`.

        It does what a loop over `add` does, but with no branch for the processor to miss.
        """
        length = len(self)
        if length + width + 8 > capacity(self):
            raise IndexError("there are too many legal moves: split the choice into smaller ones")
        resize(self, length + width + 8)
        for start in range(0, width, 8):
            byte = members >> start & 255
            for place in range(8):
                self[length + place] = first + start + _BITS_OF_BYTE[8 * byte + place]
            length += count_bits(byte)
        resize(self, length)


MOVES = Sequence(Moves, INT, "pile", MAX_MOVES)
