"""Programs for Hypothesis to try. A letter in braces is a hole for another of these forms.

Most are everyday Python. Some are there because machine code is apt to get them wrong.
"""

import re
import textwrap

from hypothesis import strategies as st


def _forms(text):
    return [form.strip() for form in re.split(r" ; |\n", text) if form.strip()]


# For each kind of expression: its simplest forms, then the others.
_EXPRESSIONS = {
    "i": (  # a whole number
        """s.n ; 1 ; 2 ; 3 ; 7 ; -4 ; 0 ; i ; j ; i ; s.colour ; s.flag ; s.players ; s.hand[-1]
        Colour.BLUE ; s.row[-2] ; s.big ; 60 ; True""",
        """({i} + {i}) ; ({i} - {i}) ; ({i} * {i}) ; ({i} // {d}) ; ({i} % {d}) ; (-{i}) ; (~{i})
        ({i} & {i}) ; ({i} | {i}) ; ({i} ^ {i}) ; ({i} << {k}) ; ({i} >> {k}) ; (1 << {i} % 70)
        ({i} >> {i} % 99) ; (({i} % 40) ** {k}) ; abs({i}) ; int({n}) ; round({n}) ; len({l})
        round({i}, -1) ; min({i}, {i}) ; max({i}, {i}, {i}) ; sum({l}) ; max({l}, default={i})
        min({l}, key=lambda v: v % 3 + j, default=0) ; {l}[{k}] ; {l}[-1] ; {l}.count({i})
        s.row[{k}] ; PRIZES[{k}] ; PRIZES[-{k}] ; s.rules.costs[{k} % 3] ; {r}.hp ; {b} ; {b}
        ({i} if {b} else {i}) ; ({i} or {i}) ; ({i} and {i}) ; ({o} or 0) ; divmod({i}, {d})[1]
        sum(v * {i} for v in {l} if v > {i}) ; sum(a * b for a, b in zip({l}, {l}))
        sum(a for a, v in enumerate({l}, {k}) if v) ; math.floor({n}) ; math.ceil({n})
        math.gcd({i}, {i}) ; math.comb({k} + 3, {k}) ; math.isqrt(abs({i})) ; len(set({l}))
        HEIGHTS.get({i}, {i}) ; TOOLS[{k} % 3].price ; TOOLS[{k} % 3].doubled() ; len(LINKS[{k}])
        s.rules.cards[{k} % 3].cost ; STEPS[{k} % 2].across ; int({i}).bit_length()
        next((v for v in {l} if v > {i}), -1) ; applied(lambda v: v * 2 + i, {i}) ; int({u})
        Colour({k} % 3).value ; int({a}.sum()) ; int({a}.argmax()) ; counts.get({i}, 0)
        len(seen) ; sum(counts.values()) ; int(BOARD[{k} % 2, {k} % 3]) ; {m}.pop()
        len(range({i} % 9, {i} % 9, {d})) ; {l}.index({l}[0])""",
    ),
    "k": ("0 ; 1 ; 2 ; 3", "({i} % 4) ; ({i} & 3)"),  # a small index
    "d": ("2 ; 3 ; -3 ; 7 ; 4", "({i} or 5) ; ({i} or -2) ; {i}"),  # a divisor
    "n": (  # any number
        "x ; y ; s.share ; 0.5 ; 2 ; -1.5 ; 0.1 ; s.rules.rate ; i ; 2.5 ; 1e17",
        """{i} ; {i} ; ({n} + {n}) ; ({n} - {n}) ; ({n} * {n}) ; ({n} / {d}) ; ({i} / {d}) ; (-{n})
        ({n} // {d}) ; ({n} % {d}) ; ({n} // 0.3) ; ({n} % -0.7) ; ({n} / {n}) ; abs({n})
        (({n} % 9) ** 2) ; (({n} % 9) ** -1) ; (abs({n}) ** 0.5) ; (2 ** ({k} - 1)) ; float({n})
        round({n}, 1) ; round({n}, {k}) ; min({n}, {n}) ; max({n}, {n}) ; ({n} if {b} else {n})
        ({n} or {n}) ; halve({i}) ; math.sqrt(abs({n})) ; math.sqrt({n}) ; math.log(abs({n}) + 1)
        math.exp({n} % 5) ; math.tanh({n}) ; math.copysign(1, {n}) ; math.atan2({n}, {n})
        WEIGHTS[{k}] ; PRICES[s.phase] ; PAIRS[{k} % 3][1] ; STEPS[{k} % 2].down ; {w}[{k}]
        sum({w}) ; max({w}) ; sum(v / 10 for v in {l}) ; sum({w}, {n}) ; min(math.inf, {n})
        float(({a} / 7).sum()) ; float({a}.mean()) ; float(SINGLES[{k}] * {k} + 0.1)""",
    ),
    "b": (  # true or false
        "s.flag ; p ; True ; s.rules.wrath ; (i < j)",
        """({n} < {n}) ; ({n} == {n}) ; ({i} >= {i}) ; ({i} != {i}) ; ({i} < {i} <= {n})
        (not {n}) ; (not {l}) ; ({b} and {b}) ; ({b} or {b}) ; ({b} & {b}) ; ({b} ^ {b})
        ({n} in {l}) ; ({n} in SAFE) ; ({n} in {{1, 2, 3}}) ; ({n} not in (1, {i}, 2.5))
        ({n} in range({i} % 5, 9, {d})) ; ({i} in HEIGHTS) ; ({i} in seen) ; ({i} in counts)
        ({l} == {l}) ; ({l} != {l}) ; ({l} < {l}) ; ({l} == (1, 2, 3)) ; ({l} == [1, 2, 3])
        ({m} is {m}) ; ({r} is {r}) ; ({r} == {r}) ; ({r} != {r}) ; ({r} in s.units[1:])
        ({o} is None) ; ({o} == {i}) ; ({o} != {o}) ; ({i} == None) ; (({i} > 1) is False)
        (s.colour is Colour.BLUE) ; (({i} + 0) is Colour.RED) ; (({i}, {n}) < ({i}, {n}))
        (({i}, {o}) == ({i}, {o})) ; ({t} == {t}) ; ({t} != "sell") ; ({t} in ("buy", "Ox"))
        bool({t}) ; any({l}) ; all({l}) ; any(v > {i} for v in {l}) ; all({n} < v for v in {l})
        isinstance({n}, float) ; (s.rules.cards[{k} % 3] == s.rules.cards[0]) ; bool({u} > {n})
        bool(({a} > {i}).any()) ; math.isclose({n}, {n})""",
    ),
    "o": (  # a whole number or None
        "last ; None ; last",
        "first_over({l}, {i}) ; ({i} if {b} else None) ; HEIGHTS.get({i}) ; {i}",
    ),
    "t": (  # a text
        's.phase ; "buy" ; s.rules.motto ; s.word ; s.rules.blank',
        """s.rules.cards[{k} % 3].name ; s.rules.cards[{k} % 3].kind ; ({t} if {b} else "rest")
        TOOLS[{k} % 3].name ; ({t} or {t})""",
    ),
    "m": (  # a list or a pile that may be changed
        "s.hand ; xs ; s.other ; ys ; s.hand ; alias",
        "s.piles[{k} % 2] ; {r}.bag ; (s.hand if {b} else s.other) ; (xs if {b} else ys)",
    ),
    "f": (  # a new list
        "[3, 1, 2, 5] ; s.hand[:] ; list(PRIZES)",
        """[{i}, {i}, {i}, {i}] ; {l}[:{i}] ; {l}[{i} % 3:] ; {l}[::-1] ; {l}[{i}:{i}:{d}] ; []
        sorted({l}) ; sorted({l}, reverse={b}) ; sorted({l}, key=lambda v: v % 3) ; evens({l})
        [v + {i} for v in {l}] ; [v for v in {l} if v != {i}] ; ({l} + {l}) ; ([{i}] * 4)
        list(range({i} % 6)) ; list(reversed({l})) ; sorted(set({l})) ; [*{l}, {i}] ; {l}.copy()
        [a * b for a in {l} for b in range({k})] ; [int(v) for v in {a}] ; sorted(seen & SAFE)
        list(counts) ; list(set({l})) ; sorted({l} * 7, key=abs, reverse=True)[:9]""",
    ),
    "l": ("s.hand ; s.row ; xs ; s.rules.costs ; PRIZES ; s.coins", "{m} ; {f} ; {f} ; LINKS[{k}]"),
    "w": (  # a list of any numbers
        "ws ; WEIGHTS",
        "[{n}, {n}, {n}, {n}] ; [v * {n} for v in {l}] ; sorted({w}) ; ({w} + {w})",
    ),
    "r": ("s.units[0] ; unit ; s.units[-1]", "s.units[{k} % 3] ; weakest(s)"),  # a record
    "u": (  # one of numpy's whole numbers
        "SMALL[1] ; BYTES[1] ; array[0]",
        """SMALL[{k}] ; BYTES[{k}] ; {a}[{k}] ; ({u} + {i}) ; ({u} * {u}) ; ({u} - {u}) ; (-{u})
        ({u} // {d}) ; ({u} % {d}) ; (({u} > 0) + ({u} > 1)) ; (~({u} > {i})) ; ({u} >> {k})""",
    ),
    "a": (  # a numpy array of four
        "array ; np.arange(4) ; np.array(s.row, np.int64)",
        """({a} + {a}) ; ({a} * {i}) ; ({a} % 3) ; np.abs({a}) ; np.sort({a}) ; {a}[::-1]
        np.cumsum({a}) ; np.maximum({a}, {i}) ; np.where({a} > {i}, {a}, 0) ; SMALL ; {a}.copy()
        np.argsort({a}, kind="stable")""",
    ),
}
_STATEMENTS = _forms(
    """s.said.append({n}) ; s.said.append({i}) ; s.said.append({b}) ; s.said.append({i} % 1009)
    s.said.extend({l}) ; s.said.extend({w}) ; s.said.append({n}) ; s.said.append({b})
    i = {i} ; j = {i} % 100 ; i += {i} ; x = {n} ; y += {n} ; x *= {n} ; p = {b} ; last = {o}
    i, j = j, {i} ; s.n = {i} ; s.n -= {i} ; s.big = {i} ; s.share = float({n}) ; s.n = {n}
    s.flag = {b} ; s.flag += 1 ; s.phase = {t} ; s.word = {t} ; s.colour = Colour({k} % 3)
    s.row[{k}] = {i} ; s.row[-1] += {i} ; s.coins[{i} % 5 - 1] = {i} ; {r}.hp += {i} ; unit = {r}
    s.row[{k}], s.row[{k}] = s.row[{k}], {i} ; s.row = [{i}, {i}, 0, {i}] ; s.row.sort()
    {m}.append({i}) ; {m}.append({i}) ; {m}.extend({l}) ; {m}.insert({i}, {i}) ; {m}.reverse()
    s.said.append({m}.pop()) ; {m}.pop({k} - 2) ; {m}.remove({m}[0]) ; {m}.sort() ; {m}[-1] = {i}
    {m}.sort(key=lambda v: -v % 4, reverse={b}) ; del {m}[{k}] ; {m}[{k}] += {i} ; {m}[:] = {l}
    push({m}, {i}, times={k}) ; s.other.clear() ; s.hand += {l} ; xs += {l} ; xs = {f} ; ys = xs
    s.hand = {f} ; s.other = {f} ; s.piles[{k} % 2] = {f} ; {r}.bag = {f} ; s.hand = xs
    s.hand, s.other = s.other, s.hand ; s.hand, s.other = s.other, [] ; s.other = {m}
    s.piles[0], s.piles[{k} % 2] = s.piles[{k} % 2], s.piles[0] ; i = recycle(s) ; alias = {m}
    ws[{k}] = {n} ; ws[{k}] += {n} ; ws.append({n}) ; ws.sort() ; seen.add({i}) ; seen.discard({i})
    counts[{k}] = counts.get({k}, 0) + {i} ; array[{k}] = {n} ; array += {a}
    array[1:] = array[:-1] ; s.said.append({u}) ; late = {i} ; assert {b} or {b} or {b}"""
)
_BLOCKS = _forms(
    """if {b}: ; if {n}: ; if {o} is not None: ; if {l}: ; for j in {m}: ; for i in range({i} % 5):
    for j in {l}: ; for i, j in enumerate({m}): ; for unit in s.units: ; for x in {w}:
    for j in reversed({m}): ; while {b}: ; for i, j in counts.items(): ; for alias in s.piles:"""
)
# How each variable starts, in the programs that use it. `late` starts unset.
_VARIABLES = {
    "i": "s.n",
    "j": "3",
    "x": "0",
    "y": "s.share",
    "p": "False",
    "last": "None",
    "xs": "[4, 0, s.n, 2]",
    "ys": "[False] * 4",
    "ws": "[0] * 4",
    "alias": "s.other",
    "unit": "s.units[1]",
    "seen": "{2}",
    "counts": "{}",
    "array": "np.array([3, -1, 4, s.n])",
    "fuel": "8",
}
_SHOWN = {"i": "append", "x": "append", "y": "append", "late": "append"}
_SHOWN |= {"xs": "extend", "ys": "extend", "ws": "extend", "alias": "extend"}
_FORMS = {kind: tuple(map(_forms, forms)) for kind, forms in _EXPRESSIONS.items()}


