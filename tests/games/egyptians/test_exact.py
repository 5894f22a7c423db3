"""Figures that can be calculated by hand, from the rules played through every throw."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from simbalance.engine.model.records import clone
from simbalance.engine.play import loop
from simbalance.engine.play.table import Sitting
from simbalance.games.egyptians import GAME, NO, YES, Step
from simbalance.games.egyptians.pharaoh_deck import draw_pharaoh_card
from simbalance.kit import AUTO, count_bits
from tests.games.egyptians.scene import FULL_SET, PRIEST, SOLDIER, OutOfDice, Scene, board, only
from tests.games.egyptians.tables import assert_mean, play, table

FACES = range(1, 7)
LENGTH = 32


def turn_ends(scene, after_six):
    """Each way that seat 1's turn can go: its probability, its throws and the state after it."""
    state, before = scene.state, clone(scene.state)
    pending = [()]
    while pending:
        dice = pending.pop()
        state.copy_from(before)
        scene.dice = list(dice)
        try:
            GAME.apply(state, AUTO)
            while state.step == Step.SIX:
                GAME.apply(state, after_six)
        except OutOfDice:
            pending += [(*dice, face) for face in FACES]
        else:
            yield Fraction(1, 6 ** len(dice)), len(dice), state


def finish_chain(after_six, **settings):
    """The chance of each move from square to square in one turn, for a complete set."""
    chain = np.zeros((LENGTH, LENGTH))
    for square in range(LENGTH):
        scene = Scene(board=board(LENGTH), **settings).put(0, at=square, pyramid=FULL_SET)
        for chance, _, state in turn_ends(scene, after_six):
            chain[square, state.position[0]] += 0 if state.over else chance
    return chain


def mean_turns(chain):
    return np.linalg.solve(np.eye(LENGTH) - chain, np.ones(LENGTH))


def advances(after_six):
    law, throws = Counter(), 0
    for chance, dice, state in turn_ends(Scene(), after_six):
        law[state.position[0]] += chance
        throws += chance * dice
    mean = sum(squares * chance for squares, chance in law.items())
    variance = sum((squares - mean) ** 2 * chance for squares, chance in law.items())
    return law, mean, variance, throws


def test_the_advance_when_always_throwing_again():
    law, mean, variance, throws = advances(YES)
    assert law == {
        **dict.fromkeys(range(1, 6), Fraction(1, 6)),
        **dict.fromkeys(range(7, 12), Fraction(1, 36)),
        **dict.fromkeys(range(13, 19), Fraction(1, 216)),
    }
    assert (mean, throws) == (Fraction(301, 72), Fraction(43, 36))
    assert float(variance) == pytest.approx(9.972029, abs=5e-7)


def test_the_advance_when_never_throwing_again():
    assert advances(NO)[1:] == (Fraction(7, 2), Fraction(35, 12), 1)


@pytest.mark.parametrize(
    ("after_six", "expected"),
    [
        (NO, [13, 13.1667, 13.5880, 14.1614, 15.3237, 17.6199, 19.6191]),
        (YES, [12.8333, 12.9722, 13.3233, 13.8012, 14.7697, 16.6933, 18.3667]),
    ],
)
def test_the_mean_turns_to_finish(after_six, expected):
    turns = mean_turns(finish_chain(after_six))
    shorts = [0, *FACES, 7, 8, 10, 12, 16, 24, 31]
    assert [turns[-short] for short in shorts] == pytest.approx([6, *[12] * 6, *expected], abs=5e-5)


def test_the_law_of_the_finish_from_within_six_squares():
    chain = finish_chain(YES)
    turns = mean_turns(chain)
    variance = np.linalg.solve(np.eye(LENGTH) - chain, 2 * turns - 1) - turns**2
    assert [variance[0], *variance[-6:]] == pytest.approx([30, *[60] * 6])
    for within, chance in ((1, 0), (2, 1 / 36), (12, 0.618667)):
        finished = 1 - np.linalg.matrix_power(chain, within).sum(axis=1)
        assert finished[-6:] == pytest.approx([chance] * 6, abs=5e-7)


def test_a_throw_for_ra_on_arrival_saves_one_turn():
    assert mean_turns(finish_chain(YES, ra_throw_same_turn=True))[-6:] == pytest.approx([11] * 6)


def test_of_two_who_wait_on_start_the_first_to_throw_wins_6_in_11():
    wins = Counter()
    for first, second in product(FACES, FACES):
        scene = Scene().put(0, pyramid=FULL_SET).put(1, pyramid=FULL_SET).play(AUTO, first)
        if not scene.state.over:
            scene.play(AUTO, second)
        wins.update(seat for seat in (0, 1) if scene.state.has_won(seat))
        assert scene.state.over or scene.state.seat == 0  # so the same round is played again
    assert Fraction(wins[0], wins.total()) == Fraction(6, 11)


def test_a_pair_of_battle_throws_is_won_15_lost_15_and_tied_6_times_in_36():
    hands = Counter()
    for dice in product(FACES, FACES):
        scene = Scene(board=board(X=1)).put(0, hand=[SOLDIER] * 2).put(1, hand=[PRIEST] * 2)
        try:
            hands[len(scene.turn(1).play("battle seat 2 for 2", *dice).hand())] += 1
        except OutOfDice:
            hands["again"] += 1
    assert hands == {4: 15, 0: 15, "again": 6}


def deals(games):
    sitting = Sitting(table(["random"] * 2), 0, games)
    start_game = sitting.table.program.call(loop.start_game)
    state = clone(sitting.blank)
    for game in range(games):
        state.copy_from(sitting.blank)
        start_game(sitting.job, state, game)
        yield state


def test_the_types_in_an_opening_hand():
    types = np.array([count_bits(state.hand[0].types) for state in deals(20_000)])
    for distinct, ways in ((3, 640), (2, 420), (1, 21)):
        assert_mean(types == distinct, ways / 1081)


def test_the_cards_drawn_until_all_six_types_appear():
    drawn = []
    for state in deals(3000):
        # Seat 2's three cards are unseen, so they leave the law of seat 1's as it is.
        while count_bits(state.hand[0].types) < 6:
            draw_pharaoh_card(state)
        drawn.append(state.hand[0].size)
    assert_mean(drawn, 12.529377)


def test_two_opening_hands_alone_can_be_won_only_if_all_six_cards_differ():
    stalled = table(
        ["default"] * 2,
        max_rounds=150,
        board="SQPP",
        question_deck=only("tomb_raider"),
        raid_finished_set="immune",
        raid_count=6,
        raid_destination="pyramid",
        profiles="adult",
        adult_start_card="never",
    )
    assert_mean(play(stalled, 12_000)["finished"], 0.021362)
