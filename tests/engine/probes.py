"""Small experiments on the game contract, each with the numbers or the error that it gives."""

import math

import numpy as np

from simbalance import kit
from tests.engine.probe_state import Colour

PRIZES = [9, 5, 2]
NEIGHBOURS = [[1], [0, 2], [1]]
SAFE, MIDDLE = {1, 3}, range(2, 4)
HEIGHTS, PRICES, ROADS = {2: 3, 3: 5}, {"sell": 0.5, "buy": 2.0}, {Colour.BLUE: [0, 2]}
PROBES = []


def gives(*expected):
    """The probe says these numbers, at a table of three."""
    return lambda probe: PROBES.append((probe, list(expected)))


def fails(error, message):
    return lambda probe: PROBES.append((probe, (error, message)))


def say(state, *numbers):
    for number in numbers:
        state.said.append(number)


@gives(0.5, True, True, False, 3, 7, 3, 2, 4, True)
def settings_are_read(s):
    rules = s.rules
    say(s, rules.rate)
    say(s, rules.wrath, rules.finish == "bounce", rules.finish != "bounce")
    say(s, rules.costs[-1], rules.dearest, rules.nested[1][1], len(rules.cards))
    say(s, rules.cards[1].cost)
    say(s, rules.cards[1].kind == "beast")


@gives(0, 0, 0, 3, 1, 1, False, False, True, -(2**31), 1, 0.25, True, True, True)
def single_values(s):
    say(s, s.number, s.big, s.seat, s.players, s.round, s.turn)
    say(s, s.flag, s.over, s.phase == "buy")
    s.number, s.big, s.share, s.flag = -(2**31), 1 << 62, 0.25, True
    s.phase, s.colour = "sell", Colour.BLUE
    say(s, s.number, s.big >> 62)
    say(s, s.share)
    say(s, s.flag, s.phase == "sell", s.colour is Colour.BLUE)


@gives(4, 9, 1, 4, 2, 2, 5, 19, True, False, True, True, False, True, False)
def arrays_read_like_lists(s):
    row = s.row
    say(s, len(row), sum(row), min(row), max(row), row.count(1), row.index(4), sum(row[1:3]))
    say(s, sum(row, 10))
    say(s, 4 in row, 2 in row, row == [3, 1, 4, 1], row != s.coins, any(s.coins), all(row))
    say(s, row[:2] == row[2:])


@gives(3, 3, 6, 6, 8, 0, 5, 2, 3, 12)
def arrays_nest_and_are_filled(s):
    s.coins.fill(2)
    s.cubes[2][Colour.GREEN] = 8
    s.grid[1].copy_from(s.row)
    s.ships[1].stow()
    s.ships[1].stow(amount=3)
    s.ships[1].cargo[1] = 2
    say(s, len(s.coins), len(s.cubes[0]), sum(s.coins), len(s.grid) * len(s.grid[0]))
    say(s, sum(s.cubes[2]), s.ships[0].load, s.ships[1].load)
    s.ships[0].copy_from(s.ships[1])
    say(s, s.ships[0].cargo[1], s.grid[1][0], s.grid[1][0] * s.grid[1][2])


@gives(True, 3, 7, 8, 9, 1, 9, 0)
def piles_grow_and_shrink(s):
    say(s, not s.pile)
    s.pile.copy_from((7, 8))
    s.pile.append(9)
    s.pile.copy_from(s.pile)
    say(s, len(s.pile), s.pile.take(0), s.pile[0], s.pile.pop())
    s.pile.append(9)
    s.pile.remove(8)
    say(s, len(s.pile), s.pile[0])
    s.pile.clear()
    say(s, len(s.pile))


@gives(1, 1, 2, 1, 0, 2, 4, 4, 0, 2, 3, 0)
def turns_go_round(s):
    s.seat = 2  # a decision out of turn leaves the order alone
    for _ in range(3):
        s.next_turn()
        say(s, s.seat, s.round)
    s.start_round(2)
    s.next_turn()
    s.next_turn()
    s.next_turn()
    say(s, s.round, s.turn - 4, s.next_seat(2), s.active)
    s.start_turn(0)
    say(s, s.round - 1, s.seat)


@gives(2, 1, 1, 2, 2, 3, True, False)
def eliminated_seats_are_skipped_even_the_opener(s):
    s.eliminate(0)
    s.start_turn(2)
    say(s, s.seat, s.next_seat(2))
    s.next_turn()
    say(s, s.seat, s.round)
    s.next_turn()
    s.next_turn()
    say(s, s.next_seat(1), s.round)
    say(s, s.is_eliminated(0), s.is_eliminated(1))


