"""The plain Python Egyptians follows compiled games, turn by turn, under random settings.

An interpreted twin of the compiled game lists the throws and draws. The plain version must ask
for just those, in that order, offer the same choices, and arrive at the same position.
"""

import random
from collections import Counter, deque
from typing import Literal, get_args, get_origin

import pytest

from simbalance.engine.model.records import raw
from simbalance.games.egyptians import (
    GAME,
    NO,
    YES,
    Rules,
    Step,
    card_of,
    rival_of,
    stake_of,
)
from simbalance.kit import AUTO, Playthrough
from tests.games.egyptians.scene import listed
from tests.games.egyptians.tables import table
from tests.naive import egyptians as naive
from tests.naive.egyptians_settings import ANSWER_CHANCES, GRADES, QUIZ_DECK, TYPES, Settings

MOST_ROUNDS = 60
QUIZ_CARDS = list(QUIZ_DECK)
STEPS = {
    "start_card": Step.START_CARD,
    "throw_again": Step.SIX,
    "accept_barter": Step.CONSENT,
    "accept_battle": Step.CONSENT,
    "entomb": Step.ENTOMB,
    "give": Step.STAKE,
    "put_under": Step.PUT_UNDER,
    "raid": Step.RAID,
    "barter": Step.BARTER,
    "battle": Step.BATTLE,
}


def random_settings(rng, players):
    """Settings for the plain version, and the same for the compiled one."""
    shared = {}
    for name in vars(Settings()).keys() & Rules.model_fields.keys():
        kind = Rules.model_fields[name].annotation
        if kind is bool or get_origin(kind) is Literal:
            shared[name] = [each for each in get_args(kind) or (True, False) if each != "asker"]
    shared = {name: rng.choice(values) for name, values in sorted(shared.items())}
    length = rng.choice([2, 3, 5, 8, 13, 32])
    shared |= {
        "board": "S" + "".join(rng.choices("QPBXRO", [4, 3, 1, 1, 1, 1], k=length - 1)),
        "profiles": rng.choices(list(ANSWER_CHANCES), k=players),
        "copies_per_type": rng.choice([2, 3, 4, 8]),
        "max_effects_per_turn": rng.choice([1, 2, 3, 100]),
        "raid_count": rng.choice([1, 1, 2, 7]),
        "redeal_after_reset": rng.choice([0, 1, 3]),
    }
    deck = {card: rng.randint(0, 3) for card in QUIZ_CARDS} | {"question": rng.randint(1, 12)}
    chances = {profile: [rng.random() for _ in GRADES] for profile in ANSWER_CHANCES}
    rows = [
        {
            "card": "tomb_raider" if card == "raid" else card,
            "copies": copies,
            "amount": 3 if card in ("forward", "back") else 1,
        }
        for card, copies in deck.items()
    ]
    return (
        shared | {"quiz_deck": deck, "answer_chances": chances},
        shared
        | {"question_deck": rows}
        | {f"{who}_chances": each for who, each in chances.items()},
    )


class Script:
    """What happened in the compiled game, as the plain version's chance and players."""

    def __init__(self):
        self.events = deque()
        self.probabilities = deque()
        self.topics = Counter()

    def next(self, expected):
        source, result = self.events.popleft()
        assert source == expected
        return result

    def pick(self, source, names, available):
        name = names[self.next(source)]
        assert available[name] > 0
        return name

    def die(self):
        return self.next("dice")

    def pharaoh_card(self, seat, unseen):
        return self.pick("pharaoh_deck", TYPES, unseen)

    def quiz_card(self, unseen):
        return self.pick("question_deck", QUIZ_CARDS, unseen)

    def blind_pick(self, cards):
        return self.pick("blind", TYPES, cards)

    def card_returns(self, card):
        """A card that was put under a deck is drawn."""
        self.topics["a card returns"] += 1
        assert card == (
            self.pharaoh_card(0, {card: 1}) if card in TYPES else self.quiz_card({card: 1})
        )

    def grade(self):
        return GRADES[self.next("answers")]

    def answer(self, probability):
        assert probability == self.probabilities.popleft()
        return self.next("answers")

    def choose(self, game, seat, topic, options):
        self.topics[topic] += 1
        if topic == "stake":  # the compiled game names the opponent and the stake in one move
            move, moves = self.challenge
            assert options == [stake_of(m) for m in moves if m and rival_of(m) == rival_of(move)]
            self.all_in = [len(hand) == stake_of(move) for hand in game.hands]
            return stake_of(move)
        if topic == "give" and self.all_in[seat]:  # and it stakes a whole hand without asking
            return options[0]
        decider, move, moves = self.next(STEPS[topic])
        if topic in ("barter", "battle"):
            self.challenge = move, moves
        meaning = {each: meaning_of(topic, each) for each in moves}
        assert (decider, list(dict.fromkeys(meaning.values()))) == (seat, options)
        return meaning[move]


