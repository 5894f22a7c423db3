"""Imhotep in plain Python, written apart from the compiled game so that each can check the other.

    game = Imhotep(4, RandomChance(rng), layout="ABBAA", wrath=True)
    while not game.over:
        game.play(rng.choice(game.legal_moves()))

`layout` gives the side of each site in the order of SITES. Seats, ships (as printed on the round
card), slots (0 is the bow) and market places count from 0; `round` counts from 1.

Chance comes from an object with two methods:

    round_card(remaining) -> int   at the start of a round: one of the indexes not yet played
    market_card(unseen) -> str     whenever a card leaves the deck: a name from the Counter.
                                   A deal asks for the face-up cards in order, then for the pair.

Moves:

    ("take",)  ("load", ship, slot)  ("sail", ship, site)  ("play", card)   opening a turn
    ("pass",)                        the only move of a stuck player: a turn but no decision
    ("unload", slot)                 the next stone in a Lever's order
    ("card", place)  ("pair",)  ("keep", 0 or 1)                            at the Market
    ("pyramid", 0, 1 or 2)           left, middle or right
    ("decline",)                     instead of the right pyramid's free load
    ("point",)  ("stones",)          at Temple B

The steps of a blue card and the free load use the same "load" and "sail" moves.
"""

from collections import Counter

SITES = ("market", "pyramid", "temple", "burial", "obelisks")
MONUMENTS = SITES[1:]
ROUNDS = 6
STONES = 29
SLED = 5
MINIMUM_LOAD = {4: 3, 3: 2, 2: 1, 1: 1}
ROUND_CARDS = {
    2: ["4331", "4322", "4321", "4221", "3322", "3321", "3221"],
    3: ["4421", "4332", "4322", "4321", "4221", "3332", "3322"],
    4: ["4432", "4422", "4421", "4333", "4332", "4322", "3332"],
}

RED = {"entrance": "pyramid", "sarcophagus": "burial", "paved_path": "obelisks"}
GREEN = {
    "pyramid_decoration": "pyramid",
    "temple_decoration": "temple",
    "burial_decoration": "burial",
    "obelisk_decoration": "obelisks",
}
BLUE = {"lever": 2, "hammer": 2, "sail": 3, "chisel": 3}
DECK = {**dict.fromkeys(RED, 2), **dict.fromkeys(GREEN, 2), "statue": 10, **BLUE}

PYRAMID_A = [2, 1, 3, 2, 4, 3, 2, 1, 3, 2, 3, 1, 3, 4]
PYRAMIDS_B = [
    [(2, None), (1, "card"), (3, None), (2, None), (4, None)],
    [(2, None), (3, None), (1, "stones"), (1, None), (4, None)],
    [(2, None), (3, None), (3, None), (1, "load"), (4, None)],
]
TEMPLE_B = ["point or stones", "two points", "point or stones", "card", "point or stones"]
BURIAL_B = [8, 4, 2, 0]
OBELISKS_A = {2: [10, 1], 3: [12, 6, 1], 4: [15, 10, 5, 1]}
TOWERS = [10, 9, 8, 7, 6]


def series(count):
    """Points for `count` statues, or for a group of that size in Burial Chamber A."""
    return [0, 1, 3, 6, 10, 15][count] if count <= 5 else 15 + 2 * (count - 5)


def ranked(stones, seat, prizes):
    """What `seat` wins when the owners of `stones` are ranked by how many they have."""
    counts = Counter(stones)
    if counts[seat] == 0:
        return 0
    ahead = sum(count > counts[seat] for count in counts.values())
    level = sum(count == counts[seat] for count in counts.values())
    return sum(prizes[ahead : ahead + level]) // level


