"""Market Day: a pick-and-pass draft for three. Its cards are in draft.csv.

All pick a card in secret, lay it on their stalls together and pass the rest to the left. When the
hands are empty the stalls are scored and cleared. The most points after the last round win."""

from typing import Annotated, Literal

from simbalance import kit
from simbalance.kit import Cards, Counter, Deck, Ints, PerSeat, Rows, SeenBy, Size, setting


class Card(kit.Settings):
    name: str = setting(..., "What the card is called")
    kind: Literal["flat", "set", "ladder", "majority", "multiplier"] = setting(..., "How it scores")
    points: int = setting(..., "For a card, a set, a step or the most; or the factor", low=0)
    need: int = setting(1, "Cards in a set", low=1, high=10)
    copies: int = setting(8, "How many the deck holds", low=0, high=100)


class Rules(kit.Settings):
    cards: list[Card] = setting(kit.TableFile("draft.csv"), "Every kind of card", max_length=16)
    rounds: int = setting(3, "Deals in a game", low=1, high=5)
    hand: int = setting(8, "Cards in a new hand", low=2, high=12)

    def check(self, players: int) -> None:
        if sum(card.copies for card in self.cards) < players * self.hand * self.rounds:
            raise ValueError("the deck is too small for so many deals")


class State(kit.GameState):
    rules: Rules
    dealing: Annotated[kit.Stream, kit.Restarts("round")]
    deck: Annotated[Deck, Size(Rows("cards"))]
    hand: Annotated[PerSeat[Cards], Size(12), SeenBy("owner", mixed_with="deck")]
    picked: Annotated[PerSeat[Cards], Size(1), SeenBy("owner", mixed_with="deck")]
    stall: Annotated[PerSeat[Ints], Size(Rows("cards"))]
    waiting: PerSeat[int]  # the factor of a multiplier that no flat card has used yet
    banked: Annotated[PerSeat[int], Counter("Points from cleared stalls and multipliers")]


def deal(state: State) -> None:
    for seat in range(state.players):
        state.deck.deal(state.hand[seat], state.rules.hand, state.dealing)


def setup(state: State) -> None:
    for card in range(len(state.rules.cards)):
        state.deck.add(card, state.rules.cards[card].copies)
    deal(state)


def score(state: State, seat: int) -> int:
    total = state.banked[seat]
    for index, card in enumerate(state.rules.cards):
        count = state.stall[seat][index]
        if card.kind == "flat" or card.kind == "set":
            total += count // card.need * card.points
        elif card.kind == "ladder":
            total += count * (count + 1) // 2 * card.points
        elif card.kind == "majority" and count > 0:
            ahead = sum(state.stall[other][index] > count for other in range(state.players))
            tied = sum(state.stall[other][index] == count for other in range(state.players))
            total += 0 if ahead else card.points // tied
    return total


def legal_moves(state: State, moves: kit.Moves) -> None:
    for card in range(len(state.rules.cards)):
        if card in state.hand[state.seat]:
            moves.add(card)


def reveal(state: State, seat: int) -> None:
    index = state.picked[seat].pop()
    card = state.rules.cards[index]
    state.stall[seat][index] += 1
    if card.kind == "multiplier":
        state.waiting[seat] = card.points
    elif card.kind == "flat" and state.waiting[seat] > 0:
        state.banked[seat] += (state.waiting[seat] - 1) * card.points
        state.waiting[seat] = 0


def apply(state: State, move: int) -> None:
    state.hand[state.seat].remove(move)
    state.picked[state.seat].append(move)
    if state.seat < state.players - 1:
        state.seat += 1
        return
    for seat in range(state.players):
        reveal(state, seat)
    last = state.hand[state.players - 1][:]
    for seat in range(state.players - 1, 0, -1):
        state.hand[seat].copy_from(state.hand[seat - 1])
    state.hand[0].copy_from(last)
    if len(last) > 0:
        state.start_turn(0)
        return
    totals = [score(state, seat) for seat in range(state.players)]
    for seat in range(state.players):
        state.banked[seat] = totals[seat]
        state.stall[seat].fill(0)
        state.waiting[seat] = 0
    if state.round == state.rules.rounds:
        state.finish()
    else:
        state.start_round(0)
        deal(state)


GAME = kit.Game(
    name="draft",
    title="Market Day",
    state=State,
    players=(3,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    is_secret=lambda state: True,
    move_name=lambda state, move: state.rules.cards[move].name,
    options=Rows("cards"),
    uses_option=lambda state, move, card: move == card,
)
