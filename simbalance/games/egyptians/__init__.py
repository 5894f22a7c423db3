"""Egyptians: entomb six types of card, reach Start exactly, and throw a 1.

Strategies import what they need from here; `docs/games/egyptians.md` explains each name.
"""

from simbalance.games.egyptians import hidden, turn, view
from simbalance.games.egyptians.components import MOST_PLAYERS, TYPES, Card, Grade, Profile, Square
from simbalance.games.egyptians.exchanges import largest_stake
from simbalance.games.egyptians.invariants import invariants
from simbalance.games.egyptians.movement import stopping_resolves
from simbalance.games.egyptians.moves import (
    NO,
    YES,
    card_move,
    card_of,
    challenge_move,
    grade_move,
    grade_of,
    raid_move,
    rival_of,
    stake_of,
)
from simbalance.games.egyptians.progress import (
    clues,
    lacking_types,
    spare_cards,
    spare_copies,
    square_under,
    squares_to_start,
    stage,
    standing,
    useful_types,
)
from simbalance.games.egyptians.pyramids import can_be_raided
from simbalance.games.egyptians.questions import fitting_grade
from simbalance.games.egyptians.settings import Rules
from simbalance.games.egyptians.state import Stage, State, Step
from simbalance.kit import Game, Roles

__all__ = [
    "GAME",
    "MOST_PLAYERS",
    "NO",
    "TYPES",
    "YES",
    "Card",
    "Grade",
    "Profile",
    "Rules",
    "Square",
    "Stage",
    "State",
    "Step",
    "can_be_raided",
    "card_move",
    "card_of",
    "challenge_move",
    "fitting_grade",
    "grade_move",
    "grade_of",
    "lacking_types",
    "largest_stake",
    "raid_move",
    "rival_of",
    "spare_cards",
    "spare_copies",
    "square_under",
    "squares_to_start",
    "stage",
    "stake_of",
    "stopping_resolves",
    "useful_types",
]

GAME = Game(
    name="egyptians",
    summary="A family roll-and-move game of set collecting and quiz questions",
    state=State,
    players=(2, 3, 4),
    setup=turn.setup,
    legal_moves=turn.legal_moves,
    apply=turn.apply,
    standing=standing,
    clues=clues,
    imagine=hidden.imagine,
    is_secret=hidden.is_secret,
    mid_action=turn.mid_action,
    options=turn.OPTIONS,
    uses_option=turn.uses_option,
    move_name=view.move_name,
    show=view.show,
    visible=hidden.visible,
    invariants=invariants,
    roles=Roles(
        names=[profile.name.lower() for profile in Profile], in_play=Rules.seated, pinned=True
    ),
    caveat=(
        "This describes an assumed edition of Egyptians, not the boxed game. Its board and decks "
        "were never published: they, the chances of a right answer and the rulings on open points "
        "are assumptions, unless you have set your own."
    ),
    seconds_per_turn=18,
    pace_basis="a guess, never timed: 10 seconds to throw and move, and 30 for a question",
    variants=(
        {
            "profiles": ["child", "adult", "junior", "expert"],
            "question_pick": "asker",
            "barter_refusable": True,
            "battle_refusable": True,
            "start_landing_pays": False,
            "roll_again_resets_throws": False,
            "raid_finished_set": "immune_on_start",
        },
        {
            "copies_per_type": 3,
            "deck_reset_when": "last_card_taken",
            "redeal_after_reset": 3,
            "stake_pick": "random",
            "raid_count": 2,
            "raid_destination": "pyramid",
            "ra_throw_same_turn": True,
        },
        {
            "board": "SQPXQBR",
            "entomb_duplicates": True,
            "bonus_step_triggers": True,
            "card_move_triggers": True,
            "back_crosses_start": True,
            "blocked_six_rethrows": True,
            "max_effects_per_turn": 3,
        },
    ),
)
