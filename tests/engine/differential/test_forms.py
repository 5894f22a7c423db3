"""Chosen programs: those that must compile, and those that must not. CPython gives the answers."""

import re

import pytest

from simbalance.engine.native.unit import NotCompilable
from simbalance.errors import InputError
from tests.engine.differential.three_ways import Outcome, Program, outcomes

POSITIONS = (1, 2)  # in both, `s.n` is not 0 and `s.other` holds cards


def program_of(lines):
    """` ; ` ends a line, and `say` notes numbers."""
    body = lines.replace(" ; ", "\n")
    return Program(re.sub(r"say\((.*)\)$", r"s.said.extend([\1])", body, flags=re.MULTILINE))


def outcome_of(lines):
    [outcome] = set(outcomes(program_of(lines), POSITIONS, optimise=False).by_position)
    return outcome


EVERYDAY_FORMS = """
# a fraction in a list of zeros
worth = [0] * 2
worth[0] += 0.5
say(*worth)

# a whole number stays whole
w = [2, 0.5]
say(s.row[w[0]], 7 // w[0], *range(w[0]))

# a list of booleans counts
seen = [False] * 2
seen[0] += 1
seen[0] += 1
say(seen[0])

# a helper widens a list
items = [1]
push(items, 0.5)
say(*items)

# None before a number
last = None
for die in s.row:
    say(die == last)
    last = die

# a slice is a copy
for card in s.hand[:]: s.hand.remove(card)

# a slice outlives a change
top = s.hand[:2]
s.hand.clear()
say(*top)

# a pile shrinks under a loop
for card in s.hand: s.said.append(s.hand.pop())

# a pile grows under a loop
for card in s.hand:
    if len(s.hand) < 20: s.hand.append(card)

# records are themselves
say(*[a is b for a in s.units for b in s.units], s.units[0] == s.units[1])

# records are found
say(s.units[1] in s.units, s.units.index(weakest(s)))

# piles are themselves
p = s.hand if s.n else s.other
say(p is s.hand, s.piles[0] is s.piles[0])

# a number is no member
say((s.n - s.n) is Colour.RED, s.colour is Colour(s.colour))

# a number is not False
say((s.n - s.n) is False, (s.n > 99) is False)

# rounding
k = s.n // s.n
say(round(k * 0.15, 1), round(k * 2.675, 2))
say(round(k * 0.25, 1), round(k * 25, -1))

# inverting a boolean
flag = s.n != 0
say(2 & ~flag)

# a fraction among whole numbers
half = 2.5 * s.n / s.n
say(half in {1, 2, 3}, half in SAFE, half in range(4))

# a bool field counts
s.flag = True
s.flag += 1
say(s.flag)

# settings are lists
say(s.rules.costs == [1, 2, 3], s.rules.costs == (1, 2, 3), *s.rules.costs + [4])

# a pile is no tuple
s.hand = [1, 2]
say(s.hand == (1, 2), s.hand == [1, 2])

# a pile is assigned
s.hand = [card for card in s.hand if card > 2]
s.piles[1] = [7]

# a named list is assigned
kept = [1, 2]
s.hand = kept
kept.append(3)
s.hand.pop(0)
say(kept[s.n - s.n - 1])

# a pile is added to
s.hand += s.other
s.hand += s.hand
s.piles[0] += (1, 2)

# piles are swapped
s.hand, s.other = s.other, s.hand
s.hand.append(1)

# piles are swapped in three steps
spare = s.hand
s.hand = s.other
s.other = spare

# discards become the deck
mine = s.piles[0]
recycle(s)
mine.append(s.hand.pop())

# the last item
s.hand[-1] += 1
s.row[1 - 3] = s.hand[-1]
say(s.units[-1].bag[-1])

# texts
say(bool(s.rules.motto), not s.rules.blank, s.rules.motto == s.phase)
say(s.rules.cards[1].name in ("Ox", "Elk"))

# texts are stored
s.phase = s.rules.cards[0].kind
s.word = s.phase
s.phase = s.rules.motto

# two lambdas
say(max(s.row, key=lambda m: m), min(s.row, key=lambda m: -m), *[m for m in s.row])

# a comprehension keeps its variable
m = 5
f = lambda: m
say(*[f() + m for m in s.row], m)

# an inner function
def worth(card, bonus=1): return card + bonus + base
base = s.n
say(worth(2), applied(worth, 1))

# sets and dicts
counts = {}
for v in s.hand: counts[v] = counts.get(v, 0) + 1
say(*counts.values(), len(set(s.hand)), *sorted({*(1, 2), s.n}))

# lists in lists
grid = [[0] * 2] * 2
grid[0][1] = 0.5
rows = [[] for _ in grid]
rows[0].append(1)
say(*grid[1], len(rows[1]))

# global objects
tool = TOOLS[s.n % 3]
say(tool.doubled(), tool.name == "saw", Season("wet") is Season.WET)
say(Step(1, s.n).down, s.colour.name == "RED")

# functions in a list
say((halve, abs)[s.n % 2](7))

# match
match s.phase:
    case "buy" | "sell" if s.n: say(1)
    case _: say(2)

# many lists in a loop
for k in range(100_000): s.n = len([k] * 9)
say(s.n)

# numpy
a = np.zeros((2, 3))
a[1] = s.rules.costs
a[:, 0] += 0.1
say(a.max(), a[1].sum(), (BOARD * 2)[1, 2])
say(np.bincount(np.abs(s.row)).argmax())

# numpy sums in pairs
a = np.arange(1, 60) * 0.1 / s.n
say(a.sum(), a.mean(), a[a > 0.3].size, len(np.unique(BOARD % 3)))

# numpy's small numbers
say(SMALL[0] + SMALL[1], BYTES[0] // 7, SINGLES[0] * 3)

# sums of fractions
say(sum([0.1] * 10), sum([1e16, 1, 1.0, -1e16]), sum(v / 3 for v in s.hand))
"""
EVERYDAY = {form.splitlines()[0][2:]: form for form in EVERYDAY_FORMS.strip().split("\n\n")}


