"""Liar's Dice: raise the bid on what all the cups hold, or call it. The loser gives up a die."""

from typing import Annotated

from simbalance.kit import Counter, Game, GameState, PerSeat, Pile, Settings, Size, Stream, setting

CALL = 0


class Rules(Settings):
    dice: int = setting(5, "Dice each", low=1, high=6)
    wild_ones: bool = setting(True, "Ones are wild")


class State(GameState):
    rules: Rules
    luck: Stream
    cups: Annotated[PerSeat[Pile[int]], Size(6)]
    bid: int
    bidder: int
    calls: Annotated[PerSeat[int], Counter("Calls made")]


def quantity_and_face(bid):
    return (bid - 1) // 6 + 1, (bid - 1) % 6 + 1


def total_dice(state):
    return sum(len(cup) for cup in state.cups)


def shake(state):
    for cup in state.cups:
        for i in range(len(cup)):
            cup[i] = state.luck.roll()


def setup(state):
    for cup in state.cups:
        for _ in range(state.rules.dice):
            cup.append(0)
    shake(state)


def legal_moves(state, moves):
    if state.bid:
        moves.add(CALL)
    for bid in range(state.bid + 1, 6 * total_dice(state) + 1):
        moves.add(bid)


def apply(state, move):
    if move != CALL:
        state.bid, state.bidder = move, state.seat
        state.start_turn(state.next_seat(state.seat))
        return
    state.calls[state.seat] += 1
    quantity, face = quantity_and_face(state.bid)
    found = sum(
        1
        for cup in state.cups
        for die in cup
        if die == face or (die == 1 and state.rules.wild_ones)
    )
    loser = state.seat if found >= quantity else state.bidder
    state.cups[loser].pop()
    if not state.cups[loser]:
        state.eliminate(loser)
        loser = state.next_seat(loser)
    alive = [seat for seat in range(state.players) if not state.is_eliminated(seat)]
    if len(alive) == 1:
        state.win(alive[0])
        return
    state.bid = 0
    state.start_round(loser)
    shake(state)


def imagine(state: State, seat: int, rng: Stream) -> None:
    for other in range(state.players):
        if other != seat:
            for die in range(len(state.cups[other])):
                state.cups[other][die] = rng.roll()


def visible(state: State, seat: int) -> object:
    return list(state.cups[seat]), [len(cup) for cup in state.cups], state.bid, state.turn


GAME = Game(
    name="liars_dice",
    state=State,
    players=range(2, 5),
    usual_players=4,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    standing=lambda state, seat: len(state.cups[seat]),
    imagine=imagine,
    visible=visible,
    move_name=lambda state, move: (
        "call" if move == CALL else "{} x {}".format(*quantity_and_face(move))
    ),
)
