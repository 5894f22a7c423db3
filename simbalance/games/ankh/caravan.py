"""The Camel Caravan event: drawing a line that cuts a region in two.

A *track* is one side of a land hex, walked clockwise, so that the hex lies on the right. At its
end the way forks, right or left. A line is its first track and the forks that it takes.

Which hexes a line cuts off is found without a search. Every level track has the set of hexes
that lie above it in its column. Round a closed loop, the exclusive-or of those sets leaves just
the hexes inside. The loop is the line and the stretch of border between its ends.
"""

from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.board import AROUND, HEXES, LAND_HEXES, POSITION, SIDES, region_around
from simbalance.games.ankh.components import NONE, has
from simbalance.games.ankh.pieces import regions_at
from simbalance.games.ankh.settings import LONGEST_CARAVAN
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import PASS, Step, choice, move_hex, move_item
from simbalance.kit import Array, Moves, count_bits, each_bit, scratch_ints

TRACKS = LAND_HEXES * SIDES
_NORTH, _SOUTH = 0, 3
_SEA = HEXES - 1  # stands in for what lies off the map: neither is in a region
# The forks of a line are the bits of a number, 1 for left, below a leading 1.
_NO_FORKS = 1
_FORK_CODES = 1 << LONGEST_CARAVAN
# No region of the bare map has over 32 hexes, so with this offset a set of them fits an int.
_OFFSET = 1 << 31

_BARE_REGION = [sorted(region_around(place)) for place in range(LAND_HEXES)]
_BIT = [_BARE_REGION[place].index(place) for place in range(LAND_HEXES)]
_TRACKS = [(place, side) for place in range(LAND_HEXES) for side in range(SIDES)]


def _beyond(place: int, side: int) -> int:
    return _SEA if AROUND[place][side % SIDES] == NONE else AROUND[place][side % SIDES]


def _above(place: int, side: int) -> int:
    if side not in (_NORTH, _SOUTH):
        return 0
    column, row = POSITION[place]
    limit = (column, row + (side == _SOUTH))
    return sum(
        1 << _BIT[each] for each in _BARE_REGION[place] if (column, 0) <= POSITION[each] < limit
    )


_ACROSS = [_beyond(place, side) for place, side in _TRACKS]
_RIGHT = [place * SIDES + (side + 1) % SIDES for place, side in _TRACKS]
_LEFT = [_beyond(place, side + 1) * SIDES + (side - 1) % SIDES for place, side in _TRACKS]
_BACK = [_beyond(place, side) * SIDES + (side + 3) % SIDES for place, side in _TRACKS]
_ABOVE = [_above(place, side) for place, side in _TRACKS]


def _walk_border(state: State, region: int, marks: Array[int], starts: Moves) -> int:
    """List the tracks that lead inland, and mark each with what the border has swept up to there.

    Returns the size of the region.
    """
    first = state.region.index(region) * SIDES + _NORTH
    track, swept = first, 0
    starts.clear()
    while True:
        swept ^= _ABOVE[track]
        if state.region[_ACROSS[_RIGHT[track]]] == region:
            starts.add(_RIGHT[track])
            marks[_RIGHT[track]] = swept - _OFFSET
            track = _LEFT[track]
        else:
            track = _RIGHT[track]
        if track == first:
            return count_bits(swept)


def mark_borders(state: State, marks: Array[int]) -> None:
    """Fill in `scratch_ints(TRACKS)` for `cut_off`."""
    starts = Moves()
    for region in range(state.regions):
        _walk_border(state, region, marks, starts)


