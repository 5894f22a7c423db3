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
    assert with_verdict(simbalance.verify(FLAWED), "pass").keys() == CLAIMS.keys()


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
        ("overflows", "compiled", "apply gives different `big`"),
    ],
)
def test_each_flaw_is_found_by_its_own_check(flaw, check, words):
    result = simbalance.verify(FLAWED, settings={"flaw": flaw}, games=3, max_rounds=9)
    faults = with_verdict(result, "fault")
    assert words in faults.pop(check)
    assert faults.keys() <= {"ends"} if flaw == "reopens" else not faults
    assert result.exit_code == 1


def test_luck_from_a_global_breaks_copies_and_lets_strategies_move_the_dice(tmp_path):
    generator = (
        "ROUNDS = 9\nLUCK = {}\n\ndef setup(state):\n    LUCK[0] = state.dice.roll(99)\n\n"
        "def legal_moves(state, moves):\n    moves.add(0)\n    moves.add(1)\n\n"
        "def throw(state):\n    state.last = LUCK[0] = LUCK[0] * 75 % 65537\n    return LUCK[0] % 9"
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
    assert "`LUCK` is a dict" in with_verdict(result, "skipped")["compiled"]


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