def meaning_of(topic, move):
    if STEPS[topic] in (Step.START_CARD, Step.SIX, Step.CONSENT):
        return move == YES
    if move == NO:
        return None
    return rival_of(move) if topic in ("raid", "barter", "battle") else TYPES[card_of(move)]


def assert_same(state, plain):
    def names(cards):
        return sorted(TYPES[card] for card in cards)

    assert list(state.position) == plain.positions
    assert [names(listed(hand)) for hand in state.hand] == list(map(sorted, plain.hands))
    assert [names(listed(tomb)) for tomb in state.pyramid] == list(map(sorted, plain.pyramids))
    assert list(state.complete) == list(map(plain.complete, plain.seats))
    assert state.pharaoh_deck.size == len(plain.pharaoh_deck)
    assert [seat for seat in plain.seats if state.has_won(seat)] == [plain.winner] * plain.over
    for name, count in plain.counts.items():
        assert count == (state.deck_resets if name == "deck_resets" else sum(getattr(state, name)))


def follow(seed, script):
    """Play one game in all three forms, and return what happened in it."""
    rng = random.Random(seed)
    players, whims = rng.choice([2, 3, 4]), rng.choice([0, 0.2, 1])
    plain_settings, settings = random_settings(rng, players)
    try:
        Rules(**settings).check(players)
    except ValueError:
        return {}
    seated = table(["default"] * players, seed, MOST_ROUNDS, **settings)
    compiled, twin = Playthrough(seated), Playthrough(seated, narrate=True)
    state, chance = compiled.state, twin.state.answers.chance
    vars(twin.state.answers)["chance"] = lambda p: script.probabilities.append(p) or chance(p)

    script.events.extend((draw.source, draw.result) for draw in twin.draws)
    plain = naive.Egyptians(players, script, script, **plain_settings)
    while not compiled.ended:
        turn, round_, moves = state.turn, state.round, compiled.moves()
        move = rng.choice(moves) if rng.random() < whims else compiled.choose()
        if state.step == Step.ANSWER:  # in the plain version, a child who may answer does
            move = YES
        elif move != AUTO:
            script.events.append((state.step, (state.seat, move, moves)))
        compiled.play(move)
        twin.play(move)
        assert raw(state) == raw(twin.state)
        script.events.extend((draw.source, draw.result) for draw in twin.draws)
        if state.turn != turn or state.over:
            plain.play_turn()
            assert not script.events
            assert (plain.turns, plain.rounds) == (turn, round_)
            assert_same(state, plain)
    GAME.invariants(state)
    return plain.counts | {"games": 1, "wins": int(plain.over), "reopened": state.sets_reopened}


@pytest.mark.parametrize("games", [150, pytest.param(1000, marks=pytest.mark.trial)])
def test_the_plain_version_follows_compiled_games(games, monkeypatch):
    script, draw = Script(), naive.Deck.draw

    def draw_and_check(deck, pick):
        if not deck.unseen:
            script.card_returns(deck.underneath[0])
        return draw(deck, pick)

    monkeypatch.setattr(naive.Deck, "draw", draw_and_check)
    seen = Counter()
    for seed in range(games):
        seen.update(follow(seed, script))
    assert seen["games"] > 0.8 * games and seen["wins"] > 0.3 * games
    assert min(seen.values()) > 0
    assert set(script.topics) == {*STEPS, "stake", "a card returns"}
