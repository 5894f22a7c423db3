"""What a user sees of a whole run when code does not compile, gives up or changes a global."""

from dataclasses import replace
from pathlib import Path
from textwrap import dedent, indent

import pytest

import simbalance
from simbalance import InputError, RunError
from simbalance.engine import sources
from simbalance.engine.native import compiler
from simbalance.engine.native.unit import NotCompilable
from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.table import Sitting
from simbalance.kit import Playthrough
from simbalance.runs.loading.catalog import find_game, game_names
from tests.strategies.tables import table_of

GAME = """from typing import Annotated
from simbalance.kit import *
{globals}
class State(GameState):
    dice: Stream
    word: str
    hand: Annotated[Pile[int], Size(4)]
    other: Annotated[Pile[int], Size(4)]
    die: Annotated[int, Counter("The throw")]
    result: Annotated[int, Counter("What came of it")]
    high: Annotated[bool, Counter("Whether it was over 3")]

def apply(state, move):
    state.die = state.dice.roll()
{body}
    state.finish()

GAME = Game(name="mine", state=State, players=(1,), apply=apply)
"""
FIRST_LINE = 15  # of the body


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(body, globals=""):
    text = GAME.format(body=indent(dedent(body).strip(), "    "), globals=globals)
    Path("mine.py").write_text(text)


def games_of(body, globals="", games=30):
    write(body, globals)
    options = {"jobs": 1, "report": False, "strategies": "random", "out": "out", "overwrite": True}
    return simbalance.run("mine.py", games=games, **options).games


def test_a_game_that_overflows_is_played_interpreted_and_the_line_is_named(capsys):
    body = "state.result = state.die**26 % 1009\nstate.high = state.die // 4 * 5"
    games = games_of(body)
    assert games["result"].to_list() == [die**26 % 1009 for die in games["die"]]
    assert games["high"].to_list() == [die > 3 for die in games["die"]]
    assert {1, 6} <= set(games["die"])  # 6**26 is beyond 64 bits
    notice = "line {}: a whole number goes beyond 64 bits here. Such games run interpreted"
    assert capsys.readouterr().err.count(notice.format(FIRST_LINE)) == 1

    games_of(f"# A comment moves the line, but compiles nothing.\n{body}")
    notices = capsys.readouterr().err
    assert notice.format(FIRST_LINE + 1) in notices and "Compiling" not in notices


def test_every_line_that_does_not_compile_is_named(capsys):
    games_of("print(end='')\nstate.word = f'{state.die}'", games=1)
    first, second, result = capsys.readouterr().err.splitlines()[1:4]
    assert first.startswith(f"mine.py, line {FIRST_LINE}: `print`")
    assert second.startswith(f"mine.py, line {FIRST_LINE + 1}: an f-string")
    assert result.startswith("So mine runs interpreted")


@pytest.mark.parametrize(
    ("globals", "change"),
    [
        ("SEEN = []", "SEEN.append(state.die)"),
        ("class SEEN: count = 0", "SEEN.count += 1"),
        ("SEEN = __import__('itertools').count()", "next(SEEN)"),
    ],
    ids=["a list", "a class", "an iterator"],
)
def test_a_global_that_interpreted_code_changes_is_refused(globals, change):
    body = f"with open(__file__):\n    {change}"
    with pytest.raises(InputError, match=f"line {FIRST_LINE + 1}: `SEEN` changes during play"):
        games_of(body, globals)


def test_reading_a_defaultdict_changes_nothing():
    prizes = "PRIZES = __import__('collections').defaultdict(int, {6: 9})"
    games = games_of("state.result = PRIZES[state.die]", prizes)
    assert games["result"].to_list() == [9 * (die == 6) for die in games["die"]]


def test_two_fields_that_are_left_as_one_list_are_refused_at_the_line():
    with pytest.raises(RunError, match=f"line {FIRST_LINE}, in apply: hand is left as one list"):
        games_of("state.hand = state.other")


def test_copies_that_are_kept_stay_apart_and_a_stored_text_is_read_back():
    write(
        """
        copies = []
        for die in range(3):
            state.die = die
            copies.append(clone(state))
        state.hand = [copy.die for copy in copies]
        state.word = WORDS[state.die]
        """,
        'WORDS = ["zero", "one", "two"]',
    )
    game = Playthrough.of(find_game("mine.py").game, compiled=True)
    game.step()
    assert (game.state.hand, game.state.word) == ([0, 1, 2], "two")


def test_an_error_inside_the_compiler_stops_the_run(monkeypatch, tmp_path):
    monkeypatch.setenv("SIMBALANCE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(compiler.heap, "RUNTIME", "this is not assembly")
    with pytest.raises(RunError, match=r"(?s)compiler failed.*not of your code"):
        games_of("state.result = 404")


def test_source_that_has_changed_or_is_missing_is_not_compiled():
    text = GAME.format(body="    state.result = 405", globals="")
    names = {"__name__": __name__}
    exec(compile(text, "nowhere.py", "exec"), names)
    sources.remember("nowhere.py", text.replace("405", "406"))
    with pytest.raises(NotCompilable, match="line 13: the source of apply cannot be read"):
        Playthrough.of(replace(names["GAME"]), compiled=True)


SMALL_GAMES = ("pig",)


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(name, marks=() if name in SMALL_GAMES else pytest.mark.trial)
        for name in game_names()
    ],
)
@pytest.mark.parametrize("strategy", ["random", "default"])
def test_the_unchecked_build_gives_the_rows_of_the_checked_one(game, strategy, monkeypatch):
    """Users get the shipped games without checks, and all other tests get them with."""

    def rows():
        sitting = Sitting(table_of(game, strategy), 0, 40)
        play_chunk(sitting)
        assert sitting.gave_up is None
        games, seats = sitting.games, sitting.games * sitting.table.players
        columns = [sitting.game_ints[:, :games], sitting.game_floats[:, :games]]
        columns += [sitting.seat_ints[:, :seats], sitting.seat_floats[:, :seats]]
        return sitting.table.program.key, [column.tobytes() for column in columns]

    checked_key, checked = rows()
    monkeypatch.delenv("SIMBALANCE_CHECKED")
    unchecked_key, unchecked = rows()
    assert checked_key != unchecked_key
    assert checked == unchecked
