"""Where the text of a function may be found. The compiler reads that, not its bytecode."""

import linecache
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from types import CodeType, FunctionType

from simbalance.engine.libraries import is_shipped_file

_REMEMBERED: defaultdict[str, dict[str, None]] = defaultdict(dict)


def remember(file: str, text: str) -> None:
    """Keep a text that code was made from, since the file may change, or be on another machine."""
    _REMEMBERED[file][text] = None


def candidate_texts(function: FunctionType) -> Iterator[str]:
    """Texts that may hold its source, the likeliest first."""
    file = function.__code__.co_filename
    yield from reversed(list(_REMEMBERED.get(file, ())))
    for _ in range(2):  # as it was first read, then as it is now
        yield "".join(linecache.getlines(file, function.__globals__))
        linecache.checkcache(file)
    if file == "<string>":  # as in `python -c TEXT`
        yield from (text for flag, text in pairwise(sys.orig_argv) if flag.endswith("c"))


def texts_of(functions: Iterable[FunctionType]) -> list[tuple[str, str]]:
    """What another process must `remember` to compile the functions of a script or a notebook."""
    by_file = {function.__code__.co_filename: function for function in functions}
    own = {file: function for file, function in by_file.items() if not is_shipped_file(file)}
    found = ((file, text) for file, function in own.items() for text in candidate_texts(function))
    return list(dict.fromkeys(found))


def codes_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)
