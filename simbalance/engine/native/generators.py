"""Turning generators and `key=lambda ...`, which numba refuses, into list comprehensions."""

import ast
import inspect
import linecache
from collections import defaultdict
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
# The place settles ties as Python does: the first wins.
_ROWS = "[(KEY, {}_place, NAME) for _place, NAME in enumerate(ITEMS)]"
_KEYED = {
    "min": f"min({_ROWS.format('')})[2]",
    "max": f"max({_ROWS.format('-')})[2]",
    "sorted": f"[_row[2] for _row in sorted({_ROWS.format('')})]",
}


def without_generators(function: FunctionType) -> CodeType:
    """The function's code, rewritten from its source if that is still what it was made from."""
    code = function.__code__
    if not any(each.co_name in ("<genexpr>", "<lambda>") for each in list(_within(code))[1:]):
        return code
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    own = frozenset({*function.__globals__, *code.co_freevars})
    own |= {name for each in _within(code) for name in (*each.co_varnames, *each.co_cellvars)}
    return _rewritten(source, code.co_filename, own & {*_EAGER, *_LAZY, "enumerate"}).get(
        code, code
    )


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _within(constant)


@lru_cache(8)
def _rewritten(source: str, file: str, shadowed: frozenset[str]) -> dict[CodeType, CodeType]:
    """For each function in the source, its code without generators."""

    def functions(tree: ast.Module) -> dict[tuple[str, int], list[CodeType]]:
        found = defaultdict(list)
        for each in _within(compile(tree, file, "exec", dont_inherit=True)):
            if each.co_name[0] != "<" or each.co_name == "<lambda>":
                found[each.co_qualname, each.co_firstlineno].append(each)
        return found

    try:
        before = functions(ast.parse(source))
        after = functions(_Rewriter(shadowed).visit(ast.parse(source)))
    except (SyntaxError, ValueError):  # the file has changed since it was loaded
        return {}
    kept = (place for place in before if len(before[place]) == len(after[place]))
    return {old: new for at in kept for old, new in zip(before[at], after[at], strict=True)}


class _Rewriter(ast.NodeTransformer):
    def __init__(self, shadowed: frozenset[str]) -> None:
        self.shadowed = shadowed

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        generator = node.args[0] if node.args else None
        if name in self.shadowed:
            return node
        if isinstance(generator, ast.GeneratorExp) and name in _LAZY:
            return _lazily(name, generator)
        if isinstance(generator, ast.GeneratorExp) and name in _EAGER:
            node.args[0] = ast.copy_location(
                ast.ListComp(generator.elt, generator.generators), node
            )
        return _keyed(name, node) if name in _KEYED and "enumerate" not in self.shadowed else node


def _keyed(name: str, call: ast.Call) -> ast.expr:
    match call:
        case ast.Call(
            args=[items],
            keywords=[ast.keyword("key", ast.Lambda(ast.arguments(args=[each]), key))],
        ):
            result = ast.parse(_KEYED[name].replace("NAME", each.arg), mode="eval").body
            for part in ast.walk(result):
                ast.copy_location(part, call)
            rows = [part for part in ast.walk(result) if isinstance(part, ast.ListComp)][-1]
            assert isinstance(rows.elt, ast.Tuple) and isinstance(rows.generators[0].iter, ast.Call)
            rows.elt.elts[0], rows.generators[0].iter.args = key, [items]
            return result
    return call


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
