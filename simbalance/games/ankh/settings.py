"""Ankh's settings: the choices made at the table, the disputed rules and the printed numbers."""

from functools import cached_property
from typing import Literal

from pydantic import field_validator

from simbalance.games.ankh.board import LONGEST_MOVE
from simbalance.games.ankh.components import (
    MOST_COPIES,
    MOST_OF_A_MONUMENT,
    MOST_PLAYERS,
    MOST_REGIONS,
    MOST_UNDERWORLD_TOKENS,
    MOST_UNLOCKS,
    MOST_WARRIORS,
    NONE,
    Card,
    Event,
    Guardian,
    Monument,
)
from simbalance.games.ankh.scenarios import (
    GOD_PIECE,
    PIECE_NAMES,
    SCENARIOS,
    WARRIOR_PIECE,
    Layout,
    Scenario,
    land_hex,
)
from simbalance.kit import Settings, setting

GodName = Literal["amun", "anubis", "isis", "osiris", "ra"]
GuardianName = Literal["cat_mummy", "satet", "mummy", "apep", "giant_scorpion", "androsphinx"]
EventName = Literal["control", "camel", "conflict"]

LONGEST_CARAVAN = 8  # a longer line could cross itself, which the search for lines does not test
MOST_POLITICAL_CARDS = 12
MOST_FACE_UP = 6

_FIRST_AGE: list[EventName] = ["control", "control", "control", "conflict"]
_MIDDLE_AGE: list[EventName] = ["camel", "control", "control", "conflict"]
_LAST_AGE: list[EventName] = ["control", "conflict"]


def _amount(default: int, description: str, high: int = 20) -> int:
    return setting(default, description, low=0, high=high)


class CardStrength(Settings):
    build_monument: int = _amount(0, "Build Monument")
    chariots: int = _amount(3, "Chariots")
    cycle_of_maat: int = _amount(0, "Cycle of Ma'at")
    drought: int = _amount(1, "Drought; some sources say 2")
    flood: int = _amount(0, "Flood")
    miracle: int = _amount(0, "Miracle")
    plague_of_locusts: int = _amount(1, "Plague of Locusts")


class PoliticalCard(Settings):
    name: str = setting("card", "What replays call it", min_length=1, max_length=40)
    effect: Literal["followers", "move", "summon", "priest"] = setting(
        "followers", "Gain followers, move one figure, summon warriors or place priests"
    )
    amount: int = setting(1, "How many, or for a move how far", low=1, high=LONGEST_MOVE)
    copies: int = _amount(6, "Copies in the deck")


