"""Positions for tests, set up on the bare map and played interpreted."""

from simbalance.games.ankh import GAME, HEX, HEX_NAMES, NONE, God, Guardian, Monument, Power, Step
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.components import (
    FIRST_GUARDIAN,
    GUARDIANS,
    MOST_COPIES,
    WARRIORS,
    Action,
    god_figure,
    run_of,
)
from simbalance.games.ankh.counters import Source
from simbalance.games.ankh.devotion import ascending
from simbalance.games.ankh.flow import advance
from simbalance.games.ankh.pieces import (
    destroy_monument,
    give_figure,
    lift_figure,
    pool,
    put_figure,
    put_monument,
)
from simbalance.games.ankh.text import figure_name
from simbalance.games.ankh.turn import begin_turn, uses_left
from simbalance.kit import Playthrough, each_bit, lowest_bit

A, B, C, D = range(4)
# Where some events lie on the track, counting from 1.
CONTROL, CONFLICT, CAMEL, THIRD_CONFLICT, FOURTH_CONFLICT, LAST_CONFLICT = 1, 4, 5, 12, 16, 18


class Scene:
    """Each text lists one seat's things: pieces with their hexes, powers and a god's name.

    With no texts, the scenario's own pieces stay. Nobody has a god's ability unless it is listed.
    """

    def __init__(self, *seats, neutral="", players=None, **settings):
        self.game = Playthrough.of(GAME, players or max(len(seats), 2), **settings)
        state = self.state = self.game.state
        state.abilities.fill(0)
        if seats:
            self._clear()
        for seat, text in [*enumerate(seats), (NONE, neutral)]:
            self.add(seat, text)

    def _clear(self):
        state = self.state
        for figure in range(len(state.hex_of)):
            lift_figure(state, figure)
        for monument in each_bit(state.standing):
            destroy_monument(state, monument)
        state.region.copy_from(state.rules.layouts[2].region)
        state.regions, state.camels, state.unclaimed, state.small = 3, 0, 0, 0
        state.copies.fill(0)

    def add(self, seat, text):
        state = self.state
        for item in filter(None, text.split(",")):
            name, *spots = item.upper().split()
            if name in God.__members__:
                state.abilities[seat] |= 1 << God[name]
            elif name in Power.__members__:
                state.power[seat][Power[name]] = True
                state.unlocks[seat] += 1
            elif name in Monument.__members__:
                for spot in spots:
                    put_monument(state, Monument[name], HEX[spot], seat)
            else:
                for spot in spots or [None]:
                    figure = self._figure(seat, name)
                    if spot:
                        put_figure(state, figure, HEX[spot])

    def _figure(self, seat, name):
        state = self.state
        if name == "GOD":
            return god_figure(seat)
        if name == "WARRIOR":
            return lowest_bit(pool(state, seat) & WARRIORS)
        guardian = Guardian[name]
        level = run_of(FIRST_GUARDIAN + guardian // 2 * MOST_COPIES, MOST_COPIES)
        figure = lowest_bit(level & GUARDIANS & ~sum(state.copies))
        state.copies[guardian] |= 1 << figure
        state.small |= (guardian < Guardian.APEP) << figure
        give_figure(state, figure, seat)
        return figure

    def having(self, *, followers=(), devotion=()):
        for seat, amount in enumerate(followers):
            self.state.followers[seat] = amount
        for seat, amount in enumerate(devotion):
            self.state.devotion[seat] = self.state.points[seat][Source.MAJORITY] = amount
        return self

    def turn_of(self, seat):
        self.state.agenda.clear()
        self.state.active = seat
        begin_turn(self.state)
        advance(self.state, 0)
        return self

    def event(self, number, seat=A):
        """Have the seat trigger the event at this place on the track, by an action of no effect."""
        state = self.state
        state.events, state.conflicts = (
            number - 1,
            state.rules.events[: number - 1].count("conflict"),
        )
        state.active, state.action = seat, Action.UNLOCK
        state.marker[Action.UNLOCK] += uses_left(state, Action.UNLOCK)
        state.agenda.clear()
        then(state, Step.END_ACTION, state.side_of[seat], True)
        advance(state, 0)
        return self

    def conflict(self, *cards, trigger=A):
        """Begin a Conflict, and play these cards in its first battle, in seat order."""
        return self.event(CONFLICT, trigger).play(*(f"play {card}" for card in cards))

    def play(self, *moves):
        for move in moves:
            self.game.play(move)
        return self

    @property
    def options(self):
        return set(self.game.names())

    @property
    def spots(self):
        """The hexes with which the options end."""
        return {name.split()[-1] for name in self.options}

    @property
    def devotion(self):
        return [GAME.score(self.state, seat) for seat in range(self.state.players)]

    @property
    def followers(self):
        return list(self.state.followers)

    @property
    def ranking(self):
        """The sides, the leader first."""
        return list(ascending(self.state, self.state.sides))[::-1]

    @property
    def winners(self):
        assert self.state.over
        return [seat for seat in range(self.state.players) if self.state.has_won(seat)]

    @property
    def asks(self):
        """The step and the seat of the coming decision."""
        return Step(self.state.step), self.state.seat

    def figures(self, seat):
        state = self.state
        return {
            HEX_NAMES[state.hex_of[f]]: figure_name(state, f) for f in each_bit(state.army[seat])
        }

    def monuments(self, seat):
        held = self.state.neutral if seat == NONE else self.state.held[seat]
        return {HEX_NAMES[self.state.site[monument]] for monument in each_bit(held)}

    def figure_on(self, spot):
        return self.state.figure_at[HEX[spot]]

    def token(self, spot):
        return self.state.region[HEX[spot]] + 1
