"""Rules tell events to whoever listens, and compiled code holds nothing of them."""

from dataclasses import replace

import pytest

from simbalance.engine.model.narration import Event
from simbalance.errors import InputError
from simbalance.kit import AUTO, Game, GameState, Playthrough, Stream, narrate


class State(GameState):
    dice: Stream
    total: int


def report(state: State) -> str:
    try:  # neither this nor the dict would compile
        return {1: "the first turn is over"}[state.turn]
    except KeyError:
        return ""


def apply(state: State, move: int) -> None:
    narrate(f"seat {state.seat + 1} throws".upper())
    state.total += state.dice.roll()
    narrate("total", state.total, only=state.seat)
    narrate(report, state)
    state.next_turn()


GAME = Game(name="told", state=State, players=[2], apply=apply)


def test_events_and_draws_are_heard_in_their_order():
    play = Playthrough.of(GAME)
    play.play(AUTO)
    (draw,) = play.draws
    assert play.happened == [
        Event("SEAT 1 THROWS"),
        draw,
        Event(f"total {draw.result}", only=0),
        Event("the first turn is over"),
    ]
    play.play(AUTO)
    assert play.events == ["SEAT 2 THROWS", f"total {play.state.total}"]


def test_words_that_would_not_compile_leave_the_compiled_game_as_it_was():
    compiled, told = Playthrough.of(GAME, compiled=True), Playthrough.of(GAME)
    for _ in range(5):
        compiled.step()
        told.step()
    assert compiled.table.program.compiled
    assert compiled.state.total == told.state.total


def test_the_words_are_not_made_unless_somebody_listens():
    calls = []
    narrate(calls.append, "made")
    assert not calls


def test_going_back_to_a_bookmark_meets_the_same_luck():
    play = Playthrough.of(GAME)
    start, totals = play.bookmark(), []
    for _ in range(2):
        for _ in range(9):
            play.step()
        totals.append(play.state.total)
        play.go_back(start)
    assert totals[0] == totals[1] >= 9
    assert (play.state.total, play.state.turn, play.steps) == (0, 1, 0)


def test_a_time_for_decisions_alone_leaves_turns_without_a_guess():
    game = Game(name="timed", state=State, players=[2], apply=apply, seconds_per_decision=4)
    assert (game.seconds_per_turn, game.seconds_per_decision) == (0, 4)
    with pytest.raises(InputError, match="setup_minutes"):
        replace(GAME, setup_minutes=-5)
