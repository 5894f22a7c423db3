"""Derived columns and conditions. They are worked out as rows are read, and never stored."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from simbalance.errors import InputError
from simbalance.stats.expressions import cause_of, parse_expression

Scan = Callable[[str, list[str]], pl.LazyFrame]
"""Gives those stored columns of a table."""

_CONDITION = "where "
# Metrics begin with these, so a column of such a name could not be asked for.
_RESERVED = re.compile(
    r"win|won|outcome|minutes|comeback|seat_spread|side_spread|real_choices|options_per_choice"
    r"|sole_leader_50|lead_held_\d+|where"
)
_JOINS = {"seats": ["game_id", "seat"], "games": ["game_id"]}


class BadExpression(InputError):
    """A derived column or a condition cannot be used."""


@dataclass(frozen=True)
class Formula:
    expression: pl.Expr
    table: str
    """`seats` if it reads any column of a seat, else `games`."""
    dtype: pl.DataType


def condition_column(text: str) -> str:
    """The name under which a condition is read like any other column."""
    return _CONDITION + text


class Formulas:
    """All the columns that can be read with a table's rows: its own, its game's, and derived."""

    def __init__(
        self,
        schemas: Mapping[str, pl.Schema],
        definitions: Mapping[str, str],
        minutes: pl.Expr | None,
    ) -> None:
        """`minutes` is None if they rest on real plays, since one game then has many."""
        self._schemas = schemas
        self._known: dict[str, Formula] = {}
        self.derived: dict[str, Formula] = {}
        if minutes is not None and "turns" in schemas["games"] and not self.home("minutes"):
            self._known["minutes"] = Formula(minutes, "games", pl.Float64())
        for name, text in definitions.items():
            self.define(name, text)

    def define(self, name: str, text: str) -> None:
        """It may use the columns that were defined before it."""
        if not re.fullmatch(r"[^\W\d]\w*", name):
            raise BadExpression(
                f'"{name}" cannot name a column. Use letters, digits and _, as in '
                '--column "rich=score >= 40".'
            )
        if _RESERVED.fullmatch(name) or any(self.home(name, table) for table in self._schemas):
            raise BadExpression(f'"{name}" is a column or a metric already. Choose another name.')
        self._known[name] = self.derived[name] = self._formula(text, f"the column {name}")

    def condition(self, text: str) -> Formula:
        name = condition_column(text)
        if name not in self._known:
            formula = self._formula(text, "the condition")
            if formula.dtype != pl.Boolean:
                raise BadExpression(
                    f"The condition `{text}` is not true or false. Compare it with something, "
                    f"as in `{text} > 0`."
                )
            self._known[name] = formula
        return self._known[name]

    def names(self, table: str = "seats") -> list[str]:
        """What an expression on that table's rows may read."""
        stored = [name for source in _chain(table) for name in self._schemas[source]]
        derived = [name for name in self._known if not name.startswith(_CONDITION)]
        return [name for name in dict.fromkeys([*stored, *derived]) if self.home(name, table)]

    def home(self, name: str, table: str = "seats") -> str | None:
        """The table from which a column comes to the rows of `table`, if it can."""
        if name.startswith(_CONDITION):
            try:
                self.condition(name.removeprefix(_CONDITION))
            except BadExpression:
                return None
        if name in self._known:
            home = self._known[name].table
            return home if home in _chain(table) else None
        return next((source for source in _chain(table) if name in self._schemas[source]), None)

    def stored_roots(self, names: Iterable[str]) -> list[str]:
        """The stored columns that those columns are, or are derived from."""
        return [name for name in self._roots(names) if name not in self._known]

    def _roots(self, names: Iterable[str]) -> list[str]:
        found = dict.fromkeys(names)
        for name in reversed(self._known):
            if name in found:
                found |= dict.fromkeys(self._known[name].expression.meta.root_names())
        return list(found)

    def frame(self, scan: Scan, table: str, names: Sequence[str]) -> pl.LazyFrame:
        """The rows of `table`, in their order, with those columns."""
        # Asking for a condition's home is what makes it known, so that comes first.
        homes = {name: self.home(name, table) for name in names}
        homes |= {name: self.home(name, table) for name in self._roots(names)}
        wanted = [name for name in names if homes[name] == table]
        formulas = [name for name in self._known if homes.get(name) == table]
        for name in formulas:
            wanted += self._known[name].expression.meta.root_names()
        wanted = list(dict.fromkeys([*wanted, *names]))
        borrowed = {
            source: [name for name in wanted if homes[name] == source]
            for source in _chain(table)[1:]
        }
        keys = [key for source in borrowed if borrowed[source] for key in _JOINS[source]]
        stored = [name for name in wanted if homes[name] == table and name not in self._known]
        frame = scan(table, list(dict.fromkeys([*stored, *keys])))
        for source, columns in borrowed.items():
            if columns:
                other = self.frame(scan, source, [*_JOINS[source], *columns])
                frame = frame.join(other, on=_JOINS[source], how="left", maintain_order="left")
        for name in formulas:
            frame = frame.with_columns(self._known[name].expression.alias(name))
        return frame.select(pl.selectors.by_name(*names))

    def _formula(self, text: str, what: str) -> Formula:
        try:
            expression = parse_expression(text, self.names())
            reads = list(dict.fromkeys(expression.meta.root_names()))
            table = "games" if all(self.home(name, "games") for name in reads) else "seats"
            # Polars notices some clashes of type only when it has a row to work on.
            sample = self.frame(self._blank, table, reads).select(expression).collect()
        except InputError as error:
            cause = str(error)
            if not self.home("minutes") and re.search(r"\bminutes\b", text):
                cause = "with real plays, a game's minutes depend on its table. Use turns."
            raise BadExpression(f"In {what}, `{text[:80]}`: {cause}") from None
        except pl.exceptions.PolarsError as error:
            raise BadExpression(
                f"In {what}, `{text[:80]}`: it cannot be worked out ({cause_of(error)}). "
                "Compare numbers with numbers, and text with 'text'."
            ) from None
        dtype = sample.dtypes[0]
        if dtype.is_float() or dtype.is_decimal():
            # A division by zero has no value, as in SQL. Infinity would spoil every mean.
            expression, dtype = expression.cast(pl.Float64), pl.Float64()
            expression = pl.when(expression.is_finite()).then(expression)
        elif not (dtype.is_integer() or dtype in (pl.Boolean, pl.String)):
            raise BadExpression(f"In {what}, `{text[:80]}`: give a number, a text or a condition.")
        return Formula(expression, table, dtype)

    def _blank(self, table: str, names: list[str]) -> pl.LazyFrame:
        return pl.DataFrame(schema=self._schemas[table]).clear(1).lazy().select(names)


def collected(frame: pl.LazyFrame) -> pl.DataFrame:
    """An expression may fail on some values only, as a cast of too large a number does."""
    try:
        return frame.collect()
    except (pl.exceptions.InvalidOperationError, pl.exceptions.ComputeError) as error:
        raise BadExpression(
            f"An expression fails on some rows ({cause_of(error)}). Change it; the games are kept."
        ) from None


def _chain(table: str) -> list[str]:
    """A table, and those whose rows each of its rows belongs to."""
    return ["games"] if table == "games" else list(dict.fromkeys([table, "seats", "games"]))
