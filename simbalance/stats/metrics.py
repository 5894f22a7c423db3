"""The names of metrics, and what each one measures in the rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import polars as pl

from simbalance.errors import InputError, suggest
from simbalance.stats.formulas import BadExpression, condition_column
from simbalance.stats.keys import GROUPS, Key, key_of, split_condition, with_condition
from simbalance.stats.rows import CellRows, TableName

Statistic = Literal["mean", "sd", "min", "max", "quantile", "spread", "fitted"]

OUTCOMES = ("sole", "shared", "none", "unfinished")
LEADER_STAGES = (10, 25, 50, 75, 90)
"""How far through a game its leader is noted, in percent."""
LENGTHS = ("rounds", "turns", "decisions", "minutes")

METRIC_HELP = {
    "win.seat.N": "share of games won from seat N; a shared win is split",
    "win.strategy.LABEL": "win share of a strategy, for each seat that it holds",
    "win.role.NAME": "win share of a role, in the games where it plays",
    "won.seat.N": "share of games with seat N among the winners; also .role.NAME, .strategy.LABEL",
    "side_spread": "in a game of fixed teams, the best side's wins minus the worst side's",
    "seat_spread": "the best seat's win share minus the worst seat's",
    "outcome.KIND": "share of games that end sole, shared, none or unfinished",
    "COLUMN.mean": "of any numeric column, or of minutes; also .sd, .min, .max and any .pNN",
    "COLUMN.seat.N": "mean of a seats column for one seat; also .strategy.LABEL and .role.NAME",
    "minutes.within.T": "share of games over within T minutes; also for rounds and turns",
    "real_choices": "share of decisions with two or more legal moves",
    "options_per_choice": "mean number of legal moves in those decisions",
    "sole_leader_50": "share of finished games with a sole leader at half-time",
    "comeback": "share of those games that the half-time leader does not win",
    "lead_held_Q": "how often the leader Q% of the way through wins, in games that somebody wins",
    "METRIC where CONDITION": "over just some rows, as in win_share.mean where score >= 40",
}

SHARE_COLUMNS = {"win_share", "tiebreak", "winner_behind", "lock_in", "last_won_50"} | {
    f"leader_won_{stage}" for stage in LEADER_STAGES
}
_LENGTH_STATISTICS = ("mean", "sd", "min", "p05", "p25", "p50", "p75", "p90", "p95", "p99", "max")
_SUMMARY_STATISTICS = {
    "rounds": _LENGTH_STATISTICS,
    "turns": _LENGTH_STATISTICS,
    "minutes": _LENGTH_STATISTICS,
    "score": ("mean", "sd", "min", "p05", "p50", "p95", "max"),
    "margin": ("mean", "p50", "p90", "max"),
    "max_deficit": ("mean", "max"),
    # These are reported through the metrics that are built on them.
    "win_share": (),
    "rank": (),
    "choices": (),
    "options": (),
}
_UNFINISHED = pl.col("outcome") == "unfinished"
_FINISHED = {"games": ~_UNFINISHED, "seats": pl.col("rank").is_not_null()}


@dataclass(frozen=True)
class Source:
    """Values to tally: equally many from each block, null where one does not count."""

    key: str
    table: TableName
    values: pl.Expr = field(compare=False)
    weights: pl.Expr | None = field(default=None, compare=False)
    """Where given, the mean is the sum of the values over the sum of these."""
    share: bool = False

    @cached_property
    def columns(self) -> list[str]:
        weights = [] if self.weights is None else self.weights.meta.root_names()
        return [*self.values.meta.root_names(), *weights]


@dataclass(frozen=True)
class Metric:
    """A statistic of one source; the seat spread has a source for each pair of seats."""

    name: str
    statistic: Statistic
    sources: tuple[Source, ...]
    q: float = 0.0
    scale: float = 1.0
    family: int = 1
    """How many win shares are read together, and so get simultaneous intervals."""
    capped: Source | None = None
    """The lengths of the unfinished games that make this metric a lower bound."""
    unconditional: Source | None = None
    """For a mean under a condition, the same values in all the rows."""
    limit: float | None = None
    """Of a fitted metric that is the share of games over within so many minutes."""
    restates: bool = False
    """It says what another metric says, so it adds nothing to a correction for many tests."""

    @property
    def source(self) -> Source:
        return self.sources[0]

    @property
    def share(self) -> bool:
        if self.statistic == "fitted":
            return self.limit is not None
        return self.source.share and self.statistic in ("mean", "spread")


def reported_metrics(cell: CellRows) -> list[str]:
    """The metrics that a run reports."""
    won = [f"won.{group}.{member}" for group in GROUPS for member in members(cell, group)]
    return [*summary_metrics(cell), *won, *_restated(cell)]


def summary_metrics(cell: CellRows) -> list[str]:
    """Those that a pattern is tried on first. One more here would change users' gates."""
    names = [f"win.{group}.{member}" for group in GROUPS for member in members(cell, group)]
    names += [f"outcome.{outcome}" for outcome in OUTCOMES]
    for column in _columns(cell):
        names += [f"{column}.{kind}" for kind in _SUMMARY_STATISTICS.get(column, ("mean",))]
    if "score" in cell.columns:
        names += [f"score.seat.{seat}" for seat in members(cell, "seat")]
    return names + list(_derived(cell))


