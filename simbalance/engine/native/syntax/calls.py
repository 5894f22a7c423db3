"""Calls: finding what is called, and matching its arguments to its parameters."""

import ast
import inspect
from enum import Enum
from functools import cache, partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from simbalance.engine.fingerprint import is_global_chance
from simbalance.engine.libraries import is_engine_file, is_library
from simbalance.engine.model.hooks import Hook
from simbalance.engine.model.records import Record
from simbalance.engine.native.library import attributes, methods
from simbalance.engine.native.library.registry import ON_SOURCE, ON_VALUES, apply
from simbalance.engine.native.syntax.expressions import unpacked
from simbalance.engine.native.syntax.iteration import Given, only_in_loops, pack_tuple
from simbalance.engine.native.syntax.scope import Path, Scope, Unknown
from simbalance.engine.native.syntax.source import Definition, as_written, free_names, makes_calls
from simbalance.engine.native.values.code import Value
from simbalance.engine.native.values.constants import constant, is_named_tuple
from simbalance.engine.native.values.conversions import present
from simbalance.engine.native.values.kinds import (
    BOOL,
    UNKNOWN,
    Closure,
    Local,
    Method,
    OneOf,
    RecordOf,
    Unsupported,
)

_READ_ONLY_METHODS = ("count", "index")


def call_expression(scope: Scope, node: ast.Call) -> Value:
    held = len(scope.held)
    if isinstance(node.func, ast.Attribute):
        quiet = not makes_calls(*node.args, *node.keywords)
        owner = scope.evaluate(node.func.value, quiet and node.func.attr in _READ_ONLY_METHODS)
        function = attributes.get_attribute(scope, owner, node.func.attr)
    else:
        function = scope.evaluate(node.func)
    if any(keyword.arg is None for keyword in node.keywords):
        raise Unsupported("`**` does not compile; pass the arguments one by one")
    named = {str(keyword.arg): keyword.value for keyword in node.keywords}
    spreads = any(isinstance(argument, ast.Starred) for argument in node.args)
    if not spreads and (on_source := ON_SOURCE.get(id(function.constant))):
        return apply(on_source, scope, *node.args, **named)
    if isinstance(function.kind, Method) and methods.takes_items(function.kind):
        return apply(methods.extend, scope, scope.parts(function)[0], *node.args, **named)
    try:
        arguments = unpacked(scope, node.args)
    except (Unknown, Unsupported):
        if scope.is_settled and function.is_constant and not spreads:
            _find_more_problems(scope, function.constant, node)
        raise
    keywords = {name: scope.evaluate(value) for name, value in named.items()}
    del scope.held[held:]  # from here on, they are the callee's concern
    return call_value(scope, function, arguments, keywords)


def _find_more_problems(scope: Scope, function: Any, node: ast.Call) -> None:
    """One bad argument must not hide what is wrong with the others, or with the function."""

    def tried(argument: ast.expr) -> Value:
        with scope.despite_problems(lambda: ()):
            return scope.evaluate(argument)
        return Value(UNKNOWN)

    arguments = list(map(tried, node.args))
    keywords = {str(keyword.arg): tried(keyword.value) for keyword in node.keywords}
    is_plain = isinstance(function, FunctionType) and not is_library(function)
    with scope.despite_problems(lambda: ()):
        if is_plain and not is_engine_file(function.__code__.co_filename):
            scope.call(function, arguments, keywords)
        elif isinstance(function, BuiltinFunctionType) and id(function) not in ON_VALUES:
            raise Unsupported(_why_not(function))


