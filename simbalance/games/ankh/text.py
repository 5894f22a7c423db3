"""Moves and positions in words, for replays."""

from collections.abc import Iterable

from simbalance.games.ankh.board import (
    DIRECTIONS,
    HEX_NAMES,
    HEXES,
    POSITION,
    SIDES,
    TERRAIN,
    Terrain,
    is_water,
)
from simbalance.games.ankh.caravan import line_edges
from simbalance.games.ankh.components import (
    GOD_FIGURES,
    NONE,
    WARRIORS,
    Action,
    Card,
    God,
    Guardian,
    Monument,
    Power,
    Room,
    has,
    type_of,
)
from simbalance.games.ankh.palace import priest_rooms
from simbalance.games.ankh.pieces import pool
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import PASS, Step, move_hex, move_item
from simbalance.games.ankh.story import figure_name, guardian_of, words
from simbalance.games.ankh.turn import uses_left
from simbalance.kit import count_bits, each_bit

_GUARDIAN_MARKS = "cemasx"
_LEGEND = (
    "Each hex: its region's token, then . fertile or : desert (U underworld), or ~~ water; then a "
    "piece and its seat.\nG god, w warrior, c Cat Mummy, e Satet, m Mummy, a Apep, s Scorpion, "
    "x Androsphinx, * radiant;\nO obelisk, T temple, P pyramid, S sphinx, - neutral; Ph pharaoh."
)
_PASSES = {
    Step.ACTION: "no second action",
    Step.MOVE_FIGURE: "stop moving",
    Step.SUMMON: "stop summoning",
    Step.SUN: "no sun token",
    Step.CARAVAN: "no caravan",
    Step.SWAP_TOKENS: "no swap",
    Step.ATTUNE: "bring nobody",
    Step.TWO_CARDS: "one card",
    Step.BUILD: "build nothing",
    Step.TIEBREAKER: "keep the tiebreaker",
    Step.SACRIFICE: "protect the rest",
    Step.TRAP: "trap nobody",
    Step.WORSHIP: "no worship",
    Step.UNDERWORLD: "no underworld token",
    Step.PLAY_POLITICAL: "no political card",
    Step.PLACE_PRIEST: "no priest",
    Step.MOVE_PRIEST: "stop moving priests",
    Step.MOVE_PHARAOH: "leave the pharaoh",
}
# For the steps whose moves name a figure.
_FIGURE_MOVES = {
    Step.MOVE_FIGURE: "move {figure} on {place}",
    Step.DESTINATION: "to {place}",
    Step.PUSH: "push {figure} to {place}",
    Step.SUMMON_SITE: "on {place}",
    Step.SUN: "give a sun token",
    Step.ATTUNE: "bring {figure} on {place}",
    Step.ATTUNE_SITE: "to {place}",
    Step.SACRIFICE: "give up {figure} on {place}",
    Step.MUMMY_SITE: "mummy returns on {place}",
    Step.TRAP: "trap a warrior of seat {owner}",
    Step.INHERIT: "keep {figure} from {place}",
}


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def move_name(state: State, move: int) -> str:
    step = Step(state.step)
    if move == PASS:
        return _PASSES[step]
    item = move_item(move)
    place = "the pool" if move_hex(move) == NONE else HEX_NAMES[move_hex(move)]
    if step in _FIGURE_MOVES:
        figure, owner = figure_name(state, item), state.owner[item] + 1
        return _FIGURE_MOVES[step].format(figure=figure, place=place, owner=owner)
    match step:
        case Step.ACTION:
            return words(Action(item))
        case Step.AIM:
            return f"aim {DIRECTIONS[item]} and {DIRECTIONS[(item + 1) % SIDES]}"
        case Step.SUMMON:
            source = "underworld" if move_hex(move) in state.underworld else "pyramid"
            extra = "" if move_hex(move) == NONE else f" by the {source} on {place}"
            return f"summon {figure_name(state, item)}{extra}"
        case Step.POWER:
            return f"unlock {words(Power(item))}"
        case Step.CONTROL:
            return f"control {words(Monument(type_of(item)))} on {place}"
        case Step.CARAVAN:
            edges = ("-".join(sorted(HEX_NAMES[end] for end in edge)) for edge in line_edges(move))
            return f"camels {' '.join(edges)}"
        case Step.KEEP_TOKEN:
            return f"token {item + 1} stays with {place}"
        case Step.SWAP_TOKENS:
            return f"swap tokens {state.region[move_hex(move)] + 1} and {item + 1}"
        case Step.TWO_CARDS:
            return "two cards"
        case Step.CARD:
            return f"play {words(Card(item))}"
        case Step.BID:
            return f"bid {item}"
        case Step.BUILD:
            return f"build {words(Monument(item))}"
        case Step.BUILD_SITE | Step.UNDERWORLD_SITE:
            return f"on {place}"
        case Step.TIEBREAKER:
            return "use the tiebreaker"
        case Step.WORSHIP:
            return "worship"
        case Step.UNDERWORLD:
            return f"underworld token from {place}"
        case Step.PLAY_POLITICAL:
            return f"play {state.rules.political_cards[item].name}"
        case Step.PLACE_PRIEST:
            return f"priest to {words(Room(item))}"
        case Step.MOVE_PRIEST:
            return "priest from {} to {}".format(*(words(Room(r)) for r in priest_rooms(item)))
        case Step.MOVE_PHARAOH:
            return f"pharaoh to {place}"
        case _:
            return f"take {_political(state, state.face_up[item])}, card {item + 1} from the right"


