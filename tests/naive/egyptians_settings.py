"""The components and rulings of the plain Python Egyptians, with their defaults."""

from dataclasses import dataclass, field

TYPES = ("soldier", "priest", "artisan", "supplies", "entertainment", "ras_blessing")
GRADES = ("easy", "medium", "hard")
GRADE_FOR = {"child": "easy", "junior": "medium", "adult": "hard", "expert": "hard"}
ADULTS = ("adult", "expert")
ANSWER_CHANCES = {  # in the order of GRADES
    "child": (0.70, 0.40, 0.33),
    "junior": (0.85, 0.60, 0.45),
    "adult": (0.95, 0.75, 0.60),
    "expert": (0.98, 0.85, 0.70),
}
QUIZ_DECK = {
    "question": 42,
    "draw": 5,
    "raid": 3,
    "forward": 2,
    "back": 2,
    "miss_turn": 2,
    "entomb": 2,
    "put_under": 2,
}


@dataclass(frozen=True)
class Settings:
    # Start, Question/Action, Pyramid, Barter, battle (X), Roll Again, Oasis
    board: str = "SQOPQBQRPQXQOPQBRQPQXOQPQBRQPXOQ"
    copies_per_type: int = 8
    quiz_deck: dict = field(default_factory=QUIZ_DECK.copy)
    answer_chances: dict = field(default_factory=ANSWER_CHANCES.copy)
    profiles: tuple = ("junior",) * 4  # by seat
    max_effects_per_turn: int = 100

    start_landing_pays: bool = True
    adult_start_card: str = "optional"  # or "never"
    entomb_duplicates: bool = False
    raid_count: int = 1
    raid_destination: str = "hand"  # or "pyramid"
    raid_finished_set: str = "reopens"  # or "immune", "immune_on_start"
    roll_again_resets_throws: bool = True
    resolve_after_second_six: bool = True
    resolve_after_last_throw: bool = True
    bonus_step_triggers: bool = False
    card_move_triggers: bool = False
    back_crosses_start: bool = False
    homing_squares_active: bool = True
    blocked_six_rethrows: bool = False
    ra_throw_same_turn: bool = False
    deck_reset_when: str = "draw_fails"  # or "last_card_taken"
    redeal_after_reset: int = 0
    barter_refusable: bool = False
    battle_refusable: bool = False
    stake_pick: str = "owner"  # or "random"
    question_pick: str = "by_profile"  # or "random", or one of GRADES
    child_answers: bool = True