def call_value(
    scope: Scope, function: Value, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    function = closed(scope, present(scope, function))
    kind = function.kind
    if isinstance(kind, Method):
        return methods.call(scope, scope.parts(function)[0], kind.name, arguments, keywords)
    if isinstance(kind, Closure):
        return scope.call(function, arguments, keywords)
    if not isinstance(kind, OneOf):
        raise Unsupported(f"{kind.words} cannot be called")
    if function.is_constant:
        return call_constant(scope, function.constant, arguments, keywords)
    name, ends = scope.temporary("called"), list[Path]()

    def call_option(option: Any) -> None:
        result = call_constant(scope, option, arguments, keywords)
        scope.names[name] = result

    for index, option in enumerate(kind.options[:-1]):
        chosen, other = scope.split(Value(BOOL, scope.op(f"icmp eq {function.typed}, {index}")))
        ends += scope.follow(chosen, partial(call_option, option))
        scope.meet(other)
    scope.meet(ends + scope.follow([scope.here()], partial(call_option, kind.options[-1])))
    return scope.take(name)


def call_constant(
    scope: Scope, thing: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    if on_values := ON_VALUES.get(id(thing)):
        return apply(on_values, scope, *arguments, **keywords)
    if on_source := ON_SOURCE.get(id(thing)):
        named = {name: Given(value) for name, value in keywords.items()}
        return apply(on_source, scope, *map(Given, arguments), **named)
    if isinstance(thing, Hook) and isinstance(state := arguments[0].kind, RecordOf):
        thing = state.layout.hooks[thing.name]
    if isinstance(thing, partial):
        given = {name: constant(scope.module, value) for name, value in thing.keywords.items()}
        first = [constant(scope.module, value) for value in thing.args]
        return call_constant(scope, thing.func, first + arguments, given | keywords)
    if isinstance(thing, MethodType) and not is_global_chance(thing):
        arguments = [constant(scope.module, thing.__self__), *arguments]
        thing = thing.__func__
    if isinstance(thing, FunctionType) and not is_library(thing) and not only_in_loops(thing):
        return scope.call(thing, arguments, keywords)
    if isinstance(thing, type) and issubclass(thing, Enum):
        return apply(attributes.member_with_value, scope, thing, *arguments, **keywords)
    if isinstance(thing, type) and is_named_tuple(thing):
        fields = bound(scope, inspect.signature(thing), thing.__name__, arguments, keywords)
        return pack_tuple(scope, fields, thing)
    raise Unsupported(_why_not(thing))


def _why_not(thing: Any) -> str:
    name = getattr(thing, "__name__", type(thing).__name__)
    if is_global_chance(thing):
        return "`random` does not compile; use me.rng"
    if thing is print:
        return "`print` does not compile; take it out, or watch a game with `simbalance replay`"
    if only_in_loops(thing):
        return f"`{name}` compiles only where it is looped over; put list() round it"
    if isinstance(thing, type) and issubclass(thing, Record):
        return f"{name} is not called: declare it as a field of the state"
    if isinstance(thing, type) and not is_library(thing):
        return f"making a {name} does not compile; use a Record in the state, or a NamedTuple"
    if hasattr(thing, "__wrapped__") and not is_library(thing.__wrapped__):
        return f"the decorator of `{name}` does not compile; take it off"
    return f"`{name}` is not among the functions that compile; work it out with a loop"


def closed(scope: Scope, value: Value, within: tuple[Local, ...] = ()) -> Value:
    """An inner function with the variables that it reads, which cannot change during a call."""
    if not isinstance(value.kind, Local):
        return value
    if value.kind in within:
        raise Unsupported("a function that calls itself does not compile; use a loop")
    node = value.kind.node
    names = tuple(sorted(free_names(node) & scope.local_names))
    captured = [closed(scope, scope.peek(name), (*within, value.kind)) for name in names]
    definition = Definition(node, scope.definition.owner, names)
    return scope.group(Closure(definition, tuple(part.kind for part in captured)), captured)


@cache
def signature_from_source(definition: Definition) -> inspect.Signature:
    arguments = definition.node.args
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
        raise Unsupported(f"{definition.name} compiles only with plain parameters")
    defaults: list[Any] = [inspect.Parameter.empty] * (
        len(arguments.args) - len(arguments.defaults)
    )
    for default in arguments.defaults:
        if not isinstance(default, ast.Constant):
            raise Unsupported(f"a default of {definition.name} is not a constant; pass it in")
        defaults.append(default.value)
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    return inspect.Signature(
        [
            inspect.Parameter(as_written(argument.arg), kind, default=default)
            for argument, default in zip(arguments.args, defaults, strict=True)
        ]
    )


def bound(
    scope: Scope,
    signature: inspect.Signature,
    name: str,
    arguments: list[Value],
    keywords: dict[str, Value],
) -> list[Value]:
    """A value for each parameter."""
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Unsupported(f"{name} is called wrongly: {error}") from None
    values = []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            raise Unsupported(f"`**` among the parameters of {name} does not compile")
        if parameter.kind is parameter.VAR_POSITIONAL:
            values.append(pack_tuple(scope, given.get(parameter.name, ())))
        elif parameter.name in given:
            values.append(closed(scope, given[parameter.name]))
        else:
            values.append(constant(scope.module, parameter.default))
    return values
