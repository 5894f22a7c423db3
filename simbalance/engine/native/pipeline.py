"""numba's compiler passes for one function, with some of our own and without machine code."""

import dis
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, compiler, errors, ir, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import IRProcessing

from simbalance.engine.native import everyday  # noqa: F401  (it registers itself with numba)
from simbalance.engine.native.guards import Guards
from simbalance.engine.native.intrinsics import ON_STACK
from simbalance.engine.native.types import ArrayType, RecordType, can_store


class Collector(JITCodeLibrary):
    """Keeps lowered code as it is. Optimising each helper apart takes several times as long."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.modules: list[Any] = []
        self.holds_addresses = False

    def add_ir_module(self, module: Any) -> None:
        self.holds_addresses |= any(name.startswith("numba.dynamic") for name in module.globals)
        self.modules.append(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    @property
    def needed_libraries(self) -> list[Any]:
        return list(self._linking_libraries)

    @property
    def has_dynamic_globals(self) -> bool:
        return False


@register_pass(mutates_CFG=True, analysis_only=False)
class _DropErrorMessages(FunctionPass):
    """Compiled code only reports that it failed, so a `raise` may word its message freely."""

    _name = "simbalance_drop_error_messages"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if _catches(state.func_id.func):
            raise errors.TypingError("try and with are not compiled", loc=state.func_ir.loc)
        for block in state.func_ir.blocks.values():
            if isinstance(block.terminator, ir.Raise):
                arguments = [
                    each for each in block.find_insts(ir.Assign) if isinstance(each.value, ir.Arg)
                ]
                block.body = [*arguments, ir.StaticRaise(RuntimeError, None, block.terminator.loc)]
        return True


def _catches(function: Any) -> bool:
    return any(each.opname == "PUSH_EXC_INFO" for each in dis.get_instructions(function))


@register_pass(mutates_CFG=False, analysis_only=True)
class _MatchInterpreter(FunctionPass):
    """Refuses what would compile, but then behave otherwise than it does interpreted."""

    _name = "simbalance_match_interpreter"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        typemap = state.typemap
        statements = [each for block in state.func_ir.blocks.values() for each in block.body]
        uses_stack = any(
            isinstance(getattr(each, "value", None), ir.Global | ir.FreeVar)
            and any(each.value.value is twin for twin in ON_STACK)
            for each in statements
        )
        for each in statements:
            if problem := _problem(each, typemap, uses_stack):
                raise errors.TypingError(problem, loc=each.loc)
        return False


def _problem(statement: Any, typemap: Any, uses_stack: bool) -> str | None:
    if isinstance(statement, ir.Print):
        return "print is not compiled"
    if isinstance(statement, ir.SetAttr):
        record = typemap[statement.target.name]
        if isinstance(record, RecordType):
            field = record.layout.fields.get(statement.attr)
            value = typemap[statement.value.name]
            if record.readonly or not field or not can_store(field.layout, value):
                return f'"{statement.attr}" cannot be set to a value of type {value}'
    if uses_stack and isinstance(statement, ir.Return) and _refers(typemap[statement.value.name]):
        return "a function that makes a copy or a scratch array cannot return an array or record"
    if uses_stack and isinstance(statement, ir.Assign):
        kind, value = typemap[statement.target.name], statement.value
        merged = isinstance(value, ir.Expr) and value.op == "phi"
        carried = merged and ir.UNDEFINED not in value.incoming_values
        if (carried and _refers(kind)) or (isinstance(kind, types.List) and _refers(kind.dtype)):
            return "copies and scratch arrays cannot change names or go in a list: use .copy_from"
    return None


def _refers(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(_refers, kind))
    return isinstance(kind, RecordType | ArrayType) and not kind.readonly


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        first = next(index for index, (each, _) in enumerate(passes.passes) if each is IRProcessing)
        passes.passes.insert(first, (_DropErrorMessages, "drop error messages"))
        passes.add_pass_after(Guards, _DropErrorMessages)
        passes.add_pass_after(_MatchInterpreter, NopythonTypeInference)
        passes.finalize()
        return [passes]
