"""The report of a plain run, and the tables of estimates that other reports share."""

from collections.abc import Mapping, Sequence

from simbalance.questions.topics.figures import named, run_figures
from simbalance.questions.topics.run_findings import contested, run_findings
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.charts import MOST_SERIES
from simbalance.reporting.document import Document, Table
from simbalance.reporting.labels import TOPICS, label, topic
from simbalance.stats.estimates import Estimate, Measurement

MOST_TERMINAL_ROWS = 12


def run_document(cells: Sequence[Measurement], source: Provenance) -> Document:
    """The cells must have been measured with the default metrics."""
    return Document(
        title=f"{cells[0].cell.game.title}: how it plays",
        remarks=run_findings(cells),
        basis=basis([one.cell for one in cells], source),
        figures=run_figures(cells),
        tables=[*overview(cells), *estimate_tables(cells)],
        replays=extreme_games(cells),
        command=source.command,
    )


def entry(one: Estimate | None) -> str:
    """An estimate in a table."""
    if one is None:
        return "–"
    exact = one.low == one.high or one.metric.endswith((".min", ".max"))
    return ("≥ " if one.capped else "") + (words.plain(one) if exact else words.amount(one))


def metric_table(
    title: str, cells: Sequence[Measurement], columns: Mapping[str, str], *, headline: bool = False
) -> Table:
    """A row for each cell, and a column for each metric (name to heading) that any cell has."""
    shown = [name for name in columns if any(name in one for one in cells)]
    return Table(
        title=title,
        columns=["Set-up", *(columns[name] for name in shown)],
        rows=[
            [cell, *(entry(one.estimates.get(name)) for name in shown)]
            for cell, one in named(cells).items()
        ],
        headline=headline and len(cells) <= MOST_TERMINAL_ROWS,
    )


def overview(cells: Sequence[Measurement], *, headline: bool = True) -> list[Table]:
    if len(cells) == 1:
        return []
    columns = {"turns.mean": "Mean turns"}
    if any(map(contested, cells)):
        columns["seat_spread"] = "Best seat minus worst"
    else:
        columns["outcome.sole"] = "Games won"
    columns |= {"score.mean": "Mean score", "margin.mean": "Mean margin"}
    if any(one["outcome.unfinished"].value for one in cells):
        columns["outcome.unfinished"] = "Unfinished"
    return [metric_table("At a glance", cells, columns, headline=headline)]


def estimate_tables(cells: Sequence[Measurement]) -> list[Table]:
    """Every estimate, by topic. Too many cells for a page are left to the data frames."""
    if len(cells) > MOST_SERIES:
        return []
    series = named(cells)
    games = {name: one.cell.game for one in reversed(cells) for name in one.estimates}
    rows: dict[str, list[list[str]]] = {title: [] for title in TOPICS.values()}
    for name in dict.fromkeys(name for one in cells for name in one.estimates):
        game = games[name]
        if name.startswith("win.strategy.") and all(len(one.cell.labels) == 1 for one in cells):
            continue
        meaning = game.counters.get(name.removesuffix(".mean")) or label(name, game)
        entries = [entry(one.estimates.get(name)) for one in cells]
        rows[TOPICS[topic(name, game)]].append([words.capital(meaning), *entries, name])
    columns = ["Measure", *(series if len(cells) > 1 else ["Value (95% interval)"]), "Metric"]
    return [Table(title=title, columns=columns, rows=each) for title, each in rows.items() if each]
