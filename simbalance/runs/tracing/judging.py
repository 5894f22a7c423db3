"""A trained player's verdict on each step: who will win, what was at stake, and what luck did."""

from enum import IntEnum
from math import exp, log
from typing import Any

from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.lookahead import list_moves, luck_used, play, reimagine, team
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Array, Record, clone, scratch_floats, scratch_ints
from simbalance.engine.model.state import MAX_PLAYERS, GameState
from simbalance.engine.model.strategy import RememberingPlayer
from simbalance.engine.model.vectors import record_at
from simbalance.engine.native.unit import inlined
from simbalance.learning.appraisal import play_whole_action, stratify
from simbalance.learning.network import NETWORK, WORLDS, Network, expected_margin, look, win_chance
from simbalance.runs.tracing.steps import FACTS, Fact, Stretch, load_position, result_for

KNOTS = 4  # the points of a game, from start to end, that have weights of their own
_SUREST = 1e-4


class Sign(IntEnum):
    """What is known of a seat's prospects. The first three are weighed into its log-odds."""

    ODDS = 0
    MARGIN = 1
    CONSTANT = 2
    TEAM_SIZE = 3
    RESULT = 4


WEIGHED, SIGNS = 3, len(Sign)


class Verdicts(Record):
    """How to judge a `Stretch`, and the outcome. The last four have a row for each step."""

    key: Long  # of the game's own luck in imagining worlds
    usual_turns: float
    weights: Span[float]  # for each seat, knot and weighed sign
    total: float  # what the teams' chances add up to; 0 if that varies
    power: float
    boldness: float
    signs: Span[float]  # for each position, seat and sign
    chances: Span[float]  # for each position and seat
    luck: Span[float]  # for each seat
    stakes: Span[float]
    regrets: Span[float]


VERDICTS = record_layout(Verdicts)


class Me(RememberingPlayer[Any, Any]):
    """The trained player, who takes no seat."""


# All that follows is compiled.


def note_signs(stretch: Stretch, verdicts: Verdicts, me: Me, blank: GameState) -> None:
    network: Network = record_at(NETWORK, me._data)
    state = clone(blank)
    for row in range(stretch.rows + 1):
        load_position(stretch, row, state)
        for seat in range(state.players):
            sums = look(network, state, seat, me.memory.words)
            first = (row * state.players + seat) * SIGNS
            verdicts.signs[first + Sign.ODDS] = _log_odds(win_chance(network, sums))
            verdicts.signs[first + Sign.MARGIN] = expected_margin(network, sums)
            verdicts.signs[first + Sign.CONSTANT] = 1.0
            verdicts.signs[first + Sign.TEAM_SIZE] = _team_size(state, seat)
            verdicts.signs[first + Sign.RESULT] = result_for(state, seat)


def judge(stretch: Stretch, verdicts: Verdicts, me: Me, blank: GameState) -> None:
    before, after, players = clone(blank), clone(blank), blank.players
    chances = scratch_floats(MAX_PLAYERS)
    for row in range(stretch.rows + 1):
        load_position(stretch, row, before)
        _read_chances(before, verdicts, me, chances)
        for seat in range(players):
            verdicts.chances[row * players + seat] = chances[seat]
    for row in range(stretch.rows):
        load_position(stretch, row, before)
        load_position(stretch, row + 1, after)
        me.rng._key = verdicts.key
        me.rng._restart(stretch.facts[row * FACTS + Fact.STEP])
        move = stretch.facts[row * FACTS + Fact.MOVE]
        _note_luck(before, after, move, verdicts, me, row)
        verdicts.stakes[row] = verdicts.regrets[row] = 0.0
        if stretch.facts[row * FACTS + Fact.LEGAL] > 1:
            _note_choice(before, move, verdicts, me, row)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, _SUREST), 1 - _SUREST)
    return log(chance / (1 - chance))


def _team_size(state: GameState, seat: int) -> int:
    size = 0
    for other in range(state.players):
        size += team(state, other) == team(state, seat)
    return size