def _line(track: int, forks: int) -> int:
    return choice(track % SIDES * _FORK_CODES + forks, track // SIDES)


def _first_track(line: int) -> int:
    return move_hex(line) * SIDES + move_item(line) // _FORK_CODES


def line_length(line: int) -> int:
    forks, length = move_item(line) % _FORK_CODES, 0
    while forks:
        forks, length = forks >> 1, length + 1
    return length


def line_edges(line: int) -> list[tuple[int, int]]:
    """The two hexes between which each camel stands. Not for compiled code."""
    tracks = [_first_track(line)]
    for fork in reversed(range(line_length(line) - 1)):
        tracks.append((_LEFT if has(move_item(line), fork) else _RIGHT)[tracks[-1]])
    return [(track // SIDES, _ACROSS[track]) for track in tracks]


def cut_off(marks: Array[int], line: int) -> int:
    """One of the two parts that a line makes, for `lies_in`."""
    track = _first_track(line)
    part = (marks[track] + _OFFSET) ^ _ABOVE[track]
    for fork in range(line_length(line) - 2, -1, -1):
        track = _LEFT[track] if has(move_item(line), fork) else _RIGHT[track]
        part ^= _ABOVE[track]
    return part ^ (marks[_BACK[track]] + _OFFSET)


def lies_in(part: int, place: int) -> bool:
    """Whether a hex of the region that is being cut lies in this part of it."""
    return has(part, _BIT[place])


def offer_lines(state: State, moves: Moves) -> None:
    rules = state.rules
    longest = min(rules.longest_caravan, rules.camels - state.camels)
    marks, starts = scratch_ints(TRACKS), Moves()
    if longest > 0 and state.regions < rules.order_tokens:
        for region in range(state.regions):
            size = _walk_border(state, region, marks, starts)
            if size >= 2 * rules.smallest_region:
                for start in starts:
                    _add_lines_from(state, start, longest, size, marks, moves)
    moves.add(PASS)


def _add_lines_from(
    state: State, start: int, longest: int, size: int, marks: Array[int], moves: Moves
) -> None:
    """Follow every fork, right first, until the line meets the border or is too long."""
    region = state.region[start // SIDES]
    path = scratch_ints(LONGEST_CARAVAN)
    path[0], last, forks = start, 0, _NO_FORKS
    swept = (marks[start] + _OFFSET) ^ _ABOVE[start]  # as in `cut_off`, but kept up on the way
    while True:
        track = path[last]
        if state.region[_ACROSS[_RIGHT[track]]] != region:
            part = count_bits(swept ^ (marks[_BACK[track]] + _OFFSET))
            is_first_end = start < _BACK[track]  # each line is found from both of its ends
            if is_first_end & (min(part, size - part) >= state.rules.smallest_region):
                moves.add(_line(start, forks))
        elif last + 1 < longest:
            last, forks = last + 1, forks * 2
            path[last] = _RIGHT[track]
            swept ^= _ABOVE[path[last]]
            continue
        while last > 0 and forks & 1:
            swept ^= _ABOVE[path[last]]
            last, forks = last - 1, forks >> 1
        if last == 0:
            return
        forks += 1
        swept ^= _ABOVE[path[last]] ^ _ABOVE[_LEFT[path[last - 1]]]
        path[last] = _LEFT[path[last - 1]]


def place_line(state: State, side: int, line: int) -> None:
    """The part on the line's right keeps the old token, until the player has chosen."""
    marks, place = scratch_ints(TRACKS), move_hex(line)
    old = state.region[place]
    _walk_border(state, old, marks, Moves())
    part = cut_off(marks, line)
    for other in range(LAND_HEXES):
        if state.region[other] == old and lies_in(part, other) != lies_in(part, place):
            state.region[other] = state.regions
    state.regions += 1
    state.camels += line_length(line)
    state.caravans += 1
    sort_into_regions(state)
    then(state, Step.KEEP_TOKEN, side, old)
    then(state, Step.SWAP_TOKENS, side, old)


def sort_into_regions(state: State) -> None:
    state.figures_in.fill(0)
    state.monuments_in.fill(0)
    for army in state.army:
        for figure in each_bit(army):
            for region in each_bit(regions_at(state, state.hex_of[figure])):
                state.figures_in[region] |= 1 << figure
    for monument in each_bit(state.standing):
        state.monuments_in[state.region[state.site[monument]]] |= 1 << monument


def _token_for(state: State, part: int, token: int) -> int:
    """The move by which one of the two parts gets a token, and gives its own in exchange."""
    return choice(token, state.region.index(part))


def offer_parts(state: State, old: int, moves: Moves) -> None:
    moves.add(_token_for(state, old, old))
    moves.add(_token_for(state, state.regions - 1, old))


def offer_swaps(state: State, old: int, moves: Moves) -> None:
    new = state.regions - 1
    for token in range(state.regions):
        if token != old:
            moves.add(_token_for(state, old, token))
        if token != old and token != new:
            moves.add(_token_for(state, new, token))
    moves.add(PASS)


def swap_tokens(state: State, one: int, other: int) -> None:
    for place in range(LAND_HEXES):
        if state.region[place] == one:
            state.region[place] = other
        elif state.region[place] == other:
            state.region[place] = one
    sort_into_regions(state)
