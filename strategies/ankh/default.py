"""Spreads out, contests majorities, times the action tracks and mixes its cards."""

from collections.abc import Sequence

from simbalance.games.ankh import NONE, PASS, State, Step, move_hex, move_item
from simbalance.games.ankh.caravan import TRACKS, mark_borders
from simbalance.kit import scratch_ints

from . import _battle, _caravan, _outlook, _palace, _turn
from ._outlook import Me, Outlook
from ._weights import Weights

_TIE = 0.001  # chance settles differences below this, so that no corner of the map is favoured
# The steps whose moves each put one figure on a different hex.
_PLACINGS = [Step.DESTINATION, Step.SUMMON_SITE, Step.MUMMY_SITE, Step.ATTUNE_SITE]


class Parameters(Weights):
    pass


class Memory(Outlook):
    pass


def choose(state: State, moves: Sequence[int], me: Me) -> int:
    _outlook.take_stock(state, me)
    if state.step == Step.CARAVAN:
        return _choose_line(state, moves, me)
    placing = state.step in _PLACINGS
    _prepare(state, me, placing)
    best, best_worth = moves[0], -1e9
    for move in moves:
        worth = (
            _outlook.hex_worth(state, me, move_hex(move)) if placing else _worth(state, me, move)
        )
        worth += _TIE * me.rng.uniform()
        if worth > best_worth:
            best, best_worth = move, worth
    return best


def _choose_line(state: State, lines: Sequence[int], me: Me) -> int:
    marks = scratch_ints(TRACKS)
    mark_borders(state, marks)
    best, best_worth = lines[0], -1e9
    for line in lines:
        worth = _caravan.line_worth(state, me, marks, line) + _TIE * me.rng.uniform()
        if worth > best_worth:
            best, best_worth = line, worth
    return best


def _prepare(state: State, me: Me, placing: bool) -> None:
    """Work out, once, what all of this decision's moves are judged by."""
    step = state.step
    if step == Step.ACTION:
        _turn.value_actions(state, me)
    elif step == Step.CARD:
        _battle.size_up_battle(state, me)
    elif step == Step.BID:
        me.memory.bid = _battle.choose_bid(state, me)
    elif placing or step == Step.MOVE_FIGURE or step == Step.ATTUNE:
        _outlook.survey(state, me)
        if placing:
            _outlook.consider(state, me, state.subject)
    elif step == Step.KEEP_TOKEN or step == Step.SWAP_TOKENS or step == Step.MOVE_PHARAOH:
        _outlook.survey_regions(state, me)


def _worth(state: State, me: Me, move: int) -> float:
    step, item, place = state.step, move_item(move), move_hex(move)
    if step == Step.ACTION:
        return me.memory.passing if move == PASS else me.memory.actions[item]
    if step >= Step.PLAY_POLITICAL:
        return _palace.palace_worth(state, me, move)
    if move == PASS:
        return 0.0
    if step == Step.MOVE_FIGURE:
        gain = _turn.best_move(state, me, item, state.stride)[1]
        return gain if gain > 0 else -1.0
    if step == Step.SUMMON:
        return _turn.recruit_worth(state, me, item, place)
    if step == Step.POWER:
        return _turn.power_worth(state, me, item)
    if step == Step.CONTROL:
        return _outlook.claim_worth(state, me, item)
    if step == Step.AIM:
        return _turn.aim_worth(state, me, state.subject, item)
    if step == Step.PUSH:
        return _turn.push_worth(state, item, place)
    if step == Step.KEEP_TOKEN or step == Step.SWAP_TOKENS:
        return _caravan.swap_worth(state, me, state.region[place], item)
    return _conflict_worth(state, me, item, place)


def _conflict_worth(state: State, me: Me, item: int, place: int) -> float:
    """Declining is worth 0."""
    step = state.step
    if step == Step.CARD:
        return _battle.card_worth(state, me, item)
    if step == Step.BID:
        return -abs(item - me.memory.bid)
    if step == Step.BUILD:
        return _battle.building_worth(state, me, item)
    if step == Step.BUILD_SITE:
        return _battle.site_worth(state, me, place)
    if step == Step.ATTUNE:
        return _battle.attune_worth(state, me, item)
    if step == Step.TWO_CARDS:
        return -1.0 if _battle.saves_second_card(state, me) else 1.0
    if step == Step.SACRIFICE:
        return 1.0 if _battle.welcomes_death(state, me) else -1.0
    if step == Step.TRAP:
        return 1.0 + state.devotion[state.owner[item]]
    if step == Step.UNDERWORLD:
        return _battle.token_worth(state, place)
    if step == Step.UNDERWORLD_SITE:
        return _outlook.monuments_around(state, place)
    if step == Step.INHERIT:
        return 1.0 if place != NONE else 0.0
    return 1.0  # a sun token, the tiebreaker and worship are always welcome
