"""What a strategy does with its copy of the state gains it nothing, and changes nothing."""

import pytest

import simbalance
from simbalance import RunError
from tests.strategies.general import puzzles
from tests.strategies.tables import estimate, run

HEADER = """
from simbalance.kit import Settings, clone, play, setting

def choose(state, moves, me):
    nothing = {zero}
"""


@pytest.fixture(params=["compiled", "python"])
def strategy(request, tmp_path, capsys):
    """Writes a strategy with this body. `eval` does not compile."""
    compiled = request.param == "compiled"

    def write(*lines):
        path = tmp_path / "mine.py"
        header = HEADER.format(zero="0" if compiled else "eval('0')")
        path.write_text(header + "".join(f"    {line}\n" for line in lines))
        return f"mine={path}"

    write.compiled = compiled
    write.ran_as_python = lambda: "mine runs interpreted" in capsys.readouterr().err
    return write


def rows(result):
    return result.games.drop("lineup"), result.seats.drop("lineup", "strategy")


def assert_same(first, second):
    assert all(a.equals(b) for a, b in zip(rows(first), rows(second), strict=True))


@pytest.mark.parametrize(
    ("puzzle", "lineup", "look"),
    [
        ("card", "mine random", "state.hidden"),
        ("dice", "mine random", "clone(state.dice).below(5)"),
        ("hide", "random:always=venture mine", "moves[state.hidden]"),
    ],
)
def test_looking_is_no_better_than_guessing(strategy, tmp_path, puzzle, lineup, look):
    mine = strategy(f"return 1 if len(moves) == 2 else {look}")
    players = [mine if each == "mine" else each for each in lineup.split()]
    options = {"games": 2000, "fixed_seats": True, "settings": {"puzzle": puzzle}}
    result = run(puzzles.__file__, tmp_path / "run", *players, **options)
    # One guess in five is right. The margin is 4 standard errors.
    assert estimate(result, "win.strategy.mine")["estimate"] == pytest.approx(0.2, abs=0.036)
    assert strategy.ran_as_python() != strategy.compiled


def test_a_rehearsed_throw_says_nothing_of_the_real_one(strategy, tmp_path):
    mine = strategy(
        "future = clone(state)",
        "play(future, 0)",
        "return 0 if future.turn_total > 0 else 1",
    )
    result = run("pig", tmp_path / "run", mine, games=300, players=1, max_rounds=20)
    # It rolls 5 times in 6, and a sixth of those fail: 5 busts for every 6 holds.
    assert result.seats["busts"].sum() / result.games["turns"].sum() == pytest.approx(
        5 / 11, abs=0.03
    )
    assert strategy.ran_as_python() != strategy.compiled


def test_writing_to_the_state_changes_no_game(strategy, tmp_path):
    mine = strategy(
        "seat = me.seat",
        "move = 1 if state.turn_total >= min(20, 100 - state.banked[seat]) else 0",
        "state.banked[seat], state.turn_total, state.busts[1 - seat] = 99, 50, 7",
        "state.dice.roll()",
        "state.win(seat)",
        "state.next_turn()",
        "me.seat = 1 - seat",
        "return move",
    )
    options = {"games": 60, "fixed_seats": True}
    honest = run("pig", tmp_path / "honest", "hold", "random", **options)
    assert_same(run("pig", tmp_path / "meddling", mine, "random", **options), honest)
    assert strategy.ran_as_python() != strategy.compiled


@pytest.mark.parametrize(
    "line",
    [
        "state.rules.target = 1",
        "state.rules.head_start[me.seat] = 99",
        "state.rules = None",
        "me.params = None",
        "moves[0] = 1",
    ],
)
def test_writing_to_the_settings_or_the_moves_is_an_error(tmp_path, line):
    def honest(folder):
        return run("pig", tmp_path / folder, "hold", games=20)

    before = honest("before")
    (tmp_path / "mine.py").write_text(f"def choose(state, moves, me):\n    {line}\n    return 1\n")
    with pytest.raises(RunError, match=r"mine\.py, line 2"):
        run("pig", tmp_path / "meddling", tmp_path / "mine.py", games=20)
    assert_same(honest("after"), before)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("return 1 // nothing", r"mine\.py, line 7.*ZeroDivisionError"),
        ("return state.banked[2]", r"mine\.py, line 7.*IndexError"),
        ("return 7", r"mine\.py, line \d.*chose 7"),
    ],
)
def test_a_failure_stops_the_run_and_is_no_lost_game(strategy, tmp_path, line, message):
    mine = strategy("if state.turn_total >= 60:", f"    {line}", "return 0")
    with pytest.raises(RunError, match=message) as failure:
        run("pig", tmp_path / "run", mine, "hold", games=2000)
    assert "simbalance replay" in str(failure.value)
    assert strategy.ran_as_python() != strategy.compiled


@pytest.mark.parametrize("mistakes", [0, 0.2, 1])
def test_mistakes_is_the_share_of_random_moves(tmp_path, mistakes):
    result = run(
        puzzles.GAME,
        tmp_path,
        f"greedy:mistakes={mistakes}",
        games=100,
        max_rounds=100,
        settings={"puzzle": "endless"},
    )
    # Each of 20,000 turns scores a point, but for half of the random moves.
    assert result.seats["score"].mean() == pytest.approx(
        100 - 50 * mistakes, abs=1.5 * mistakes**0.5
    )


def test_mistakes_is_a_share():
    with pytest.raises(simbalance.InputError, match="from 0 to 1"):
        simbalance.run("pig", strategies=["hold:mistakes=10"])
