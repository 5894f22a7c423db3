"""Who sees a pile of cards, and the `imagine` and `visible` that follow from that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from simbalance.engine.model.layout import INT, PILE_HEADER, WORD, Layout, Sequence, Struct
from simbalance.engine.model.records import Array, Record
from simbalance.engine.model.state import STREAM, GameState
from simbalance.engine.model.streams import Stream
from simbalance.errors import InputError, suggest

Imagine = Callable[[Any, int, Stream], None]
_VIEWERS = ("everybody", "owner", "nobody")
_FIRST_ITEM = PILE_HEADER // WORD
_NO_SEAT = _NO_DECK = -1


@dataclass(frozen=True)
class SeenBy:
    """Says who may look at a pile's cards. Everybody can always count them.

    >>> hand: Annotated[PerSeat[Cards], Size(20), SeenBy("owner", mixed_with="deck")]

    `mixed_with` names the `Deck` or hidden pile in which its cards might as well be, for all
    that an onlooker knows. If both are `PerSeat`, each seat's cards mix only with its own.
    Without it, the piles of all the seats mix with each other, as hands that are dealt do.
    """

    who: Literal["everybody", "owner", "nobody"]
    mixed_with: str = ""

    def __post_init__(self) -> None:
        if self.who not in _VIEWERS:
            raise InputError(f'SeenBy cannot be "{self.who}". {suggest(str(self.who), _VIEWERS)}')


class _Hidden(NamedTuple):
    """A pile, by its place among the state's words."""

    word: int
    seat: int  # whose it is
    viewer: int


class _Pool(NamedTuple):
    """Cards that an onlooker cannot tell apart: some piles and perhaps a deck's unseen cards."""

    first: int  # of the piles
    stop: int
    deck: int  # the word of its count of the first kind
    kinds: int