class _Writer:
    def __init__(self, dice):
        self.dice = dice

    def filled(self, form, depth):
        holes = re.sub(r"(?<!{){(\w)}", lambda hole: self.expression(hole[1], depth), form)
        return holes.replace("{{", "{").replace("}}", "}")

    def expression(self, kind, depth):
        simple, compound = _FORMS[kind]
        goes_deeper = self.dice.randrange(4) < depth
        return self.filled(self.dice.choice(compound if goes_deeper else simple), depth - 1)

    def statements(self, most, nesting, in_loop):
        count = self.dice.randint(1, most)
        return "\n".join(self.statement(nesting, in_loop) for _ in range(count))

    def statement(self, nesting, in_loop):
        shape = self.dice.randrange(10)
        if shape == 9 and nesting:
            return f"if {self.expression('b', 2)}: " + self.dice.choice(
                ["break", "continue"] if in_loop else ["return"]
            )
        if shape < 7 or nesting == 2:
            return self.filled(self.dice.choice(_STATEMENTS), 3)
        head = self.filled(self.dice.choice(_BLOCKS), 2)
        loops = not head.startswith("if")
        body = self.statements(3, nesting + 1, in_loop or loops)
        if loops:
            body = f"fuel -= 1\nif fuel < 0: break\n{body}"
        block = f"{head}\n{textwrap.indent(body, '    ')}"
        if self.dice.randrange(4) == 3:
            block += f"\nelse:\n{textwrap.indent(self.statements(2, nesting + 1, in_loop), '    ')}"
        return block

    def program(self):
        body = self.statements(3, 0, False) + "\n" + self.statements(2, 0, False)
        used = set(re.findall(r"(?<![.\w])\w+", body))
        opening = [f"{name} = {start}" for name, start in _VARIABLES.items() if name in used]
        ending = [f"s.said.{show}({name})" for name, show in _SHOWN.items() if name in used]
        return "\n".join([*opening, body, *ending])


# With true randomness, all forms are equally likely. Hypothesis' own favours the first of each.
programs = st.randoms(use_true_random=True).map(lambda dice: _Writer(dice).program())
