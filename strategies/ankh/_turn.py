"""Choosing actions, moves, summons and powers."""

from simbalance.games.ankh import NONE, Action, God, Monument, Power, State
from simbalance.games.ankh.board import land_within
from simbalance.games.ankh.components import ACTIONS, GUARDIANS, OF_TYPE, Event, has
from simbalance.games.ankh.conflict import in_claws
from simbalance.games.ankh.devotion import in_the_red
from simbalance.games.ankh.pieces import may_stop, monuments_beside, pool, put_figure
from simbalance.games.ankh.powers import can_unlock, next_level
from simbalance.games.ankh.summoning import recruits
from simbalance.games.ankh.turn import income, open_to_control, uses_left
from simbalance.kit import Array, count_bits, each_bit, scratch_floats

from ._outlook import (
    Me,
    best_claim,
    consider,
    followers_worth,
    hex_worth,
    monuments_around,
    next_event,
    survey,
)

_WORTH_A_MOVE = 0.02


def best_move(state: State, me: Me, figure: int, distance: int) -> tuple[int, float]:
    """The best empty hex within reach of a figure, and how much better it is than staying."""
    consider(state, me, figure)
    best = state.hex_of[figure]
    staying = best_worth = hex_worth(state, me, best) + _WORTH_A_MOVE
    for place in land_within(best, distance):
        worth = hex_worth(state, me, place)
        if worth > best_worth and may_stop(state, me.memory.side, place):
            best, best_worth = place, worth
    return best, best_worth - staying


def _move_everybody(state: State, me: Me) -> float:
    """Make a Move action on the strategy's own copy of the state, and say what it gained."""
    survey(state, me)
    total = 0.0
    for figure in each_bit(state.army[me.memory.side]):
        place, gain = best_move(state, me, figure, state.rules.move_distance)
        put_figure(state, figure, place)
        total += gain
    imminent = next_event(state, 0) == Event.CONFLICT
    return total * (me.params.move_now if imminent else me.params.move_later)


def figure_worth(me: Me) -> float:
    return me.params.figure * me.memory.horizon


def _summon_worth(state: State, me: Me) -> float:
    side, summons = me.memory.side, 1
    if state.power[side][Power.PYRAMID_ATTUNED]:
        summons += count_bits(state.held[side] & OF_TYPE[Monument.PYRAMID])
    if state.is_god(side, God.OSIRIS):
        summons += len(state.underworld) > 0
    waiting = count_bits(pool(state, side) | recruits(state, side))
    # Each further figure finds fewer regions in which it makes a difference.
    crowding = (state.regions + 2) / (state.regions + count_bits(state.army[side]))
    return min(summons, waiting) * figure_worth(me) * crowding


def _unlock_worth(state: State, me: Me, followers: int) -> float:
    side = me.memory.side
    if not can_unlock(state, side, followers):
        return 0.0
    level = next_level(state, side)
    return me.params.unlock[level] * me.memory.horizon


def _event_worth(me: Me, event: int, claim: float) -> float:
    if event == Event.CONTROL:
        return me.params.control * claim
    if event == Event.CAMEL:
        return me.params.caravan
    return me.params.tiebreaker if event == Event.CONFLICT else 0.0


def _gift(state: State, me: Me, skipped: int) -> float:
    """What it costs to let the next player trigger an event."""
    neighbour = state.side_of[state.next_seat(me.seat)]
    ready = monuments_beside(state, state.army[neighbour]) & open_to_control(state, neighbour)
    claim = me.params.monument * me.memory.horizon * (1.0 if ready else 0.5)
    share = -me.params.gift if neighbour == me.memory.side else me.params.gift
    return share * _event_worth(me, next_event(state, skipped), claim)


