"""Loading object code into this process, and calling it."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from simbalance.engine.model.layout import Scalar, Sequence
from simbalance.engine.model.records import Pile, address_of, capacity
from simbalance.engine.native.unit import Entry, ObjectCode

# numba's calling convention: a status comes back, and the result goes through a pointer.
_FINE = (0, -2)
FAILED = -1
_ENGINES: list[Any] = []  # they own the loaded code


class NativeFault(Exception):
    """Compiled code raised an error. Running the same step interpreted tells which."""


def processor() -> tuple[str, str, str]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = processor()
    target = llvm.Target.from_triple(triple)
    # The relocation and code models that numba itself uses for each kind of processor.
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        cpu=cpu, features=features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
    )


@cache
def _start_numba_runtime() -> None:
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    cpu_target.target_context.refresh()
    rtsys.initialize(cpu_target.target_context)


def load(code: ObjectCode, entries: tuple[Entry, ...]) -> dict[str, int]:
    """Load the code, offer its entries to code that is loaded later, and give their addresses."""
    if code.needs_numba:
        _start_numba_runtime()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
    engine.finalize_object()
    _ENGINES.append(engine)
    addresses = {entry.symbol: engine.get_function_address(entry.symbol) for entry in entries}
    for symbol, address in addresses.items():
        llvm.add_symbol(symbol, address)
    return addresses


def prototype(entry_arguments: int) -> Any:
    """The C type of a compiled function whose arguments are all integers or addresses."""
    return ctypes.CFUNCTYPE(
        ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * entry_arguments
    )


def caller(entry: Entry, address: int) -> Callable[..., Any]:
    """A Python function that takes the views which `entry.function` takes. It frees the GIL."""
    words = sum(2 if isinstance(each, Sequence) else 1 for each in entry.arguments)
    native = prototype(words)(address)
    kind = entry.result.kind if entry.result else None
    result_type: Any = {"float": ctypes.c_double, "bool": ctypes.c_bool}.get(
        str(kind), ctypes.c_int64
    )

    def call(*views: Any) -> Any:
        arguments: list[int] = []
        for layout, view in zip(entry.arguments, views, strict=True):
            arguments.append(view if isinstance(layout, Scalar) else address_of(view))
            if isinstance(view, Pile):
                arguments.append(capacity(view))
        result, error = ctypes.c_int64(), ctypes.c_void_p()
        if native(ctypes.byref(result), ctypes.byref(error), *arguments) not in _FINE:
            raise NativeFault
        return result_type.from_buffer(result).value if kind else None

    return call
