"""Integer primitives. Each has a twin in `native.library` that gives the same result."""

from collections.abc import Iterator
from operator import index

_MASK = (1 << 64) - 1
GOLDEN, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def mix(key: int, counter: int) -> int:
    """Output number `counter` of SplitMix64 (Steele, Lea and Flood, 2014), as a signed integer."""
    z = (key + (counter + 1) * GOLDEN) & _MASK
    z = ((z ^ z >> 30) * MIX_1) & _MASK
    z = ((z ^ z >> 27) * MIX_2) & _MASK
    z ^= z >> 31
    return z - (z >> 63 << 64)


def scale(bits: int, limit: int) -> int:
    """64 random bits as a number below `limit`. The bias is under limit / 2**64."""
    return (bits & _MASK) * index(limit) >> 64


def fraction(bits: int) -> float:
    """64 random bits as a number from 0 up to 1."""
    return ((bits & _MASK) >> 11) / (1 << 53)


def count_bits(members: int) -> int:
    """The size of a set that is kept as the bits 0 to 62 of an integer."""
    return (index(members) & _MASK).bit_count()


def lowest_bit(members: int) -> int:
    """The smallest member of a set of bits, or 64 if it is empty."""
    members = index(members) & _MASK
    return (members & -members).bit_length() - 1 if members else 64


def each_bit(members: int) -> Iterator[int]:
    """The members of a set of bits, smallest first, for a `for` loop."""
    members = index(members) & _MASK
    while members:
        yield lowest_bit(members)
        members &= members - 1
