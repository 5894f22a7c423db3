"""Every number that is printed on a component. The defaults are those of the box."""

import re
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator

from simbalance.games.imhotep.components import (
    MOST_MARKET_CARDS,
    MOST_PLAYERS,
    MOST_ROUND_CARDS,
    MOST_ROUNDS,
    MOST_ROWS,
    MOST_SPACES,
    MOST_STONES,
    SHIPS,
    SITES,
    SLOTS,
    SMALL_PYRAMIDS,
    Card,
    Site,
)
from simbalance.kit import Settings, setting

MOST_POINTS = 100
MOST_COPIES = 30

Side = Literal["A", "B"]
RoundCard = Annotated[list[int], Field(min_length=1, max_length=SHIPS)]
SmallPyramid = Annotated[list[int], Field(min_length=1, max_length=MOST_SPACES)]
PyramidPerk = Literal["none", "card", "stones", "load"]
TemplePerk = Literal["none", "card", "stones"]


def _points(default: int, description: str) -> int:
    return setting(default, description, low=0, high=MOST_POINTS)


def _table(default: list[int], description: str, longest: int = 30) -> list[int]:
    return setting(default, description, low=0, high=MOST_POINTS, min_length=1, max_length=longest)


def _stones(default: int, description: str) -> int:
    return setting(default, description, low=1, high=MOST_STONES)


def _copies(default: int, description: str) -> int:
    return setting(default, description, low=0, high=MOST_COPIES)


def _side(site: str) -> Side | None:
    return setting(None, f"The side of the {site}, whatever `sides` says")


def _temple_width(default: int, players: int) -> int:
    return setting(default, f"Temple spaces with {players} players", low=1, high=MOST_SPACES)


def _round_cards(cards: str, players: int) -> list[list[int]]:
    return setting(
        [[int(slots) for slots in card] for card in cards.split()],
        f"The round cards for {players} players, each as the sizes of its ships",
        low=1,
        high=SLOTS,
        min_length=1,
        max_length=MOST_ROUND_CARDS,
    )


class Cards(Settings):
    """The copies of each card in the market deck."""

    lever: int = _copies(2, "Blue: sail a ship, and set the order of unloading")
    hammer: int = _copies(2, "Blue: take stones, then load one")
    sail: int = _copies(3, "Blue: load a stone, then sail that ship")
    chisel: int = _copies(3, "Blue: load two stones")
    entrance: int = _copies(2, "Red: a stone from the quarry to the Pyramid")
    sarcophagus: int = _copies(2, "Red: a stone from the quarry to the Burial Chamber")
    paved_path: int = _copies(2, "Red: a stone from the quarry to the Obelisks")
    pyramid_decoration: int = _copies(2, "Green: points for all stones at the Pyramid")
    temple_decoration: int = _copies(2, "Green: points for all stones at the Temple")
    burial_decoration: int = _copies(2, "Green: points for all stones in the Burial Chamber")
    obelisk_decoration: int = _copies(2, "Green: points for all stones at the Obelisks")
    statue: int = _copies(10, "Purple: points for the size of the set")


