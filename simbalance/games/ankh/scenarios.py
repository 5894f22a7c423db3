"""Scenarios: the pieces and camels with which a game starts."""

from functools import cached_property
from typing import Self

from pydantic import model_validator

from simbalance.games.ankh.board import (
    AROUND,
    HEX,
    HEX_NAMES,
    HEXES,
    LAND_HEXES,
    NEIGHBOURS,
    RIVERS,
    Edge,
    is_water,
    read_data,
    region_around,
)
from simbalance.games.ankh.components import FEWEST_PLAYERS, MOST_PLAYERS, NONE, Monument
from simbalance.kit import Settings, setting

# A piece is a type of monument, or one of these.
GOD_PIECE, WARRIOR_PIECE = len(Monument), len(Monument) + 1
PIECE_NAMES = [*(kind.name.lower() for kind in Monument), "god", "warrior"]


class Piece(Settings):
    kind: int
    place: int
    owner: int  # a seat, or NONE


class Layout(Settings):
    """A set-up in the numbers that the rules use."""

    region: list[int]
    camels: int
    pieces: list[Piece]


def land_hex(name: str) -> int:
    place = HEX.get(name.strip().upper(), NONE)
    if place == NONE:
        raise ValueError(f'the map has no hex "{name}": give a column A to K and a row, as in B4')
    if is_water(place):
        raise ValueError(f"{name} is water: choose a land hex")
    return place


def _piece(text: str, owner: int) -> Piece:
    words = text.lower().split()
    allowed = PIECE_NAMES[:GOD_PIECE] if owner == NONE else PIECE_NAMES
    if len(words) != 2 or words[0] not in allowed:
        raise ValueError(f'"{text}" must be one of {", ".join(allowed)} and a hex: "temple B4"')
    return Piece(kind=PIECE_NAMES.index(words[0]), place=land_hex(words[1].upper()), owner=owner)


def _camel(text: str) -> Edge:
    ends = [land_hex(name) for name in text.split("-")] if text.count("-") == 1 else []
    if not ends or ends[1] not in NEIGHBOURS[ends[0]] or frozenset(ends) in RIVERS:
        raise ValueError(
            f'the camel "{text}" must lie between neighbours that no river parts, as in "A3-A4"'
        )
    return frozenset(ends)


def _has_hole(land: set[int]) -> bool:
    """By Euler's formula, hexes - inner edges + inner corners is 1 for land without a hole."""
    rings = [[near in land for near in AROUND[place]] for place in land]
    edges = sum(map(sum, rings)) // 2
    corners = sum(ring[side] and ring[side - 1] for ring in rings for side in range(len(ring))) // 3
    return len(land) - edges + corners != 1


class Setup(Settings):
    """The start of a game for one player count."""

    regions: list[str] = setting([], "One hex of each region, in conflict order")
    camels: list[str] = setting([], 'The edges that hold a camel, such as "A3-A4"')
    neutral: list[str] = setting([], 'Neutral monuments, such as "temple D0"')
    seats: list[list[str]] = setting(
        [],
        'The pieces of each seat, such as ["god B5", "warrior B4", "obelisk A5"]',
        min_length=FEWEST_PLAYERS,
        max_length=MOST_PLAYERS,
    )

    @cached_property
    def layout(self) -> Layout:
        camels = {_camel(text) for text in self.camels}
        return Layout(region=self._regions(camels), camels=len(camels), pieces=self._pieces())

    def _regions(self, camels: set[Edge]) -> list[int]:
        region = [NONE] * HEXES
        for number, name in enumerate(self.regions):
            land = region_around(land_hex(name), camels)
            if (earlier := region[land_hex(name)]) != NONE:
                raise ValueError(
                    f"{self.regions[earlier]} and {name} lie in one region: "
                    "name one of them in `regions`, or complete the camel line between them"
                )
            if _has_hole(land):
                raise ValueError(f"the region of {name} surrounds another: open the ring of camels")
            for place in land:
                region[place] = number
        if NONE in region[:LAND_HEXES]:
            raise ValueError(f"add a hex of {HEX_NAMES[region.index(NONE)]}'s region to `regions`")
        for one, other in sorted(map(sorted, camels)):
            if region[one] == region[other]:
                raise ValueError(
                    f"the camel {HEX_NAMES[one]}-{HEX_NAMES[other]} divides nothing: "
                    "complete its line or remove it"
                )
        return region

    def _pieces(self) -> list[Piece]:
        pieces = [_piece(text, NONE) for text in self.neutral]
        for seat, texts in enumerate(self.seats):
            own = [_piece(text, seat) for text in texts]
            if sum(piece.kind == GOD_PIECE for piece in own) != 1:
                raise ValueError(f'seat {seat + 1} needs exactly one god, such as "god B5"')
            pieces += own
        places = [piece.place for piece in pieces]
        for place in places:
            if places.count(place) > 1:
                raise ValueError(f"{HEX_NAMES[place]} holds two pieces: move one")
        return pieces

    @model_validator(mode="after")
    def _can_be_laid_out(self) -> Self:
        _ = self.layout
        return self


class Scenario(Settings):
    setups: list[Setup] = setting([], "One set-up for each player count", min_length=1)

    @model_validator(mode="after")
    def _one_for_each_count(self) -> Self:
        counts = [len(setup.seats) for setup in self.setups]
        for count in counts:
            if counts.count(count) > 1:
                raise ValueError(f"two set-ups have {count} seats: keep one")
        return self

    def layout_for(self, players: int) -> Layout:
        """The set-up for so many players; one with no pieces if there is none."""
        layouts = (setup.layout for setup in self.setups if len(setup.seats) == players)
        return next(layouts, Layout(region=[], camels=0, pieces=[]))


SCENARIOS = {
    name: Scenario(**read_data(name))
    for name in ("middle_kingdom", "middle_kingdom_alternative", "old_kingdom")
}
