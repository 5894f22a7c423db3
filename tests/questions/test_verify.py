import json

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app
from simbalance.questions.verify.checks import CLAIMS
from simbalance.runs.loading.catalog import game_names
from tests.samples import ARENA, FLAWED, ISLAND, copy_of, line_of


def with_verdict(result, verdict):
    checks = result.to_json()["checks"]
    return {each["name"]: each["detail"] for each in checks if each["verdict"] == verdict}


@pytest.mark.parametrize("game", [*game_names(), ARENA, ISLAND], ids=lambda game: str(game)[-18:])
def test_every_game_passes_at_every_player_count_and_in_every_variant(game):
    result = simbalance.verify(game, games=1)
    assert with_verdict(result, "fault") == {}
    assert "compiled" in with_verdict(result, "pass")
    assert result.exit_code == 0


@pytest.mark.trial
@pytest.mark.parametrize("game", game_names())
@pytest.mark.parametrize("strategy", ["random", "default"])
def test_every_game_passes_at_length(game, strategy):
    assert with_verdict(simbalance.verify(game, strategies=strategy), "fault") == {}


def test_the_flawed_game_passes_every_check_without_a_flaw():
    result = simbalance.verify(FLAWED, strategies=lambda state, moves, me: moves[me.rng.below(2)])
    assert with_verdict(result, "pass").keys() == CLAIMS.keys()


@pytest.mark.parametrize(
    ("flaw", "check", "words"),
    [
        ("raises", "plays", f"line {line_of(FLAWED, 'dropped')}, in apply: RuntimeError: seat 1"),
        ("no_move", "plays", "in legal_moves: ValueError: seat 2 has no legal move"),
        ("endless", "ends", "in 300 of 300 games"),
        ("reopens", "shares", "do not fit the outcome"),
        ("deserts", "shares", "the teams"),
        ("bonus", "points", "do not add up"),
        ("debt", "invariants", "somebody is in debt (2 players, game 0, move 1)"),
        ("twice", "names", "adds move 0 twice"),
        ("same_name", "names", 'calls 2 legal moves "bid"'),
        ("tallies", "looking", "score changes `looks`"),
        ("peeks", "looking", "legal_moves draws on chance"),
        ("constant", "seeds", "all ended alike"),
        ("forgets", "keeps", "imagine changes what seat"),
        ("leaks", "varies", "strategies can peek at `bid`"),
    ],
)
def test_each_flaw_is_found_by_its_own_check(flaw, check, words):
    result = simbalance.verify(FLAWED, settings={"flaw": flaw}, games=3, max_rounds=9)
    faults = with_verdict(result, "fault")
    assert words in faults.pop(check)
    assert faults.keys() <= {"ends"} if flaw == "reopens" else not faults
    assert result.exit_code == 1


def test_luck_from_a_global_breaks_copies_and_lets_strategies_move_the_dice(tmp_path):
    """A plain global would be refused, so this one hides in an object of a library's."""
    generator = (
        "import threading\nROUNDS = 9\nLUCK = threading.local()\n\n"
        "def setup(state):\n    vars(LUCK)[0] = state.dice.roll(99)\n\n"
        "def legal_moves(state, moves):\n    moves.add(0)\n    moves.add(1)\n\n"
        "def throw(state):\n    luck = vars(LUCK)\n"
        "    state.last = luck[0] = luck[0] * 75 % 65537\n    return luck[0] % 9"
    )
    game = copy_of(
        ISLAND,
        tmp_path,
        ("state.dice.roll()", "throw(state)"),
        ("ROUNDS = 2", generator),
        ("dice: Stream", "dice: Stream\n    last: int"),
        ("apply=apply", "apply=apply, setup=setup, legal_moves=legal_moves"),
    )
    result = simbalance.verify(game)
    assert with_verdict(result, "fault").keys() == {"copies", "dice"}
    assert "`vars` is not among" in with_verdict(result, "skipped")["compiled"]


@pytest.mark.parametrize(
    "edits",
    [
        [("state.dice.roll()", "hash(f'{state.dice.below(999):d}') % 7")],
        [("ROUNDS = 2", "import os\nROUNDS = 2 + os.getpid() / 1e9")],
    ],
    ids=["a hash", "a global that differs"],
)
def test_a_seed_that_does_not_repeat_in_a_new_process(tmp_path, edits):
    game = copy_of(ISLAND, tmp_path, *edits)
    assert with_verdict(simbalance.verify(game), "fault").keys() == {"repeats"}


