"""The settings: components, players, a ruling for each open point, and some house rules."""

from functools import cached_property
from typing import Literal

from pydantic import field_validator

from simbalance.games.egyptians.components import (
    BOARD,
    MOST_PHARAOH_CARDS,
    MOST_PLAYERS,
    MOST_QUESTION_CARDS,
    MOST_SQUARES,
    QUESTION_DECK,
    SQUARE_LETTERS,
    TYPES,
    Card,
    PharaohRow,
    QuestionRow,
)
from simbalance.kit import Settings, setting

COPIES_PER_TYPE = 8
LEGEND = "S Start, Q Question/Action, P Pyramid, B Barter, X Battle, R Roll Again, O Oasis"


def _chances(who: str, *chances: float) -> list[float]:
    description = f"How often {who} gets an easy, a medium and a hard question right"
    return setting(list(chances), description, low=0, high=1, min_length=3, max_length=3)


class Rules(Settings):
    # Components
    board: str = setting(BOARD, f"A letter for each square, up to {MOST_SQUARES}: {LEGEND}")
    copies_per_type: int = setting(
        COPIES_PER_TYPE, "Pharaoh cards of each type", low=1, high=MOST_PHARAOH_CARDS // TYPES
    )
    pharaoh_deck: list[PharaohRow] = setting(
        [], "The Pharaoh deck as a table, instead of copies_per_type", max_length=MOST_PHARAOH_CARDS
    )
    question_deck: list[QuestionRow] = setting(
        QUESTION_DECK, "The Question/Action deck, a row for each kind of card", max_length=32
    )

    # Players and questions
    profiles: list[Literal["child", "junior", "adult", "expert"]] = setting(
        ["junior"],
        "Who plays, youngest first: one for each seat, or one for all",
        min_length=1,
        max_length=MOST_PLAYERS,
    )
    child_chances: list[float] = _chances("a child (under 8)", 0.70, 0.40, 0.33)
    junior_chances: list[float] = _chances("a junior (8 to 15)", 0.85, 0.60, 0.45)
    adult_chances: list[float] = _chances("an adult (over 15)", 0.95, 0.75, 0.60)
    expert_chances: list[float] = _chances("an expert, given no options,", 0.98, 0.85, 0.70)
    question_pick: Literal["by_profile", "random", "easy", "medium", "hard", "asker"] = setting(
        "by_profile", "Which grade is asked; asker leaves it to the neighbour's strategy"
    )
    child_answers: bool = setting(True, "A child may answer; if false, children always decline")
    adult_start_card: Literal["optional", "never"] = setting(
        "optional", "Whether adults and experts may take the card for passing Start"
    )

    # Moving
    start_landing_pays: bool = setting(True, "Landing on Start pays at once, not on leaving it")
    roll_again_resets_throws: bool = setting(
        True, "Roll Again allows three more throws; if false, a turn has three in all"
    )
    resolve_after_second_six: bool = setting(True, "Stopping after a second 6 resolves the square")
    resolve_after_last_throw: bool = setting(True, "The third throw's square is resolved")
    bonus_step_triggers: bool = setting(False, "The step for a right answer resolves its square")
    card_move_triggers: bool = setting(False, "A move by an action card resolves its square")
    back_crosses_start: bool = setting(
        False, "Moving back can cross Start, leaving the next pass unpaid; else it halts after it"
    )
    max_effects_per_turn: int = setting(
        100, "A turn ends once it has resolved this many squares", low=1, high=1000
    )

    # Cards
    entomb_duplicates: bool = setting(False, "A pyramid may hold several cards of one type")
    raid_count: int = setting(1, "Cards that a tomb raider takes", low=0, high=MOST_PHARAOH_CARDS)
    raid_destination: Literal["hand", "pyramid"] = setting(
        "hand", "Where loot goes; what may not be entombed goes to the hand"
    )
    raid_finished_set: Literal["reopens", "immune", "immune_on_start"] = setting(
        "reopens", "What a raid does to a complete set"
    )
    deck_reset_when: Literal["draw_fails", "last_card_taken"] = setting(
        "draw_fails", "When all hands go back into the Pharaoh deck"
    )
    redeal_after_reset: int = setting(0, "Cards dealt to each player after that", low=0, high=25)
    barter_refusable: bool = setting(False, "The opponent may refuse a barter")
    battle_refusable: bool = setting(False, "The opponent may refuse a battle")
    stake_pick: Literal["owner", "random"] = setting(
        "owner", "Who picks the cards given up in a barter or a battle"
    )

    # The finish
    homing_squares_active: bool = setting(True, "Squares and sixes still work with a complete set")
    blocked_six_rethrows: bool = setting(False, "A 6 that overshoots Start gives another throw")
    ra_throw_same_turn: bool = setting(False, "Reaching Start gives a throw for Ra at once")

    # House rules. Their defaults are the published rules.
    opening_hand: int = setting(3, "Cards dealt to each player at first", low=0, high=25)
    cards_per_lap: int = setting(1, "Cards earned by passing Start", low=0, high=TYPES)
    exact_finish: bool = setting(True, "Start must be reached by exact count")
    ra_throw_at_most: int = setting(1, "The highest throw that reaches Ra", low=1, high=6)

    @field_validator("board")
    @classmethod
    def _is_a_loop(cls, typed: str) -> str:
        board = "".join(typed.upper().split())
        for number, letter in enumerate(board):
            if letter not in SQUARE_LETTERS:
                raise ValueError(f'square {number} is "{letter}". Use {LEGEND}')
        if not 2 <= len(board) <= MOST_SQUARES:
            raise ValueError(f"a board has 2 to {MOST_SQUARES} squares, not {len(board)}")
        if board.rfind("S") != 0:
            raise ValueError("a board begins with S, for Start, and has no other S")
        return board

    @cached_property
    def squares(self) -> list[int]:
        """The board, as members of `Square`."""
        return [SQUARE_LETTERS.index(letter) for letter in self.board]

    @cached_property
    def copies(self) -> list[int]:
        """How many Pharaoh cards there are of each type."""
        if not self.pharaoh_deck:
            return [self.copies_per_type] * TYPES
        return [
            sum(row.copies for row in self.pharaoh_deck if row.card == card.name.lower())
            for card in Card
        ]

    @cached_property
    def chances(self) -> list[list[float]]:
        """The chance of a right answer, by `Profile` and then by `Grade`."""
        return [self.child_chances, self.junior_chances, self.adult_chances, self.expert_chances]

    def seated(self, players: int) -> list[str]:
        """The profile in each seat."""
        return list(self.profiles * players if len(self.profiles) == 1 else self.profiles)

    def check(self, players: int) -> None:
        if len(self.seated(players)) != players:
            raise ValueError(
                f"profiles lists {len(self.profiles)} players, but {players} are playing. "
                f"Give one for each seat or one for all, or set players to {len(self.profiles)}"
            )
        self._check_decks(players)
        self._check_winnable(players)

    def _check_decks(self, players: int) -> None:
        if self.pharaoh_deck and self.copies_per_type != COPIES_PER_TYPE:
            raise ValueError("pharaoh_deck replaces copies_per_type: set only one of them")
        cards, dealt = sum(self.copies), self.opening_hand * players
        if cards > MOST_PHARAOH_CARDS:
            raise ValueError(f"pharaoh_deck has {cards} cards; the limit is {MOST_PHARAOH_CARDS}")
        if cards < dealt:
            raise ValueError(
                f"the Pharaoh deck has {cards} cards, but the deal to {players} players takes "
                f"{dealt}. Add cards, or lower opening_hand"
            )
        cards = sum(row.copies for row in self.question_deck)
        if cards > MOST_QUESTION_CARDS:
            raise ValueError(f"question_deck has {cards} cards; the limit is {MOST_QUESTION_CARDS}")
        if cards == 0 and "Q" in self.board:
            raise ValueError("the board has Q squares, but question_deck is empty. Add cards")

    def _check_winnable(self, players: int) -> None:
        """Refuse only what no luck and no play can win. Other stalls end as unfinished."""
        if 0 in self.copies:
            missing = Card(self.copies.index(0)).name.lower()
            raise ValueError(f"nobody can win: pharaoh_deck has no {missing} card. Add one")
        actions = {row.card for row in self.question_deck if row.copies and "Q" in self.board}
        if "P" not in self.board and "entomb" not in actions:
            raise ValueError(
                "nobody can win, as no card can be entombed. "
                "Put a P on the board, or a Q and an entomb card in question_deck"
            )
        pools_last = self.deck_reset_when == "last_card_taken" and not self.redeal_after_reset
        if pools_last and self.opening_hand * players < sum(self.copies) == TYPES:
            raise ValueError(
                "nobody can win: a set takes the whole deck, whose last card is always pooled. "
                "Add cards, or change deck_reset_when or redeal_after_reset"
            )
        only_adults = set(self.seated(players)) <= {"adult", "expert"}
        laps_pay = self.cards_per_lap and not (only_adults and self.adult_start_card == "never")
        can_rob = "X" in self.board or ("tomb_raider" in actions and self.raid_count)
        most = self.opening_hand * (players if can_rob else 1)
        if not laps_pay and "draw" not in actions and most < TYPES:
            raise ValueError(
                f"nobody can win: no Pharaoh card is drawn after the deal, so a player can gather "
                f"at most {most} of the {TYPES} needed. Let passing Start pay (adult_start_card, "
                "cards_per_lap), or have a Q on the board and a draw card in question_deck"
            )