@pytest.mark.parametrize("lines", EVERYDAY.values(), ids=EVERYDAY)
def test_it_compiles_and_gives_pythons_result(lines):
    assert outcome_of(lines) is Outcome.COMPILED


@pytest.mark.parametrize(
    "lines",
    [
        "say(int(math.inf * s.n))",
        "say(math.sqrt(-7 * s.n * s.n))",
        "say(math.log(s.n - s.n))",
        "for k in range(s.n / 2): pass",
        "for k in range(halve(5)): pass",
        "say(s.n // (s.n - s.n))",
        "say(first_over(s.hand, 99) + 1)",
        "say(max(v for v in s.hand if v > 99))",
        "if s.n > 99: late = 1 ; say(late)",
        "a, b = s.hand",
        "counts = {1: 1} ; for key in counts: counts[key + 1] = 0",
        "say(BYTES[0] + 300 * s.n)",
    ],
)
def test_it_raises_as_python_does(lines):
    assert outcome_of(lines) is Outcome.RAISES


@pytest.mark.parametrize(
    "lines",
    [
        "say((1 << 63 + s.n - s.n) > 0)",
        "say((s.n + 2**40) * 2**40 % 1009)",
        "say(3 ** (50 + s.n) % 1009)",
        "say(2 ** -abs(s.n))",
        "say(int(1e30 * s.n) % 1009)",
        "say(2**60 + 1 + s.n - s.n == 2.0**60)",
        "say(s.hand[0 if s.n == 99 else -1])",
        "say(SMALL[0] + SMALL[0])",
        "say(BYTES[1] - BYTES[0])",
        "say(BOARD[0, 0] // (s.n - s.n))",
        "nan = math.inf * (s.n - s.n) ; say(nan in [nan])",
    ],
)
def test_what_is_beyond_machine_code_is_left_to_the_interpreter(lines):
    assert outcome_of(lines) is Outcome.GAVE_UP


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        ("say(list(set([30, 10, s.n]))[0])", 2, "put sorted() round the set"),
        ("say((1 << 63) > s.n)", 2, "beyond 64 bits"),
        ("say(s.n is s.row[0])", 2, "use =="),
        ("say(s.rules.cards[0] is s.rules.cards[2])", 2, "use =="),
        ("try: say(1) ; finally: pass", 2, "`try` does not compile"),
        ("import math", 2, "move it to the top"),
        ("print(end='')", 2, "`print` does not compile"),
        ("say(len(f'{s.n}'))", 2, "f-string"),
        ("PlainUnit(1, [])", 2, "use a Record"),
        ("say(np.exp(s.share))", 2, "`exp` is not among"),
        ("say(np.argsort(BOARD[0])[0])", 2, 'kind="stable"'),
        ("say(len(BOARD ** 0.5))", 2, "last digit"),
        ("def down(k): return k and down(k - 1) ; say(down(3))", 3, "calls itself"),
        ("def up(): ;     nonlocal k ;     k += 1 ; k = 0 ; up()", 3, "return the new value"),
        ("cards = (v for v in s.hand)", 2, "square brackets"),
        ("pairs = zip(s.hand, s.row)", 2, "put list() round it"),
        ("first, *rest = s.hand", 2, "use slices"),
        (
            "v = 1 if s.n else 'none' ; say(v == 1)",
            2,
            "sometimes a whole number and sometimes a text",
        ),
        ("items = [1, 'two']", 2, "keep to one kind of item"),
        ("say(s.phase == 'sel')", 2, 'Did you mean "sell"?'),
        ("if s.n > 99: s.hnad.clear()", 2, 'Did you mean "hand"?'),
        ("if s.n > 99: halve(1, 2)", 2, "halve is called wrongly"),
        ("if s.n > 99: s.n = 0.5", 2, "declare the field as float"),
        ("if s.n > 99: s.rules.costs[0] = 1", 2, "settings cannot be changed"),
        ("if s.n > 99: nowhere()", 2, "`nowhere` is not defined"),
        ("old = s.hand ; s.hand = [] ; say(*old)", 4, "take a copy with [:]"),
        ("for card in s.hand: s.hand = [card]", 2, "still using"),
        ("a = b = [1] ; s.hand = a ; b.append(2)", 4, "was replaced"),
        ("s.hand = s.other ; s.hand.append(1) ; s.other = []", 2, "put [:] after the source"),
    ],
)
def test_it_runs_interpreted_and_the_cause_names_the_line_and_the_cure(lines, line, words):
    with pytest.raises(NotCompilable) as refusal:
        program_of(lines).compiled(optimise=False)
    assert (refusal.value.line, words in refusal.value.cause) == (line, True), refusal.value.cause
    assert outcome_of(lines) is Outcome.INTERPRETED