@gives(True, True, False, True, True, True, False, True)
def streams_restart_at_their_own_step(s):
    spent = kit.clone(s)
    spent.dice.roll(), spent.weather.roll(), spent.fate.roll()
    s.next_turn(), spent.next_turn()
    say(s, s.dice.uniform() == spent.dice.uniform(), s.weather.uniform() != spent.weather.uniform())
    say(s, s.dice.uniform() == s.dice.uniform(), s.dice.uniform() != spent.fate.uniform())
    s.start_round(0), spent.start_round(0)
    say(s, s.dice.uniform() == spent.dice.uniform(), s.weather.uniform() == spent.weather.uniform())
    say(s, s.fate.uniform() == spent.fate.uniform(), kit.luck_used(s) == 8)


@gives(1, 0, 2, 1, True, False, 9, 2)
def certain_draws(s):
    say(s, s.dice.roll(sides=1), s.dice.below(1), s.dice.weighted([0, 0, 2]))
    say(s, s.dice.weighted((0.0, 0.1, 0.0)))
    say(s, s.dice.chance(1.0), s.dice.chance(0.0))
    s.dice.shuffle(s.row)
    say(s, sum(s.row), s.row.count(1))


@gives(4, 0, 0, 4, 3, False, True, 1, 0, 3, 0, 1)
def decks_give_the_unseen_then_the_underneath_then_the_discards(s):
    deck = s.deck
    deck.put_underneath(4)
    deck.put_underneath(3)
    deck.add(0, 2)
    say(s, deck.size, deck.draw(s.dice), deck.draw(s.dice), deck.draw(s.dice), deck.draw(s.dice))
    say(s, deck.can_draw())
    deck.discard(1)
    say(s, deck.can_draw())
    say(s, deck.draw(s.dice), sum(deck.discards))
    deck.add(0), deck.discard(1), deck.put_underneath(2), deck.reshuffle()
    say(s, deck.size, len(deck.underneath), deck.unseen[2])


@gives(2, 3, 1, 3, 2, -1, 5, 1, 9, 5, 0)
def ranking_with_ties(s):
    say(s, kit.place_of(s.row, 0), kit.place_of(s.row, 1), kit.place_of(s.row, 2))
    say(s, kit.place_of(s.row, 3), kit.sole_leader(s.row), kit.sole_leader(s.coins))
    for seat in range(3):
        say(s, kit.shared_prize(s.row, seat, PRIZES))
    say(s, kit.shared_prize(s.coins, 0, PRIZES), kit.shared_prize(s.row, 1, (9, 5)))


