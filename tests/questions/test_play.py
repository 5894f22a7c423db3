"""A person in a seat, played by a script."""

import builtins
import json
import random
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app
from simbalance.engine.model.records import clone
from simbalance.games import ankh, egyptians, imhotep
from simbalance.games.classic import pig
from simbalance.kit import Playthrough
from simbalance.questions.play import api
from simbalance.questions.play.match import Match
from simbalance.questions.play.sight import Sight, masked
from simbalance.questions.play.terminal import Command, Menu
from tests.samples import liars_dice

SHIPPED = [game["name"] for game in simbalance.describe().to_json()["games"]]


def sit(line, *typed):
    text = "".join(f"{each}\n" for each in typed)
    return CliRunner().invoke(app, ["play", *shlex.split(line)], input=text)


def last_position(output):
    return re.findall(r"(?:  \|.*\n)+", output)[-1]


@pytest.fixture
def watch(monkeypatch, capsys):
    """Plays at random to the end. At each prompt, `look` gets the true state and the new output."""

    def play(game, look=lambda state, text: None, prefer=None, **options):
        matches, rng = [], random.Random(1)

        def keep(*arguments):
            matches.append(Match(*arguments))
            return matches[0]

        def answer(prompt):
            look(matches[0].state, capsys.readouterr().out)
            names = list(matches[0].play.names())
            liked = [name for name in names if prefer and re.search(prefer, name)]
            return rng.choice(liked or names)

        monkeypatch.setattr(api, "Match", keep)
        monkeypatch.setattr(builtins, "input", answer)
        return simbalance.play(game, strategies="random", **options).to_json()

    return play


@pytest.mark.parametrize("game", SHIPPED)
def test_a_script_takes_a_seat_through_each_shipped_game(game, watch):
    result = watch(game, players=2, seat=2, prefer="entomb|answer")
    assert result["over"]
    assert result["resume"] is None


def test_imhotep_never_shows_the_face_down_pair(watch):
    pairs = []

    def look(state, text):
        is_own = state.step == imhotep.Step.PAIR
        pairs.extend(found for found in re.findall("face down (.*)", text) if not is_own)
        assert "gives" not in text

    watch("imhotep", look, players=3, settings={"sides": "B"})
    assert len(pairs) > 10
    assert not [pair for pair in pairs if re.search("[a-z]", pair.replace("and", ""))]


def test_egyptians_never_shows_a_rivals_card(watch):
    lines = []
    watch("egyptians", lambda _, text: lines.extend(text.splitlines()), "entomb", players=3)
    cards = re.compile("soldier|priest|artisan|supplies|entertainment|blessing")
    own = re.compile(r"\| seat 1 |seat 1 \(you\):|The card for seat 1|Seat 1 gets from|^  \d+\) ")
    named = [line for line in lines if cards.search(line)]
    echoes = re.compile("(stake|entomb|put under) ")
    assert len(named) > 50
    assert not [line for line in named if not own.search(line) and not echoes.match(line)]
    assert any("seat 2: a secret choice" in line for line in lines)


def test_ankh_never_shows_a_card_or_a_bid_before_it_is_revealed(watch):
    lines = []
    watch("ankh", lambda _, text: lines.extend(text.splitlines()), players=3, seat=3)
    assert any("a secret choice" in line for line in lines)
    assert any("Cards are revealed" in line for line in lines)
    assert not [line for line in lines if re.match(r"  seat [12]: (play|bid) ", line)]


@pytest.mark.parametrize(
    ("game", "settings"),
    [(imhotep.GAME, {"sides": "B"}), (egyptians.GAME, {}), (ankh.GAME, {}), (liars_dice.GAME, {})],
)
def test_a_position_looks_the_same_whatever_is_hidden_in_it(game, settings):
    play, tried = Playthrough.of(game, 3, **settings), 0
    while tried < 3 and not play.ended:
        play.step()
        state, other = play.state, clone(play.state)
        seat = state.seat
        game.imagine(other, seat, clone(next(iter(state._streams))))
        if game is egyptians.GAME:
            egyptians.hidden.deal_hidden(other)
        if repr(other) != repr(state) and not state.over:
            tried += 1
            assert game.visible(other, seat) == game.visible(state, seat)
            assert Sight(game, other, seat).position() == Sight(game, state, seat).position()
    assert tried == 3