def resolve(cell: CellRows, patterns: Iterable[str]) -> dict[str, Metric]:
    """The metrics that the names and patterns stand for. `*` in a pattern is any text.

    A pattern is tried on the summary metrics, and failing that on the others.
    """
    found: dict[str, Metric] = {}
    for pattern in patterns:
        if metric := parse(cell, pattern):
            found[pattern] = metric
            continue
        plain, condition = split_condition(pattern)
        if condition:
            names = [with_condition(name, condition) for name in resolve(cell, [plain])]
            found |= {name: metric for name in names if (metric := parse(cell, name))}
            continue
        names = matching(pattern, summary_metrics(cell)) or matching(pattern, _all_metrics(cell))
        if not names:
            fault = "has no metric that matches" if "*" in pattern else "has no metric"
            meant = f"{pattern}.mean" if pattern in _columns(cell) else pattern
            raise InputError(
                f'{cell.game.name} {fault} "{pattern}". {suggest(meant, _all_metrics(cell))} '
                f"`simbalance describe {cell.game.name}` lists the metrics."
            )
        found |= {name: metric for name in names if (metric := parse(cell, name))}
    return found


def is_share(name: str) -> bool:
    """As far as its name tells: only the game knows which of its counters are yes or no."""
    name = split_condition(name)[0]
    key = key_of(name)
    if key.is_wins or key.is_spread or key.quantity == "outcome" or key.statistic == "within":
        return True
    if key == Key(name):
        return name != "options_per_choice"
    return key.quantity in SHARE_COLUMNS and key.statistic in ("", "mean")


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The names that fit a pattern. Only `*` is special: labels may hold brackets.

    A name and a pattern must have the same condition, or none. In a condition, `*` multiplies.
    """
    plain, condition = split_condition(pattern)
    expression = re.compile(".*".join(map(re.escape, plain.split("*"))), re.DOTALL)
    parts = ((name, *split_condition(name)) for name in names)
    return [name for name, own, where in parts if where == condition and expression.fullmatch(own)]


def members(cell: CellRows, group: str) -> tuple[str, ...]:
    """The seats, strategies or roles of a cell, as they appear in metric names."""
    seats = tuple(str(seat + 1) for seat in range(cell.players))
    return {"seat": seats, "strategy": cell.labels, "role": cell.role_names}[group]


def parse(cell: CellRows, name: str) -> Metric | None:
    """The metric of exactly that name, if the cell has it."""
    key = key_of(name)
    column = key.quantity
    if key.condition:
        return _conditional(cell, name)
    if column == "outcome" and key.statistic in OUTCOMES:
        return _mean(Source(name, "games", pl.col("outcome") == key.statistic, share=True))
    if key == Key(name):
        return _derived(cell).get(name) or _restated(cell).get(name)
    if key.group:
        if key.member not in members(cell, key.group):
            return None
        # A game may have a counter of this name, whose metrics were there first.
        if column == "won" and cell.columns.get(column) != "seats":
            return _won(cell, key)
        return _group_mean(cell, key)
    if column not in _columns(cell):
        return None
    source, scale = minutes_source(cell) if column == "minutes" else (_column(cell, column), 1.0)
    capped = _capped(source) if column in LENGTHS else None
    metric = Metric(name, "mean", (source,), scale=scale, capped=capped)
    is_fitted = column == "minutes" and cell.game.fit is not None
    if key.statistic == "within":
        if column not in LENGTHS or not re.fullmatch(r"\d+(\.\d+)?", key.member):
            return None
        if is_fitted:
            return replace(metric, statistic="fitted", limit=float(key.member))
        return _over_within(name, source, float(key.member) / scale)
    found = _with_statistic(metric, key.statistic)
    return replace(found, statistic="fitted") if found and is_fitted else found


def minutes_source(cell: CellRows) -> tuple[Source, float]:
    """Each game's time at the declared pace, and the minutes in one unit of it.

    A fitted pace has its own time for setting up, so the declared one is then left out.
    """
    game = cell.game
    setup = 0.0 if game.fit else game.setup_minutes
    if not setup and not game.seconds_per_decision:
        return _column(cell, "turns"), game.seconds_per_turn / 60
    # Rounding keeps equal times equal, however they add up.
    return Source("table seconds", "games", (game.seconds_of_play + 60 * setup).round(6)), 1 / 60


def _conditional(cell: CellRows, name: str) -> Metric | None:
    plain, condition = split_condition(name)
    metric = parse(cell, plain)
    if metric is None:
        return None
    if metric.statistic == "spread":
        raise BadExpression(f"{plain} takes no condition. Ask for `win.seat.* where {condition}`.")
    key = key_of(plain)
    source = _only_where(cell, metric.source, key, condition)
    capped = metric.capped and _only_where(cell, metric.capped, key, condition)
    everywhere = None if source.weights is not None else metric.source
    metric = replace(metric, name=name, sources=(source,), capped=capped, unconditional=everywhere)
    return replace(metric, family=1, restates=False)


def _only_where(cell: CellRows, source: Source, key: Key, condition: str) -> Source:
    """A game meets a condition on seats if any of its seats does."""
    by_seat = cell.formulas.condition(condition).table == "seats"
    met = pl.col(condition_column(condition)).fill_null(False)
    table, values, weights = source.table, source.values, source.weights
    if table == "games" and by_seat:
        table, met = "seats", met.reshape((-1, cell.players)).arr.any()
        values = values.gather_every(cell.players)
        weights = None if weights is None else weights.gather_every(cell.players)
    elif key.group == "seat":
        met = met.gather_every(cell.players, int(key.member) - 1)
    elif key.quantity == "won" and cell.columns.get("won") != "seats":
        met = (met & (pl.col(key.group) == key.member)).reshape((-1, cell.players)).arr.any()
    if weights is not None:
        weights = pl.when(met).then(weights).otherwise(0)
    values = pl.when(met).then(values)
    return Source(with_condition(source.key, condition), table, values, weights, source.share)


def _with_statistic(metric: Metric, text: str) -> Metric | None:
    plain: tuple[Statistic, ...] = ("mean", "sd", "min", "max")
    for statistic in plain:
        if text == statistic:
            return replace(metric, statistic=statistic)
    if not re.fullmatch(r"p\d+(\.\d+)?", text) or (percent := float(text[1:])) > 100:
        return None
    if percent in (0, 100):
        return replace(metric, statistic="max" if percent else "min")
    return replace(metric, statistic="quantile", q=percent / 100)


def _columns(cell: CellRows) -> Iterator[str]:
    for column in cell.columns:
        yield column
        if column == "turns":
            yield "minutes"


def _all_metrics(cell: CellRows) -> list[str]:
    names = reported_metrics(cell)
    for column in _columns(cell):
        names += [f"{column}.{statistic}" for statistic in _LENGTH_STATISTICS]
        if cell.columns.get(column) == "seats" and column != "win_share":
            for group in GROUPS:
                names += [f"{column}.{group}.{member}" for member in members(cell, group)]
    return list(dict.fromkeys(names))


def _mean(source: Source) -> Metric:
    return Metric(source.key, "mean", (source,))


def is_result(column: str) -> bool:
    """Whether a stored column waits for the end. An unfinished game has only its points so far."""
    return column in ("score", "tiebreak") or column.startswith("points_")


def _column(cell: CellRows, column: str) -> Source:
    table, values = cell.columns[column], pl.col(column)
    if any(map(is_result, cell.formulas.stored_roots([column]))):
        values = pl.when(_FINISHED[table]).then(values)
    share = column in SHARE_COLUMNS or column in cell.game.yes_or_no_counters
    if formula := cell.formulas.derived.get(column):
        share = formula.dtype == pl.Boolean
    return Source(column, table, values, share=share)


def _capped(length: Source, below: float = float("inf")) -> Source:
    cut_short = _UNFINISHED & (length.values < below)
    return Source(f"capped {length.key} {below}", "games", pl.when(cut_short).then(length.values))


def _over_within(name: str, length: Source, limit: float) -> Metric:
    # A game of exactly the limit is within it, whatever dividing by the pace did to the last bit.
    over = ~_UNFINISHED & (length.values <= limit * (1 + 1e-12))
    return replace(_mean(Source(name, "games", over, share=True)), capped=_capped(length, limit))


def _group_mean(cell: CellRows, key: Key) -> Metric | None:
    name, group, member = key.name, key.group, key.member
    column = "win_share" if key.quantity == "win" else key.quantity
    if cell.columns.get(column) != "seats":
        return None
    source, size = _column(cell, column), len(members(cell, group))
    if group == "seat":
        values = source.values.gather_every(cell.players, int(member) - 1)
        source = replace(source, key=name, values=values)
    elif size > 1:
        values = pl.when(pl.col(group) == member).then(source.values)
        source = replace(source, key=name, values=values)
    together = column == "win_share" and not cell.game.cooperative
    return Metric(name, "mean", (source,), family=size if together else 1)


def _won(cell: CellRows, key: Key) -> Metric:
    """A role counts only in the games where it plays."""
    won = pl.col("win_share") > 0
    if key.group == "seat":
        values = won.gather_every(cell.players, int(key.member) - 1)
    else:
        own = pl.when(pl.col(key.group) == key.member).then(won).cast(pl.Int8)
        values = own.reshape((-1, cell.players)).arr.max()
    family = len(members(cell, key.group)) if cell.contested else 1
    if cell.sides and cell.sides[0].group == key.group:
        family = len(cell.sides)
    source = Source(key.name, "seats", values, share=True)
    return Metric(key.name, "mean", (source,), family=family, restates=True)


def _gaps(what: str, shares: list[pl.Expr]) -> tuple[Source, ...]:
    return tuple(
        Source(f"{what} {a} - {what} {b}", "seats", shares[a] - shares[b], share=True)
        for a, b in combinations(range(len(shares)), 2)
    )


def _restated(cell: CellRows) -> dict[str, Metric]:
    """The seat spread by side, and the leaders' wins without the games that say nothing of them."""
    metrics = []
    if cell.sides:
        wins = [_won(cell, key_of(side.metric)).source.values.cast(pl.Int8) for side in cell.sides]
        metrics.append(Metric("side_spread", "spread", _gaps("side", wins)))
    for stage in LEADER_STAGES:
        if f"leader_won_{stage}" in cell.columns:
            rounds = pl.col("rounds").cast(pl.Int64)
            # The leader is noted after a whole round, which in a short game is the last.
            counts = ((stage * rounds + 99) // 100 < rounds) & (pl.col("outcome") != "none")
            held = pl.when(counts).then(pl.col(f"leader_won_{stage}"))
            metrics.append(_mean(Source(f"lead_held_{stage}", "games", held, share=True)))
    return {metric.name: replace(metric, restates=True) for metric in metrics}


def _derived(cell: CellRows) -> dict[str, Metric]:
    """The metrics that combine several columns or seats."""
    metrics = []
    if cell.players > 1:
        wins = [
            pl.col("win_share").gather_every(cell.players, seat) for seat in range(cell.players)
        ]
        metrics.append(Metric("seat_spread", "spread", _gaps("seat", wins)))
    sources = []
    if "choices" in cell.columns:
        choices = pl.col("choices")
        sources += [
            Source("real_choices", "games", choices, pl.col("decisions"), share=True),
            Source("options_per_choice", "games", pl.col("options"), choices),
        ]
    if "leader_won_50" in cell.columns:
        leader_won = pl.col("leader_won_50")
        had_leader = pl.when(pl.col("lead_changes").is_not_null()).then(leader_won.is_not_null())
        sources += [
            Source("sole_leader_50", "games", had_leader, share=True),
            Source("comeback", "games", 1 - leader_won, share=True),
        ]
    return {metric.name: metric for metric in [*metrics, *map(_mean, sources)]}
