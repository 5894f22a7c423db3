"""From numba's long error to the user's line and a short cause."""

import os
import re
import traceback
from pathlib import Path
from types import FunctionType

from simbalance.engine.native.unit import NotCompilable

_ENGINE = tuple(str(Path(__file__).parents[2] / folder) for folder in ("engine", "kit"))
_CAUSES = (
    (r"Untyped global name '(\w+)'.*GlobalChance", r"`\1` does not compile; use me.rng"),
    (r"GlobalChance", "`random` does not compile; use me.rng"),
    (r"Cannot capture the non-constant", "this lambda does not compile; write a loop"),
    (r"Cannot bind 'args=", "this call has the wrong number of arguments"),
    (r"Unknown attribute '(\w+)' of type Module", r"`.\1` of this module is not supported"),
    (r"Unknown attribute '(\w+)' of type (Uni)?Tuple", r"a global list cannot be changed by .\1"),
    (r"yield in a closure", "this generator does not compile; put square brackets round it"),
    (r"getiter with parameters \(Tuple", "a tuple mixes whole numbers and fractions; write 1.0"),
    (r"'constants' has no attribute '__call__'", "an enum cannot be called; use the number"),
    (r"Untyped global name '(\w+)'.*<class 'dict'>", r"`\1` is a dict of more than numbers"),
    (
        r"setitem\((dict|list)",
        r"a global \1 or a setting is changed; keep what changes in the state",
    ),
    (r"Untyped global name '(\w+)'.*<class '([\w.]+)'>", r"`\1` (a \2) is not supported"),
    (r"Unknown attribute '(\w+)' of type (\S+)", r"`.\1` of \2 is not supported"),
    (r"No implementation of function.*?>>> ([^\n]*)", r"\1 is not supported"),
    (r"Use of unsupported opcode \((\w+)\)", r"this construct (\1) is not supported"),
)


def explain(
    function: FunctionType, error: Exception, callee: NotCompilable | None
) -> NotCompilable:
    """Why `function` failed. A failure inside the engine is laid at the line that called it."""
    if os.environ.get("SIMBALANCE_TRACEBACK") and callee is None:
        traceback.print_exception(error, limit=-3)
    if callee and not callee.file.startswith(_ENGINE):
        return callee
    code = function.__code__
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    place = re.search(rf"{re.escape(Path(code.co_filename).name)}(?:\", line | \()(\d+)", text)
    line = int(place[1]) if place else code.co_firstlineno
    return NotCompilable(code.co_filename, line, callee.cause if callee else _cause(text))


def _cause(text: str) -> str:
    for pattern, cause in _CAUSES:
        if found := re.search(pattern, text, re.DOTALL):
            return found.expand(cause)
    lines = (line.strip() for line in text.splitlines())
    return next((line for line in lines if line and "mode pipeline" not in line), "unknown")[:160]