@pytest.mark.parametrize(
    "lines",
    [
        "s.hand = s.other",
        "s.hand = s.other = []",
        "s.hand = PRIZES",
        "s.hand = s.rules.costs",
        "cards = [1] ; s.hand = cards ; say(s.hand is cards)",
        "s.n = s.n / 2",
        "s.n = 2**31 + abs(s.n)",
        "s.flag = s.share",
        "say(s.coins[-abs(s.n) // abs(s.n)])",
        "s.hand *= 50",
        "s.row += [1]",
    ],
)
def test_what_a_state_cannot_hold_is_refused_at_its_line(lines):
    assert outcome_of(lines) is Outcome.REFUSED


@pytest.mark.parametrize(
    "line",
    [
        "PRIZES.append(1)",
        "LINKS[0][0] += 1",
        "HEIGHTS[2] = 1",
        "HEIGHTS.pop(2)",
        "SAFE.add(4)",
        "BOARD[0, 0] = 1",
        "TOOLS[0].price = 1",
        "PRIZES.sort()",
        "global PLAYERS; PLAYERS = 1",
    ],
)
def test_changing_a_global_is_refused_even_on_a_line_that_is_seldom_reached(line):
    with pytest.raises(InputError, match="line 3: this changes a global"):
        Program(f"if s.n == 99:\n    {line}").compiled()


def test_all_problems_are_reported_at_once():
    program = Program(
        """
        shown = str(s.n)
        s.n = len(shown)
        for card in set(s.hand):
            print(card)
        if s.phase == "sel":
            s.n = halve(s.n) + 0.5
        def show(text):
            print(s.n)
        show(s.n)
        """
    )
    with pytest.raises(NotCompilable) as refusal:
        program.compiled()
    assert [problem.line for problem in refusal.value.problems] == [2, 4, 5, 6, 7, 9]
