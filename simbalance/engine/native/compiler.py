"""Compiling a unit: each function is lowered once for each use, then all are optimised as one."""

import inspect
import re
import warnings
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, compiler, errors, imputils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing import signature
from numba.core.typing.templates import fold_arguments
from numba.extending import models, register_model

from simbalance.engine.model.hooks import Hook
from simbalance.engine.model.layout import Sequence
from simbalance.engine.native import types as our_types
from simbalance.engine.native.binding import Binder
from simbalance.engine.native.causes import explain
from simbalance.engine.native.machine import target_machine
from simbalance.engine.native.pipeline import Collector, Pipeline
from simbalance.engine.native.unit import Entry, NotCompilable, ObjectCode, Unit

_LIBM = re.compile(r"(a?(sin|cos|tan)h?|atan2|exp2?|expm1|log(2|10|1p)?|pow|fmod|erfc?|mem\w+)f?")


@dataclass(frozen=True, eq=False)
class _Lowered:
    symbol: str
    arguments: tuple[Any, ...]
    result: Any

    def call(self, context: Any, builder: Any, sig: Any, args: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(self.result, self.arguments)
        function = cgutils.get_or_insert_function(builder.module, kind, self.symbol)
        status, result = convention.call_function(
            builder, function, self.result, self.arguments, args
        )
        our_types.fail_if(context, builder, status.is_error)
        return imputils.fix_returning_optional(context, builder, sig, status, result)


class _PlainFunction(types.Callable, types.Opaque):
    """A function or hook, compiled when a call shows the types of its arguments."""

    def __init__(self, build: "_Build", function: FunctionType | Hook) -> None:
        self.build, self.function = build, function
        super().__init__(getattr(function, "__name__", "hook"))

    @property
    def key(self) -> object:
        return self.build, self.function

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return self.build.call_signature(self, self.function, args, kws)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        return self.build.lowered_for[self, sig.args]


class _Method(types.BoundFunction):
    """Its value is the receiver, which numba passes as the first argument."""

    def __init__(self, build: "_Build", function: FunctionType, receiver: Any) -> None:
        self.build, self.function, self.this = build, function, receiver
        types.Opaque.__init__(self, f"{receiver}.{function.__name__}")

    @property
    def key(self) -> object:
        return self.build, self.function, self.this

    def unify(self, context: Any, other: Any) -> None:
        return None

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return self.build.call_signature(self, self.function, (self.this, *args), kws).as_method()

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        return self.build.lowered_for[self, sig.args]


register_model(_PlainFunction)(models.OpaqueModel)


@register_model(_Method)
class _MethodModel(models.ProxyModel):
    def __init__(self, manager: Any, fe_type: _Method) -> None:
        super().__init__(manager, fe_type)
        self._proxied_model = manager.lookup(fe_type.this)


def _general(kind: Any) -> Any:
    """One type for all integers, so that a helper is compiled once and not for each literal."""
    if isinstance(kind, types.Integer):
        return types.int64
    return kind if isinstance(kind, types.StringLiteral) else types.unliteral(kind)


def _entry_types(entry: Entry) -> tuple[tuple[Any, ...], Any]:
    arguments = tuple(
        our_types.type_of(each, isinstance(each, Sequence) and each.length == "span")
        for each in entry.arguments
    )
    return arguments, our_types.type_of(entry.result) if entry.result else types.none


class _Build:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.context = cpu_target.target_context
        self.binder = Binder(lambda function: _PlainFunction(self, function))
        self.bound = cache(self.binder.bind)
        self.library = Collector(self.context.codegen(), "simbalance")
        self.done: dict[tuple[object, tuple[Any, ...]], _Lowered | NotCompilable] = {}
        self.lowered_for: dict[tuple[Any, tuple[Any, ...]], _Lowered] = {}
        self.stack: list[FunctionType] = []
        self.failures: list[NotCompilable] = []
        for function, entry in unit.provided.items():
            lowered = _Lowered(entry.symbol, *_entry_types(entry))
            self.done[function, lowered.arguments] = self._register(lowered)

    def _register(self, lowered: _Lowered) -> _Lowered:
        self.context.insert_func_defn([(lowered.call, lowered, lowered.arguments)])
        return lowered

    def call_signature(self, callee: Any, function: Any, args: Any, kws: Any) -> Any:
        if isinstance(function, Hook):
            function = args[0].layout.hooks[function.name]
        if not isinstance(function, FunctionType):
            raise errors.TypingError(f"{function!r} is not a plain function")
        if function in self.stack:
            raise errors.TypingError(f"{function.__name__} calls itself; a loop would compile")
        python_signature = inspect.signature(function, follow_wrapped=False)
        typing = cpu_target.typing_context
        arguments = fold_arguments(
            python_signature,
            args,
            dict(kws),
            lambda index, parameter, kind: _general(kind),
            lambda index, parameter, default: _general(typing.resolve_value_type(_plain(default))),
            lambda index, parameter, kinds: types.StarArgTuple(kinds),
        )
        try:
            lowered = self.lower(function, tuple(arguments))
        except NotCompilable as failure:
            # Type inference may yet try other types, so this is only noted for now.
            self.failures.append(failure)
            raise errors.TypingError(f"failure {len(self.failures) - 1} of simbalance") from None
        self.lowered_for[callee, lowered.arguments] = lowered
        return signature(lowered.result, *lowered.arguments).replace(pysig=python_signature)

    def lower(self, function: FunctionType, arguments: tuple[Any, ...], result: Any = None) -> Any:
        key = (function, arguments)
        if key not in self.done or (result and getattr(self.done[key], "result", None) != result):
            self.stack.append(function)
            try:
                self.done[key] = self._lower(function, arguments, result)
            except Exception as error:
                inner = re.search(r"failure (\d+) of simbalance", str(error))
                callee = self.failures[int(inner[1])] if inner else None
                self.done[key] = explain(function, error, callee)
            finally:
                self.stack.pop()
        if isinstance(outcome := self.done[key], NotCompilable):
            raise outcome
        return outcome

    def _lower(self, function: FunctionType, arguments: tuple[Any, ...], result: Any) -> _Lowered:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
        flags.boundscheck = self.unit.checked
        compiled = compiler.compile_extra(
            cpu_target.typing_context,
            self.context,
            self.bound(function),
            arguments,
            result,
            flags,
            locals={},
            library=self.library,
            pipeline_class=Pipeline,
        )
        symbol = compiled.fndesc.llvm_func_name
        return self._register(_Lowered(symbol, arguments, compiled.signature.return_type))

    def link(self) -> Any:
        """One LLVM module in which the entries alone can be seen from outside."""
        names = {}
        for entry in self.unit.entries:
            assert isinstance(entry.function, FunctionType)
            names[self.lower(entry.function, *_entry_types(entry)).symbol] = entry.symbol
        module, *others = self.library.modules
        for other in others:
            module.link_in(other)
        for library in dict.fromkeys([*self.library.needed_libraries, rtsys.library]):
            if library is not self.library:
                module.link_in(library._get_module_for_linking(), preserve=True)
        for (function, _), lowered in self.done.items():
            always = getattr(function, "inlined", None)
            if always is not None and isinstance(lowered, _Lowered):
                attribute = "alwaysinline" if always else "noinline"
                module.get_function(lowered.symbol).add_function_attribute(attribute)
        for value in [*module.functions, *module.global_variables]:
            if value.name in names:
                value.name = names[value.name]
            elif not value.is_declaration and not value.name.startswith("llvm."):
                value.linkage = "internal"
        return module


def _plain(default: object) -> object:
    return int(default) if isinstance(default, int) and not isinstance(default, bool) else default


def compile_unit(unit: Unit) -> ObjectCode:
    """Raises `NotCompilable` if numba cannot take some part of it."""
    with global_compiler_lock:
        return _compile(unit)


def _compile(unit: Unit) -> ObjectCode:
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    rtsys.initialize(cpu_target.target_context)
    build = _Build(unit)
    our_types.METHOD_TYPE.set(lambda function, receiver: _Method(build, function, receiver))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        module = build.link()
    module.verify()
    machine = target_machine()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = False, True
    options.inlining_threshold = 1_000  # four times the usual: rules are many small helpers
    for _ in range(2):  # the second round inlines what the first has made small
        passes = llvm.create_pass_builder(machine, options)
        passes.getModulePassManager().run(module, passes)
    provided = {entry.symbol for entry in unit.provided.values()}
    outside = [
        each.name
        for each in [*module.functions, *module.global_variables]
        if each.is_declaration and each.name not in provided and not each.name.startswith("llvm.")
    ]
    return ObjectCode(
        machine.emit_object(module),
        needs_numba=not all(_LIBM.fullmatch(name) for name in outside),
        portable=not build.library.holds_addresses
        and not any(each.has_dynamic_globals for each in build.library.needed_libraries),
    )
