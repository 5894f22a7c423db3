"""Events in words, for replays. The rules hand these functions to `narrate`."""

from simbalance.games.imhotep.components import Card, Site, Source
from simbalance.games.imhotep.state import State


def card_name(card: int) -> str:
    return Card(card).name.lower().replace("_", " ")


def round_begins(state: State) -> str:
    sizes = ", ".join(str(ship.size) for ship in state.ships if ship.size)
    offers = [*map(card_name, state.market), *["a face-down pair"] * (len(state.pair) > 0)]
    market = ", ".join(offers) or "nothing"
    return f"Round {state.round} has ships for {sizes} stones. The Market offers {market}."


def stone_arrives(seat: int, site: int) -> str:
    place = "Burial Chamber" if site == Site.BURIAL else Site(site).name.capitalize()
    return f"A stone of seat {seat + 1} comes to the {place}."


def scores(seat: int, points: int, reason: str) -> str:
    return f"Seat {seat + 1} scores {points} {reason}." if points else ""


def card_gained(seat: int, card: int) -> str:
    return f"Seat {seat + 1} gets the card {card_name(card)}."


def final_scoring(seat: int, points: tuple[int, ...]) -> str:
    """`points` are by source, from the Burial Chamber on."""
    sources = [source.name.lower().replace("_", " ") for source in Source][Source.BURIAL :]
    parts = [f"{name} {gain:+}" for name, gain in zip(sources, points, strict=True) if gain]
    return f"Final scoring for seat {seat + 1}: {', '.join(parts) or 'nothing more'}."
