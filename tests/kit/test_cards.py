"""Piles that declare who sees them, tables of effects, and pending steps."""

from collections import Counter
from typing import Annotated

import pytest

import simbalance
from simbalance import InputError
from simbalance.kit import (
    Cards,
    Deck,
    Effects,
    Game,
    GameState,
    PerSeat,
    Playthrough,
    SeenBy,
    Size,
    Steps,
    Stream,
    clone,
    imagine,
)


class State(GameState):
    luck: Stream
    deck: Annotated[Deck, Size(6)]
    hand: Annotated[PerSeat[Cards], Size(2), SeenBy("owner", mixed_with="deck")]
    own_deck: Annotated[PerSeat[Deck], Size(6)]
    own_hand: Annotated[PerSeat[Cards], Size(2), SeenBy("owner", mixed_with="own_deck")]
    dealt: Annotated[PerSeat[Cards], Size(2), SeenBy("owner")]
    pending: Annotated[Steps, Size(4)]


def setup(state):
    state.deck.add(5, 1)
    for seat in range(3):
        state.hand[seat].append(seat)
        state.dealt[seat].append(seat)
        state.own_hand[seat].append(seat)
        state.own_deck[seat].add(seat + 3, 3)


def game_of(state):
    return Game(
        name="piles",
        state=state,
        players=(3,),
        setup=setup,
        apply=lambda state, move: state.finish(),
    )


GAME = game_of(State)


def test_imagined_cards_are_any_that_the_seat_cannot_see_with_their_true_odds():
    state, trials = Playthrough.of(GAME, players=3).state, 600
    seen = {"hand": Counter(), "own_hand": Counter(), "dealt": Counter()}
    for _ in range(trials):
        world = clone(state)
        imagine(world, 0, state.luck)
        assert GAME.visible(world, 0) == GAME.visible(state, 0)
        for name, counts in seen.items():
            assert list(getattr(world, name)[0]) == [0]
            counts[getattr(world, name)[1][0]] += 1 / trials
    assert seen["hand"] == pytest.approx({1: 1 / 3, 2: 1 / 3, 5: 1 / 3}, abs=0.07)
    assert seen["own_hand"] == pytest.approx({1: 1 / 4, 4: 3 / 4}, abs=0.07)
    assert seen["dealt"] == pytest.approx({1: 1 / 2, 2: 1 / 2}, abs=0.07)


def test_a_seat_sees_its_own_cards_and_counts_the_others():
    view = GAME.visible(Playthrough.of(GAME, players=3).state, 1)
    assert view["hand"] == ["1 hidden", [1], "1 hidden"]


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        (Annotated[Cards, Size(2), SeenBy("owner")], "only a PerSeat pile has an owner"),
        (Annotated[Cards, Size(2), SeenBy("nobody", mixed_with="dek")], 'Did you mean "deck"'),
        (Annotated[Cards, Size(2), SeenBy("nobody", mixed_with="luck")], "only with a Deck"),
        (Annotated[Cards, Size(2), SeenBy("nobody", mixed_with="own_deck")], "a shared pile"),
        (Annotated[int, SeenBy("nobody")], "SeenBy is for Cards"),
    ],
)
def test_a_declaration_that_cannot_hold_is_refused(hint, message):
    with pytest.raises(InputError, match=message):
        game_of(type("Wrong", (State,), {"__annotations__": {"extra": hint}}))


def test_the_last_step_comes_first_unless_they_are_put_in_order():
    pending = Playthrough.of(GAME, players=3).state.pending
    pending.push(9)
    pending.push(1, 2, -7)
    pending.push(2, 0, 30_000)
    assert pending.top() == (2, 0, 30_000)
    pending.in_order(1)
    assert [pending.take_top() for _ in range(3)] == [(1, 2, -7), (2, 0, 30_000), (9, 0, 0)]
    with pytest.raises(IndexError, match="no step is pending"):
        pending.top()


def test_effects_go_by_name_or_by_number():
    assert Effects(min, max).run("max", 1, 2) == 2
    assert Effects({0: min, 2: max}).run(0, 1, 2) == 1
    with pytest.raises(KeyError):
        Effects({0: min, 2: max}).run(1, 1, 2)
    with pytest.raises(InputError, match='Two effects are called "min"'):
        Effects(min, min)


def test_the_deckbuilder_is_short_compiles_and_verifies(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simbalance.new("game", "realm", template="deckbuilder")
    assert len((tmp_path / "realm.py").read_text().splitlines()) < 150
    assert simbalance.verify("realm.py", games=2, players=2).exit_code == 0
    assert "interpreted," not in capsys.readouterr().err
    with pytest.raises(InputError, match='Did you mean "draw"'):
        simbalance.run("realm.py", settings={"cards.Hut.effect": "drow"})


def test_a_template_writes_both_its_files_or_neither(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "realm.csv").write_text("mine")
    with pytest.raises(InputError, match=r"realm\.csv is there already"):
        simbalance.new("game", "realm", template="deckbuilder")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
