"""Small games of every kind, each with answers that follow from its rules."""

from pathlib import Path

KINDS = ("solitaire", "cooperative", "unequal_teams", "draws", "no_decisions", "no_score", "stalls")
GALLERY = {kind: Path(__file__).with_name(f"{kind}.py") for kind in KINDS}
# For each game, a setting and two values of it.
CHANGES = {
    "solitaire": ("goal", 30, 24),
    "cooperative": ("goal", 30, 24),
    "unequal_teams": ("lone_wins", 0.5, 0.25),
    "draws": ("storm", 0.3, 0.0),
    "no_decisions": ("length", 20, 30),
    "no_score": ("sticks", 12, 13),
    "stalls": ("leak", 0.2, 0.0),
}


def steady(state, moves, me):
    """A strategy for any of them: always the first legal move."""
    return moves[0]


def bold(state, moves, me):
    """Always the last legal move."""
    return moves[len(moves) - 1]
