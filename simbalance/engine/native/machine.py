"""Turning assembly into object code, loading that into this process, and calling it."""

import ctypes
from collections.abc import Callable, Mapping
from typing import Any

import llvmlite.binding as llvm

from simbalance.engine.model.layout import Scalar, Sequence
from simbalance.engine.model.records import Pile, address_of, capacity
from simbalance.engine.model.texts import text_number
from simbalance.engine.native.unit import CompilerError, Entry, ObjectCode

# A compiled function takes the addresses of its result and of a `Context`, and returns 0 or this.
FAILED = 1
DISAGREES = (
    "the compiled code failed where the interpreted code does not. That is a fault of "
    "simbalance's compiler, not of your code: please report it"
)
_ENGINES: list[Any] = []  # they own the loaded code


class NativeFault(Exception):
    """Compiled code raised an error. Running the same step interpreted tells which."""


class GaveUp(NativeFault):
    """Compiled code met something beyond it, so only the interpreter can tell the result.

    `place` is a name for the user's line that `places.find` understands.
    """

    def __init__(self, cause: str, place: str) -> None:
        super().__init__(cause, place)
        self.cause, self.place = cause, place


class Context(ctypes.Structure):
    """What the functions within one call from Python share."""

    _fields_ = (("cause", ctypes.c_char_p), ("place", ctypes.c_char_p), ("heap", ctypes.c_void_p))


def processor() -> tuple[str, str, str]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine(optimise: bool = True) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = processor()
    target = llvm.Target.from_triple(triple)
    # The relocation and code models that LLVM's JIT needs on each kind of processor.
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        cpu=cpu, features=features, opt=3 * optimise, reloc=reloc, codemodel="jitdefault", jit=True
    )


def machine_code(assembly: str, draft: bool) -> bytes:
    machine = target_machine(not draft)
    try:
        module = llvm.parse_assembly(assembly)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
    except RuntimeError as error:
        raise CompilerError.of(error) from error
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = False, True
    options.inlining_threshold = 1_000  # four times the usual: rules are many small helpers
    if draft:
        tidying = llvm.create_new_module_pass_manager()
        tidying.add_sroa_pass()
        tidying.add_instruction_combine_pass()
        tidying.add_simplify_cfg_pass()
        tidying.run(module, llvm.create_pass_builder(machine, options))
    else:
        for _ in range(2):  # the second round inlines what the first has made small
            passes = llvm.create_pass_builder(machine, options)
            passes.getModulePassManager().run(module, passes)
    data: bytes = machine.emit_object(module)
    return data


def load(
    code: ObjectCode, entries: tuple[Entry, ...], provided: Mapping[str, int]
) -> dict[str, int]:
    """Load the code, and give its entries' addresses. `provided` has those of what it calls.

    LLVM keeps one table of names for the whole process, so only one thread may load at a time.
    """
    for symbol, address in provided.items():
        llvm.add_symbol(symbol, address)
    for text in code.texts:
        text_number(text)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
    engine.finalize_object()
    _ENGINES.append(engine)
    return {entry.symbol: engine.get_function_address(entry.symbol) for entry in entries}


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
        result, context = ctypes.c_int64(), Context()
        if native(ctypes.byref(result), ctypes.byref(context), *arguments):
            if context.cause:
                raise GaveUp(context.cause.decode(), (context.place or b"").decode())
            raise NativeFault
        return result_type.from_buffer(result).value if kind else None

    return call