def group_sizes(stones, seat):
    """The sizes of the seat's edge-joined groups in the Burial Chamber."""
    left = {(i % 3, i // 3) for i, owner in enumerate(stones) if owner == seat}
    while left:
        group = [left.pop()]
        for row, column in group:
            for cell in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if cell in left:
                    left.remove(cell)
                    group.append(cell)
        yield len(group)


class RandomChance:
    """Fair shuffles from a `random.Random`."""

    def __init__(self, rng):
        self.rng = rng

    def round_card(self, remaining):
        return self.rng.choice(remaining)

    def market_card(self, unseen):
        return self.rng.choice(list(unseen.elements()))


class Imhotep:
    """One game. Its course is a generator that yields (seat, moves) and is sent the move made."""

    def __init__(self, players, chance, layout="AAAAA", wrath=False, starting_stones=(2, 3, 4, 5)):
        self.players = players
        self.chance = chance
        self.side = dict(zip(SITES, layout, strict=True))
        self.wrath = wrath
        self.seats = range(players)

        self.sleds = [starting_stones[seat] for seat in self.seats]
        self.quarries = [STONES - sled for sled in self.sleds]
        self.hands = [[] for _ in self.seats]
        self.scored = [Counter() for _ in self.seats]  # points paid during play, by site
        self.delivered = [dict.fromkeys(SITES, 0) for _ in self.seats]
        self.cards_taken = [Counter() for _ in self.seats]  # a pair's rejected card is not taken

        self.stones = {site: [] for site in MONUMENTS}  # owners, in order of arrival
        self.small_pyramids = [0, 0, 0]
        self.towers = 0
        self.round_cards = list(range(7))
        self.unseen = Counter(DECK)
        self.discards = []
        self.market = []  # None where a card has gone
        self.pair = []
        self.ships = {}  # the unsailed ships: number -> owner of each slot, or None
        self.free_sites = []

        self.round = 0
        self.turns = 0
        self.decisions = 0
        self.over = False
        self._course = self._game()
        self.decider, self._moves = next(self._course)

    def legal_moves(self):
        return list(self._moves)

    def play(self, move):
        if move not in self._moves:
            raise ValueError(f"{move} is not one of {self._moves}")
        if move != ("pass",):
            self.decisions += 1
        try:
            self.decider, self._moves = self._course.send(move)
        except StopIteration:
            self.decider, self._moves, self.over = None, [], True

    def points(self, seat):
        """Points by source if the game ended now, without a further Temple payout."""
        hand = self.hands[seat]
        burial, obelisks = self.stones["burial"], self.stones["obelisks"]
        if self.side["burial"] == "A":
            for_burial = sum(series(size) for size in group_sizes(burial, seat))
        else:
            for_burial = sum(ranked(burial[row::3], seat, BURIAL_B) for row in range(3))
        if self.side["obelisks"] == "A":
            for_obelisks = ranked(obelisks, seat, OBELISKS_A[self.players])
        else:
            for_obelisks = self.scored[seat]["obelisks"] + obelisks.count(seat) % 3
        absent = any(seat not in self.stones[site] for site in MONUMENTS)
        return {
            "pyramid": self.scored[seat]["pyramid"],
            "temple": self.scored[seat]["temple"],
            "burial": for_burial,
            "obelisks": for_obelisks,
            "decorations": sum(len(self.stones[GREEN[c]]) // 3 for c in hand if c in GREEN),
            "statues": series(hand.count("statue")),
            "blue_cards": sum(card in BLUE for card in hand),
            "wrath": -5 if self.wrath and absent else 0,
        }

    def score(self, seat):
        return sum(self.points(seat).values())

    def winners(self):
        standing = [(self.score(seat), self.sleds[seat]) for seat in self.seats]
        return [seat for seat in self.seats if standing[seat] == max(standing)]

    # Rounds and turns

    def _game(self):
        mover = 0
        while self.round < ROUNDS:
            self._start_round()
            passes = 0
            while self.ships and passes < self.players:
                move = yield mover, self._openings(mover) or [("pass",)]
                self.turns += 1
                passes = passes + 1 if move == ("pass",) else 0
                yield from self._turn(mover, move)
                mover = (mover + 1) % self.players
            yield from self._end_round()

    def _start_round(self):
        self.round += 1
        card = self.chance.round_card(list(self.round_cards))
        self.round_cards.remove(card)
        sizes = ROUND_CARDS[self.players][card]
        self.ships = {ship: [None] * int(size) for ship, size in enumerate(sizes)}
        self.free_sites = list(SITES)
        face_up, face_down = (4, 0) if self.side["market"] == "A" else (3, 2)
        self.market = [self._draw() for _ in range(face_up)]
        self.pair = [self._draw() for _ in range(face_down)]

    def _end_round(self):
        for slots in self.ships.values():  # ships are left only when everybody was stuck
            for owner in slots:
                if owner is not None:
                    self.quarries[owner] += 1
        self.ships = {}
        yield from self.pay_temple()
        self.discards += [card for card in self.market + self.pair if card is not None]
        self.market, self.pair = [], []

    def _openings(self, seat):
        sled = self.sleds[seat]
        can_take = self._takeable(seat, 3) > 0
        loads, sails = self._loads(), self._sails()
        playable = {
            "lever": len(sails) > 0,
            "hammer": can_take and len(loads) > 0,
            "sail": sled > 0 and len(self._loads_before_sailing()) > 0,
            "chisel": sled >= 2 and len(loads) >= 2,
        }
        moves = [("take",)] if can_take else []
        if sled > 0:
            moves += loads
        moves += sails
        return moves + [("play", c) for c in BLUE if c in self.hands[seat] and playable[c]]

    def _turn(self, seat, move):
        match move:
            case ("take",):
                self._take(seat, 3)
            case ("load", _, _):
                self._load(seat, move)
            case ("sail", _, _):
                yield from self._sail(move)
            case ("play", card):
                self.hands[seat].remove(card)
                yield from self._blue_card(seat, card)
                self.discards.append(card)

    def _blue_card(self, seat, card):
        if card == "lever":
            yield from self._sail((yield seat, self._sails()), ordered_by=seat)
        elif card == "hammer":
            self._take(seat, 3)
            self._load(seat, (yield seat, self._loads()))
        elif card == "chisel":
            self._load(seat, (yield seat, self._loads()))
            self._load(seat, (yield seat, self._loads()))
        else:
            load = yield seat, self._loads_before_sailing()
            self._load(seat, load)
            yield from self._sail((yield seat, [("sail", load[1], s) for s in self.free_sites]))

    # Sleds and ships

    def _takeable(self, seat, most):
        return min(most, SLED - self.sleds[seat], self.quarries[seat])

    def _take(self, seat, most):
        count = self._takeable(seat, most)
        self.quarries[seat] -= count
        self.sleds[seat] += count

    def _shortfall(self, ship):
        slots = self.ships[ship]
        return MINIMUM_LOAD[len(slots)] - (len(slots) - slots.count(None))

    def _loads(self):
        return [
            ("load", ship, slot)
            for ship, slots in self.ships.items()
            for slot, owner in enumerate(slots)
            if owner is None
        ]

    def _loads_before_sailing(self):
        return [move for move in self._loads() if self._shortfall(move[1]) <= 1]

    def _sails(self):
        ready = [ship for ship in self.ships if self._shortfall(ship) <= 0]
        return [("sail", ship, site) for ship in ready for site in self.free_sites]

    def _load(self, seat, move):
        _, ship, slot = move
        self.sleds[seat] -= 1
        self.ships[ship][slot] = seat

    def _sail(self, move, ordered_by=None):
        _, ship, site = move
        slots = self.ships.pop(ship)
        self.free_sites.remove(site)
        order = [slot for slot, owner in enumerate(slots) if owner is not None]
        if ordered_by is not None:
            left, order = order, []
            while left:
                _, slot = yield ordered_by, [("unload", slot) for slot in left]
                left.remove(slot)
                order.append(slot)
        for slot in order:
            yield from self.deliver(slots[slot], site)

    # Sites

    def deliver(self, seat, site):
        """One stone arrives. It counts as delivered once its owner has chosen where it goes."""
        if site == "market":
            card = yield from self._pick_card(seat)
            self.delivered[seat][site] += 1
            yield from self._receive(seat, card)
            self.quarries[seat] += 1
            return
        points, perk = 0, None
        if site == "pyramid":
            points, perk = yield from self._pyramid_space(seat)
        self.stones[site].append(seat)
        self.delivered[seat][site] += 1
        if site == "obelisks" and self.side[site] == "B" and self.stones[site].count(seat) % 3 == 0:
            points = TOWERS[self.towers] if self.towers < len(TOWERS) else 5
            self.towers += 1
        self.scored[seat][site] += points

        if perk == "card":
            yield from self._receive(seat, self._draw())
        elif perk == "stones":
            self._take(seat, 3)
        elif perk == "load" and self.sleds[seat] > 0 and self._loads():
            move = yield seat, [("decline",), *self._loads()]
            if move != ("decline",):
                self._load(seat, move)

    def _pyramid_space(self, seat):
        if self.side["pyramid"] == "A":
            built = len(self.stones["pyramid"])
            return PYRAMID_A[built] if built < len(PYRAMID_A) else 1, None
        unfinished = [("pyramid", i) for i in range(3) if self.small_pyramids[i] < 5]
        if not unfinished:
            return 1, None
        _, which = yield seat, unfinished
        space = PYRAMIDS_B[which][self.small_pyramids[which]]
        self.small_pyramids[which] += 1
        return space

    def pay_temple(self):
        width = 4 if self.players == 2 else 5
        for space in range(width):
            pile = self.stones["temple"][space::width]
            if not pile:
                continue
            seat = pile[-1]
            reward = TEMPLE_B[space] if self.side["temple"] == "B" else "point"
            if reward == "point or stones" and self._takeable(seat, 2) > 0:
                (reward,) = yield seat, [("point",), ("stones",)]
            if reward == "stones":
                self._take(seat, 2)
            elif reward == "card":
                yield from self._receive(seat, self._draw())
            else:
                self.scored[seat]["temple"] += 2 if reward == "two points" else 1

    # Cards

    def _draw(self):
        if not self.unseen:
            self.unseen, self.discards = Counter(self.discards), []
        card = self.chance.market_card(self.unseen.copy())
        if self.unseen[card] == 0:
            raise ValueError(f"{card} is not in the deck {self.unseen}")
        self.unseen[card] -= 1
        if self.unseen[card] == 0:
            del self.unseen[card]
        return card

    def _pick_card(self, seat):
        moves = [("card", place) for place, card in enumerate(self.market) if card is not None]
        move = yield seat, [*moves, ("pair",)] if self.pair else moves
        if move == ("pair",):
            _, kept = yield seat, [("keep", 0), ("keep", 1)]
            card = self.pair[kept]
            self.discards.append(self.pair[1 - kept])
            self.pair = []
        else:
            card = self.market[move[1]]
            self.market[move[1]] = None
        return card

    def _receive(self, seat, card):
        self.cards_taken[seat][card] += 1
        if card not in RED:
            self.hands[seat].append(card)
            return
        if self.quarries[seat] > 0:
            self.quarries[seat] -= 1
            yield from self.deliver(seat, RED[card])
        self.discards.append(card)
