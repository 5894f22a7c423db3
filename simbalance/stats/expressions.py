"""Users' expressions, in Polars' SQL. One may come from a stranger's folder, so it is screened.

Polars' parser takes subqueries, and opens the files that they name while it parses. So it is only
ever given text that is put together here, from known columns, functions and keywords.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

import polars as pl

from simbalance.errors import InputError, suggest

LONGEST = 1_000
FUNCTIONS = (
    *("abs", "cast", "ceil", "coalesce", "exp", "floor", "greatest", "if", "ifnull", "least"),
    *("length", "ln", "log", "log10", "log2", "lower", "mod", "nullif", "pow", "power", "round"),
    *("sign", "sqrt", "upper", "starts_with", "ends_with"),
)
AGGREGATES = ("avg", "count", "max", "median", "min", "sum")
_KEYWORDS = {
    *("and", "or", "not", "is", "null", "true", "false", "in", "between", "like", "ilike"),
    *("case", "when", "then", "else", "end", "as", "over", "partition", "by"),
    *("int", "integer", "bigint", "float", "double", "real", "boolean"),
}
_WITHIN_A_GAME = ["over", "(", "partition", "by", '"game_id"', ")"]
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?![\w.]))
      | (?P<word>\w+)
      | (?P<text>'(?:[^'\\]|'')*')
      | "(?P<quoted>[^"\\]+)"
      | (?P<sign><=|>=|<>|!=|==|::|[-+*/%<>=(),])
      | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_INSTEAD = {
    **dict.fromkeys("&", "Write `and`."),
    **dict.fromkeys("|", "Write `or`."),
    **dict.fromkeys("!~", "Write `not`."),
    **dict.fromkeys("^", "Write pow(x, y)."),
    **dict.fromkeys("≥≤≠", "Write >=, <= or !=."),
    **dict.fromkeys("'\"‘’“”", "Text goes between two straight single quotes: 'mcts'."),
    **dict.fromkeys(".", "An expression takes columns, such as score, and not metrics."),
}


def parse_expression(text: str, columns: Collection[str]) -> pl.Expr:
    """The expression, if it reads only these columns and each value rests on one game alone."""
    if not text.strip():
        raise InputError("the expression is empty. Write one such as `score >= 40`.")
    if len(text) > LONGEST:
        raise InputError(f"an expression may have {LONGEST:,} characters. Split it into columns.")
    tokens = list(_screened(text, columns))
    _check_aggregates(tokens)
    try:
        expression = pl.sql_expr(" ".join(tokens))
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"it is not a whole expression ({cause_of(error)}). Write one such as "
            "`score >= 40 and seat = 1`."
        ) from None
    if expression.meta.output_name() != expression.meta.undo_aliases().meta.output_name():
        raise InputError(f'an operator is missing before "{expression.meta.output_name()}".')
    if not expression.meta.root_names():
        raise InputError("it names no column. Text goes in 'single quotes', and columns go bare.")
    return expression


def cause_of(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")[:200]


def _screened(text: str, columns: Collection[str]) -> Iterator[str]:
    """Keywords and functions in lower case, and columns in double quotes."""
    matches = list(_TOKEN.finditer(text))
    for match, following in pairwise([*matches, None]):
        assert match and match.lastgroup
        kind, token = match.lastgroup, match[match.lastgroup]
        called = bool(following and following["sign"] == "(")
        if kind == "other":
            cure = _INSTEAD.get(token, "Use columns, numbers, + - * / and comparisons.")
            raise InputError(f"`{token}` cannot be used there. {cure}")
        if kind == "word":
            yield _word(token, called, columns)
        elif kind == "quoted":
            yield _column(token, columns, " Text goes in 'single quotes'.")
        else:
            yield token


def _word(word: str, called: bool, columns: Collection[str]) -> str:
    plain = word.lower()
    if plain in _KEYWORDS and (called or word not in columns):
        return plain
    if plain == "select":
        raise InputError("a query cannot be used. An expression reads one game's columns alone.")
    if not called:
        return _column(word, columns)
    if plain not in (*FUNCTIONS, *AGGREGATES):
        raise InputError(f'there is no function "{word}". {suggest(word, FUNCTIONS + AGGREGATES)}')
    return plain


def _column(name: str, columns: Collection[str], hint: str = "") -> str:
    if name not in columns:
        raise InputError(f'there is no column "{name}". {suggest(name, columns)}{hint}')
    return f'"{name}"'


def _check_aggregates(tokens: list[str]) -> None:
    """Rows are read a window at a time, so a total over more than a game would be wrong."""
    opened: list[str] = []
    for place, token in enumerate(tokens):
        if token == "(":
            opened.append(tokens[place - 1] if place else "")
        elif token == ")" and opened:
            function = opened.pop()
            window = tokens[place + 1 : place + 1 + len(_WITHIN_A_GAME)]
            if (function in AGGREGATES or window[:1] == ["over"]) and window != _WITHIN_A_GAME:
                raise InputError(
                    f"{function}() may only combine the seats of one game, as in "
                    "`max(score) over (partition by game_id)`. For the larger of two columns, "
                    "use greatest(a, b)."
                )
