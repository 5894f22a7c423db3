"""The Pharaoh expansion: priests, the palace's rooms, the pharaoh and political cards."""

from simbalance.games.ankh import story
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.board import land_within
from simbalance.games.ankh.components import NONE, OF_TYPE, ROOMS, Room
from simbalance.games.ankh.counters import Effect, Source
from simbalance.games.ankh.devotion import gain
from simbalance.games.ankh.movement import begin_moving
from simbalance.games.ankh.pieces import is_bare, monuments_beside, regions_occupied
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, allow_pass, choice
from simbalance.games.ankh.summoning import summon_warriors
from simbalance.kit import Moves, each_bit, narrate

# Where a priest may be placed.
AT_MONUMENTS, ANYWHERE = 0, 1


def set_up_palace(state: State) -> None:
    move_pharaoh(state, state.rules.pharaoh_hex)
    for card in range(len(state.rules.political_cards)):
        state.political_deck.add(card, state.rules.political_cards[card].copies)
    _refill(state)


def _refill(state: State) -> None:
    while len(state.face_up) < state.rules.face_up_cards and state.political_deck.size > 0:
        state.face_up.append(state.political_deck.draw(state.political_draw))


def offer_rooms(state: State, side: int, where: int, moves: Moves) -> None:
    if sum(state.priests[side]) < state.rules.priests:
        beside = monuments_beside(state, state.army[side])
        for room in range(ROOMS):
            # Without sphinxes, their room is open from any monument.
            fitting = beside & OF_TYPE[room] if room < state.rules.monument_types else beside
            if where == ANYWHERE or fitting:
                moves.add(choice(room))
    allow_pass(moves)


def priest_rooms(item: int) -> tuple[int, int]:
    """The room that a moving priest leaves, and the one that he enters."""
    return item // ROOMS, item % ROOMS


def offer_priest_moves(state: State, side: int, moves: Moves) -> None:
    for room in range(ROOMS):
        if state.priests[side][room] > state.priests_moved[room]:
            moves.add(choice(room * ROOMS + (room + 1) % ROOMS))
            moves.add(choice(room * ROOMS + (room - 1) % ROOMS))
    allow_pass(moves)


def move_priest(state: State, side: int, item: int) -> None:
    left, entered = priest_rooms(item)
    state.priests[side][left] -= 1
    state.priests[side][entered] += 1
    state.priests_moved[entered] += 1
    then(state, Step.MOVE_PRIEST, side)


def room_leader(state: State, room: int) -> int:
    """The side with more priests in the room than any other, or NONE."""
    leader, most = NONE, 0
    for side in each_bit(state.sides):
        if state.priests[side][room] >= most:
            leader = side if state.priests[side][room] > most else NONE
            most = state.priests[side][room]
    return leader


def score_room(state: State, room: int) -> None:
    rules, side = state.rules, room_leader(state, room)
    if side == NONE:
        return
    narrate(story.room_won, state, side, room)
    state.priests[side][room] = 0
    if room == Room.WAR_ROOM:
        state.used[Effect.WAR_ROOM] += 1
        then(state, Step.MOVE_PHARAOH, side)
    elif room == Room.CHAMBER_OF_LAW:
        state.used[Effect.CHAMBER_OF_LAW] += 1
        state.followers[side] += rules.law_followers
        if len(state.face_up) > 0:
            take_political_card(state, side, 0)
    elif room == Room.HIGH_OFFICE:
        if regions_occupied(state, side) >= rules.high_office_regions:
            gain(state, side, Source.HIGH_OFFICE, rules.high_office_devotion)
    else:
        state.used[Effect.CIVIL_COURT] += 1
        then(state, Step.TAKE_POLITICAL, side)


def offer_pharaoh_moves(state: State, moves: Moves) -> None:
    for place in land_within(state.pharaoh, state.rules.pharaoh_distance):
        if is_bare(state, place):
            moves.add(choice(0, place))
    allow_pass(moves)


def move_pharaoh(state: State, place: int) -> None:
    if state.pharaoh != NONE:
        state.occupied[state.pharaoh] = False
    state.pharaoh, state.occupied[place] = place, True


def offer_face_up_cards(state: State, moves: Moves) -> None:
    for position in range(len(state.face_up)):
        moves.add(choice(position))


def take_political_card(state: State, side: int, position: int) -> None:
    state.political_hand[side][state.face_up.take(position)] += 1
    _refill(state)


def offer_political_cards(state: State, side: int, moves: Moves) -> None:
    for card in range(len(state.rules.political_cards)):
        if state.political_hand[side][card] > 0:
            moves.add(choice(card))
    allow_pass(moves)


def play_political_card(state: State, side: int, card: int) -> None:
    state.political_hand[side][card] -= 1
    state.political_played[side][card] += 1
    state.used[Effect.POLITICAL_CARD] += 1
    printed = state.rules.political_cards[card]
    if printed.effect == "followers":
        state.followers[side] += printed.amount
    elif printed.effect == "move":
        begin_moving(state, side, 1, printed.amount)
    elif printed.effect == "summon":
        summon_warriors(state, side, printed.amount)
    else:
        for _ in range(printed.amount):
            then(state, Step.PLACE_PRIEST, side, ANYWHERE)


def return_political_cards(state: State, side: int) -> None:
    for card in range(len(state.rules.political_cards)):
        state.political_hand[side][card] += state.political_played[side][card]
        state.political_played[side][card] = 0


def leave_palace(state: State, side: int) -> None:
    state.priests[side].fill(0)
    state.political_hand[side].fill(0)
    state.political_played[side].fill(0)
