"""Card or Chip: a pay-to-pass game for three, with the mechanics of No Thanks!

Cards from 3 to 35 come up one at a time, and nine never do. Put a chip on the card to pass, or take
it with its chips and face the next. Each run of cards costs its lowest number, and each chip takes
one off. The lowest total wins. Everybody's chips are in plain sight."""

from typing import Annotated

from simbalance import kit
from simbalance.kit import Deck, Ints, PerSeat, Size, setting

LOWEST, HIGHEST = 3, 35
TAKE, PASS = 0, 1


class Rules(kit.Settings):
    chips: int = setting(11, "Chips for each player at the start", low=0, high=30)
    unseen: int = setting(9, "Cards that never come up", low=0, high=30)


class State(kit.GameState):
    rules: Rules
    dealing: Annotated[kit.Stream, kit.Restarts("round")]  # a round is one card
    deck: Annotated[Deck, Size(HIGHEST + 1)]
    card: int  # the one on offer
    pot: int  # the chips on it
    chips: PerSeat[int]
    owns: Annotated[PerSeat[Ints], Size(HIGHEST + 1)]  # 1 at the number of each card taken


def setup(state: State) -> None:
    for card in range(LOWEST, HIGHEST + 1):
        state.deck.add(card, 1)
    state.chips.fill(state.rules.chips)
    state.card = state.deck.draw(state.dealing)


def legal_moves(state: State, moves: kit.Moves) -> None:
    moves.add(TAKE)
    if state.chips[state.seat] > 0:
        moves.add(PASS)


def apply(state: State, move: int) -> None:
    seat = state.seat
    if move == PASS:
        state.chips[seat] -= 1
        state.pot += 1
        state.start_turn(state.next_seat(seat))
        return
    state.owns[seat][state.card] = 1
    state.chips[seat] += state.pot
    state.card = state.pot = 0
    if state.deck.size == state.rules.unseen:
        state.finish()
    else:
        state.start_round(seat)
        state.card = state.deck.draw(state.dealing)


def score(state: State, seat: int) -> int:
    total = -state.chips[seat]
    for card in range(LOWEST, HIGHEST + 1):
        if state.owns[seat][card] and not state.owns[seat][card - 1]:
            total += card
    return total


def invariants(state: State) -> None:
    assert min(state.chips) >= 0
    assert sum(state.chips) + state.pot == state.players * state.rules.chips
    out = [card for owns in state.owns for card in range(HIGHEST + 1) if owns[card]]
    out += [] if state.over else [state.card]
    assert len(out) == len(set(out)) == HIGHEST - LOWEST + 1 - state.deck.size
    assert state.deck.size >= state.rules.unseen


GAME = kit.Game(
    name="card_or_chip",
    title="Card or Chip",
    state=State,
    players=(3,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    standing=lambda state, seat: -score(state, seat),
    score_name="penalty points",
    move_name=lambda state, move: "pay a chip" if move == PASS else f"take the {state.card}",
    invariants=invariants,
)
