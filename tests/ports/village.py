"""Village, a worker-placement game for three, made up for these tests.

In each of six rounds, place two workers, one at a time, on spaces that nobody has taken. Goods pile
up in the forest, quarry and field until someone fetches them. The hall gives a stone and the next
round's first turn; the fair sells up to three food for a point each; odd jobs, always open, give a
wood. The carpenter and the mason each put up a building from a row of four, and the mason takes a
stone less. A round ends with the buildings' income, then each player eats a food or loses two
points. The most points win, then the most goods."""

from typing import Annotated

from simbalance.kit import Deck, Game, GameState, Ints, Moves, PerSeat, Size, Stream

WOOD, STONE, FOOD, POINTS = range(4)
FOREST, QUARRY, FIELD, HALL, FAIR, JOBS, CARPENTER, MASON = range(8)
SPACES = ("forest", "quarry", "field", "hall", "fair", "odd jobs", "carpenter", "mason")
ROUNDS, WORKERS, ROW = 6, 2, 4  # a move is ROW * space + the slot to build from, if any
GROWTH = (3, 2, 2)  # what the forest, quarry and field gain each round
NAMES = ("sawmill", "pit", "farm", "inn", "shrine", "cottage", "manor", "tower")
COSTS = ((1, 1), (2, 0), (2, 0), (2, 1), (2, 3), (3, 0), (4, 2), (1, 4))  # wood, stone
WORTH = (1, 1, 1, 1, 1, 4, 9, 8)  # points when built
YIELDS = (WOOD, STONE, FOOD, POINTS, POINTS, POINTS, POINTS, POINTS)
AMOUNT = (2, 1, 2, 1, 2, 0, 0, 0)  # of that, each round


class State(GameState):
    stock: Annotated[PerSeat[Ints], Size(4)]  # wood, stone, food, points
    income: Annotated[PerSeat[Ints], Size(4)]
    heap: Annotated[Ints, Size(3)]
    taken: Annotated[Ints, Size(len(SPACES))]
    row: Annotated[Ints, Size(ROW)]
    deck: Annotated[Deck, Size(len(NAMES), 0)]
    luck: Stream
    placed: int
    opener: int


def setup(state: State) -> None:
    for building in range(len(NAMES)):
        state.deck.add(building, 2)
    for slot in range(ROW):
        state.row[slot] = state.deck.draw(state.luck)
    for good in range(3):
        state.heap[good] = GROWTH[good]
        for seat in range(state.players):
            state.stock[seat][good] = 2 if good == FOOD else 1


def cost(state: State, move: int) -> tuple[int, int]:
    wood, stone = COSTS[state.row[move % ROW]]
    return wood, max(stone - 1, 0) if move // ROW == MASON else stone


def legal_moves(state: State, moves: Moves) -> None:
    stock = state.stock[state.seat]
    for space in range(CARPENTER):
        if space == JOBS or not state.taken[space]:
            moves.add(ROW * space)
    for move in range(ROW * CARPENTER, ROW * len(SPACES)):
        wood, stone = cost(state, move)
        if not state.taken[move // ROW] and stock[WOOD] >= wood and stock[STONE] >= stone:
            moves.add(move)


def apply(state: State, move: int) -> None:
    space, stock = move // ROW, state.stock[state.seat]
    state.taken[space] = 1
    if space <= FIELD:
        stock[space] += state.heap[space]
        state.heap[space] = 0
    elif space == HALL:
        stock[STONE] += 1
        state.opener = state.seat
    elif space == FAIR:
        sold = min(stock[FOOD], 3)
        stock[FOOD] -= sold
        stock[POINTS] += sold
    elif space == JOBS:
        stock[WOOD] += 1
    else:
        building = state.row[move % ROW]
        wood, stone = cost(state, move)
        stock[WOOD] -= wood
        stock[STONE] -= stone
        stock[POINTS] += WORTH[building]
        state.income[state.seat][YIELDS[building]] += AMOUNT[building]
        state.row[move % ROW] = state.deck.draw(state.luck)  # 16 cards last for 12 builds
    state.placed += 1
    if state.placed < WORKERS * state.players:
        state.start_turn(state.next_seat(state.seat))
    else:
        end_round(state)


def end_round(state: State) -> None:
    for seat in range(state.players):
        stock = state.stock[seat]
        for kind in range(4):
            stock[kind] += state.income[seat][kind]
        if stock[FOOD] > 0:
            stock[FOOD] -= 1
        else:
            stock[POINTS] -= 2
    if state.round == ROUNDS:
        state.finish()
        return
    for good in range(3):
        state.heap[good] += GROWTH[good]
    state.taken.fill(0)
    state.placed = 0
    state.start_round(state.opener)


def score(state: State, seat: int) -> int:
    return state.stock[seat][POINTS]


def move_name(state: State, move: int) -> str:
    space, slot = divmod(move, ROW)
    building = f": {NAMES[state.row[slot]]} in slot {slot + 1}" if space >= CARPENTER else ""
    return SPACES[space] + building


def invariants(state: State) -> None:
    assert all(stock[good] >= 0 for stock in state.stock for good in range(3))
    assert sum(state.taken) <= state.placed <= WORKERS * state.players


GAME = Game(
    name="village",
    state=State,
    players=(3,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    score_name="points",
    tiebreak=lambda state, seat: sum(state.stock[seat][:POINTS]),
    move_name=move_name,
    invariants=invariants,
)
