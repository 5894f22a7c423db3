"""Running a program on plain objects, interpreted and compiled, and holding it to the rule.

The rule: it gives CPython's result, or it runs interpreted, or it is refused at one of its lines.
"""

import itertools
import textwrap
import traceback
import warnings
from enum import Enum
from functools import cache
from typing import NamedTuple

from simbalance.engine import sources
from simbalance.engine.model.records import clone
from simbalance.engine.model.sharing import SharedList, as_a_step
from simbalance.engine.native import machine
from simbalance.engine.native.compiler import assembly_of
from simbalance.engine.native.unit import Entry, NotCompilable, ObjectCode, Unit
from simbalance.errors import InputError
from tests.engine.differential import world

_NUMBERS = itertools.count()
# What a state may refuse where plain objects would go on, by the words of its error.
_LIMITS_OF_A_STATE = (
    "is too large for its field",
    "is not a whole number",
    "is not a number",
    "is not True or False",
    "declare a larger Size",
    "write x[-1] itself",
    "always has",
    "is not a choice here",
)
_start = cache(world.real_state)


class Outcome(Enum):
    COMPILED = "compiled code gave CPython's result"
    RAISES = "it raises in CPython, and in both other ways"
    GAVE_UP = "compiled code left it to the interpreter, which gave CPython's result"
    INTERPRETED = "it did not compile, and the interpreter gave CPython's result"
    REFUSED = "it was refused at a line"


class Outcomes(NamedTuple):
    compiled: bool
    by_position: list[Outcome]


class Program:
    """`body` is that of a function of the state `s`. Its first line is line 2."""

    def __init__(self, body, file=None):
        self.text = "def program(s):\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ")
        self.file = file or f"program_{next(_NUMBERS)}.py"
        sources.remember(self.file, self.text)
        names = dict(vars(world))
        with warnings.catch_warnings(action="ignore"):
            exec(compile(self.text, self.file, "exec"), names)
        self.function = names["program"]

    def compiled(self, optimise=True):
        entry = Entry(f"program_{next(_NUMBERS)}", self.function, (world.GAME.layout,), None)
        assembly = assembly_of(Unit(entry.symbol, (entry,), checked=True))
        data = machine.machine_code(assembly.text, draft=not optimise)
        code = ObjectCode(data, assembly.texts, assembly.replaced)
        return machine.caller(entry, machine.load(code, (entry,), {})[entry.symbol])


def attempt(function, state):
    """What it leaves in the state, or its error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            function(state)
        return world.contents(state)
    except Exception as error:
        return error


def run_compiled(native, seed):
    return attempt(native, clone(_start(seed)))


def outcomes(program, seeds, optimise=True):
    """The outcome from each position. It fails the test on any that the rule does not allow."""
    try:
        native = program.compiled(optimise)
    except NotCompilable as refusal:
        native = None
        assert all(problem.file in (program.file, world.__file__) for problem in refusal.problems)
    except InputError as refusal:
        assert ", line " in str(refusal)
        return Outcomes(False, [Outcome.REFUSED] * len(seeds))
    return Outcomes(native is not None, [_outcome(program, native, seed) for seed in seeds])


def _outcome(program, native, seed):
    expected = attempt(program.function, world.plain_state(seed))
    interpreted = attempt(lambda s: as_a_step(program.function, s), clone(_start(seed)))
    compiled = run_compiled(native, seed) if native else None
    story = f"from position {seed}:\n{program.text}\n"
    if isinstance(interpreted, Exception):
        assert native is None or isinstance(compiled, machine.NativeFault), (
            f"only interpreted code raises {interpreted!r} {story}"
        )
        if type(expected) is type(interpreted) and not _is_a_limit(interpreted, program):
            return Outcome.RAISES
        assert _is_a_limit(interpreted, program), f"{interpreted!r} for {expected!r} {story}"
        return Outcome.REFUSED
    assert interpreted == expected, f"interpreted code differs {story}"
    if native is None:
        return Outcome.INTERPRETED
    if isinstance(compiled, machine.GaveUp):
        assert compiled.place, f"compiled code gives up at no line {story}"
        return Outcome.GAVE_UP
    assert compiled == expected, f"compiled code differs {story}"
    return Outcome.COMPILED


def _is_a_limit(error, program):
    if isinstance(error, SharedList):
        return error.place[0] in (program.file, world.__file__)
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    return program.file in files and any(words in str(error) for words in _LIMITS_OF_A_STATE)
