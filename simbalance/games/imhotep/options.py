"""What `audit` can deny a player, or force on one: each site, each card, each blue card's play."""

from simbalance.games.imhotep.components import CARDS, SITES, Card, Site, is_blue
from simbalance.games.imhotep.moves import Kind, card_of, kind_of, site_of
from simbalance.games.imhotep.state import State

OPTIONS = (
    *(f"sail_to_{site.name.lower()}" for site in Site),
    *(f"take_{card.name.lower()}" for card in Card),
    *(f"play_{card.name.lower()}" for card in Card if is_blue(card)),
)


def uses_option(state: State, move: int, option: int) -> bool:
    kind = kind_of(move)
    if kind == Kind.SAIL:
        return option == site_of(move)
    if kind == Kind.TAKE_CARD:
        return option == SITES + card_of(move)
    return kind == Kind.PLAY_CARD and option == SITES + CARDS + card_of(move)