class HiddenPiles:
    """The piles of a state that are declared with `SeenBy`. False if none is hidden."""

    def __init__(self, layout: Struct) -> None:
        self._layout = layout
        self._seen = {
            name: note
            for name, field in layout.fields.items()
            for note in field.notes
            if isinstance(note, SeenBy) and note.who != "everybody"
        }
        piles: list[_Hidden] = []
        pools: list[_Pool] = []
        for (root, seat), members in self._groups().items():
            deck, kinds = _NO_DECK, 0
            if unseen := _unseen_of(self._item(root)):
                deck, kinds = dict(self._places(root))[seat] + unseen[0], unseen[1]
            pools.append(_Pool(len(piles), len(piles) + len(members), deck, kinds))
            piles += members
        self._piles, self._pools = piles, pools

    def __bool__(self) -> bool:
        return bool(self._piles)

    def _per_seat(self, name: str) -> Sequence | None:
        layout = self._layout.fields[name].layout
        return layout if isinstance(layout, Sequence) and layout.length == "seats" else None

    def _item(self, name: str) -> Layout:
        seats = self._per_seat(name)
        return seats.item if seats else self._layout.fields[name].layout

    def _places(self, name: str) -> list[tuple[int, int]]:
        """The seat and the word of each of a field's piles or decks."""
        offset, seats = self._layout.fields[name].offset, self._per_seat(name)
        if not seats:
            return [(_NO_SEAT, offset // WORD)]
        return [(seat, (offset + seat * seats.item.size) // WORD) for seat in range(seats.capacity)]

    def _error(self, name: str, problem: str) -> InputError:
        return InputError(f"{self._layout.cls.__name__}.{name}: {problem}")

    def _root(self, name: str) -> str:
        """The field at the end of the chain of `mixed_with`."""
        chain = [name]
        while chain[-1] in self._seen and (other := self._seen[chain[-1]].mixed_with):
            if other not in self._layout.fields:
                known = (field for field in self._layout.fields if field[0] != "_")
                raise self._error(name, f'there is no field "{other}". {suggest(other, known)}')
            if other in chain:
                raise self._error(name, "`mixed_with` goes round in a circle. Leave one out.")
            if other not in self._seen and not _unseen_of(self._item(other)):
                raise self._error(
                    name, f'it can mix only with a Deck or a hidden pile. Give "{other}" a SeenBy.'
                )
            chain.append(other)
        return chain[-1]

    def _groups(self) -> dict[tuple[str, int], list[_Hidden]]:
        groups: dict[tuple[str, int], list[_Hidden]] = {}
        for name, seen in self._seen.items():
            item = self._item(name)
            if not (isinstance(item, Sequence) and item.length == "pile" and item.item == INT):
                raise self._error(
                    name, "SeenBy is for Cards and PerSeat[Cards]. A Deck is hidden as it is."
                )
            if seen.who == "owner" and not self._per_seat(name):
                raise self._error(name, 'only a PerSeat pile has an owner. Say SeenBy("nobody").')
            root = self._root(name)
            # Only a stock that is nobody's to see keeps the seats' cards apart.
            is_stock = root not in self._seen or self._seen[root].who == "nobody"
            personal = is_stock and self._per_seat(root) and self._has_followers(root)
            if personal and not self._per_seat(name):
                raise self._error(name, f'a shared pile cannot mix with each seat\'s "{root}".')
            for seat, word in self._places(name):
                pile = _Hidden(word, seat, seat if seen.who == "owner" else _NO_SEAT)
                groups.setdefault((root, seat if personal else _NO_SEAT), []).append(pile)
        return groups

    def _has_followers(self, root: str) -> bool:
        return any(seen.mixed_with == root for seen in self._seen.values())

    def imagine(self, own: Imagine | None) -> Imagine:
        """A function that deals the hidden cards afresh, and then calls the game's `own`."""
        piles, pools, then = self._piles, self._pools, own or _nothing_more

        def imagine(state: GameState, seat: int, rng: Stream) -> None:
            for pool in pools:
                if pool.deck == _NO_DECK:
                    _shuffle_piles(state, piles, pool, seat, rng)
                else:
                    _deal_again(state, piles, pool, seat, rng)
            then(state, seat, rng)

        vars(imagine)["own"] = own
        return imagine

    def visible(self, state: GameState, seat: int) -> dict[str, object]:
        decks = {self._root(name) for name in self._seen} - self._seen.keys()
        view: dict[str, object] = {}
        for name, field in self._layout.fields.items():
            if name[0] == "_" or name == "rules" or field.layout is STREAM:
                continue
            value = getattr(state, name)
            owners = list(enumerate(value)) if self._per_seat(name) else [(_NO_SEAT, value)]
            parts = []
            for owner, part in owners:
                seen = self._seen.get(name)
                if seen and not (seen.who == "owner" and owner == seat):
                    parts.append(f"{len(part)} hidden")
                else:
                    parts.append(_plain(part, without="unseen" if name in decks else ""))
            view[name] = parts if self._per_seat(name) else parts[0]
        unseen = (self._unseen(state, pool, seat) for pool in self._pools)
        return view | {"out of sight": [cards for cards in unseen if cards]}

    def _unseen(self, state: GameState, pool: _Pool, seat: int) -> list[int]:
        words = state._words
        cards = [kind for kind in range(pool.kinds) for _ in range(words[pool.deck + kind])]
        for pile in self._piles[pool.first : pool.stop]:
            first = pile.word + _FIRST_ITEM
            cards += words[first : first + _hidden_length(state, pile, seat)]
        return sorted(cards)


def visible(state: GameState, seat: int) -> dict[str, object]:
    """Every field, but of a hidden pile only its length; and which cards are out of sight."""
    return _hidden_piles(state._layout).visible(state, seat)


_hidden_piles = lru_cache(16)(HiddenPiles)


def own_imagine(given: Imagine | None) -> Imagine | None:
    """What the game itself gave, if `given` comes from a copy of the game."""
    own: Imagine | None = getattr(given, "own", given)
    return own


def _unseen_of(layout: Layout) -> tuple[int, int] | None:
    """Of a deck: the word of its counts, and how many kinds there are."""
    field = layout.fields.get("unseen") if isinstance(layout, Struct) else None
    if field and isinstance(field.layout, Sequence):
        return field.offset // WORD, field.layout.capacity
    return None


def _plain(value: object, without: str = "") -> Any:
    if isinstance(value, Record):
        names = (name for name in value._layout.fields if name != without)
        return {name: _plain(getattr(value, name)) for name in names}
    return [_plain(item) for item in value] if isinstance(value, Array) else value


def _nothing_more(state: GameState, seat: int, rng: Stream) -> None:
    pass


def _hidden_length(state: GameState, pile: _Hidden, seat: int) -> int:
    if pile.viewer == seat or pile.seat >= state.players:
        return 0
    return state._words[pile.word]


def _deal_again(
    state: GameState, piles: list[_Hidden], pool: _Pool, seat: int, rng: Stream
) -> None:
    """Put the hidden cards back among the deck's unseen ones, and draw as many."""
    words = state._words
    total = 0
    for index in range(pool.first, pool.stop):
        for place in range(_hidden_length(state, piles[index], seat)):
            card = words[piles[index].word + _FIRST_ITEM + place]
            if not 0 <= card < pool.kinds:
                raise IndexError(f"a hidden pile holds {card}, which is no card of its deck")
            words[pool.deck + card] += 1
            total += 1
    if total == 0:
        return
    total = 0
    for kind in range(pool.kinds):
        total += words[pool.deck + kind]
    for index in range(pool.first, pool.stop):
        for place in range(_hidden_length(state, piles[index], seat)):
            card, left = 0, rng._below(total)
            while left >= words[pool.deck + card]:
                left -= words[pool.deck + card]
                card += 1
            words[pool.deck + card] -= 1
            words[piles[index].word + _FIRST_ITEM + place] = card
            total -= 1


def _shuffle_piles(
    state: GameState, piles: list[_Hidden], pool: _Pool, seat: int, rng: Stream
) -> None:
    """Fisher and Yates's shuffle, over the hidden piles laid end to end."""
    words = state._words
    passed = 0
    for index in range(pool.first, pool.stop):
        for place in range(_hidden_length(state, piles[index], seat)):
            passed += 1
            other, other_place = pool.first, rng._below(passed)
            while other_place >= _hidden_length(state, piles[other], seat):
                other_place -= _hidden_length(state, piles[other], seat)
                other += 1
            here = piles[index].word + _FIRST_ITEM + place
            there = piles[other].word + _FIRST_ITEM + other_place
            words[here], words[there] = words[there], words[here]
