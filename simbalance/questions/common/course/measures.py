"""From a cell's moves to figures with intervals. `docs/moves.md` defines them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from simbalance.reporting.words import Point
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import JudgeRecord
from simbalance.stats.grouped import VALUE, Mean, block_sums, means, merged, ratio
from simbalance.stats.intervals import Z95
from simbalance.stats.rows import CellRows

SETTLED = 0.2  # a game is decided once every seat's chance stays this near to its result
WRITTEN_OFF = 0.1
REAL_STAKES = 0.01
TENTHS = 10
# Blocks are pooled into so many groups, which bounds the memory and leaves the groups independent.
_GROUPS = 4_096
_BY = ["figure", "part"]


@dataclass(frozen=True)
class Course:
    """One cell's figures. Those with parts, such as a tenth of the game, have a mean for each."""

    cell: CellRows
    games: int
    judge: JudgeRecord
    parts: dict[str, dict[str, Mean]] = field(default_factory=dict)
    luck: Mean | None = None
    """None if every game ends as its seating foretells."""
    luck_seen: Mean | None = None
    """As much of it as shows in the chances of winning."""
    comeback: tuple[int, float] | None = None
    """The game whose winner's chance sank lowest, and that chance."""

    def whole(self, figure: str) -> Mean | None:
        lucks = {"luck": self.luck, "luck_seen": self.luck_seen}
        return lucks[figure] if figure in lucks else self.parts.get(figure, {}).get("")


def point(mean: Mean, z: float = Z95) -> Point:
    """All these figures are shares, though not all are counts of games."""
    value, low, high = (min(max(end, 0.0), 1.0) for end in (mean.value, *mean.interval(z=z)))
    return Point(value, low, high, share=True)


def course_of(run: Run, index: int, cell: CellRows) -> Course | None:
    """None unless a trained player has judged some of the cell's moves."""
    if "moves" not in run.readable:
        return None
    record = run.manifest.traces["moves"][index]
    games = min(record.games, cell.games)
    if not (record.judge and games):
        return None
    endings, seats = _endings(cell, games)
    sharing_luck = max(run.cells[index].repeats.values(), default=1)
    group = pl.col("block") // sharing_luck % _GROUPS
    sums: list[pl.DataFrame] = []
    summaries = []
    for piece in run.traced_pieces("moves", index):
        grouped = piece.with_columns(group)
        rows = grouped.join(endings.lazy(), on="game_id", maintain_order="left").collect()
        summaries.append(_by_game(rows, cell.players))
        values = pl.concat([*_of_games(summaries[-1], cell), *_of_decisions(rows, cell.players)])
        sums = [merged([*sums, block_sums(values, _BY).collect()], _BY)]
    by_game = pl.concat(summaries)
    course = Course(cell, games, record.judge)
    if by_game.is_empty():
        return course
    for (figure, part), mean in means(sums[0], _BY, share=False).items():
        is_count = figure in ("real_comeback", "decided_by", "weighty_choices", "calibration")
        course.parts.setdefault(str(figure), {})[str(part)] = replace(mean, share=is_count)
    lowest = by_game.drop_nulls("lowest").sort("lowest", "game_id").select("game_id", "lowest")
    comeback = (lowest.item(0, 0), lowest.item(0, 1)) if lowest.height else None
    seen, variance = _luck_seen(by_game, seats, cell.players)
    luck = seen and _luck(seen, record.luck, variance)
    return replace(course, luck=luck, luck_seen=seen, comeback=comeback)


def _each(name: str, players: int) -> list[pl.Expr]:
    return [pl.col(f"{name}_{seat}") for seat in range(1, players + 1)]


