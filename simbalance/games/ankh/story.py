"""Events in words, for replays. The rules hand these functions to `narrate`."""

from collections.abc import Iterable
from enum import IntEnum

from simbalance.games.ankh.board import HEX_NAMES
from simbalance.games.ankh.components import (
    GOD_FIGURES,
    NONE,
    WARRIORS,
    Card,
    Event,
    God,
    Guardian,
    Monument,
    Room,
    has,
    type_of,
)
from simbalance.games.ankh.counters import Source
from simbalance.games.ankh.state import State
from simbalance.kit import each_bit

_EVENTS = {
    Event.CONTROL: "Control Monument",
    Event.CAMEL: "Camel Caravan",
    Event.CONFLICT: "Conflict",
}
_REASONS = {
    Source.MAJORITY: "for monument majorities",
    Source.DOMINATION: "for dominating the region",
    Source.BATTLE: "for winning the battle",
    Source.RADIANCE: "for a radiant figure",
    Source.PHARAOH: "from the pharaoh",
    Source.HIGH_OFFICE: "from the High Office",
    Source.CAT_MUMMY: "to the Cat Mummy's curse",
}


def words(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def guardian_of(state: State, figure: int) -> Guardian:
    return next(guardian for guardian in Guardian if state.is_guardian(figure, guardian))


def figure_name(state: State, figure: int) -> str:
    if has(WARRIORS, figure):
        return "trapped warrior" if has(state.trapped, figure) else "warrior"
    return "god" if has(GOD_FIGURES, figure) else words(guardian_of(state, figure))


def god(state: State, side: int) -> str:
    """Such as "Ra (seat 2)", or "Ra-Isis (seats 2 and 3)" once they have merged."""
    seats = [side, *(s for s in range(state.players) if s != side and state.side_of[s] == side)]
    names = "-".join(God(state.role[seat]).name.capitalize() for seat in seats)
    return f"{names} (seat{'s' * (len(seats) > 1)} {_joined(str(seat + 1) for seat in seats)})"


def _joined(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def _gods(state: State, sides: int) -> str:
    return _joined(god(state, side) for side in each_bit(sides))


def event_begins(state: State, side: int, event: int) -> str:
    place = f"event {state.events} of {len(state.rules.event_track)}"
    return f"{god(state, side)} triggers {place}: {_EVENTS[Event(event)]}."


def region_entered(state: State, region: int, sides: int) -> str:
    if sides == 0:
        return f"Region {region + 1} is empty."
    if sides & sides - 1 == 0:
        return f"Region {region + 1}: {_gods(state, sides)} is alone, and dominates it."
    return f"Region {region + 1}: a battle between {_gods(state, sides)}."


def cards_revealed(state: State) -> str:
    plays = []
    for side in each_bit(state.fighters):
        cards = [words(Card(card)) for card in each_bit(state.cards[side])]
        plays.append(f"{god(state, side)} {_joined(cards or ['nothing'])}")
    return f"Cards are revealed: {', '.join(plays)}."


def bids_revealed(state: State, spared: int) -> str:
    bidders = [side for side in each_bit(state.fighters) if state.bid[side] != NONE]
    bids = ", ".join(f"{god(state, side)} {state.bid[side]}" for side in bidders)
    who = god(state, spared) if spared >= 0 else "Nobody"
    return f"Bids against the Plague: {bids or 'none'}. {who} is spared."


def strengths(state: State) -> str:
    counts = []
    for side in each_bit(state.fighters):
        count = f"{state.strength[side]}" if state.stood[side] else "has no figure left"
        counts.append(f"{god(state, side)} {count}")
    return f"Strength in region {state.battlefield + 1}: {', '.join(counts)}."


def battle_decided(state: State) -> str:
    winner = "Nobody" if state.winner == NONE else god(state, state.winner)
    return f"{winner} wins the battle in region {state.battlefield + 1}."


def death(state: State, figure: int) -> str:
    place, owner = HEX_NAMES[state.hex_of[figure]], god(state, state.owner[figure])
    return f"The {figure_name(state, figure)} of {owner} on {place} is killed."


def monument_destroyed(state: State, monument: int) -> str:
    return f"The {words(Monument(type_of(monument)))} on {HEX_NAMES[state.site[monument]]} falls."


def devotion_moved(state: State, side: int, source: int, amount: int) -> str:
    reason = _REASONS.get(Source(source), f"from {words(Source(source)).title()}")
    change = f"{'gains' if amount > 0 else 'loses'} {abs(amount)} devotion"
    return f"{god(state, side)} {change} {reason}, and has {state.devotion[side]}."


def followers_gained(state: State, side: int, amount: int, source: str) -> str:
    if amount == 0:
        return ""
    gained = f"{amount} follower{'s' * (amount != 1)}"
    return f"{god(state, side)} gains {gained} from {source}."


def guardian_earned(state: State, side: int, figure: int) -> str:
    return f"{god(state, side)} earns a guardian: {figure_name(state, figure)}."


def room_won(state: State, side: int, room: int) -> str:
    return f"{god(state, side)} has the most priests in the {words(Room(room)).title()}."


def merge(state: State, lower: int, higher: int) -> str:
    return (
        f"{god(state, lower)} and {god(state, higher)} have the least devotion, and merge. "
        f"They go on as one god, with the lower devotion of {state.devotion[lower]}."
    )


def forgotten(state: State, side: int) -> str:
    return f"{god(state, side)} is still in the red, on {state.devotion[side]}, and is forgotten."
