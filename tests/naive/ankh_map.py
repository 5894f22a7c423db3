"""The naive referee's map of Ankh: hexes, rivers, regions and caravan lines.

A hex is a text such as "B5": column A to K from the west, row 0 to 9 from the north. An edge is a
frozenset of two hexes, and `camels` is a set of edges.
"""

from functools import cache

COLUMNS = "ABCDEFGHIJK"
GRID = """
.FFF~~~~~~.
FFFFFFFFFF~
FFFFFFFFFFF
DDFFFFFFF~D
DDDDFFFDDD~
DD~DDFFDDD~
DD~~~FFDD~~
DDDDFFDD~D~
DDDDFFDDDD~
..D.F.D.D..
"""
TERRAIN = {
    f"{column}{row}": {"F": "fertile", "D": "desert", "~": "water"}[sign]
    for row, signs in enumerate(GRID.split())
    for column, sign in zip(COLUMNS, signs, strict=True)
    if sign != "."
}
WATER = frozenset(spot for spot in TERRAIN if TERRAIN[spot] == "water")
LAND = frozenset(TERRAIN) - WATER


def edges(text):
    """The edges written as "A4-A5 A5-B4"."""
    return frozenset(frozenset(pair.split("-")) for pair in text.split())


RIVERS = edges("""
    A1-B0 A1-B1 A2-B1 B1-B2 B2-C2 C2-C3 C3-D2 D2-D3 D3-E3 E3-E4 E4-F3 E7-F6 E7-F7 E8-F7 E8-F8 E9-F8
    F3-F4 F3-G4 F4-G4 F4-G5 F5-F6 F5-G5 F5-G6 G3-G4 G3-H3 H2-H3 H2-I3 I2-I3 I2-J2 J1-J2 J1-K2
""")


@cache
def ring(spot):
    """The six places round a hex, clockwise from north. Some may be off the map."""
    column, row = ord(spot[0]) - ord("A"), int(spot[1:])
    if column % 2 == 0:
        steps = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)]
    else:
        steps = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
    return tuple(f"{chr(ord('A') + column + east)}{row + south}" for east, south in steps)


def neighbours(spot):
    return {other for other in ring(spot) if other in TERRAIN}


def adjacent(spot, camels):
    """The neighbours with no river or camel in between."""
    return {
        other
        for other in neighbours(spot)
        if frozenset((spot, other)) not in RIVERS and frozenset((spot, other)) not in camels
    }


def within_three(spot):
    """Every hex at most three steps away, the hex itself included."""
    reached = {spot}
    for _ in range(3):
        reached |= {other for here in reached for other in neighbours(here)}
    return reached


def region_of(spot, camels):
    """The land hexes connected to a land hex."""
    region, waiting = {spot}, [spot]
    while waiting:
        for other in adjacent(waiting.pop(), camels):
            if other in LAND and other not in region:
                region.add(other)
                waiting.append(other)
    return frozenset(region)


def with_shore(region):
    """A region's land together with the water that touches it."""
    return region | {other for spot in region for other in neighbours(spot) if other in WATER}


def parts(land, camels):
    """The regions into which some land falls."""
    found, left = [], set(land)
    while left:
        found.append(region_of(min(left), camels))
        left -= found[-1]
    return found


# A corner is the three places that meet there.
CORNERS = frozenset(
    frozenset((spot, ring(spot)[i], ring(spot)[(i + 1) % 6])) for spot in LAND for i in range(6)
)


def edges_at(corner):
    return [corner - {spot} for spot in corner]


def far_corner(corner, edge):
    """The corner at the other end of an edge."""
    one, two = edge
    (third,) = (set(ring(one)) & set(ring(two))) - corner
    return edge | {third}


def is_free(edge, camels):
    return edge <= LAND and edge not in RIVERS and edge not in camels


def touches_boundary(corner, camels):
    return not all(is_free(edge, camels) for edge in edges_at(corner))


def caravan_lines(camels):
    """Every legal line, each a frozenset of edges. Declining is not listed."""
    lines = set()

    def extend(corner, line):
        for edge in edges_at(corner):
            if is_free(edge, camels) and edge not in line:
                end = far_corner(corner, edge)
                if touches_boundary(end, camels):
                    lines.add(line | {edge})
                elif len(line) + 1 < 6:
                    extend(end, line | {edge})

    for corner in CORNERS:
        if touches_boundary(corner, camels):
            extend(corner, frozenset())

    def cuts_well(line):
        pieces = parts(region_of(min(next(iter(line))), camels), camels | line)
        return len(pieces) == 2 and all(len(piece) >= 6 for piece in pieces)

    return {line for line in lines if cuts_well(line)}
