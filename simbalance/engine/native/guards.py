"""Checks for what would otherwise give an arbitrary number where Python gives another, or fails.

They are: a variable read before it is set, a shift outside 0 to 63, and a whole number to a
negative power. Like the checks of indexes, they are left out of the shipped games.
"""

import operator
from typing import Any

from numba.core import analysis, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic

from simbalance.engine.native.types import I64, fail_if


def _within(low: int, high: int) -> Any:
    """An intrinsic that fails if both operands are whole and the right one is out of range."""

    def guard(typing: Any, left: Any, right: Any) -> Any:
        def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            if all(isinstance(each, types.Integer | types.Boolean) for each in sig.args):
                above = builder.sub(
                    context.cast(builder, args[1], sig.args[1], types.int64), I64(low)
                )
                fail_if(context, builder, builder.icmp_unsigned(">", above, I64(high - low)))
            return context.get_dummy_value()

        return types.none(left, right), codegen

    return intrinsic(guard)


_IS_SET, _SHIFT, _POWER = _within(1, 1), _within(0, 63), _within(0, 2**62)
_GUARDS = {operator.lshift: _SHIFT, operator.rshift: _SHIFT, operator.pow: _POWER}


@register_pass(mutates_CFG=True, analysis_only=False)
class Guards(FunctionPass):
    _name = "simbalance_guards"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if not state.flags.boundscheck:
            return False
        blocks = state.func_ir.blocks
        first = blocks[min(blocks)]
        flags = {
            name: first.scope.redefine(f"set_{name}", first.loc) for name in _maybe_unset(state)
        }
        for block in blocks.values():
            block.body = [new for old in block.body for new in _guarded(old, flags, block.scope)]
        first.body[:0] = [_set(flag, False) for flag in flags.values()]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


def _maybe_unset(state: Any) -> list[str]:
    """The variables that some path reads before it sets them."""
    blocks, code = state.func_ir.blocks, state.func_id.code
    uses = analysis.compute_use_defs(blocks)
    needed = {label: uses.usemap[label] & set(code.co_varnames) for label in blocks}
    growing = True
    while growing:
        growing = False
        for label, block in blocks.items():
            for target in block.terminator.get_targets():
                more = needed[target] - uses.defmap[label] - needed[label]
                needed[label] |= more
                growing |= bool(more)
    return sorted(needed[min(blocks)])


def _set(flag: Any, value: bool) -> Any:
    return ir.Assign(ir.Const(value, flag.loc), flag, flag.loc)


def _guarded(statement: Any, flags: dict[str, Any], scope: Any) -> list[Any]:
    def call(guard: Any, *operands: Any) -> list[Any]:
        place = statement.loc
        function, result = scope.make_temp(place), scope.make_temp(place)
        return [
            ir.Assign(ir.Global("guard", guard, place), function, place),
            ir.Assign(ir.Expr.call(function, operands, (), place), result, place),
        ]

    assigns = isinstance(statement, ir.Assign)
    source = statement.value if assigns else statement
    read = [source] if isinstance(source, ir.Var) else getattr(source, "list_vars", list)()
    body = []
    for flag in (flags[each.name] for each in read if each.name in flags):
        body += call(_IS_SET, flag, flag)
    if isinstance(source, ir.Expr) and source.op in ("binop", "inplace_binop"):
        operation = source.fn if source.op == "binop" else source.immutable_fn
        if operation in _GUARDS:
            body += call(_GUARDS[operation], source.lhs, source.rhs)
    body.append(statement)
    if assigns and statement.target.name in flags:
        body.append(_set(flags[statement.target.name], True))
    return body