def test_the_command_exits_1_on_a_fault():
    done = CliRunner().invoke(app, ["verify", str(FLAWED), "--set", "flaw=index", "--json"])
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (1, "fault")


@pytest.mark.parametrize("imagined", [False, True])
def test_a_shuffled_pile_that_strategies_can_read_is_warned_of(tmp_path, imagined):
    functions = (
        "def setup(state):\n    state.pile.copy_from((1, 2, 3))\n    state.dice.shuffle(state.pile)"
        "\n\ndef imagine(state, seat, rng):\n    rng.shuffle(state.pile)\n\nROUNDS = 2"
    )
    game = copy_of(
        ISLAND,
        tmp_path,
        ("ROUNDS = 2", functions),
        ("kit import", "kit import Pile, Size,"),
        ("class State", "from typing import Annotated\nclass State"),
        ("dice: Stream", "dice: Stream\n    pile: Annotated[Pile[int], Size(3)]"),
        ("apply=apply", "apply=apply, setup=setup" + ", imagine=imagine" * imagined),
    )
    result = simbalance.verify(game, players=1)
    assert result.exit_code == 0
    assert ("the shuffled order of `pile`" in result.findings[-1]) != imagined


GUESSING = """
from simbalance.kit import Game, GameState, Settings, Stream, setting

class Rules(Settings):
    forgotten: int = setting(0, "The turn in which imagine does nothing")
    stuck: bool = setting(False, "Whether an imagined card of 9 leaves no legal move")

class State(GameState):
    rules: Rules
    luck: Stream
    card: int

def setup(state):
    state.card = state.luck.below(4)

def legal_moves(state, moves):
    for move in range(0 if state.card == 9 else 4):
        moves.add(move)

def apply(state, move):
    # The card is guessed in turn 3, and plays no part in turn 4.
    if state.turn == 3 and move == state.card:
        state.win(0)
    elif state.turn == 4:
        state.win(1)
    else:
        state.start_turn(0)

def imagine(state, seat, rng):
    if seat == 0 and state.turn != state.rules.forgotten:
        state.card = 9 if state.rules.stuck else rng.below(4)

GAME = Game(name="guessing", state=State, players=(2,), setup=setup, legal_moves=legal_moves,
            apply=apply, imagine=imagine,
            visible=lambda state, seat: (state.turn, state.card if seat else None))
"""


@pytest.mark.parametrize(
    ("turn", "leaks"), [(0, False), (1, True), (2, True), (3, True), (4, False)]
)
def test_a_field_that_imagine_forgets_in_one_phase(tmp_path, turn, leaks):
    (tmp_path / "guessing.py").write_text(GUESSING)
    result = simbalance.verify(tmp_path / "guessing.py", settings={"forgotten": turn})
    faults = with_verdict(result, "fault")
    assert list(faults) == ["varies"] * leaks
    assert not leaks or (
        "peek at `card`" in faults["varies"] and f"move {turn})" in faults["varies"]
    )


@pytest.mark.parametrize("strategy", ["random", "greedy", "mcts"])
def test_an_error_met_in_a_search_points_into_the_game(tmp_path, strategy):
    (game := tmp_path / "guessing.py").write_text(GUESSING)
    result = simbalance.verify(game, settings={"stuck": True}, strategies=strategy)
    place = f"guessing.py, line {line_of(game, 'def legal_moves')}, in legal_moves"
    faults = with_verdict(result, "fault")
    assert faults
    assert all(place in detail for detail in faults.values())


def test_the_games_own_heuristic_is_checked_unasked(tmp_path):
    heuristic = "def choose(state, moves, me):\n    return moves[state.turn]\n"
    (game := tmp_path / "guessing.py").write_text(GUESSING + heuristic)
    faults = with_verdict(simbalance.verify(game), "fault")
    assert list(faults) == ["strategies"]
    assert f"line {line_of(game, 'moves[state.turn]')}, in choose" in faults["strategies"]
