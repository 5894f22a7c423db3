"""The list of functions that compiled code may call without compiling their source."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from simbalance.engine.native.values.code import Value
from simbalance.engine.native.values.kinds import Unsupported

T = TypeVar("T")
Twin = Callable[..., Value]

# By the identity of the Python function. A twin takes the scope, and then the call's arguments:
# as values or, for those that loop over a generator or only read a list, as source.
ON_VALUES: dict[int, Twin] = {}
ON_SOURCE: dict[int, Twin] = {}

signature_of = cache(inspect.signature)


def twin(*originals: object, on_source: bool = False) -> Callable[[Twin], Twin]:
    def register(definition: Twin) -> Twin:
        for original in originals:
            (ON_SOURCE if on_source else ON_VALUES)[id(original)] = definition
        return definition

    return register


def apply(definition: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
    try:
        signature_of(definition).bind(*arguments, **keywords)
    except TypeError:
        raise Unsupported("this call does not compile with these arguments") from None
    return definition(*arguments, **keywords)
