"""The bare map, as tables. Hexes are numbered column by column, the land before the water."""

import tomllib
from collections.abc import Callable, Collection, Iterable
from enum import IntEnum
from importlib.resources import files
from typing import Any

from simbalance.games.ankh.components import NONE

Edge = frozenset[int]


class Terrain(IntEnum):
    FERTILE = 0
    DESERT = 1
    WATER = 2


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


_MAP = read_data("map")
_TERRAIN_AT = {
    (column, row): Terrain("FD~".index(mark))
    for row, line in enumerate(_MAP["terrain"])
    for column, mark in enumerate(line.split())
    if mark != "."
}
# The (column, row) of each hex.
POSITION = sorted(_TERRAIN_AT, key=lambda at: (_TERRAIN_AT[at] == Terrain.WATER, at))
TERRAIN = [_TERRAIN_AT[at] for at in POSITION]
HEXES = len(POSITION)
LAND_HEXES = HEXES - TERRAIN.count(Terrain.WATER)
HEX_NAMES = [f"{chr(ord('A') + column)}{row}" for column, row in POSITION]
HEX = {name: number for number, name in enumerate(HEX_NAMES)}
RIVERS = {frozenset(HEX[name] for name in edge.split("-")) for edge in _MAP["rivers"]}

DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
SIDES = len(DIRECTIONS)


def _around(column: int, row: int) -> list[int]:
    up, down = (row, row + 1) if column % 2 else (row - 1, row)
    east, west = column + 1, column - 1
    ring = [
        (column, row - 1),
        (east, up),
        (east, down),
        (column, row + 1),
        (west, down),
        (west, up),
    ]
    return [POSITION.index(at) if at in _TERRAIN_AT else NONE for at in ring]


# The neighbour in each direction, or NONE off the map.
AROUND = [_around(*at) for at in POSITION]
NEIGHBOURS = [[near for near in ring if near != NONE] for ring in AROUND]


def _distances(start: int, steps: Callable[[int], Iterable[int]]) -> dict[int, int]:
    """How many steps it takes to each hex that can be reached, nearest first."""
    distance, queue = {start: 0}, [start]
    for here in queue:
        for near in steps(here):
            if near not in distance:
                distance[near] = distance[here] + 1
                queue.append(near)
    return distance


def region_around(start: int, camels: Collection[Edge] = ()) -> set[int]:
    """The land that is connected to `start`."""

    def steps(here: int) -> Iterable[int]:
        for near in NEIGHBOURS[here]:
            edge = frozenset((here, near))
            if near < LAND_HEXES and edge not in RIVERS and edge not in camels:
                yield near

    return set(_distances(start, steps))


_DISTANCES = [_distances(start, NEIGHBOURS.__getitem__) for start in range(HEXES)]
LONGEST_MOVE = max(max(each.values()) for each in _DISTANCES)
# The other land hexes, nearest first, and how many of them lie within each distance.
# They are tuples, since a slice of a list is a copy.
_BY_DISTANCE = [
    tuple(there for there, steps in distances.items() if steps and there < LAND_HEXES)
    for distances in _DISTANCES
]
_WITHIN = [
    [sum(each[there] <= limit for there in land) for limit in range(LONGEST_MOVE + 1)]
    for each, land in zip(_DISTANCES, _BY_DISTANCE, strict=True)
]


def land_within(start: int, distance: int) -> tuple[int, ...]:
    """The land hexes 1 to `distance` steps from `start`, whatever lies between."""
    return _BY_DISTANCE[start][: _WITHIN[start][distance]]


def is_water(place: int) -> bool:
    return place >= LAND_HEXES
