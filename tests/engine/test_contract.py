"""What `docs/game-contract.md` promises about settings, states and the code that compiles."""

import random
from typing import Annotated

import pytest
from pydantic import ValidationError

from simbalance.errors import InputError
from simbalance.games.classic import pig
from simbalance.kit import (
    Counter,
    Game,
    GameState,
    Ints,
    PerSeat,
    Playthrough,
    Record,
    Roles,
    Rows,
    Size,
    Stream,
)
from tests.docs.examples import ROOT
from tests.engine.probe_game import GAME
from tests.engine.probe_state import Rules, State
from tests.engine.probes import PROBES

both_ways = pytest.mark.parametrize("compiled", [False, True], ids=["interpreted", "compiled"])


def probes(kind):
    return [
        pytest.param(move, expected, id=probe.__name__)
        for move, (probe, expected) in enumerate(PROBES)
        if isinstance(expected, kind)
    ]


@both_ways
@pytest.mark.parametrize(("move", "expected"), probes(list))
def test_result(move, expected, compiled):
    game = Playthrough.of(GAME, 3, compiled=compiled)
    game.play(move)
    assert list(game.state.said) == expected


@both_ways
@pytest.mark.parametrize(("move", "expected"), probes(tuple))
def test_error(move, expected, compiled):
    game = Playthrough.of(GAME, 3, compiled=compiled)
    with pytest.raises(expected[0], match=expected[1]):
        game.play(move)


def test_a_changed_setting_reaches_the_same_compiled_code():
    usual = Playthrough.of(GAME, 3, compiled=True)
    game = Playthrough.of(GAME, 3, compiled=True, finish="EXACT", costs=[1, 2, 8], rate=0.25)
    game.play(0)
    assert game.state.said[:6] == [0.25, True, False, True, 8, 8]
    assert game.table.program.key == usual.table.program.key


@pytest.mark.parametrize(
    "settings",
    [{"costs": [1, 2]}, {"costs": [1, 2, 10]}, {"finish": "soon"}, {"cost": 1}, {"rate": "nan"}],
)
def test_settings_keep_to_their_bounds(settings):
    with pytest.raises(ValidationError):
        Rules(**settings)


def test_check_sees_the_player_count():
    assert Playthrough.of(GAME, 4, costs=[4, 0, 0]).state.rules.dearest == 4
    with pytest.raises(ValueError, match="first cost is too high"):
        Playthrough.of(GAME, 3, costs=[4, 0, 0])


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("s.rules.rate = 1", "settings cannot be changed"),
        ("s.rules.cards[0].cost = 1", "settings cannot be changed"),
        ("s.numbr = 1", 'Did you mean "number"'),
        ("s.number = 1.5", "not a whole number"),
        ("s.phase = 'sel'", 'Did you mean "sell"'),
        ("s.row = [1, 2, 3]", "row always has 4 items, not 3"),
        ("s.ships[0] = s.ships[1]", "changed in place"),
        ("s.grid[0, 1]", r"write grid\[a\]\[b\]"),
    ],
)
def test_misuse_of_the_state_is_explained(statement, message):
    with pytest.raises((AttributeError, TypeError, ValueError), match=message):
        exec(statement, {"s": Playthrough.of(GAME).state})


class Pocket(Record):
    dice: Stream


@pytest.mark.parametrize(
    ("field", "hint", "message"),
    [
        ("hand", list[int], "cannot be part of a state"),
        ("hand", Ints, "needs a size"),
        ("hand", Annotated[int, Size(3)], "more sizes"),
        ("hand", Annotated[Ints, Size(20_000)], "the limit is 65,536"),
        ("hand", Annotated[Ints, Size(Rows("cards"))], "names no setting"),
        ("pocket", Pocket, "Stream must be a field of the state itself"),
        ("round", int, 'has a field "round" already'),
        ("finish", int, "name of a method"),
        ("turns", Annotated[int, Counter("Turns")], "that name is taken"),
        ("luck", Annotated[PerSeat[float], Counter("Luck")], "must be an int"),
    ],
)
def test_a_wrong_field_is_explained(field, hint, message):
    state = type("State", (GameState,), {"__annotations__": {field: hint}})
    with pytest.raises(InputError, match=message):
        Game(name="wrong", state=state, players=(2,), apply=GAME.apply)


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"players": (2, 17)}, "from 1 to 16"),
        ({"usual_players": 3}, "one of `players`"),
        ({"state": Record}, "extends GameState"),
        ({"options": ["pass"]}, "go together"),
        ({"score": lambda state: 0}, r"`score` must be a function of \(state, seat\)"),
    ],
)
def test_a_wrong_fact_is_explained(facts, message):
    with pytest.raises(InputError, match=message):
        Game(**{"name": "wrong", "state": State, "players": (2,), "apply": GAME.apply} | facts)


def test_pinned_roles_keep_their_seats():
    roles = Roles(names=["adult", "child"], in_play=lambda *_: ["child", "adult"], pinned=True)
    game = Game(name="family", state=State, players=(2,), apply=GAME.apply, roles=roles)
    assert all(Playthrough.of(game, block=block).state.role == [1, 0] for block in range(4))
    assert game.seating(Rules(), ("a", "b"), False).block_size == 2


def test_chance_that_ignores_the_seed_is_refused():
    def apply(state, move):
        state.number = random.randint(1, 6)

    with pytest.raises(InputError, match="apply uses `random`, which ignores the seed"):
        Playthrough.of(Game(name="unseeded", state=State, players=(2,), apply=apply))


def test_the_example_of_testing_the_rules():
    page = (ROOT / "docs/game-contract.md").read_text("utf-8")
    names = {"GAME": pig.GAME, "Playthrough": Playthrough}
    exec(page.split("```python\n")[-1].split("```")[0], names)
    assert names["game"].state.over


def test_facts_have_defaults():
    game = Game(name="dice_race", state=State, players=(2, 5, 3), apply=GAME.apply)
    assert (game.title, game.usual_players, game.games) == ("Dice race", 5, 100_000)
    assert (game.version, game.seconds_per_turn, game.caveat_for(Rules())) == (1, 20, "")
    assert not game.has_standings
