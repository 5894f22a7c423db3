"""Writing a unit's functions as LLVM's assembly."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType

from simbalance.engine.model.layout import Scalar, Sequence
from simbalance.engine.native.library.primitives import result_of
from simbalance.engine.native.syntax.compiled import Compiled
from simbalance.engine.native.syntax.functions import Build, Function
from simbalance.engine.native.syntax.reuse import Earlier, keepsake
from simbalance.engine.native.syntax.scope import Hints, Unknown
from simbalance.engine.native.unit import (
    Assembly,
    CompilerError,
    Entry,
    NotCompilable,
    Unit,
)
from simbalance.engine.native.values import heap, records
from simbalance.engine.native.values.code import PREAMBLE, Unreachable, Value
from simbalance.engine.native.values.kinds import INT, Unsupported, View
from simbalance.errors import InputError

_LOCK = threading.Lock()
_RECURSION_LIMIT = 20_000  # each call in the rules takes some dozens of the compiler's


def assembly_of(unit: Unit, earlier: bytes = b"") -> Assembly:
    """Raises `NotCompilable` for the user's problems, and `CompilerError` for our own."""
    with _LOCK, _deep_recursion():
        try:
            build = Build(unit, Earlier(unit, earlier))
            entries = [_exported(build, entry) for entry in unit.entries]
            seen: set[Compiled] = set()
            functions = [function for entry in entries for function in entry.reachable(seen)]
            if problems := [problem for function in functions for problem in function.problems]:
                raise NotCompilable.of(problems)
            bodies = "\n".join(dict.fromkeys(function.text for function in functions))
            shared = build.module.shared(bodies)
            homes = {home for entry in entries for home in entry.replaced if isinstance(home, str)}
        except (NotCompilable, InputError):
            raise
        except Exception as error:
            raise CompilerError.of(error) from error
    text = "\n".join([PREAMBLE, *shared.values(), heap.RUNTIME, bodies])
    texts = {word for function in functions for word in function.texts}
    kept = keepsake((function for function in functions if function.symbol), shared)
    return Assembly(text, sorted(texts), sorted(homes), kept)


@contextmanager
def _deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def _exported(build: Build, entry: Entry) -> Compiled:
    """The entry as other code calls it: with whole words, and leaving no memory behind."""
    assert isinstance(entry.function, FunctionType)
    code = Function(build, build.definition_of(entry.function), Hints(), build.unit.checked)
    words, arguments = [], []
    for number, layout in enumerate(entry.arguments):
        name = f"%a{number}"
        if isinstance(layout, Sequence):
            frozen = layout.length == "span"
            python = tuple if frozen else list
            kind = View(layout.cls, layout.item, INT, frozen, python=python)
            words += [f"ptr {name}", f"i64 {name}.size"]
            arguments.append(records.view(code, kind, name, f"{name}.size"))
        else:
            arguments.append(
                Value(INT if isinstance(layout, Scalar) else records.kind_of(layout), name)
            )
            words.append(arguments[-1].typed)
    try:
        result = code.call(entry.function, arguments, {})
        code.store(result_of(code, entry, result).typed, "%result")
        code.do("ret i32 0")
    except Unsupported as problem:
        code.problems.append(problem)
        code.lay_blame()
        if code.outcome.complaint:
            raise
    except (Unknown, Unreachable):
        pass
    parameters = ", ".join(["ptr noalias %result", "ptr noalias %context", *words])
    code.outcome.replaced, code.outcome.texts = frozenset(code.replaced), frozenset(code.texts)
    code.outcome.text = f"""
define internal i32 @{entry.symbol}.body({parameters}) alwaysinline {{
{code.text()}
}}
define i32 @{entry.symbol}({parameters}) nounwind {{
  %mark = call ptr @heap_mark(ptr %context)
  %status = call i32 @{entry.symbol}.body({parameters})
  {"call void @heap_release(ptr %context, ptr %mark)" if _takes_memory(code.outcome) else ""}
  ret i32 %status
}}"""
    return code.outcome


def _takes_memory(entry: Compiled) -> bool:
    return any(function.takes_memory for function in entry.reachable(set()))
