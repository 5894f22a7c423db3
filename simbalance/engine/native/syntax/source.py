"""Finding the source of a function, and making sure that it is what the function was made from."""

import __future__

import ast
import copy
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType

from simbalance.engine.native.values.kinds import Unsupported
from simbalance.engine.sources import candidate_texts, codes_within

FunctionNode = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(frozen=True)
class Definition:
    """A function's source. An inner one reads `captured` variables, and its `owner`'s globals."""

    node: FunctionNode
    owner: FunctionType
    captured: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "the lambda")

    @property
    def parameters(self) -> list[str]:
        arguments = self.node.args
        listed = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs]
        return [argument.arg for argument in listed if argument]

    @property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node.body)]
        return self.node.body


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    for text in candidate_texts(function):
        if node := _node_of(code, text):
            return Definition(node, function)
    raise Unsupported(
        f"the source of {code.co_name} cannot be read, or has changed since it was loaded. "
        "Keep it in a file, and load that again"
    )


@lru_cache(4096)
def _node_of(code: CodeType, text: str) -> FunctionNode | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    tree, codes = _parsed(text, flags)
    line = code.co_firstlineno
    statements = [part for part in tree.body if _first_line(part) <= line <= (part.end_lineno or 0)]
    # A notebook compiles each statement alone, which can give other bytecode.
    if code not in codes and code not in _compiled(ast.Module(statements, []), flags):
        return None
    found = [
        node
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, FunctionNode)
        and (getattr(node, "name", "<lambda>"), _first_line(node)) == (code.co_name, line)
    ]
    if len(found) > 1:
        found = _holding(found, code)
    return _ComprehensionNames().visit(copy.deepcopy(found[0])) if found else None


def _holding(lambdas: list[FunctionNode], code: CodeType) -> list[FunctionNode]:
    """Of the lambdas on one line, those that hold all the code's instructions, innermost first."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    around = [
        node
        for node in reversed(lambdas)
        if all(
            (node.lineno, node.col_offset) <= start
            and end <= (node.end_lineno or 0, node.end_col_offset or 0)
            for start, end in spans
        )
    ]
    return [node for node in around if spans and _same_parameters(node, code)]


def _same_parameters(node: FunctionNode, code: CodeType) -> bool:
    names = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
    return names == list(code.co_varnames[: code.co_argcount])


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


@lru_cache(256)
def _parsed(text: str, flags: int) -> tuple[ast.Module, set[CodeType]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError):  # the file has changed since it was loaded
        tree = ast.Module([], [])
    return tree, _compiled(tree, flags)


def _compiled(tree: ast.Module, flags: int) -> set[CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return set(codes_within(compile(tree, "", "exec", flags, dont_inherit=True)))
    except SyntaxError:
        return set()


class _ComprehensionNames(ast.NodeTransformer):
    """Gives a comprehension's variables names of their own, so that a function has one scope."""

    def __init__(self) -> None:
        self.count = 0

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, Comprehension):
            self.count += 1
            own = assigned_names(loop.target for loop in node.generators)
            outside = set(ast.walk(node.generators[0].iter))
            for part in ast.walk(node):
                if isinstance(part, ast.Name) and part.id in own and part not in outside:
                    part.id = f"{part.id}.{self.count}"
                elif isinstance(part, ast.arg) and part.arg in own and part not in outside:
                    part.arg = f"{part.arg}.{self.count}"
        return node


def as_written(name: str) -> str:
    return name.partition(".")[0]


def within_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and their parts, but not the insides of functions."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, FunctionNode):
            pending += ast.iter_child_nodes(node)


def assigned_names(nodes: Iterable[ast.AST]) -> set[str]:
    return set().union(*map(_assigned_within, nodes))


@lru_cache(50_000)
def _assigned_within(outer: ast.AST) -> set[str]:
    names = set()
    for node in within_scope([outer]):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None), str):  # a def, a class or a capture
            names.add(name)
    return names


@lru_cache(4096)
def free_names(function: FunctionNode) -> set[str]:
    """Those that it reads from the functions around it, or from the globals."""
    body = function.body if isinstance(function.body, list) else [function.body]
    read: set[str] = set()
    for node in within_scope(body):
        if isinstance(node, ast.Name):
            read.add(node.id)
        elif isinstance(node, FunctionNode):
            read |= free_names(node)
    own = {part.arg for part in ast.walk(function.args) if isinstance(part, ast.arg)}
    return read - own - assigned_names(body)


def makes_calls(*nodes: ast.AST) -> bool:
    return any(isinstance(part, ast.Call | ast.NamedExpr) for part in within_scope(nodes))


@lru_cache(4096)
def first_yield(function: FunctionNode) -> ast.expr | None:
    parts = within_scope(ast.iter_child_nodes(function))
    return next((part for part in parts if isinstance(part, ast.Yield | ast.YieldFrom)), None)
