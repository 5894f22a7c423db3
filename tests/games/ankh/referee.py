"""Follows a compiled game, and has the naive referee check each decision and each event."""

from collections import Counter
from dataclasses import replace

from simbalance.engine.model import lookahead
from simbalance.games.ankh import (
    HEX_NAMES,
    NONE,
    PASS,
    Card,
    God,
    Guardian,
    Monument,
    Power,
    Step,
    move_hex,
    move_item,
)
from simbalance.games.ankh.board import LAND_HEXES, NEIGHBOURS
from simbalance.games.ankh.caravan import line_edges
from simbalance.games.ankh.components import GUARDIANS, has, type_of
from simbalance.games.ankh.palace import ANYWHERE, priest_rooms
from simbalance.games.ankh.text import figure_name
from simbalance.kit import clone, count_bits, each_bit
from tests.naive import ankh as naive
from tests.naive import ankh_map, ankh_options, ankh_position
from tests.naive.ankh_position import ACTIONS, CARDS, EVENTS

POLITICAL = ("follower", "move", "warrior", "priest")
STEP_OF = {
    "obelisk": Step.ATTUNE,
    "aim": Step.AIM,
    "amun": Step.TWO_CARDS,
    "card": Step.CARD,
    "second_card": Step.CARD,
    "bid": Step.BID,
    "build": Step.BUILD,
    "tiebreaker": Step.TIEBREAKER,
    "isis": Step.SACRIFICE,
    "mummy": Step.MUMMY_SITE,
    "sun": Step.SUN,
    "trap": Step.TRAP,
    "worship": Step.WORSHIP,
    "underworld": Step.UNDERWORLD,
    "keep_guardian": Step.INHERIT,
    "pharaoh": Step.MOVE_PHARAOH,
    "political": Step.TAKE_POLITICAL,
}
YES_OR_NO = (Step.TWO_CARDS, Step.TIEBREAKER, Step.SUN, Step.WORSHIP)
IN_TWO_PARTS = (Step.ATTUNE, Step.BUILD, Step.UNDERWORLD)


def spot(place):
    return None if place == NONE else HEX_NAMES[place]


def spot_of(move):
    return spot(move_hex(move))


def kind_of(state, figure):
    return figure_name(state, figure).removeprefix("giant ").replace(" ", "_")


def _god(state, side):
    def political(counts):
        return [name for card, name in enumerate(POLITICAL) for _ in range(counts[card])]

    hand = {CARDS[card] for card in Card if has(state.hand[side], card)}
    trapped = state.trapped if state.is_god(side, God.ANUBIS) else 0
    return ankh_position.God(
        abilities={god.name.lower() for god in God if state.is_god(side, god)},
        devotion=state.devotion[side],
        followers=state.followers[side],
        powers={power.name.lower() for power in Power if state.power[side][power]},
        hand=hand,
        played=set(CARDS) - hand,
        guardians=[kind_of(state, figure) for figure in each_bit(state.owned[side] & GUARDIANS)],
        trapped=[state.owner[figure] for figure in each_bit(trapped)],
        underworld=set(map(spot, state.underworld)) if state.is_god(side, God.OSIRIS) else set(),
        priests=[room + 1 for room, count in enumerate(state.priests[side]) for _ in range(count)],
        political_hand=political(state.political_hand[side]),
        political_played=political(state.political_played[side]),
    )


def position_of(state, readings, camels):
    sides, region = list(each_bit(state.sides)), list(state.region)
    position = ankh_position.Position(
        state.players,
        {side: _god(state, side) for side in sides},
        sorted(sides, key=lambda side: state.arrival[side]),
        readings,
        camels=camels,
        tokens={each + 1: spot(region.index(each)) for each in range(state.regions)},
        markers=dict(zip(ACTIONS, state.marker, strict=True)),
        events_done=state.events,
        pharaoh=spot(state.pharaoh),
        political_row=[POLITICAL[card] for card in state.face_up][::-1],
    )
    for side in sides:
        for figure in each_bit(state.army[side]):
            aim = state.aim[figure] if state.is_guardian(figure, Guardian.GIANT_SCORPION) else None
            position.figures[spot(state.hex_of[figure])] = ankh_position.Figure(
                side, kind_of(state, figure), has(state.radiant, figure), aim
            )
    for monument in each_bit(state.standing):
        owner = next((side for side in sides if has(state.held[side], monument)), None)
        kind = Monument(type_of(monument)).name.lower()
        position.monuments[spot(state.site[monument])] = ankh_position.Monument(kind, owner)
    position.guardians_left = Counter(kind_of(state, each) for each in each_bit(state.unclaimed))
    for seat, side in enumerate(state.side_of):
        if side != seat:
            position.merged = (side, seat)
        elif state.forgotten[seat]:
            position.forgotten.add(seat)
    return position


def essence(position):
    """What two positions must share, without the order of lists that have none."""
    gods = {
        side: {name: sorted(v) if isinstance(v, list) else v for name, v in vars(god).items()}
        for side, god in position.gods.items()
    }
    order = ankh_position.ascending(position, position.gods)
    pieces = position.figures, position.monuments, position.pharaoh, position.political_row
    return gods, order, *pieces, position.merged, position.forgotten


