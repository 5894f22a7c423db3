"""Fills the box that beats its usual yield by most, and keeps the dice that aim at an open box."""

from simbalance.kit import Player

from .dice_yacht import ENTER, Box, State, worth

USUAL = (8.0, 10.0, 7.0, 4.0, 6.0, 21.0)  # what each box tends to yield if it is left for later


def score_move(state: State, move: int, me: Player) -> float:
    if move >= ENTER:
        return worth(state, move - ENTER) - USUAL[move - ENTER]
    kept = [state.dice[die] for die in range(5) if not move >> die & 1]
    thrown, faces = 5 - len(kept), len(set(kept))
    most = max(kept.count(face) for face in range(1, 7))
    run = faces == len(kept) and not (1 in kept and 6 in kept)
    ends = 1 if 1 in kept or 6 in kept else 2
    hopes = (
        5 * (kept.count(5) + thrown / 6),
        6 * (kept.count(6) + thrown / 6),
        25 * (0.0, 0.33, 0.09, 0.07, 0.04, 0.04)[thrown] if faces <= 2 and most < 4 else 0.0,
        20 * (0.02, 0.02, 0.07, 0.3, 1.0)[most] if faces <= 1 else 0.0,
        30 * ends * (0.0, 0.17, 0.055, 0.028, 0.018, 0.015)[thrown] if run else 0.0,
        sum(kept) + 3.5 * thrown,
    )
    gains = [hopes[box] - USUAL[box] for box in range(len(Box)) if not state.filled[me.seat][box]]
    return max(gains) + 1.0  # a reroll may also land in another box
