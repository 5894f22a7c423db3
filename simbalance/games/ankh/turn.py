"""A turn: one or two actions on the shared tracks, and the event that they may trigger."""

from simbalance.games.ankh import story
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.components import ACTIONS, FIGURES, NONE, ROOMS, Action, Event, Power
from simbalance.games.ankh.conflict import begin_conflict
from simbalance.games.ankh.counters import Effect, Ending
from simbalance.games.ankh.devotion import note_ending
from simbalance.games.ankh.movement import begin_moving
from simbalance.games.ankh.palace import AT_MONUMENTS
from simbalance.games.ankh.pieces import hand_over, has_ankh_token, monuments_beside
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import PASS, Step, choice
from simbalance.games.ankh.summoning import begin_summon_action
from simbalance.kit import Moves, count_bits, each_bit, narrate


def begin_turn(state: State) -> None:
    side = state.side_of[state.active]
    state.action = NONE
    if state.rules.pharaoh:
        then(state, Step.PLAY_POLITICAL, side)
    then(state, Step.ACTION, side)


def end_turn(state: State) -> None:
    state.next_turn()
    begin_turn(state)


def uses_left(state: State, action: int) -> int:
    """How many more uses of the action it takes to trigger an event."""
    return state.players + state.rules.extra_track_spaces[action] - state.marker[action]


def offer_actions(state: State, moves: Moves) -> None:
    for action in range(state.action + 1, ACTIONS):
        moves.add(choice(action))
    if state.action != NONE and state.rules.second_action_optional:
        moves.add(PASS)


def take_action(state: State, side: int, action: int) -> None:
    is_last = state.action != NONE or action == Action.UNLOCK or state.merged[side]
    state.action = action
    state.marker[action] += 1
    if action == Action.MOVE:
        begin_moving(state, side, FIGURES, state.rules.move_distance)
        if state.rules.pharaoh:
            state.priests_moved.fill(0)
            then(state, Step.MOVE_PRIEST, side)
    elif action == Action.SUMMON:
        begin_summon_action(state, side)
        if state.rules.pharaoh:
            then(state, Step.PLACE_PRIEST, side, AT_MONUMENTS)
    elif action == Action.GAIN_FOLLOWERS:
        followers = income(state, side)
        state.followers[side] += followers
        narrate(story.followers_gained, state, side, followers, "the action")
        state.used[Effect.REVERED] += state.power[side][Power.REVERED]
    else:
        then(state, Step.POWER, side)
    then(state, Step.END_ACTION, side, is_last)


def income(state: State, side: int) -> int:
    """What the Gain Followers action would give."""
    friendly = state.held[side] | state.neutral
    revered = state.rules.revered_followers if state.power[side][Power.REVERED] else 0
    return count_bits(monuments_beside(state, state.army[side]) & friendly) + revered


def end_action(state: State, side: int, is_last: bool) -> None:
    if uses_left(state, state.action) == 0:
        begin_event(state, side)
    elif is_last:
        end_turn(state)
    else:
        then(state, Step.ACTION, side)


def begin_event(state: State, side: int) -> None:
    event = state.rules.event_track[state.events]
    state.events += 1
    narrate(story.event_begins, state, side, event)
    if event == Event.CONTROL:
        then(state, Step.CONTROL, side)
        if state.rules.pharaoh:
            for room in range(ROOMS):
                then(state, Step.SCORE_ROOM, side, room)
    elif event == Event.CAMEL:
        then(state, Step.CARAVAN, side)
    else:
        begin_conflict(state, side)
    then(state, Step.END_EVENT)


def end_event(state: State) -> None:
    state.marker[state.action] = 0
    if state.events < len(state.rules.event_track):
        end_turn(state)
    else:
        state.finish()
        note_ending(state, Ending.MOST_DEVOTION)


def open_to_control(state: State, side: int) -> int:
    """The monuments that the side could take in a Control event, if it stood next to them."""
    if not has_ankh_token(state, side):
        return 0
    return state.neutral if state.neutral else state.standing & ~state.held[side]


def offer_monuments(state: State, side: int, moves: Moves) -> None:
    within_reach = monuments_beside(state, state.army[side])
    for monument in each_bit(within_reach & open_to_control(state, side)):
        moves.add(choice(monument, state.site[monument]))


def take_control(state: State, side: int, monument: int) -> None:
    hand_over(state, monument, side)
    state.monuments_claimed[side] += 1