@gives(2, 1, 3, 3, 321, 4, -2, 1, 2, 3, 6, True, True, True, False)
def everyday_python(s):
    digits = colours = 0
    for digit in reversed(range(1, 4)):
        digits = 10 * digits + digit
    for colour in Colour:
        colours += colour
    say(s, NEIGHBOURS[1][1], len(NEIGHBOURS[2]), len(Colour), colours, digits, sorted(s.row)[3])
    say(s, -s.row[0] // 2, -s.row[0] % 2, round(2.5), max(s.row[:2]))
    say(s, int(np.array([1, 2, 3]).sum()))
    say(s, s.row[0] in SAFE, s.row[0] in MIDDLE, any([n > 3 for n in s.row]), all([1, 0]))  # noqa: C419


@gives(0, 0, 0.5, 0, 7, 3, 2, 64)
def scratch_space_copies_and_bits(s):
    for _ in range(2):
        ints = kit.scratch_ints(3)
        say(s, ints[2])
        ints[2] = 5
    floats = kit.scratch_floats(2)
    floats[1] += math.sqrt(0.25)
    copy = kit.clone(s)
    copy.number = 7
    say(s, sum(floats))
    say(s, s.number, copy.number, kit.count_bits(0b11100), kit.lowest_bit(12), kit.lowest_bit(0))


@gives(5, 9, 2, 5, 8, 21, 2, 2, 0.5, True, False)
def global_dicts(s):
    say(s, HEIGHTS[s.players], HEIGHTS.get(s.seat, 9), len(HEIGHTS), sum(key for key in HEIGHTS))
    say(s, sum(HEIGHTS.values()), sum(a * b for a, b in HEIGHTS.items()), ROADS[Colour.BLUE][1])
    say(s, PRICES[s.phase], PRICES["sell"])
    say(s, s.players in HEIGHTS, "rent" in PRICES)


@gives(7, 8, 6, True, False, True, False, 2, True)
def generators_stop_where_python_stops(s):
    say(s, sum(n for n in s.row if n > 1), max(2 * n for n in s.row))
    say(s, sum(1 for line in s.grid for _ in line))
    say(s, any(s.row[n] == 4 for n in range(9)), all(s.row[n] < 4 for n in range(9)))
    say(s, all(n for n in s.row), any(s.dice.roll() for _ in s.pile))
    _ = any(s.dice.roll() and b > a for a in range(3) for b in range(2))
    say(s, kit.luck_used(s))
    say(s, any(all(cell == 0 for cell in line) for line in s.grid))


@gives(4, 40, -10, 0.5, 1, False, True, False, True)
def the_games_functions_answer_strategies(s):
    s.coins.copy_from((4, 9, 5))
    s.eliminate(1)
    say(s, kit.score(s, 0), kit.standing(s, 0), kit.lead(s, 0), kit.evaluate(s, 0))
    say(s, kit.team(s, 1))
    say(s, kit.is_secret(s))
    s.flag = True
    say(s, kit.is_secret(s), kit.mid_action(s), kit.uses_option(s, 7, 0))


@gives(0, 99, True)
def imagining_changes_the_hidden_and_the_luck_of_a_copy(s):
    world = kit.clone(s)
    kit.imagine(world, 0, s.fate)
    say(s, s.number, world.number)
    say(s, world.dice.uniform() != s.dice.uniform())


@gives(0.5, 0, 0.5, True)
def everybody_who_is_left_wins(s):
    s.eliminate(1)
    s.everybody_wins()
    say(s, kit.reward(s, 0), kit.reward(s, 1), kit.reward(s, 2))
    say(s, s.over)


@fails(KeyError, "0")
def a_key_must_be_there(s):
    say(s, HEIGHTS[s.seat])


@fails(IndexError, "index -1 is outside coins")
def nobody_is_no_index(s):
    s.coins[kit.NOBODY] += 1


@fails(IndexError, "index 3 is outside coins, which has 3 items")
def an_empty_seat_is_no_index(s):
    say(s, s.coins[3])


@fails(IndexError, "index 3 is outside grid")
def an_inner_index_is_checked(s):
    s.grid[0][3] = 1


@fails(IndexError, "out of range")
def a_global_list_is_checked(s):
    say(s, PRIZES[s.players])


@fails(OverflowError, "too large for its field")
def an_int_has_32_bits(s):
    s.number = 2**31 + s.seat


@fails(IndexError, "pile is full at 3")
def a_pile_fills_up(s):
    for item in s.row:
        s.pile.append(item)


@fails(IndexError, "outside pile")
def an_empty_pile_has_nothing_to_pop(s):
    s.pile.pop()


@fails(IndexError, "can_draw")
def an_empty_deck_has_nothing_to_draw(s):
    s.deck.draw(s.dice)


@fails(ValueError, "-1 copies")
def a_deck_has_no_negative_cards(s):
    s.deck.add(0, -1)


@fails(ValueError, "every weight is 0")
def some_weight_is_needed(s):
    s.dice.weighted(s.coins)


@fails(IndexError, "no seat 3")
def an_empty_seat_cannot_win(s):
    s.win(3)


@fails(IndexError, "no seat -1")
def nobody_cannot_be_eliminated(s):
    s.eliminate(kit.NOBODY)


@fails(ZeroDivisionError, "by zero")
def division_by_zero(s):
    s.share = 1 / s.number


@fails(AssertionError, "it is 0")
def an_assertion_may_format_its_message(s):
    assert s.number > 0, f"it is {s.number}"


@gives(2, 1, 1, 3, 0, 2, 4, 0, 3)
def keys_may_read_the_state_and_the_first_wins_a_tie(s):
    place = 3
    say(s, max(range(4), key=lambda place: s.row[place]), min(range(4), key=lambda n: s.row[n]))
    for each in sorted([0, 1, 2, 3], key=lambda n: s.row[n]):
        say(s, each)
    say(s, max(s.row, key=lambda item: item * s.players))
    say(s, max((n for n in range(4)), key=lambda n: s.row[n] > 2), place)


@gives(1, 7, 9, 1, 9, 7, 1, 1, 3, 4)
def piles_have_the_habits_of_lists(s):
    s.pile.extend((9, 1, 7))
    s.pile.sort()
    say(s, s.pile[0], s.pile[1], s.pile[2], s.pile.pop(0), s.pile.pop(), s.pile.pop(-1))
    s.row.sort()
    for item in s.row:
        say(s, item)


@fails(IndexError, r"-1 is outside grid\[...\], which has 3 items.*For the last, write")
def a_negative_index_names_the_inner_array_and_the_cure(s):
    s.number = s.grid[0][s.seat - 1]


@fails(UnboundLocalError, "bonus")
def a_variable_must_be_set(s):
    if s.players == 4:
        bonus = 1
    s.number = bonus


@fails(ValueError, "negative shift")
def a_shift_is_not_negative(s):
    s.big = 1 << s.seat - 1
