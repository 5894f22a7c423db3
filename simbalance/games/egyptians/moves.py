"""How moves are numbered. `state.step` says what a move is for."""

from simbalance.games.egyptians.components import MOST_PLAYERS, TYPES, Grade

NO, YES = 0, 1
FIRST_CARD = 2
FIRST_GRADE = FIRST_CARD + TYPES
FIRST_RIVAL = FIRST_GRADE + len(Grade)


def card_move(card: int) -> int:
    """Entomb, stake or put under the deck a card of this type."""
    return FIRST_CARD + card


def card_of(move: int) -> int:
    return move - FIRST_CARD


def grade_move(grade: int) -> int:
    """Ask the question of this grade."""
    return FIRST_GRADE + grade


def grade_of(move: int) -> int:
    return move - FIRST_GRADE


def raid_move(rival: int) -> int:
    return FIRST_RIVAL + rival


def challenge_move(rival: int, cards: int) -> int:
    """Barter or battle with `rival`, for this many cards a side."""
    return FIRST_RIVAL + rival + MOST_PLAYERS * cards


def rival_of(move: int) -> int:
    """The seat that a raid, a barter or a battle names."""
    return (move - FIRST_RIVAL) % MOST_PLAYERS


def stake_of(move: int) -> int:
    """The cards a side that a barter or a battle names."""
    return (move - FIRST_RIVAL) // MOST_PLAYERS
