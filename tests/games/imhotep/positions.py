"""Setting up positions by hand, in the letters of `tests.imhotep_notation`."""

from simbalance.games.imhotep import GAME, Card, cards, ships
from simbalance.kit import Playthrough
from tests.imhotep_notation import COLOURS

K, W, N, G = range(4)


def position(fleet="....", players=4, *, sleds=None, quarries=None, market=None, **settings):
    """A first turn with these ships, bow first: "K.W. .." has one of four slots and one of two."""
    game = Playthrough.of(GAME, players, **settings)
    state = game.state
    ships.abandon_ships(state)
    before = list(state.sled)
    for number, slots in enumerate(fleet.split()):
        ships.set_out_ship(state, number, len(slots))
        for slot, colour in enumerate(slots):
            if colour != ".":
                ships.load(state, COLOURS.index(colour), number, slot)
    state.sled.copy_from(sleds or before)
    if quarries:
        state.quarry.copy_from(quarries)
    if market:
        state.market.copy_from(named(market))
    return game


def named(names):
    return [Card[name.upper()] for name in names.split()]


def give(game, seat, names):
    for card in named(names):
        cards.gain(game.state, seat, card)


def stack_deck(game, name, copies=10):
    """Leave only this card in the deck."""
    deck = game.state.market_deck
    deck.unseen.fill(0)
    deck.size = 0
    deck.add(Card[name.upper()], copies)


def play(game, *moves):
    for move in moves:
        game.play(move)


def offered(game, start=""):
    return {name for name in game.names() if name.startswith(start)}


def points(game, source):
    return [each[source] for each in game.state.points]