class Rules(Settings):
    sides: str = setting(
        "A", "A, B, or five letters for the market, pyramid, temple, burial and obelisks"
    )
    market: Side | None = _side("Market")
    pyramid: Side | None = _side("Pyramid")
    temple: Side | None = _side("Temple")
    burial: Side | None = _side("Burial Chamber")
    obelisks: Side | None = _side("Obelisks")
    wrath: bool = setting(False, "Wrath of the Pharaoh: a penalty for missing a building site")
    wrath_penalty: int = _points(5, "The points that Wrath of the Pharaoh costs")

    rounds: int = setting(6, "Rounds in a game", low=1, high=MOST_ROUNDS)
    stones: int = _stones(29, "Stones of each player, without the score marker")
    starting_stones: list[int] = setting(
        [2, 3, 4, 5],
        "Stones on each seat's sled at the start",
        low=0,
        high=MOST_STONES,
        max_length=MOST_PLAYERS,
    )
    sled_size: int = _stones(5, "The most stones on a sled")
    stones_per_take: int = _stones(3, "Stones that one action moves to the sled")
    minimum_load: list[int] = setting(
        [1, 1, 2, 3],
        "Stones that a ship of 1, 2, 3 and 4 slots needs to sail",
        low=1,
        high=SLOTS,
        min_length=SLOTS,
        max_length=SLOTS,
    )
    round_cards_2p: list[RoundCard] = _round_cards("4331 4322 4321 4221 3322 3321 3221", 2)
    round_cards_3p: list[RoundCard] = _round_cards("4421 4332 4322 4321 4221 3332 3322", 3)
    round_cards_4p: list[RoundCard] = _round_cards("4432 4422 4421 4333 4332 4322 3332", 4)

    cards: Cards = setting(Cards(), "The copies of each market card")
    market_a_cards: int = setting(4, "Face-up cards on Market A", low=0, high=MOST_MARKET_CARDS)
    market_b_cards: int = setting(3, "Face-up cards on Market B", low=0, high=MOST_MARKET_CARDS)
    statue_points: list[int] = _table([1, 3, 6, 10, 15], "Points for 1, 2, 3... statues")
    statue_extra_points: int = _points(2, "Points for each statue beyond that table")
    stones_per_decoration_point: int = _stones(3, "Stones at a site for each point of a green card")
    blue_card_points: int = _points(1, "Points for a blue card that was never played")

    pyramid_a_points: list[int] = _table(
        [2, 1, 3, 2, 4, 3, 2, 1, 3, 2, 3, 1, 3, 4], "Points for each space of Pyramid A"
    )
    pyramid_b_points: list[SmallPyramid] = setting(
        [[2, 1, 3, 2, 4], [2, 3, 1, 1, 4], [2, 3, 3, 1, 4]],
        "Points for each space of the three small pyramids",
        low=0,
        high=MOST_POINTS,
        min_length=len(SMALL_PYRAMIDS),
        max_length=len(SMALL_PYRAMIDS),
    )
    pyramid_b_perks: list[list[PyramidPerk]] = setting(
        [
            ["none", "card", "none", "none", "none"],
            ["none", "none", "stones", "none", "none"],
            ["none", "none", "none", "load", "none"],
        ],
        "What each of those spaces gives beside its points",
    )
    pyramid_b_stones: int = _stones(3, "Stones that a small pyramid's perk moves to the sled")
    pyramid_extra_points: int = _points(1, "Points for a stone once the Pyramid is finished")

    temple_width_2p: int = _temple_width(4, 2)
    temple_width_3p: int = _temple_width(5, 3)
    temple_width_4p: int = _temple_width(5, 4)
    temple_a_points: list[int] = _table(
        [1, 1, 1, 1, 1], "Points a round for each space of Temple A", MOST_SPACES
    )
    temple_b_points: list[int] = _table(
        [1, 2, 1, 0, 1], "Points a round for each space of Temple B", MOST_SPACES
    )
    temple_b_perks: list[TemplePerk] = setting(
        ["stones", "none", "stones", "card", "stones"],
        "What each space of Temple B offers: a card beside its points, or stones instead of them",
        max_length=MOST_SPACES,
    )
    temple_b_stones: int = _stones(2, "Stones that a space of Temple B offers")

    burial_rows: int = setting(3, "Rows in the Burial Chamber", low=1, high=MOST_ROWS)
    burial_a_points: list[int] = _table([1, 3, 6, 10, 15], "Points for a group of 1, 2, 3...")
    burial_a_extra_points: int = _points(2, "Points for each stone of a group beyond that table")
    burial_b_points: list[int] = _table(
        [8, 4, 2, 0], "Points for each place in a row of Burial Chamber B", MOST_PLAYERS
    )

    obelisks_a_points_2p: list[int] = _table([10, 1], "Points for each place, of 2 players", 2)
    obelisks_a_points_3p: list[int] = _table([12, 6, 1], "Points for each place, of 3 players", 3)
    obelisks_a_points_4p: list[int] = _table(
        [15, 10, 5, 1], "Points for each place, of 4 players", 4
    )
    obelisks_b_points: list[int] = _table(
        [10, 9, 8, 7, 6, 5, 5, 5], "Points for each tower in turn; the last value repeats"
    )
    tower_height: int = _stones(3, "Stones in a tower of Obelisks B")
    waiting_stone_points: int = _points(1, "Points for a stone of Obelisks B that is in no tower")

    @field_validator("sides")
    @classmethod
    def _letters(cls, sides: str) -> str:
        letters = sides.strip().upper()
        if not re.fullmatch("[AB]|[AB]{5}", letters):
            raise ValueError(
                f'"{sides}" is no layout. Give A, B, or five of those letters for the market, '
                "pyramid, temple, burial and obelisks, such as ABBAB"
            )
        return letters

    @cached_property
    def layout(self) -> str:
        """The side of each site, as five letters."""
        letters = self.sides.ljust(SITES, self.sides[0])
        return "".join(getattr(self, site.name.lower()) or letters[site] for site in Site)

    def spelt_out(self) -> Self:
        by_site = {site.name.lower(): self.layout[site] for site in Site}
        return self.model_copy(update={"sides": "A", **by_site})

    @cached_property
    def side_b(self) -> list[bool]:
        """For each site, whether it shows its B side."""
        return [letter == "B" for letter in self.layout]

    @cached_property
    def copies(self) -> list[int]:
        return [getattr(self.cards, card.name.lower()) for card in Card]

    # The next three are indexed by the number of players.

    @cached_property
    def round_cards(self) -> list[list[list[int]]]:
        return [[], [], self.round_cards_2p, self.round_cards_3p, self.round_cards_4p]

    @cached_property
    def temple_width(self) -> list[int]:
        return [0, 0, self.temple_width_2p, self.temple_width_3p, self.temple_width_4p]

    @cached_property
    def obelisks_a_points(self) -> list[list[int]]:
        tables = [self.obelisks_a_points_2p, self.obelisks_a_points_3p, self.obelisks_a_points_4p]
        return [[], [], *tables]

    def check(self, players: int) -> None:
        if len(self.starting_stones) < players:
            raise ValueError(f"starting_stones needs a number for each of the {players} seats")
        most = max(self.starting_stones[:players])
        for name in ("sled_size", "stones"):
            if most > getattr(self, name):
                raise ValueError(
                    f"starting_stones gives a seat {most} stones, but {name} is "
                    f"{getattr(self, name)}. Lower the one or raise the other"
                )
        for slots, needed in enumerate(self.minimum_load, 1):
            if needed > slots:
                raise ValueError(
                    f"minimum_load asks {needed} stones of a ship that holds {slots}. "
                    f"Lower minimum_load.{slots} to {slots} or less"
                )
        shape = [len(spaces) for spaces in self.pyramid_b_points]
        if [len(perks) for perks in self.pyramid_b_perks] != shape:
            raise ValueError(
                f"pyramid_b_perks needs lists of the lengths {shape}: a perk, or none, "
                "for each space of pyramid_b_points"
            )
        width = self.temple_width[players]
        side_b = self.side_b[Site.TEMPLE]
        for name in ("temple_b_points", "temple_b_perks") if side_b else ("temple_a_points",):
            if len(getattr(self, name)) < width:
                raise ValueError(
                    f"{name} needs {width} items: one for each space of temple_width_{players}p"
                )
