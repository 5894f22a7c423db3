"""Priests, the pharaoh and political cards."""

from simbalance.games.ankh import PASS, Room, State, Step, move_hex, move_item
from simbalance.games.ankh.palace import priest_rooms
from simbalance.games.ankh.pieces import regions_occupied
from simbalance.games.ankh.strength import figure_strength
from simbalance.kit import each_bit

from ._outlook import Me, bounty, win_chance
from ._turn import figure_worth


def _card_worth(state: State, me: Me, card: int) -> float:
    printed = state.rules.political_cards[card]
    if printed.effect == "summon":
        return printed.amount * figure_worth(me)
    if printed.effect == "followers":
        return printed.amount * me.params.follower
    return 0.2 * printed.amount if printed.effect == "move" else 0.4 * printed.amount


def _room_worth(state: State, me: Me, room: int, priests: int) -> float:
    """What it is worth to have so many priests in a room."""
    side, rules = me.memory.side, state.rules
    if priests == 0:
        return 0.0
    most = 0
    for rival in each_bit(state.sides & ~(1 << side)):
        most = max(most, state.priests[rival][room])
    worth = 0.4 * rules.pharaoh_devotion
    if room == Room.HIGH_OFFICE:
        spread = regions_occupied(state, side) >= rules.high_office_regions
        worth = (rules.high_office_devotion + bounty(state, side)) * (1.0 if spread else 0.2)
    elif room != Room.WAR_ROOM:
        worth = me.params.follower * rules.law_followers * (room == Room.CHAMBER_OF_LAW)
        best = 0.0
        for card in state.face_up[: 1 if room == Room.CHAMBER_OF_LAW else len(state.face_up)]:
            best = max(best, _card_worth(state, me, card))
        worth += best
    return worth * (1.0 if priests > most else 0.4 if priests == most else 0.1)


def _priest_worth(state: State, me: Me, room: int, change: int) -> float:
    now = state.priests[me.memory.side][room]
    return _room_worth(state, me, room, now + change) - _room_worth(state, me, room, now)


def _pharaoh_worth(state: State, me: Me, place: int) -> float:
    region, view = state.region[place], me.memory
    force = state.force(view.side, region)
    if force == 0 or view.rivals[region] == 0:
        return -view.spite if view.rivals[region] > 1 else 0.0
    chance = win_chance(figure_strength(state, view.side, force) - view.par[region])
    return chance - (1 - chance) * view.spite


def palace_worth(state: State, me: Me, move: int) -> float:
    step, item = state.step, move_item(move)
    if step == Step.MOVE_PHARAOH:
        return _pharaoh_worth(state, me, state.pharaoh if move == PASS else move_hex(move))
    if move == PASS:
        return 0.05 if step == Step.MOVE_PRIEST else -1.0
    if step == Step.PLACE_PRIEST:
        return _priest_worth(state, me, item, 1)
    if step == Step.MOVE_PRIEST:
        left, entered = priest_rooms(item)
        return _priest_worth(state, me, left, -1) + _priest_worth(state, me, entered, 1)
    return _card_worth(state, me, state.face_up[item] if step == Step.TAKE_POLITICAL else item)
