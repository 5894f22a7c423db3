"""`tests.naive.imhotep` follows compiled games, and must agree with them at every step."""

from collections import Counter, deque
from dataclasses import replace
from functools import cache

import pytest

from simbalance.engine.model import lookahead
from simbalance.engine.model.records import clone
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import game_program
from simbalance.games.imhotep import GAME, Card, Kind, Site, Source, Step
from simbalance.games.imhotep import moves as encoding
from simbalance.kit import AUTO
from tests.games.imhotep.tables import LAYOUTS, table
from tests.naive import imhotep as naive


class Dictated:
    """Gives the naive game the cards that the real one drew."""

    def __init__(self):
        self.draws = deque()

    def note(self, draws):
        self.draws += [draw for draw in draws if draw.verb == "gives"]

    def round_card(self, remaining):
        return self.draws.popleft().result

    def market_card(self, unseen):
        return self.draws.popleft().label


@cache
def plain_move(move, step):
    """A move in the naive game's words. A Market card is named by its place among those left."""
    if move == AUTO:
        return ("pass",)
    match encoding.kind_of(move):
        case Kind.TAKE_STONES:
            return ("stones",) if step == Step.TEMPLE else ("take",)
        case Kind.LOAD:
            return "load", encoding.ship_of(move), encoding.slot_of(move)
        case Kind.SAIL:
            return "sail", encoding.ship_of(move), naive.SITES[encoding.site_of(move)]
        case Kind.PLAY_CARD:
            return "play", Card(encoding.card_of(move)).name.lower()
        case Kind.UNLOAD:
            return "unload", encoding.slot_of(move)
        case Kind.TAKE_CARD:
            return "keep" if step == Step.PAIR else "card", encoding.position_of(move)
        case Kind.BUILD:
            return "pyramid", encoding.pyramid_of(move)
        case kind:
            return ({Kind.TAKE_PAIR: "pair", Kind.DECLINE: "decline"}.get(kind, "point"),)


def translate(moves, step, follower):
    plain = {move: plain_move(move, step) for move in moves}
    if step == Step.MARKET:
        places = [place for place, card in enumerate(follower.market) if card]
        for move, (kind, *position) in plain.items():
            if kind == "card":
                plain[move] = kind, places[position[0]]
                assert follower.market[plain[move][1]] == Card(encoding.card_of(move)).name.lower()
    return plain


def follow(seated, block, met):
    game = Playthrough(seated, block)
    state, before, seats = game.state, clone(game.state), range(seated.players)
    score, luck = seated.program.call(lookahead.score), state.market_luck
    # Compiled code does not tell what it draws, so steps that drew are run again, interpreted.
    narrator = Playthrough(replace(seated, program=game_program(GAME, False)), block, narrate=True)
    chance = Dictated()
    chance.note(narrator.draws)
    follower = naive.Imhotep(len(seats), chance, seated.settings.layout, seated.settings.wrath)
    while not state.over:
        plain = translate(game.moves(), state.step, follower)
        assert sorted(plain.values()) == sorted(follower.legal_moves())
        assert (state.seat, state.round) == (follower.decider, follower.round)
        before.copy_from(state)
        draws, deck = luck._draws, state.market_deck.size
        move = game.step()
        if luck._draws != draws:
            narrator.state.copy_from(before)
            narrator.play(move)
            chance.note(narrator.draws)
            met["reshuffle"] += state.market_deck.size > deck
        follower.play(plain[move])
        met[plain[move][0]] += 1
        assert not chance.draws
        assert [score(state, seat) for seat in seats] == [follower.score(seat) for seat in seats]
    assert follower.over
    assert (state.turn, state.sled, state.quarry) == (
        follower.turns,
        follower.sleds,
        follower.quarries,
    )
    assert [seat for seat in seats if state.has_won(seat)] == follower.winners()
    for seat in seats:
        assert by_name(Source, state.points[seat]) == follower.points(seat)
        assert by_name(Site, state.stones[seat]) == follower.delivered[seat]
        assert Counter(by_name(Card, state.cards[seat])) == follower.cards_taken[seat]


def by_name(members, counts):
    return {member.name.lower(): counts[member] for member in members}


def follow_all_layouts(players, games_each, **settings):
    met = Counter()
    for number, sides in enumerate(LAYOUTS):
        for block in range(games_each):
            # Sensible players fill the sites and use up the deck; random ones go everywhere.
            strategy = "default" if block % 3 == 2 else "random"
            wrath = block % 2 == 1
            follow(
                table([strategy] * players, number, sides=sides, wrath=wrath, **settings),
                block,
                met,
            )
    return met


@pytest.mark.parametrize("games_each", [21, pytest.param(200, marks=pytest.mark.trial)])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_agrees_on_every_layout(players, games_each):
    met = follow_all_layouts(players, games_each)
    rare = ("unload", "keep", "decline", "stones", "point", "reshuffle")
    assert all(met[each] for each in rare)


@pytest.mark.parametrize("players", [2, 4])
def test_it_agrees_when_stones_run_out(players, monkeypatch):
    monkeypatch.setattr(naive, "STONES", 6)
    assert follow_all_layouts(players, 1, stones=6)["pass"] > 100
