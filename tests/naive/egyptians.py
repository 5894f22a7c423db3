"""Egyptians in plain Python, written apart from the compiled game so that each can check the other.

    game = Egyptians(4, chance, players, raid_count=2)   # keywords: the fields of Settings
    while not game.over and game.turns < 1000 * 4:       # the cap on rounds is the caller's
        game.play_turn()

Seats and squares count from 0. Card types are the names in TYPES.

`chance` settles everything random:

    die() -> int                        1 to 6. In a battle the challenger throws first.
    pharaoh_card(seat, unseen) -> str   a type from the Counter of shuffled cards, for that seat.
                                        The deal is three cards to seat 0, three to seat 1, ...
    quiz_card(unseen) -> str            a name from the Counter of Question/Action cards
    grade() -> str                      one of GRADES; only with question_pick="random"
    answer(probability) -> bool         whether the answer is right
    blind_pick(cards) -> str            a type from the Counter of a hand or a pyramid

A card put under a deck has a known place: it comes back, after all the unseen ones, with no call.

`players.choose(game, seat, topic, options)` makes every choice, and returns one of the options:

    "start_card"        [False, True]; adults and experts only, if adult_start_card="optional"
    "throw_again"       [False, True], after moving a 6
    "entomb"            [None, types...]
    "barter", "battle"  [None, opponents who hold a card...]
    "stake"             [1, ..., the smaller hand]: k, after the opponent has been named
    "accept_barter", "accept_battle"   [False, True]; the opponent, after k, if it is refusable
    "give"              [types in hand...]: the mover's k cards one by one, then the opponent's.
                        With stake_pick="random" these are blind picks instead.
    "put_under"         [types in hand...]
    "raid"              [victims...]

Seats are listed in rising order, and types once each in the order of TYPES. A choice is asked even
if it has a single option, but not if that would be None.

`counts` holds, for the whole table:

    laps                 forward moves onto or over Start, the exact finish included, but not
                         those that only make up for going back over it
    barters, battles     those carried out, so not the refused ones
    raids                those that found a victim
    deck_resets, questions_asked, questions_answered (rightly)
"""

from collections import Counter

from tests.naive.egyptians_settings import ADULTS, GRADE_FOR, GRADES, TYPES, Settings

COUNTERS = (
    "laps",
    "battles",
    "barters",
    "raids",
    "deck_resets",
    "questions_asked",
    "questions_answered",
)


class Deck:
    """Shuffled cards, and below them the cards that have been put underneath, in order."""

    def __init__(self, cards):
        self.unseen = list(Counter(cards).elements())
        self.underneath = []

    def __len__(self):
        return len(self.unseen) + len(self.underneath)

    def draw(self, pick):
        if not self.unseen:
            return self.underneath.pop(0)
        card = pick(Counter(self.unseen))
        self.unseen.remove(card)
        return card


def types_in(cards):
    return [kind for kind in TYPES if kind in cards]