def _political(state: State, card: int) -> str:
    return state.rules.political_cards[card].name


def _piece(state: State, place: int) -> str:
    figure, monument = state.figure_at[place], state.monument_at[place]
    if figure != NONE:
        mark = "G" if has(GOD_FIGURES, figure) else "w"
        if not has(GOD_FIGURES | WARRIORS, figure):
            mark = _GUARDIAN_MARKS[guardian_of(state, figure)]
        return f"{mark}{state.owner[figure] + 1}{'*' * has(state.radiant, figure)}"
    if monument != NONE:
        owners = [str(side + 1) for side, held in enumerate(state.held) if has(held, monument)]
        return Monument(type_of(monument)).name[0] + "".join(owners or "-")
    return "Ph" if place == state.pharaoh else ""


def _cell(state: State, place: int) -> str:
    if is_water(place):
        return "~~" + _piece(state, place)
    ground = "U" if place in state.underworld else ".:"[TERRAIN[place] == Terrain.DESERT]
    return f"{state.region[place] + 1}{ground}{_piece(state, place)}"


def _map(state: State) -> list[str]:
    """Two lines to a row, as every other column lies half a hex lower."""
    columns, rows = (1 + max(at[axis] for at in POSITION) for axis in (0, 1))
    grid = [[""] * columns for _ in range(2 * rows - 1)]
    for place in range(HEXES):
        column, row = POSITION[place]
        grid[2 * row + column % 2][column] = _cell(state, place)
    lines = [("", [chr(ord("A") + column) for column in range(columns)])]
    lines += [("" if number % 2 else str(number // 2), cells) for number, cells in enumerate(grid)]
    return [f"{label:3}{''.join(f'{cell:7}' for cell in cells)}".rstrip() for label, cells in lines]


def _seat(state: State, seat: int) -> list[str]:
    title = f"Seat {seat + 1}, {God(state.role[seat]).name.capitalize()}"
    if state.forgotten[seat]:
        return [f"{title}: forgotten on {state.devotion[state.side_of[seat]]} devotion"]
    if state.side_of[seat] != seat:
        return [f"{title}: merged into seat {state.side_of[seat] + 1}"]
    waiting = pool(state, seat)
    guardians = (f", {figure_name(state, figure)}" for figure in each_bit(waiting & ~WARRIORS))
    lines = [
        f"{title}: devotion {state.devotion[seat]}, followers {state.followers[seat]}; "
        f"pool: warriors {count_bits(waiting & WARRIORS)}{''.join(guardians)}; "
        f"trapped {count_bits(state.trapped & state.owned[seat])}",
        f"  powers: {_listed(words(power) for power in Power if state.power[seat][power])}",
        f"  played: {_listed(words(card) for card in Card if not has(state.hand[seat], card))}",
    ]
    if state.rules.pharaoh:
        priests = (words(room) for room in Room for _ in range(state.priests[seat][room]))
        hand = enumerate(state.political_hand[seat])
        cards = (_political(state, card) for card, copies in hand for _ in range(copies))
        lines.append(f"  priests: {_listed(priests)}; political cards: {_listed(cards)}")
    return lines


def show(state: State) -> str:
    events = state.rules.events
    coming = f", next {events[state.events]}" if state.events < len(events) else ""
    tracks = (f"{words(action)} {uses_left(state, action)}" for action in Action)
    lines = [
        *_map(state),
        *([_LEGEND] if state.turn == 1 else []),
        f"Events: {state.events} of {len(events)}{coming}. Uses until then: {_listed(tracks)}",
        f"Guardians: {_listed(words(each) for each in Guardian if state.in_play[each])}",
    ]
    if state.rules.pharaoh:
        lines.append(f"Face up: {_listed(_political(state, c) for c in list(state.face_up)[::-1])}")
    if state.battlefield != NONE:
        lines.append(f"Battle in region {state.battlefield + 1}")
    return "\n".join(
        [*lines, *(line for seat in range(state.players) for line in _seat(state, seat))]
    )