def _endings(cell: CellRows, games: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The first games, each with a result for each seat; and who sat where."""
    blocks, players = -(-games // cell.block_size), cell.players
    wanted = ["game_id", "outcome", "turns", "rounds", "leader_won_50"]
    endings = cell.read("games", 0, blocks, wanted).head(games)
    keys = ["game_id", "seat", "strategy", *(["role"] if cell.roles else [])]
    seats = cell.read("seats", 0, blocks, [*keys, "win_share"]).head(games * players)
    shares = seats["win_share"].to_numpy().reshape(-1, players)
    alone = (endings["outcome"] == "sole").to_numpy()
    results = np.where(alone[:, None], shares > 0, shares)
    columns = {f"result_{seat + 1}": results[:, seat] for seat in range(players)}
    return endings.hstack(pl.DataFrame(columns)), seats.select(keys)


def _by_game(rows: pl.DataFrame, players: int) -> pl.DataFrame:
    chances, results = _each("chance", players), _each("result", players)
    pairs = list(zip(chances, results, strict=True))
    favourite = pl.coalesce(
        pl.when(chance == pl.max_horizontal(chances)).then(result) for chance, result in pairs
    )
    rows = rows.with_columns(
        is_open=pl.max_horizontal((chance - result).abs() for chance, result in pairs) > SETTLED,
        winner=pl.max_horizontal(pl.when(result > 0).then(chance) for chance, result in pairs),
        favourite=favourite,
    )
    second_half = pl.col("round") > (pl.col("rounds") + 1) // 2
    return rows.group_by("game_id", maintain_order=True).agg(
        pl.col("block", "outcome", "leader_won_50").first(),
        *(column.first() for column in (*chances, *results)),
        *(luck.sum() for luck in _each("luck", players)),
        decided=(pl.col("turn") / pl.col("turns") * pl.col("is_open")).max(),
        lowest=pl.col("winner").min(),
        favourite=pl.col("favourite").filter(second_half).first(),
    )


def _values(rows: pl.DataFrame, figure: str, value: pl.Expr, part: object = "") -> pl.LazyFrame:
    which = part if isinstance(part, pl.Expr) else pl.lit(str(part))
    return rows.lazy().select(
        "block",
        value.cast(pl.Float64).alias(VALUE),
        figure=pl.lit(figure),
        part=which.cast(pl.String),
    )


def _of_games(games: pl.DataFrame, cell: CellRows) -> list[pl.LazyFrame]:
    finished, decided = games.filter(pl.col("outcome") != "unfinished"), pl.col("decided")
    values = [
        _values(finished, "decided", decided),
        _values(finished, "real_comeback", pl.col("lowest") < WRITTEN_OFF),
        *(_values(finished, "decided_by", decided <= n / TENTHS, n) for n in range(TENTHS + 1)),
    ]
    if cell.contested:
        late = finished.drop_nulls("favourite")
        values.append(_values(late, "favourite_won_50", pl.col("favourite")))
        values.append(_values(late, "leader_won_50", pl.col("leader_won_50")))
    return values


def _of_decisions(rows: pl.DataFrame, players: int) -> list[pl.LazyFrame]:
    stakes, choices = pl.col("stakes"), rows.filter(pl.col("legal") > 1)
    names = choices["name"].unique()
    kinds = names.str.replace_all(r"\(.*?\)|\S*\d\S*", "").str.replace_all(r"\s+", " ")
    kind = pl.col("name").replace(names, kinds.str.strip_chars(" ,:;"))
    values = [
        _values(rows, "weighty_choices", stakes >= REAL_STAKES),
        _values(rows, "any_choice", pl.col("legal") > 1),
        _values(choices, "stakes", stakes),
        _values(choices, "regret", pl.col("regret")),
        _values(choices, "stakes_by_kind", stakes, kind),
        _values(
            choices, "stakes_by_tenth", stakes, (pl.col("turn") - 1) * TENTHS // pl.col("turns")
        ),
    ]
    for chance, result in zip(_each("chance", players), _each("result", players), strict=True):
        tenth = (chance * TENTHS).floor().clip(upper_bound=TENTHS - 1).cast(pl.Int32)
        values.append(_values(rows, "calibration", result, tenth))
        values.append(_values(rows, "predicted", chance, tenth))
    return values


def _luck(seen: Mean, by_forks: Sequence[float], variance: float) -> Mean:
    """What is `seen` is the more exact, but only a lower bound. Forks tell when it falls short."""
    if not by_forks:
        return seen
    groups = -1 - np.arange(len(by_forks))  # they share no luck with any block
    played = ratio(groups, np.array(by_forks), np.full(len(by_forks), variance))
    return played if played.change_from(seen)[0] > 0 else seen


def _luck_seen(games: pl.DataFrame, seats: pl.DataFrame, players: int) -> tuple[Mean | None, float]:
    """Cov(result, what luck added to the chance) / Var(result), given who sits where; and the Var.

    The changes in a true chance of winning are uncorrelated, so this is luck's part of the
    variance. The network's own noise is unrelated to the result, and drops out of a covariance.
    """
    by_seat = pl.concat(
        games.select(
            "game_id",
            "block",
            seat=pl.lit(seat, pl.Int32),
            **{name: f"{name}_{seat}" for name in ("chance", "result", "luck")},
        )
        for seat in range(1, players + 1)
    ).join(seats, on=["game_id", "seat"], maintain_order="left")
    alike = [name for name in seats.columns if name != "game_id"]
    surprise = pl.col("result") - pl.col("result").mean().over(alike)
    # The first chance differs from game to game by the luck of the set-up.
    luck = pl.col("luck") + pl.col("chance")
    luck -= luck.mean().over(alike)
    parts = by_seat.select("block", explained=surprise * luck, total=surprise**2)
    blocks, explained, total = parts.group_by("block").sum().sort("block").to_numpy().T
    share = ratio(blocks, explained, total) if total.sum() > 1e-9 else None
    return share, float(total.sum()) / by_seat.height
