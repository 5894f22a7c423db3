"""The two kinds of point table that several parts of the game share."""

from simbalance.kit import Array, shared_prize


def set_points(size: int, table: list[int], extra: int) -> int:
    """Points for a set of statues or a group of stones: by the table, then `extra` for each."""
    listed = min(size, len(table))
    return (table[max(listed - 1, 0)] if size > 0 else 0) + (size - listed) * extra


def place_points(stones: Array[int], seat: int, table: list[int]) -> int:
    """Points for a seat's place by number of stones. Without a stone, it takes no place."""
    prize = shared_prize(stones, seat, table)
    return prize if stones[seat] > 0 else 0