class Egyptians:
    def __init__(self, player_count, chance, players, **settings):
        self.settings = Settings(**settings)
        self.chance = chance
        self.players = players
        self.seats = range(player_count)

        self.positions = [0 for _ in self.seats]
        self.hands = [[] for _ in self.seats]
        self.pyramids = [[] for _ in self.seats]
        self.missing_turn = set()
        self.paid_on_leaving = set()  # seats on Start whose card is still to come
        self.unpaid_passes = Counter()  # by seat: one for each time backwards over Start
        self.pharaoh_deck = Deck(dict.fromkeys(TYPES, self.settings.copies_per_type))
        self.quiz_deck = Deck(self.settings.quiz_deck)

        self.counts = dict.fromkeys(COUNTERS, 0)
        self.turns = 0
        self.winner = None
        self._throws = self._effects = 0  # in the current turn
        for seat in self.seats:
            for _ in range(3):
                self._deal(seat)

    @property
    def over(self):
        return self.winner is not None

    @property
    def mover(self):
        return self.turns % len(self.seats)

    @property
    def rounds(self):
        """Rounds begun, so a partial one counts."""
        return (self.turns + len(self.seats) - 1) // len(self.seats)

    def complete(self, seat):
        return len(set(self.pyramids[seat])) == len(TYPES)

    def home(self, seat):
        return self.positions[seat] == 0 and self.complete(seat)

    def square(self, seat):
        return self.settings.board[self.positions[seat]]

    def play_turn(self):
        """One seat's whole go, with its Roll Again extras. A missed turn is a turn."""
        seat = self.mover
        self._throws = self._effects = 0
        if seat in self.missing_turn:
            self.missing_turn.remove(seat)
        elif self.home(seat):
            self._throw_for_ra(seat)
        else:
            while self._throw_and_move(seat) and self._resolve(seat) == "roll again":
                if self.settings.roll_again_resets_throws:
                    self._throws = 0
            if self.home(seat) and self.settings.ra_throw_same_turn:
                self._throw_for_ra(seat)
        self.turns += 1

    def _choose(self, seat, topic, options):
        choice = self.players.choose(self, seat, topic, list(options))
        if choice not in options:
            raise ValueError(f"{topic}: {choice!r} is not one of {options}")
        return choice

    def _agrees(self, seat, topic):
        return self._choose(seat, topic, [False, True])

    # Moving

    def _throw_for_ra(self, seat):
        if self.chance.die() == 1:
            self.winner = seat

    def _throw_and_move(self, seat):
        """Throw, and throw on after sixes. True if the square reached is to be resolved."""
        sixes = 0
        while self._throws < 3:
            self._throws += 1
            die = self.chance.die()
            moved = self._forward(seat, die)
            if self.home(seat):
                return False
            if self.complete(seat) and not self.settings.homing_squares_active:
                return False  # the six rule is switched off along with the squares
            if not moved:
                if die == 6 and self.settings.blocked_six_rethrows:
                    continue
                return False
            if self._throws == 3:
                return self.settings.resolve_after_last_throw
            if die != 6:
                return True
            sixes += 1
            if not self._agrees(seat, "throw_again"):
                return sixes == 1 or self.settings.resolve_after_second_six
        return False

    def _forward(self, seat, steps):
        """Move forward, unless that would take a finished set past Start. True if moved."""
        length = len(self.settings.board)
        if self.complete(seat) and self.positions[seat] + steps > length:
            return False
        for _ in range(steps):
            if seat in self.paid_on_leaving:
                self.paid_on_leaving.remove(seat)
                self._pay_start_card(seat)
            self.positions[seat] = (self.positions[seat] + 1) % length
            if self.positions[seat] == 0:
                self._reach_start(seat)
        return True

    def _reach_start(self, seat):
        if self.unpaid_passes[seat]:
            self.unpaid_passes[seat] -= 1
            return
        self.counts["laps"] += 1
        if self.complete(seat):
            return
        if self.settings.start_landing_pays:
            self._pay_start_card(seat)
        else:
            self.paid_on_leaving.add(seat)

    def _pay_start_card(self, seat):
        if self.settings.profiles[seat] not in ADULTS or (
            self.settings.adult_start_card == "optional" and self._agrees(seat, "start_card")
        ):
            self._draw(seat)

    def _backward(self, seat, steps):
        target = self.positions[seat] - steps
        if not self.settings.back_crosses_start:
            target = max(target, 1)
        # A camel that stops on Start itself has a whole lap to its next pass, and earns that one.
        self.unpaid_passes[seat] -= target // len(self.settings.board)
        self.positions[seat] = target % len(self.settings.board)

    # Squares

    def _resolve(self, seat):
        """Resolve the seat's square, and any that it leads to. May return "roll again"."""
        while self._effects < self.settings.max_effects_per_turn:
            self._effects += 1
            square, before = self.square(seat), self.positions[seat]
            if square == "R" and self._effects < self.settings.max_effects_per_turn:
                return "roll again"
            triggers = False
            if square == "P":
                self._entomb(seat)
            elif square == "B":
                self._barter(seat)
            elif square == "X":
                self._battle(seat)
            elif square == "Q":
                triggers = self._quiz_card(seat)
            if not triggers or self.positions[seat] == before:
                break
        return None

    def _quiz_card(self, seat):
        """Draw and obey a card. True if a move made by it triggers the square reached."""
        card = self.quiz_deck.draw(self.chance.quiz_card)
        self.quiz_deck.underneath.append(card)
        match card:
            case "question":
                self._question(seat)
                return self.settings.bonus_step_triggers
            case "forward":
                self._forward(seat, 3)
            case "back":
                self._backward(seat, 3)
            case "draw":
                self._draw(seat)
            case "raid":
                self._raid(seat)
            case "miss_turn":
                self.missing_turn.add(seat)
            case "entomb":
                self._entomb(seat)
            case "put_under":
                self._put_under(seat)
            case _:
                raise ValueError(f"no such Question/Action card: {card}")
        return self.settings.card_move_triggers

    def _question(self, seat):
        profile = self.settings.profiles[seat]
        if profile == "child" and not self.settings.child_answers:
            return
        grade = self.settings.question_pick
        if grade == "by_profile":
            grade = GRADE_FOR[profile]
        elif grade == "random":
            grade = self.chance.grade()
        self.counts["questions_asked"] += 1
        if self.chance.answer(self.settings.answer_chances[profile][GRADES.index(grade)]):
            self.counts["questions_answered"] += 1
            self._forward(seat, 1)

    def _may_entomb(self, seat, card):
        return self.settings.entomb_duplicates or card not in self.pyramids[seat]

    def _entomb(self, seat):
        cards = [card for card in types_in(self.hands[seat]) if self._may_entomb(seat, card)]
        if cards and (card := self._choose(seat, "entomb", [None, *cards])):
            self.hands[seat].remove(card)
            self.pyramids[seat].append(card)

    def _put_under(self, seat):
        if self.hands[seat]:
            card = self._choose(seat, "put_under", types_in(self.hands[seat]))
            self.hands[seat].remove(card)
            self.pharaoh_deck.underneath.append(card)

    def _immune(self, seat):
        ruling = self.settings.raid_finished_set
        if ruling == "immune":
            return self.complete(seat)
        return ruling == "immune_on_start" and self.home(seat)

    def _raid(self, seat):
        victims = [s for s in self.seats if s != seat and self.pyramids[s] and not self._immune(s)]
        if not victims:
            return
        self.counts["raids"] += 1
        pyramid = self.pyramids[self._choose(seat, "raid", victims)]
        for _ in range(min(self.settings.raid_count, len(pyramid))):
            card = self.chance.blind_pick(Counter(pyramid))
            pyramid.remove(card)
            if self.settings.raid_destination == "pyramid" and self._may_entomb(seat, card):
                self.pyramids[seat].append(card)
            else:
                self.hands[seat].append(card)

    def _barter(self, seat):
        if stakes := self._challenge(seat, "barter", self.settings.barter_refusable):
            opponent, mine, theirs = stakes
            self.counts["barters"] += 1
            self.hands[seat] += theirs
            self.hands[opponent] += mine

    def _battle(self, seat):
        if stakes := self._challenge(seat, "battle", self.settings.battle_refusable):
            opponent, mine, theirs = stakes
            self.counts["battles"] += 1
            attack = defence = 0
            while attack == defence:
                attack, defence = self.chance.die(), self.chance.die()
            self.hands[seat if attack > defence else opponent] += mine + theirs

    def _challenge(self, seat, topic, refusable):
        """The opponent and the cards that each side has given up, or None if nothing happens."""
        opponents = [s for s in self.seats if s != seat and self.hands[s]]
        if not self.hands[seat] or not opponents:
            return None
        opponent = self._choose(seat, topic, [None, *opponents])
        if opponent is None:
            return None
        most = min(len(self.hands[seat]), len(self.hands[opponent]))
        k = self._choose(seat, "stake", range(1, most + 1))
        if refusable and not self._agrees(opponent, f"accept_{topic}"):
            return None
        mine = [self._give_up(seat) for _ in range(k)]
        theirs = [self._give_up(opponent) for _ in range(k)]
        return opponent, mine, theirs

    def _give_up(self, seat):
        if self.settings.stake_pick == "random":
            card = self.chance.blind_pick(Counter(self.hands[seat]))
        else:
            card = self._choose(seat, "give", types_in(self.hands[seat]))
        self.hands[seat].remove(card)
        return card

    # The Pharaoh deck

    def _deal(self, seat):
        """Hand over the top card, if there is one. Dealing never resets the deck."""
        if self.pharaoh_deck:
            card = self.pharaoh_deck.draw(lambda unseen: self.chance.pharaoh_card(seat, unseen))
            self.hands[seat].append(card)

    def _draw(self, seat):
        """Draw a card, with at most one reset."""
        if not self.pharaoh_deck:  # also under last_card_taken, if dealing emptied the deck
            self._pool_hands()
            self._deal(seat)
            self._redeal(seat)
            return
        self._deal(seat)
        if not self.pharaoh_deck and self.settings.deck_reset_when == "last_card_taken":
            self._pool_hands()
            self._redeal(seat)

    def _pool_hands(self):
        self.counts["deck_resets"] += 1
        self.pharaoh_deck = Deck([card for hand in self.hands for card in hand])
        self.hands = [[] for _ in self.seats]

    def _redeal(self, first):
        for i in range(self.settings.redeal_after_reset * len(self.seats)):
            self._deal((first + i) % len(self.seats))