def _plan_worth(state: State, last: int, earlier: int, event: float, gifts: Array[float]) -> float:
    """What the tracks give, or give away, if the turn ends with these actions."""
    triggers = last != NONE and uses_left(state, last) == 1
    open_to_next = False
    for action in range(ACTIONS):
        open_to_next |= uses_left(state, action) - (action == last or action == earlier) == 1
    return (event if triggers else 0.0) - (gifts[triggers] if open_to_next else 0.0)


def value_actions(state: State, me: Me) -> None:
    """For each action, the worth of the best turn that goes on with it."""
    side, event = me.memory.side, next_event(state, 0)
    worth, gifts = scratch_floats(ACTIONS), scratch_floats(2)
    gifts[0], gifts[1] = _gift(state, me, 0), _gift(state, me, 1)
    single = state.action != NONE or state.merged[side]
    me.memory.passing = _plan_worth(state, NONE, NONE, 0.0, gifts)
    worth[Action.SUMMON] = _summon_worth(state, me)
    gained, trigger = 0, 0.0
    # Move comes last, because trying it out changes the board.
    for first in range(ACTIONS - 1, state.action, -1):
        if first == Action.MOVE:
            worth[Action.MOVE] = _move_everybody(state, me)
        if first == Action.MOVE or first == Action.UNLOCK:
            gained = income(state, side)
            worth[Action.GAIN_FOLLOWERS] = followers_worth(state, me, gained)
            trigger = _event_worth(
                me, event, best_claim(state, me) if event == Event.CONTROL else 0.0
            )
        followers = state.followers[side] + (gained if first == Action.GAIN_FOLLOWERS else 0)
        worth[Action.UNLOCK] = _unlock_worth(state, me, followers)
        if single or first == Action.UNLOCK or uses_left(state, first) == 1:
            rest = _plan_worth(state, first, NONE, trigger, gifts)
        else:
            rest = -1e9
            for second in range(first + 1, ACTIONS):
                rest = max(rest, worth[second] + _plan_worth(state, second, first, trigger, gifts))
        me.memory.actions[first] = worth[first] + rest + me.params.action_whim * me.rng.uniform()


def recruit_worth(state: State, me: Me, figure: int, source: int) -> float:
    """Guardians before warriors, extras before the ordinary summon, ransoms last."""
    ransom = me.params.follower * state.rules.anubis_ransom if has(state.trapped, figure) else 0.0
    return figure_worth(me) - ransom + 0.2 * has(GUARDIANS, figure) + 0.1 * (source != NONE)


def power_worth(state: State, me: Me, power: int) -> float:
    side = me.memory.side
    worth, held = me.params.powers[power], state.held[side]
    if power == Power.OBELISK_ATTUNED:
        worth += 0.4 * count_bits(held & OF_TYPE[Monument.OBELISK])
    elif power == Power.TEMPLE_ATTUNED:
        worth += 0.4 * count_bits(held & OF_TYPE[Monument.TEMPLE])
    elif power == Power.PYRAMID_ATTUNED:
        worth += 0.4 * count_bits(held & OF_TYPE[Monument.PYRAMID])
    elif power == Power.RESPLENDENT:
        most = 0
        for of_type in OF_TYPE:
            most = max(most, count_bits(held & of_type))
        worth += 0.6 * min(most + 2 - state.rules.resplendent_monuments, 2)
    elif power == Power.BOUNTIFUL and not in_the_red(state, state.devotion[side] + 2):
        worth = 0.0
    return worth + me.params.power_whim * me.rng.uniform()


def aim_worth(state: State, me: Me, scorpion: int, aim: int) -> float:
    doomed, own = in_claws(state, state.hex_of[scorpion], aim), state.held[me.memory.side]
    return count_bits(doomed & ~own & ~state.neutral) - 3.0 * count_bits(doomed & own)


def push_worth(state: State, enemy: int, place: int) -> float:
    """Best is out of its region, and away from monuments."""
    expelled = state.region[place] != state.region[state.hex_of[enemy]]
    return 2.0 * expelled - monuments_around(state, place)
