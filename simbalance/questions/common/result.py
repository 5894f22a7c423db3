"""What the commands return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simbalance.errors import InputError
from simbalance.questions.common.columns import with_derived
from simbalance.questions.common.estimating import Value, estimate_over
from simbalance.questions.common.figure_names import FiguresByName
from simbalance.reporting.document import Document, Figure
from simbalance.runs.notices import notice
from simbalance.runs.store.chunks import EVERY_TABLE, Run
from simbalance.version import FORMAT

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import RenderableType

    from simbalance.stats.estimates import Measurement

_CELL = {"variant": pl.String, "players": pl.Int32, "lineup": pl.String}
_NUMBERS = {"metric": pl.String, "estimate": pl.Float64, "low": pl.Float64, "high": pl.Float64}
_EMPTY: dict[str, dict[str, Any]] = {
    "estimates": _CELL | _NUMBERS,
    "differences": _CELL | {"against": pl.String} | _NUMBERS | {"verdict": pl.String},
}
_CLAIMS = {"topic": pl.String, "verdict": pl.String, "metric": pl.String} | _CELL | _NUMBERS
_CLAIMS |= {"reference": pl.Float64, "holds": pl.String, "text": pl.String}


@dataclass(frozen=True)
class Answer:
    """A document, and the same in data: `estimates`, `differences` and the command's own keys."""

    document: Document
    data: Mapping[str, Any] = field(default_factory=dict)
    """A value that takes long to make, and that the document does not need, may be a function."""
    exit_code: int = 0
    measured: Sequence["Measurement"] = ()
    """The estimates behind it, where a second opinion may need them."""

    def value(self, key: str) -> Any:
        found = self.data.get(key)
        return found() if callable(found) else found


class Result:
    """The findings of a command, its estimates, and the rows behind them.

    `.games` and `.seats` read whole tables into memory; `.scan(table)` does not.
    """

    def __init__(self, run: Run | None, answer: Answer | Callable[[], Answer]) -> None:
        self._run, self._make_answer = run, answer
        self._said_so = False
        self.report: Path | None = None
        """The HTML report, if one was written."""

    @cached_property
    def _answer(self) -> Answer:
        return self._make_answer() if callable(self._make_answer) else self._make_answer

    @property
    def out(self) -> Path | None:
        """The results folder."""
        return self._run.folder if self._run else None

    @property
    def seed(self) -> int | None:
        return self._run.manifest.seed if self._run else self._answer.data.get("seed")

    @property
    def findings(self) -> list[str]:
        """The answer in sentences, the most important first."""
        return list(self._answer.document.findings)

    @property
    def figures(self) -> dict[str, Figure]:
        """Each figure of the report by name, as a function that draws it."""
        return FiguresByName({figure.name: figure for figure in self._answer.document.figures})

    @property
    def exit_code(self) -> int:
        """What the command exits with."""
        return self._answer.exit_code

    @cached_property
    def games(self) -> pl.DataFrame:
        return self.scan("games").collect()

    @cached_property
    def seats(self) -> pl.DataFrame:
        return self.scan("seats").collect()

    @property
    def estimates(self) -> pl.DataFrame:
        return self.scan("estimates").collect()

    @property
    def differences(self) -> pl.DataFrame:
        """Each variant less the first. It is empty if there is only one."""
        return self.scan("differences").collect()

    def scan(self, table: str = "games") -> pl.LazyFrame:
        """`games`, `seats`, `checkpoints`, `moves`, `claims`, or a list of records in the JSON."""
        if table == "claims":
            claims = [claim.record() for claim in self._answer.document.claims]
            return pl.LazyFrame(claims, schema=_CLAIMS)
        if self._run is None or table not in EVERY_TABLE:
            records = self._answer.value(table)
            if isinstance(records, list) and records:
                known = _EMPTY["differences"].items()
                types = {name: kind for name, kind in known if name in records[0]}
                return pl.LazyFrame(records, schema_overrides=types, infer_schema_length=None)
            if table in _EMPTY or records == []:
                return pl.LazyFrame(schema=_EMPTY.get(table, {}))
        if self._run is None:
            raise InputError(f'This result keeps no table "{table}".')
        self._say_if_sampled()
        return with_derived(self._run, table)

    def _say_if_sampled(self) -> None:
        if self._run and any(self._run.tallied) and not self._said_so:
            self._said_so = True
            notice("This run was made with --no-rows, so these are the rows of its sample only.")

    def estimate(
        self,
        value: Value,
        where: Value | None = None,
        by: Value | Sequence[Value] | None = None,
        *,
        against: str | None = None,
        table: str | None = None,
    ) -> pl.DataFrame:
        """The mean of `value` over the rows that meet `where`, with its 95% interval.

        >>> result.estimate("win_share", where="score >= 40")
        >>> result.estimate(pl.col("points_temple") / pl.col("score"), by="seat")
        >>> result.estimate("score", by="rank", against="sides=A")

        Each is a column's name, a Polars expression, or one in SQL. The rows are those of `table`;
        by default of `games` if it has every column named, else of `seats`, else of a finer table.
        A row can use the columns of its seat and its game. With `against`, a variant, the answer
        is each other variant's mean less that one's, paired on their shared luck.

        The frame has `variant`, `players`, `lineup`, the `by` columns, `estimate`, `low`, `high`
        and `rows`. Conditions and groups show what goes together, and not what causes what.
        """
        if self._run is None:
            raise InputError("This result keeps no rows. Use `simbalance.load` on a run's folder.")
        self._say_if_sampled()
        return estimate_over(self._run, value, where, by, table, against)

    def to_pandas(self, table: str = "games") -> "pd.DataFrame":
        return self.scan(table).collect().to_pandas()

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "format": FORMAT,
            "out": str(self.out) if self.out else None,
            "report": str(self.report) if self.report else None,
            "seed": self.seed,
            "findings": self.findings,
            "claims": [claim.record() for claim in self._answer.document.claims],
            "basis": list(self._answer.document.basis),
            "estimates": [],
            **{key: self._answer.value(key) for key in self._answer.data},
        }

    def __repr__(self) -> str:
        document = self._answer.document
        findings = [f"- {finding}" for finding in self.findings]
        return "\n".join([document.title, *findings, *document.basis[:1]])

    def __rich__(self) -> "RenderableType":
        from simbalance.reporting.terminal import terminal

        return terminal(self._answer.document)

    def _repr_html_(self) -> str:
        from simbalance.reporting.pages import notebook

        return notebook(self._answer.document)
