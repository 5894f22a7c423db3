"""Statements. A problem in one is noted, and the rest are still looked at."""

import ast
from functools import partial

from simbalance.engine.native.library import plain
from simbalance.engine.native.syntax import assignments, expressions
from simbalance.engine.native.syntax.iteration import Cursor, Given, ordered_cursor
from simbalance.engine.native.syntax.scope import Loop, Path, Scope, Unknown
from simbalance.engine.native.syntax.source import assigned_names
from simbalance.engine.native.values import rows
from simbalance.engine.native.values.code import NOTHING, Unreachable, Value
from simbalance.engine.native.values.kinds import (
    BOOL,
    ListOf,
    Local,
    Unsupported,
    View,
)

RESULT = "the result"
_EITHER = Value(BOOL, "undef")
_REFUSED = {
    ast.Try: "`try` does not compile; test for the trouble with an `if`",
    ast.With: "`with` does not compile",
    ast.Import: "an import inside a function does not compile; move it to the top of the file",
    ast.ClassDef: "a class of your own does not compile; use a Record in the state, or a tuple",
    ast.Nonlocal: "`nonlocal` does not compile; return the new value",
}
_REFUSED[ast.ImportFrom] = _REFUSED[ast.Import]


def run(scope: Scope, statements: list[ast.stmt]) -> None:
    """Raises `Unreachable` if they do not run to their end."""
    done_already = False
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        if done_already:
            done_already = False
            continue
        outer, scope.node, held = scope.node, statement, len(scope.held)
        try:
            with scope.despite_problems(lambda: assigned_names([scope.node])):
                done_already = _statement(scope, statement, following)
        finally:
            scope.node = outer
            del scope.held[held:]


def _statement(scope: Scope, node: ast.stmt, following: ast.stmt | None) -> bool:
    match node:
        case ast.Assign():
            return assignments.assign(scope, node, following)
        case ast.AnnAssign(target, _, value):
            if value:
                assignments.assign(scope, ast.Assign([target], value), None)
        case ast.AugAssign():
            assignments.augment(scope, node)
        case ast.Expr(value):
            scope.evaluate(value)
        case ast.Return(value):
            _return(scope, value)
        case ast.If(condition, body, otherwise):
            yes, no = _test(scope, condition)
            ends = scope.follow(yes, lambda: run(scope, body))
            scope.meet(ends + scope.follow(no, lambda: run(scope, otherwise)))
        case ast.While():
            _while(scope, node)
        case ast.For():
            _for(scope, node)
        case ast.Break():
            _leave(scope, scope.loops[-1].breaks)
        case ast.Continue():
            _leave(scope, scope.loops[-1].continues)
        case ast.Raise():  # the interpreter words the error, when it plays the game again
            scope.fail()
        case ast.Assert(condition):
            if __debug__:
                yes, no = _test(scope, condition)
                scope.follow(no, scope.fail)
                scope.meet(yes)
        case ast.Match():
            _match(scope, node)
        case ast.FunctionDef(decorator_list=[]):
            scope.names[node.name] = Value(Local(node))
        case ast.Delete(targets):
            for deleted in targets:
                _delete(scope, deleted)
        case ast.Global(names):
            _require_only_read(scope, names)
        case ast.Pass():
            pass
        case _:
            _refuse(scope, node)
    return False


def _refuse(scope: Scope, node: ast.stmt) -> None:
    with scope.despite_problems(lambda: ()):
        raise Unsupported(_REFUSED.get(type(node), "this kind of statement does not compile"))
    if isinstance(node, ast.Try):
        scope.follow([scope.here()], lambda: run(scope, node.body))
    raise Unknown


def _require_only_read(scope: Scope, names: list[str]) -> None:
    for node in ast.walk(scope.definition.node):
        if isinstance(node, ast.Name) and node.id in names and not isinstance(node.ctx, ast.Load):
            problem = Unsupported(rows.CHANGES_A_GLOBAL, forbidden=True)
            problem.node = node
            raise problem


def _leave(scope: Scope, paths: list[Path]) -> None:
    paths.append(scope.here())
    raise Unreachable


def _return(scope: Scope, node: ast.expr | None) -> None:
    with scope.despite_problems(lambda: [RESULT]):
        result = scope.evaluate(node) if node else NOTHING
        scope.names[RESULT] = result
    scope.names = {RESULT: scope.names[RESULT]}
    _leave(scope, scope.returns)


def _test(scope: Scope, condition: ast.expr) -> tuple[list[Path], list[Path]]:
    with scope.despite_problems(lambda: assigned_names([condition])):
        return expressions.test(scope, condition)
    return scope.split(_EITHER)


def _go_on(scope: Scope, loop: Loop, otherwise: list[ast.stmt]) -> None:
    scope.meet(scope.follow(loop.finished, lambda: run(scope, otherwise)) + loop.breaks)


def _while(scope: Scope, node: ast.While) -> None:
    def turn() -> None:
        yes, no = _test(scope, node.test)
        scope.loops[-1].finished += no
        scope.meet(yes)
        run(scope, node.body)

    _go_on(scope, scope.loop(assigned_names([node.test, *node.body]), turn), node.orelse)


def _for(scope: Scope, node: ast.For) -> None:
    def unknown() -> Value:
        raise Unknown

    cursor = Cursor(unknown)
    with scope.despite_problems(lambda: assigned_names([node.iter])):
        cursor = ordered_cursor(scope, node.iter)

    def turn() -> None:
        with scope.despite_problems(lambda: assigned_names([node.target])):
            scope.assign(node.target, cursor.advance())
        if cursor.advance is unknown:
            scope.stop_unless(_EITHER)
        run(scope, node.body)

    _go_on(scope, scope.loop(assigned_names([node.target, *node.body]), turn), node.orelse)


def _match(scope: Scope, node: ast.Match) -> None:
    subject = scope.evaluate(node.subject)
    unmatched, ends = [scope.here()], list[Path]()
    for case in node.cases:
        if unmatched:
            scope.meet(unmatched)
            condition = _condition(case.pattern, subject, scope)
            if case.guard:
                condition = ast.BoolOp(ast.And(), [condition, case.guard])
            matched, unmatched = _test(scope, condition)
            ends += scope.follow(matched, partial(run, scope, case.body))
    scope.meet(ends + unmatched)


def _condition(pattern: ast.pattern, subject: Value, scope: Scope) -> ast.expr:
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(Given(subject), [ast.Eq()], [value])
        case ast.MatchSingleton(value):
            return ast.Compare(Given(subject), [ast.Is()], [ast.Constant(value)])
        case ast.MatchOr(patterns):
            return ast.BoolOp(ast.Or(), [_condition(part, subject, scope) for part in patterns])
        case ast.MatchAs(None, name):
            if name:
                scope.names[name] = subject
            return ast.Constant(True)
    raise Unsupported("only values, `|` and `_` compile as patterns; use `if` and `elif`")


def _delete(scope: Scope, target: ast.expr) -> None:
    if isinstance(target, ast.Name):
        scope.take(target.id)
        return
    place = assignments.Place.of(scope, target)
    kind = place.owner.kind
    rows.require_changeable(kind)
    shrinks = isinstance(kind, ListOf) or (isinstance(kind, View) and kind.is_pile)
    if not shrinks or not isinstance(place.key, Value):
        raise Unsupported("`del` compiles for one item of a list or a pile")
    scope.invoke(plain.pop, place.owner, place.key)