@inlined(always=False)
def _own_chance(state: GameState, seat: int, verdicts: Verdicts, me: Me) -> float:
    """From what the seat itself can see. `calibration` fits just this formula."""
    if state.over:
        return result_for(state, seat)
    network: Network = record_at(NETWORK, me._data)
    sums = look(network, state, seat, me.memory.words)
    odds, margin = _log_odds(win_chance(network, sums)), expected_margin(network, sums)
    place = min(state.turn / verdicts.usual_turns, 1.0) * (KNOTS - 1)
    total = 0.0
    for knot in range(KNOTS):
        weights, first = verdicts.weights, (seat * KNOTS + knot) * WEIGHED
        weighed = weights[first + Sign.ODDS] * odds + weights[first + Sign.MARGIN] * margin
        total += max(1 - abs(place - knot), 0.0) * (weighed + weights[first + Sign.CONSTANT])
    return 1 / (1 + exp(-min(max(total, -30.0), 30.0)))


@inlined(always=False)
def _read_chances(state: GameState, verdicts: Verdicts, me: Me, chances: Array[float]) -> None:
    for seat in range(state.players):
        chances[seat] = _own_chance(state, seat, verdicts, me)
    if state.over or verdicts.total == 0:
        return
    total = 0.0
    for seat in range(state.players):
        against = verdicts.boldness * log(1 - chances[seat])
        chances[seat] = exp(verdicts.power * log(chances[seat]) - against)
        total += chances[seat] / _team_size(state, seat)
    for seat in range(state.players):
        chances[seat] = min(chances[seat] * verdicts.total / total, 1.0)


def _note_luck(
    before: GameState, after: GameState, move: int, verdicts: Verdicts, me: Me, row: int
) -> None:
    """What the step did to each seat's chance, less what it does on average with other luck.

    That has a mean of zero however poor the network is, as in AIVAT (Burch et al., 2018).
    """
    players = before.players
    first, world, future = clone(before), clone(before), clone(before)
    hidden = reimagine(first, before.seat, me.rng)
    then, now = scratch_floats(MAX_PLAYERS), scratch_floats(MAX_PLAYERS)
    for seat in range(players):
        verdicts.luck[row * players + seat] = 0.0
        then[seat] = verdicts.chances[row * players + seat]
    if not hidden and luck_used(after) == luck_used(before):
        return
    for number in range(WORLDS):
        _imagine_another(world, first, number, me)
        future.copy_from(world)
        play(future, move)
        if _has_same_effect(before, after, world, future):
            continue
        if hidden:
            _read_chances(world, verdicts, me, then)
        _read_chances(future, verdicts, me, now)
        for seat in range(players):
            place = row * players + seat
            real = verdicts.chances[place + players] - verdicts.chances[place]
            verdicts.luck[place] += (real - now[seat] + then[seat]) / WORLDS


def _imagine_another(world: GameState, first: GameState, number: int, me: Me) -> None:
    world.copy_from(first)
    if number > 0:
        reimagine(world, first.seat, me.rng)
        stratify(world, first, number, me.rng)


def _has_same_effect(
    before: GameState, after: GameState, world: GameState, future: GameState
) -> bool:
    """Whether each word ends alike in both games, or is left alone in both."""
    for word in range(len(before._words)):
        real, imagined = after._words[word], future._words[word]
        if real != imagined and (real != before._words[word] or imagined != world._words[word]):
            return False
    return True


def _note_choice(state: GameState, move: int, verdicts: Verdicts, me: Me, row: int) -> None:
    """Weigh the moves as the seat could: without knowing its luck, or what is hidden from it."""
    network: Network = record_at(NETWORK, me._data)
    moves = Moves()
    list_moves(state, moves)
    values, uncertain = scratch_floats(len(moves)), scratch_ints(len(moves))
    first, world, future = clone(state), clone(state), clone(state)
    hidden = reimagine(first, state.seat, me.rng)
    for number in range(WORLDS):
        _imagine_another(world, first, number, me)
        for index in range(len(moves)):
            if number == 0 or uncertain[index]:
                future.copy_from(world)
                play_whole_action(network, future, moves[index], me.memory.words)
                value = _own_chance(future, state.seat, verdicts, me)
                values[index] += (value - values[index]) / (number + 1)
                uncertain[index] |= hidden or luck_used(future) != luck_used(state)
        if sum(uncertain) == 0:
            break
    verdicts.stakes[row] = max(values) - sum(values) / len(moves)
    verdicts.regrets[row] = max(values) - values[moves.index(move)]