class Referee:
    """`seen` counts what has been checked."""

    def __init__(self, game, readings):
        self.game, self.state, self.readings = game, game.state, readings
        self.seen = Counter()
        region = list(self.state.region)
        borders = {
            frozenset((spot(one), spot(other)))
            for one in range(LAND_HEXES)
            for other in NEIGHBOURS[one]
            if other < LAND_HEXES and region[one] != region[other]
        }
        self.camels = frozenset(borders - ankh_map.RIVERS)
        self.second_actions = set()

    def position(self, state=None):
        return position_of(state or self.state, self.readings, self.camels)

    def after(self, state, move):
        future = clone(state)
        self.game.call(lookahead.play, future, move)
        return future

    def moves_in(self, state):
        moves = lookahead.Moves()
        self.game.call(lookahead.list_moves, state, moves)
        return list(moves)

    def follow(self):
        state, game = self.state, self.game
        while not state.over:
            position, earlier = self.position(), clone(state)
            assert naive.winners(position) is None
            self.seen[Step(state.step).name] += 1
            self.check_options(position, state.side, game.moves())
            move = game.step()
            # With the markers far from their ends, the same move stops short of any event.
            earlier.marker.fill(-9)
            quiet = self.after(earlier, move)
            self.check_effect(position, earlier, move, quiet)
            if state.events > earlier.events:
                self.check_event(self.position(quiet), earlier.active, quiet)
            if state.turn > earlier.turn:
                assert state.seat == ankh_options.next_seat(self.position(), earlier.active)
                assert not self.second_actions - {None} or (move, earlier.step) == (
                    PASS,
                    Step.ACTION,
                )
                self.second_actions = set()
        winners = {seat for seat in range(state.players) if state.has_won(seat)}
        assert winners == self.winners
        return self.seen

    def check_options(self, position, side, moves):
        state, chosen = self.state, [move for move in moves if move != PASS]
        assert side == ankh_options.side_of(position, state.seat)
        if state.step == Step.ACTION:
            offered = {ACTIONS[move_item(move)] if move != PASS else None for move in moves}
            first = ankh_options.first_actions(position, state.seat)
            assert offered == (first if state.action == NONE else self.second_actions)
        elif state.step == Step.MOVE_FIGURE:
            self.check_movement(position, side, chosen)
        elif state.step == Step.SUMMON:
            self.check_summons(position, side, chosen)
        elif state.step == Step.SUN:
            assert ankh_position.has_sun_token(position, side)
        elif state.step == Step.POWER:
            offered = {Power(move_item(move)).name.lower() for move in moves}
            assert offered == ankh_options.unlockable_powers(position, side)
        elif state.step == Step.PLACE_PRIEST and state.subject != ANYWHERE:
            offered = {move_item(move) + 1 for move in chosen}
            assert offered == ankh_options.priest_placings(position, side)
        elif state.step == Step.MOVE_PRIEST and not any(state.priests_moved):
            rooms = (priest_rooms(move_item(move)) for move in chosen)
            assert {(a + 1, b + 1) for a, b in rooms} == ankh_options.priest_moves(position, side)

    def check_movement(self, position, side, picks):
        offered, legal = set(), set()
        for pick in picks:
            picked = self.after(self.state, pick)
            for move in self.moves_in(picked):
                pushing = spot_of(move) != spot_of(pick) and spot_of(move) in position.figures
                ends = self.moves_in(self.after(picked, move)) if pushing else [PASS]
                offered |= {(spot_of(pick), spot_of(move), spot_of(end)) for end in ends}
        moved = {spot(self.state.hex_of[figure]) for figure in each_bit(self.state.moved)}
        for start in ankh_position.figures_of(position, side) - moved:
            ends = ankh_options.destinations(position, start)
            # Staying is a move of its own only for a scorpion, which may turn on the spot.
            ends -= set() if position.figures[start].kind == "scorpion" else {start}
            legal |= {(start, end, None) for end in ends}
            legal |= {(start, *push) for push in ankh_options.pushes(position, start)}
        assert offered == legal

    def check_summons(self, position, side, picks):
        state = self.state
        offered = {
            (spot_of(pick), kind_of(state, move_item(pick)), spot_of(move))
            for pick in picks
            for move in self.moves_in(self.after(state, pick))
        }
        legal = set()
        if state.summons_left:
            legal |= {(None, *each) for each in ankh_options.normal_summons(position, side)}
        for pyramid in (spot(state.site[each]) for each in each_bit(state.pyramids_left)):
            extras = ankh_options.pyramid_summons(position, side, pyramid)
            legal |= {(pyramid, *each) for each in extras}
        if state.underworld_left:
            legal |= {
                (at, kind, at) for kind, at in ankh_options.underworld_summons(position, side)
            }
        if not state.summonable & GUARDIANS:
            legal = {each for each in legal if "warrior" in each[1]}
        assert offered == legal

    def check_effect(self, position, earlier, move, quiet):
        side = earlier.side
        if earlier.step == Step.POWER:
            earned = quiet.owned[side] & ~earlier.owned[side]
            expected = ankh_options.guardian_earned(position, side)
            assert [kind_of(quiet, each) for each in each_bit(earned)] == [expected][
                : bool(expected)
            ]
            price = len(position.gods[side].powers) // 2 + 1
            assert quiet.followers[side] == earlier.followers[side] - price
        if earlier.step != Step.ACTION or move == PASS:
            return
        action = ACTIONS[move_item(move)]
        following = ankh_options.second_actions(position, earlier.seat, action)
        self.second_actions = following if earlier.action == NONE else set()
        self.event_due = ankh_options.triggers_event(position, action)
        gained = ankh_options.followers_gained(position, side) if action == "gain" else 0
        assert quiet.followers[side] == earlier.followers[side] + gained
        if action == "unlock":
            assert (quiet.step == Step.POWER) == bool(
                ankh_options.unlockable_powers(position, side)
            )
        if action == "summon":
            self.check_sources(position, side, quiet)

    def check_sources(self, position, side, state):
        god = position.gods[side]
        pyramids = ankh_position.monuments_of(position, side, "pyramid")
        assert count_bits(state.pyramids_left) == len(pyramids) * ("pyramid_attuned" in god.powers)
        assert state.underworld_left == ("osiris" in god.abilities)
        assert state.step == Step.SUMMON or not ankh_options.normal_summons(position, side)

    def check_event(self, position, seat, quiet):
        side, event = ankh_options.side_of(position, seat), EVENTS[position.events_done]
        assert self.event_due
        self.seen[event] += 1
        if event == "conflict":
            position = naive.conflict_event(position, side, self.ask)
        else:
            if event == "camel":
                position = self.check_caravan(position, seat)
            else:
                position = self.check_control(position, side, quiet)
            position.events_done += 1
        assert essence(self.position()) == essence(position)
        self.winners = naive.winners(position)
        assert self.state.over == (self.winners is not None)
        assert self.state.over or self.state.step in (Step.ACTION, Step.PLAY_POLITICAL)

    def check_control(self, position, side, quiet):
        legal = ankh_options.controllable_monuments(position, side)
        if legal:
            assert {spot_of(move) for move in self.game.moves()} == legal
            taken = spot_of(self.game.step())
            position.monuments[taken] = replace(position.monuments[taken], owner=side)
        if not self.readings.pharaoh:
            return position
        deck = quiet.political_deck
        coming = [deck.draw(quiet.political_draw) for _ in range(min(deck.size, 2))]
        position.political_deck = [POLITICAL[card] for card in coming]
        return naive.score_palace(position, self.ask)

    def check_caravan(self, position, seat):
        def edges(move):
            return frozenset(frozenset(map(spot, edge)) for edge in line_edges(move))

        def order(state):
            land = list(enumerate(state.region))
            numbers = range(state.regions)
            return tuple(frozenset(spot(h) for h, r in land if r == each) for each in numbers)

        assert self.state.seat == seat
        lines = [edges(move) for move in self.game.moves() if move != PASS]
        assert Counter(lines) == Counter(ankh_map.caravan_lines(self.camels))
        if (move := self.game.step()) != PASS:
            kept = [self.after(self.state, keep) for keep in self.game.moves()]
            orders = {order(self.after(k, swap)) for k in kept for swap in self.moves_in(k)}
            assert orders == ankh_options.caravan_numberings(position, edges(move))
            self.game.step()
            self.game.step()
            self.camels |= edges(move)
        return position

    def ask(self, kind, side, options):
        """Answer the naive referee with what the game's own player chooses at this point."""
        state = self.state
        declining = {None, False} if kind not in ("bid", "political", "trap") else {None}
        if kind == "pharaoh":
            declining = {spot(state.pharaoh)}
        if len(options) == 1 and options <= declining:
            return next(iter(options))
        assert (Step(state.step), state.side, state.over) == (STEP_OF[kind], side, False)
        assert state.seat == side or not state.in_conflict
        self.seen[kind] += 1
        answers = {}
        for move in self.game.moves():
            split = state.step in IN_TWO_PARTS and move != PASS
            for second in self.moves_in(self.after(state, move)) if split else [None]:
                answers[move, second] = self.answer(move, second)
        assert set(answers.values()) == options
        step, move = state.step, self.game.step()
        return answers[move, self.game.step() if step in IN_TWO_PARTS and move != PASS else None]

    def answer(self, move, second):
        state, step, item = self.state, self.state.step, move_item(move)
        if step in YES_OR_NO:
            return move != PASS
        if move == PASS:
            return spot(state.pharaoh) if step == Step.MOVE_PHARAOH else None
        if step in IN_TWO_PARTS:
            first = Monument(item).name.lower() if step == Step.BUILD else spot_of(move)
            return first, spot_of(second)
        if step == Step.CARD:
            return CARDS[item]
        if step == Step.TRAP:
            return state.owner[item]
        if step == Step.INHERIT:
            return kind_of(state, item), spot_of(move)
        if step == Step.TAKE_POLITICAL:
            return len(state.face_up) - 1 - item
        return item if step in (Step.AIM, Step.BID) else spot_of(move)