def test_a_game_without_show_is_laid_out_with_its_hidden_dice_masked():
    play = Playthrough.of(liars_dice.GAME, 2)
    lines = Sight(liars_dice.GAME, play.state, 0).position().splitlines()
    assert f"Seat 1: cups {' '.join(map(str, play.state.cups[0]))}; calls 0" in lines
    assert "Seat 2: cups ? ? ? ? ?; calls 0" in lines


def test_a_move_without_a_name_is_told_by_what_it_does():
    bare = replace(pig.GAME, show=None, move_name=None)
    play = Playthrough.of(bare)
    play.state.turn_total = 7
    roll, hold = Sight(bare, play.state, 0).effects([pig.ROLL, pig.HOLD])
    assert hold == "banked of seat 1 from 0 to 7, turn total from 7 to 0"
    assert "turn total from 7 to ?" in roll


def test_texts_of_different_lengths_keep_only_what_they_share():
    assert masked(["hand: ace, old king; 3 left", "hand: ten; 3 left"]) == "hand: ?; 3 left"
    assert masked(["old king, ten", "ace, two of cups"]) == "?, ?"


def test_a_mistyped_move_asks_again_and_the_end_of_input_exits_cleanly():
    done = sit("pig -s random", "rol", "9", "", "\x1b[2J", "²", "HOLD")
    assert done.exit_code == 0
    assert 'Did you mean "roll"?' in done.stdout
    assert "\x1b" not in done.stdout
    assert done.stdout.count("seat 1 (you):") == 1
    assert done.stdout.rstrip().endswith(f"--resume {pig.HOLD}")


def test_the_printed_command_resumes_the_game():
    line, moves = "pig -s random --seed 5 --seat 2 --set target=500", ["roll", "hold"] * 4
    command = sit(line, *moves[:5], "quit").stdout.split("simbalance play ")[-1]
    assert last_position(sit(command, *moves[5:]).stdout) == last_position(sit(line, *moves).stdout)


def test_undo_and_hints_leave_the_game_as_it_was():
    straight = sit("pig -s random", "roll", "hold", "roll").stdout
    winding = sit("pig -s random", "hold", "undo", "roll", "hint", "hold", "u", "hold", "roll")
    assert last_position(winding.stdout) == last_position(straight)


def test_the_hint_takes_a_win():
    output = sit("pig -s random --set target=2 --seed 0", "roll", "hint").stdout
    assert "this turn 0" not in last_position(output)
    assert "would choose 2) hold." in output


def test_a_name_comes_before_a_number_or_a_command():
    menu = Menu([10, 20, 30], ["2", "quit", "7"], [""] * 3)
    assert [menu.read(text) for text in ("2", "#2", "quit", "1")] == [10, 20, 20, None]
    assert menu.read("/quit") is Command.QUIT


def test_choices_that_no_longer_fit_the_rules_are_left_off():
    done = sit("pig -s random --resume 1,1,7,1 --json")
    assert "Only 2 of the 4 choices" in done.stderr
    assert json.loads(done.stdout)["choices"] == [1, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pig --seat 3", "no seat 3"),
        ("pig -p 2,3", "one player count"),
        ("pig -s hold -s random", "do not fit"),
        ("pig --resume roll", "--resume takes"),
    ],
)
def test_bad_input_is_refused(line, cause):
    done = sit(line)
    assert done.exit_code == 2
    assert cause in done.stderr


def test_a_fault_in_the_rules_names_its_line_and_keeps_the_game(tmp_path):
    source = Path(pig.__file__).read_text().replace("    else:\n", "    else:\n        1 // 0\n")
    (tmp_path / "broken.py").write_text(source)
    done = sit(f"{shlex.quote(str(tmp_path / 'broken.py'))} -p 1", "roll", "hold")
    assert done.exit_code == 5
    assert re.search(r"broken.py, line \d+.*\n.*--resume 0,1$", done.stderr)
