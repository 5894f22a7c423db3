"""Turning generators such as `sum(x for x in row)`, which numba refuses, into lists."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

# These read every item before they do anything else, so a list changes nothing.
_EAGER = ("sum", "min", "max", "sorted", "list")
# These stop at the first item that settles the answer. Later ones might fail or throw dice, so
# the list skips them: `_open` is a list that is emptied once the answer is known.
_LAZY = {
    "any": "len([0 for _open in [[0]] if _open if ITEM if _open.pop() == 0]) > 0",
    "all": "len([0 for _open in [[0]] if _open if not ITEM if _open.pop() == 0]) == 0",
}


def without_generators(function: FunctionType) -> CodeType:
    """The function's code, rewritten from its source if that is still what it was made from."""
    code = function.__code__
    if not any(each.co_name == "<genexpr>" for each in _within(code)):
        return code
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    own = frozenset({*function.__globals__, *code.co_freevars})
    own |= {name for each in _within(code) for name in (*each.co_varnames, *each.co_cellvars)}
    return _rewritten(source, code.co_filename, own & {*_EAGER, *_LAZY}).get(code, code)


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _within(constant)


@lru_cache(8)
def _rewritten(source: str, file: str, shadowed: frozenset[str]) -> dict[CodeType, CodeType]:
    """For each function in the source, its code without generators."""

    def functions(tree: ast.Module) -> list[CodeType]:
        found = _within(compile(tree, file, "exec", dont_inherit=True))
        return [each for each in found if each.co_name[0] != "<" or each.co_name == "<lambda>"]

    try:
        before = functions(ast.parse(source))
        after = functions(_Rewriter(shadowed).visit(ast.parse(source)))
    except (SyntaxError, ValueError):  # the file has changed since it was loaded
        return {}
    return dict(zip(before, after, strict=True))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, shadowed: frozenset[str]) -> None:
        self.shadowed = shadowed

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        generator = node.args[0] if node.args else None
        if not isinstance(generator, ast.GeneratorExp) or name in self.shadowed:
            return node
        if name in _EAGER:
            node.args[0] = ast.copy_location(
                ast.ListComp(generator.elt, generator.generators), node
            )
        return _lazily(name, generator) if name in _LAZY else node


def _lazily(name: str, generator: ast.GeneratorExp) -> ast.expr:
    result = ast.parse(_LAZY[name], mode="eval").body
    for part in ast.walk(result):
        ast.copy_location(part, generator)
    listed = next(part for part in ast.walk(result) if isinstance(part, ast.ListComp))
    still_open, settles, close = listed.generators[0].ifs
    if isinstance(settles, ast.UnaryOp):
        settles.operand = generator.elt
    for loop in generator.generators:
        loop.ifs.insert(0, still_open)
    generator.generators[-1].ifs += [settles if name == "all" else generator.elt, close]
    listed.generators[0].ifs = []
    listed.generators += generator.generators
    return result
