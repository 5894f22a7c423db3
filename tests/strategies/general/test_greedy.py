import pytest

from simbalance.engine.play.playthrough import Playthrough
from simbalance.kit import Game, GameState, PerSeat
from tests.strategies.general.puzzles import GAME, SETTLE, VENTURE
from tests.strategies.tables import first_moves, run, table_of


def choices(game, *played, **fields):
    """What greedy may choose after these moves, or with these fields set."""
    table, chosen = table_of(game, "greedy", compiled=False), set()
    for block in range(12):
        playthrough = Playthrough(table, block)
        for move in played:
            playthrough.play(move)
        for name, value in fields.items():
            setattr(playthrough.state, name, value)
        chosen.add(playthrough.game.name_of(playthrough.state, playthrough.choose()))
    return chosen


def test_it_takes_a_win_before_it_blocks():
    assert choices("tic_tac_toe", "a1", "a2", "b1", "b2") == {"c1"}
    assert choices("tic_tac_toe", "a1", "a2", "b1") == {"c1"}


def test_it_takes_a_win_in_a_game_without_any_evaluation():
    assert choices("connect_four", 0, 1, 0, 1, 0, 1) == {"column 1"}


def test_equal_moves_are_chosen_at_random():
    assert len(choices("connect_four")) > 3


def test_it_rolls_with_nothing_to_lose_and_holds_a_win():
    assert choices("pig") == {"roll"}
    assert choices("pig", turn_total=100) == {"hold"}


@pytest.mark.parametrize(("prize", "right"), [(1, VENTURE), (-1, SETTLE)])
def test_it_follows_the_standings(prize, right):
    settings = {"puzzle": "endless", "prizes": [prize]}
    assert set(first_moves(table_of(GAME, "greedy", settings=settings))) == {right}


def test_a_draw_is_neither_a_win_nor_a_loss():
    assert set(first_moves(table_of(GAME, "greedy"))) == {SETTLE, VENTURE}


def test_every_seat_sees_what_its_secret_choice_leads_to(tmp_path):
    class State(GameState):
        bid: PerSeat[int]
        gold: PerSeat[int]

    def apply(state, move):
        state.bid[state.seat] = move
        if state.seat == state.players - 1:
            for seat in range(state.players):
                state.gold[seat] += state.bid[seat]
            if state.round == 2:
                state.finish()
        state.next_turn()

    game = Game(
        name="bids",
        state=State,
        players=[3],
        legal_moves=lambda state, moves: moves.add_bits(0, 0b1111, 4),
        apply=apply,
        score=lambda state, seat: state.gold[seat],
        is_secret=lambda state: True,
    )
    assert set(run(game, tmp_path, "greedy", games=20).seats["score"]) == {6}