class Rules(Settings):
    scenario: Literal["middle_kingdom", "middle_kingdom_alternative", "old_kingdom"] = setting(
        "middle_kingdom", "The starting layout"
    )
    custom_scenario: Scenario | None = setting(
        None, "Your own starting layouts, in place of `scenario`: @FILE.toml"
    )
    gods: list[GodName] = setting(
        ["amun", "anubis", "isis", "osiris", "ra"], "The gods to choose from, sampled evenly"
    )
    guardians: list[GuardianName] = setting(
        ["cat_mummy", "satet", "mummy", "apep", "giant_scorpion", "androsphinx"],
        "One of these is drawn for each level; a level with none listed has no guardian",
    )
    merge: bool = setting(True, "The two gods with least devotion merge, given 3 or more players")
    pharaoh: bool = setting(False, "Play with the Pharaoh expansion, parts of which are stand-ins")

    # Rules on which the sources disagree.
    extra_track_spaces: list[int] = setting(
        [1, 1, 1, 0],
        "Move, Summon, Gain Followers, Unlock: the uses that trigger an event, less the players",
        low=-1,
        high=10,
        min_length=4,
        max_length=4,
    )
    winning_devotion: int = setting(31, "The top of the devotion track", low=1, high=1000)
    last_red_space: int = setting(
        20, "Gods with this much devotion or less are in the red", low=-1, high=999
    )
    starts_on_top: Literal["first_seat", "last_seat"] = setting(
        "first_seat", "Whose devotion token starts on top of the stack"
    )
    build_before_plague: bool = setting(False, "Build Monument resolves before Plague of Locusts")
    auction_per_plague: bool = setting(False, "Each Plague card has its own auction")
    card_strength: CardStrength = setting(CardStrength(), "The strength of each battle card")
    anubis_traps: Literal["one", "one_per_opponent"] = setting(
        "one", "How many of the warriors that die together Anubis may trap"
    )
    satet_pushes_across_borders: bool = setting(True, "Satet may push over a river or a camel")
    guardian_unlocks: list[int] = setting(
        [2, 4, 5],
        "Which unlock earns the guardian of each level",
        low=1,
        high=MOST_UNLOCKS,
        min_length=3,
        max_length=3,
    )
    second_action_optional: bool = setting(False, "A player may pass up the second action")

    # The event track.
    events: list[EventName] = setting(
        _FIRST_AGE + 3 * _MIDDLE_AGE + _LAST_AGE,
        "The event track; the game ends after the last",
        min_length=1,
        max_length=60,
    )
    merge_after_conflict: int = setting(3, "The Conflict after which gods merge", low=1, high=60)
    forget_after_conflict: int = _amount(
        4, "The Conflict after which gods in the red are forgotten; 0 for never", 60
    )

    # Components.
    starting_followers: int = _amount(1, "Followers at the start")
    warriors: int = _amount(6, "Warriors of each player", MOST_WARRIORS)
    ankh_tokens: int = _amount(9, "The most monuments that one player can control")
    monuments_per_type: int = _amount(10, "Monuments of each type", MOST_OF_A_MONUMENT)
    camels: int = _amount(30, "Camels in the box", 100)
    order_tokens: int = setting(
        8, "Conflict order tokens: the most regions", low=3, high=MOST_REGIONS
    )
    small_bases: int = _amount(2, "Small guardian bases of each player")
    large_bases: int = _amount(2, "Large guardian bases of each player")
    small_guardian_copies: list[int] = setting(
        [1, 2, 3, 3],
        "Copies of a small guardian, for 2 to 5 players",
        low=0,
        high=MOST_COPIES,
        min_length=4,
        max_length=4,
    )
    large_guardian_copies: list[int] = setting(
        [1, 2, 2, 2],
        "Copies of a large guardian, for 2 to 5 players",
        low=0,
        high=MOST_COPIES,
        min_length=4,
        max_length=4,
    )

    # Actions and events.
    move_distance: int = _amount(3, "How far a figure moves", LONGEST_MOVE)
    unlock_costs: list[int] = setting(
        [1, 2, 3], "Followers for a power of each level", low=0, high=20, min_length=3, max_length=3
    )
    longest_caravan: int = setting(6, "The most camels in one line", low=1, high=LONGEST_CARAVAN)
    smallest_region: int = setting(
        6, "The fewest land hexes that a caravan may cut off", low=1, high=16
    )

    # Conflict.
    god_strength: int = _amount(1, "Strength of a god")
    warrior_strength: int = _amount(1, "Strength of a warrior")
    guardian_strength: int = _amount(1, "Strength of a guardian")
    majority_devotion: int = _amount(1, "Devotion for each monument majority")
    domination_devotion: int = _amount(1, "Devotion for being alone in a region")
    battle_devotion: int = _amount(1, "Devotion for winning a battle")
    build_cost: int = _amount(3, "Followers for Build Monument")
    drought_devotion: int = _amount(1, "Drought: devotion for each figure on desert")
    flood_followers: int = _amount(1, "Flood: followers for each figure on fertile land")
    miracle_devotion: int = _amount(1, "Miracle: devotion for each figure killed")

    # Powers.
    commanding_followers: int = _amount(3, "Commanding: followers for a battle won")
    omnipresent_followers: int = _amount(1, "Omnipresent: followers for each region")
    revered_followers: int = _amount(1, "Revered: extra followers from Gain Followers")
    resplendent_monuments: int = _amount(3, "Resplendent: monuments of one type needed")
    resplendent_strength: int = _amount(3, "Resplendent: the god's strength")
    temple_strength: int = _amount(2, "Temple Attuned: strength for each temple")
    glorious_margin: int = _amount(3, "Glorious: the winning margin needed")
    glorious_devotion: int = _amount(3, "Glorious: devotion for such a win, in all")
    magnanimous_figures: int = _amount(2, "Magnanimous: figures needed")
    magnanimous_devotion: int = _amount(2, "Magnanimous: devotion for a battle lost")
    bountiful_devotion: int = _amount(1, "Bountiful: extra devotion for a gain in the red")
    worshipful_cost: int = _amount(2, "Worshipful: followers paid")
    worshipful_devotion: int = _amount(1, "Worshipful: devotion bought")

    # Gods and guardians.
    anubis_capacity: int = _amount(3, "Anubis: the most warriors trapped")
    anubis_strength: int = _amount(1, "Anubis: strength for each trapped warrior")
    anubis_ransom: int = _amount(1, "Anubis: followers that free a warrior")
    underworld_tokens: int = _amount(3, "Osiris: underworld tokens", MOST_UNDERWORLD_TOKENS)
    sun_tokens: int = _amount(3, "Ra: sun tokens")
    radiant_devotion: int = _amount(1, "Ra: extra devotion with a radiant figure")
    cat_mummy_loss: int = _amount(1, "Cat Mummy: devotion that the other gods lose")

    # The Pharaoh expansion.
    priests: int = _amount(3, "Pharaoh: priests of each player")
    pharaoh_start: str = setting("G3", "Pharaoh: the hex on which he starts")
    pharaoh_distance: int = _amount(3, "Pharaoh: how far the War Room moves him", LONGEST_MOVE)
    pharaoh_devotion: int = _amount(1, "Pharaoh: extra devotion for a battle won in his region")
    law_followers: int = _amount(1, "Pharaoh: followers from the Chamber of Law")
    high_office_regions: int = _amount(3, "Pharaoh: regions that the High Office asks for")
    high_office_devotion: int = _amount(1, "Pharaoh: devotion from the High Office")
    sphinxes: bool = setting(False, "Pharaoh: sphinxes can be built, as a fourth type of monument")
    face_up_cards: int = _amount(3, "Pharaoh: political cards on display", MOST_FACE_UP)
    political_cards: list[PoliticalCard] = setting(
        [
            PoliticalCard(name="tribute", effect="followers"),
            PoliticalCard(name="march", effect="move", amount=3),
            PoliticalCard(name="levy", effect="summon"),
            PoliticalCard(name="appointment", effect="priest"),
        ],
        "Pharaoh: the political deck. These cards are invented",
        max_length=MOST_POLITICAL_CARDS,
    )

    @field_validator("scenario", mode="before")
    @classmethod
    def _is_a_name(cls, value: object) -> object:
        if isinstance(value, dict):
            raise ValueError("it takes a name; give your own file as custom_scenario=@FILE.toml")
        return value

    @cached_property
    def layouts(self) -> list[Layout]:
        """By player count."""
        scenario = self.custom_scenario or SCENARIOS[self.scenario]
        return [scenario.layout_for(players) for players in range(MOST_PLAYERS + 1)]

    @cached_property
    def event_track(self) -> list[int]:
        return [Event[name.upper()].value for name in self.events]

    @cached_property
    def card_bonus(self) -> list[int]:
        return [getattr(self.card_strength, card.name.lower()) for card in Card]

    @cached_property
    def guardians_allowed(self) -> int:
        return sum(1 << Guardian[name.upper()] for name in set(self.guardians))

    @cached_property
    def monument_types(self) -> int:
        return len(Monument) if self.pharaoh and self.sphinxes else Monument.SPHINX.value

    @cached_property
    def pharaoh_hex(self) -> int:
        return land_hex(self.pharaoh_start) if self.pharaoh else NONE

    def check(self, players: int) -> None:
        if len(set(self.gods)) < max(len(self.gods), players):
            raise ValueError(f"gods must list {players} or more gods, none of them twice")
        if self.last_red_space >= self.winning_devotion:
            raise ValueError("last_red_space must be below winning_devotion")
        if self.sphinxes and not self.pharaoh:
            raise ValueError("sphinxes belong to the expansion: set pharaoh=true as well")
        names = [card.name for card in self.political_cards]
        if len(set(names)) < len(names):
            raise ValueError("give each row of political_cards a name of its own")
        self._check_layout(self.layouts[players], players)

    def _check_layout(self, layout: Layout, players: int) -> None:
        if not layout.pieces:
            raise ValueError(f"custom_scenario has no set-up for {players} players: add one")
        if any(piece.place == self.pharaoh_hex for piece in layout.pieces):
            raise ValueError(f"{self.pharaoh_start} is taken: choose another pharaoh_start")
        kinds = [piece.kind for piece in layout.pieces]
        if Monument.SPHINX in kinds and not self.sphinxes:
            raise ValueError("the scenario has a sphinx: set pharaoh=true and sphinxes=true")
        seats = [[p.kind for p in layout.pieces if p.owner == seat] for seat in range(players)]
        commonest = max(Monument, key=kinds.count)
        needs = {
            "order_tokens": (max(layout.region) + 1, "regions"),
            "camels": (layout.camels, "camels"),
            "monuments_per_type": (kinds.count(commonest), f"{PIECE_NAMES[commonest]}s"),
            "warriors": (max(own.count(WARRIOR_PIECE) for own in seats), "of a seat's warriors"),
            "ankh_tokens": (
                max(sum(kind < GOD_PIECE for kind in own) for own in seats),
                "of a seat's monuments",
            ),
        }
        for name, (needed, what) in needs.items():
            if needed > getattr(self, name):
                raise ValueError(f"the scenario starts with {needed} {what}: raise {name} to that")
