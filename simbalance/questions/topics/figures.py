"""The figures that describe a game as it stands. With several cells, each is a series."""

from collections.abc import Mapping, Sequence

from simbalance.questions.topics import run_findings as findings
from simbalance.reporting import words
from simbalance.reporting.charts import (
    MOST_SERIES,
    Distribution,
    Mark,
    Reference,
    dot_chart,
    exactly,
    histogram_chart,
    line_chart,
)
from simbalance.reporting.document import Figure
from simbalance.reporting.labels import column_label, counter_label, label, source_name
from simbalance.reporting.words import count, number, plain
from simbalance.stats.estimates import Measurement
from simbalance.stats.leader_baseline import leader_baseline
from simbalance.stats.metrics import LEADER_STAGES, OUTCOMES

Named = Mapping[str, Measurement]
WHISKERS = "Whiskers are 95% intervals."
MOST_ROWS = 40


def named(cells: Sequence[Measurement]) -> Named:
    return dict(zip(words.cell_names([one.cell for one in cells]), cells, strict=True))


def run_figures(cells: Sequence[Measurement]) -> list[Figure]:
    series = named(cells)
    if len(series) > MOST_SERIES:
        metrics = ("turns.mean", "seat_spread", "score.mean", "margin.mean")
        return [figure for metric in metrics for figure in ranking(series, metric)]
    return [
        *length_histogram(series),
        *win_shares(series, "strategy"),
        *win_shares(series, "role"),
        *win_shares(series, "seat"),
        *outcomes(series),
        *scores(series),
        *points_by_source(series),
        *margins(series),
        *leader_curve(series),
        *counters(series),
    ]


def ranking(series: Named, metric: str, name: str = "") -> list[Figure]:
    """Every cell's value of one metric, in order; of a great many, those at either end."""
    ranked = sorted(_having(series, metric).items(), key=lambda item: item[1][metric].value)
    if len(ranked) < 2:
        return []
    note = WHISKERS
    if len(ranked) > MOST_ROWS:
        ranked = ranked[: MOST_ROWS // 2] + ranked[-MOST_ROWS // 2 :]
        note += f" Only the lowest and highest {MOST_ROWS // 2} are shown."
    what = label(metric, ranked[0][1].cell.game)
    values = [one[metric] for _, one in ranked]
    return [
        dot_chart(
            name or metric,
            f"The {what} runs from {plain(values[0])} to {plain(values[0], values[-1].value)}",
            [Mark(one[metric], row=cell) for cell, one in ranked],
            axis=words.capital(what),
            references=[Reference(0, "Perfectly fair")] if metric == "seat_spread" else [],
            note=note,
        )
    ]


def length_histogram(series: Named) -> list[Figure]:
    unit = findings.length_unit(list(series.values()))
    if all(one["turns.min"].value == one["turns.max"].value for one in series.values()):
        return []
    capped = any(one["outcome.unfinished"].value for one in series.values())
    note = "Unfinished games are drawn at the length at which they were stopped." if capped else ""
    return _histogram(series, f"{unit}s", f"Length of the game in {unit}s", "games", note)


def scores(series: Named) -> list[Figure]:
    return _histogram(series, "score", "Final score of a player", "players", "Finished games only.")


def margins(series: Named) -> list[Figure]:
    axis = "Winning margin: the gap between the best two scores"
    return _histogram(series, "margin", axis, "games", "Finished games only.")


def _histogram(series: Named, column: str, axis: str, of: str, note: str) -> list[Figure]:
    median = f"{column}.p50"
    series = _having(series, median)
    if not series:
        return []
    held = {name: one.histogram(median) for name, one in series.items()}
    medians = {name: one[median] for name, one in series.items()}
    marks = []
    if len(series) == 1:
        (one,) = series.values()
        middle = one[median].value
        marks = [Reference(middle, f"Median: {number(middle)}")]
        if column == "margin":
            title = f"Half of all games are won by {number(middle)} or less"
        else:
            low, high = one[f"{column}.p05"], one[f"{column}.p95"]
            span = f"{number(low.value)} to {number(high.value)}"
            title = f"9 in 10 scores are from {span}"
            if column != "score":
                title = f"9 in 10 games take {span} {column}{' or more' if high.capped else ''}"
    else:
        title = _spread_title(column_label(column), medians)
    distributions = [Distribution(histogram, name) for name, histogram in held.items()]
    name = "length" if column in ("rounds", "turns") else column
    return [
        histogram_chart(name, title, distributions, axis=axis, of=of, references=marks, note=note)
    ]


def _spread_title(what: str, medians: Mapping[str, words.Ranged]) -> str:
    least, *_, most = sorted(medians, key=lambda name: medians[name].value)
    low, high = number(medians[least].value), number(medians[most].value)
    if low == high:
        return f"The median {what} is {low} in each case"
    return f"The median {what} runs from {low} ({least}) to {high} ({most})"


def win_shares(series: Named, group: str) -> list[Figure]:
    """One figure for each player count, since each has its own fair share."""
    shown = {
        name: one
        for name, one in series.items()
        if len(findings.shares(one, group)) > 1 and (group != "seat" or findings.contested(one))
    }
    counts = list(dict.fromkeys(one.cell.players for one in shown.values()))
    figures = []
    for players in counts:
        here = {name: one for name, one in shown.items() if one.cell.players == players}
        wins = {name: findings.shares(one, group) for name, one in here.items()}
        fair = [findings.fair_share(one) for one in here.values() if findings.contested(one)]
        line = None
        if fair and max(fair) - min(fair) < 0.002:
            line = fair[0], f"Fair share: {number(100 * fair[0])}%"
        elif fair:
            line = 1 / players, f"Fair share if every game were won: {number(100 / players)}%"
        title = _win_title(here, group)
        figures.append(
            dot_chart(
                f"wins-by-{group}" + (f"-{players}" if len(counts) > 1 else ""),
                f"{count(players, 'player')}. {title}" if len(counts) > 1 else title,
                [
                    Mark(share, row=f"Seat {row}" if group == "seat" else row, series=name)
                    for name, shares in wins.items()
                    for row, share in shares.items()
                ],
                axis="Share of games won" + ("" if group == "seat" else ", for each seat held"),
                references=[Reference(*line)] if line else [],
                note="Whiskers are 95% intervals that hold for all the rows at once.",
            )
        )
    return figures


def _win_title(series: Named, group: str) -> str:
    if group == "seat" and len(series) > 1:
        gaps = {name: one["seat_spread"] for name, one in series.items()}
        if not any(gap.low for gap in gaps.values()):
            return "No seat shows an edge in any of these"
        least, *_, most = sorted(gaps, key=lambda name: gaps[name].value)
        return (
            f"The best seat is {words.gap(gaps[most].value, True)} ahead of the worst with {most}, "
            f"and {words.gap(gaps[least].value, True)} with {least}"
        )
    titles = []
    for one in series.values():
        wins = findings.shares(one, group)
        best = max(wins, key=lambda member: wins[member].value)
        if group == "seat":
            verdict = findings.seat_verdict(one)
            if verdict.endswith("edge"):
                return f"Seat {best} wins most often: {verdict}"
            return "No seat shows an edge" if verdict.endswith("shown") else f"Seats are {verdict}"
        if all(wins[best].low > other.high for name, other in wins.items() if name != best):
            titles.append(f"The {group} {best} wins most often")
        else:
            titles.append(f"No one {group} is shown to be the best")
    return titles[0] if len(set(titles)) == 1 else f"The best {group} is not the same in every case"


def outcomes(series: Named) -> list[Figure]:
    """Drawn only where games often end without a winner, or the game is the opponent."""
    first = next(iter(series.values()))
    names = [f"outcome.{outcome}" for outcome in OUTCOMES]
    if all(one[names[2]].value + one[names[3]].value < 0.005 for one in series.values()):
        return []
    names = [name for name in names if any(one[name].value for one in series.values())]
    wording = (
        ("One winner", "Shared win", "Nobody wins")
        if findings.contested(first)
        else ("Won", "Shared", "Lost")
    )
    rows = dict(zip(OUTCOMES, (*wording, "Unfinished"), strict=True))
    won = sorted(findings.fair_share(one) * one.cell.players for one in series.values())
    span = " to ".join(dict.fromkeys([words.percent(won[0]), words.percent(won[-1])]))
    return [
        dot_chart(
            "outcomes",
            f"{words.capital(span)} of games end in a win",
            [
                Mark(one[name], row=rows[name.removeprefix("outcome.")], series=cell)
                for name in names
                for cell, one in series.items()
            ],
            axis="Share of games",
            bars=True,
            note=WHISKERS,
        )
    ]


def points_by_source(series: Named) -> list[Figure]:
    sources = {name: findings.point_sources(one) for name, one in series.items()}
    names = list(dict.fromkeys(name for each in sources.values() for name in each))
    if len(names) < 2:
        return []
    tops = {cell: source_name(each[0]) for cell, each in sources.items() if each}
    title = f"The largest source of points is {next(iter(tops.values()))}"
    if len(set(tops.values())) > 1:
        where = {top: cell for cell, top in reversed(tops.items())}
        each = (f"{top} ({where[top]})" for top in dict.fromkeys(tops.values()))
        title = f"The largest source of points changes: {words.listed(each, most=3)}"
    rows = [words.capital(source_name(name)) for name in names]
    return [_bars(series, "points-by-source", title, names, rows, "Mean points for a player")]


def counters(series: Named) -> list[Figure]:
    """A figure for each array that the game counts; its other counters go by table and unit."""
    groups: dict[tuple[str, str, bool], dict[str, str]] = {}
    for one in series.values():
        game = one.cell.game
        for column, description in game.counters.items():
            mean = one.estimates.get(f"{column}.mean")
            if mean and mean.value and not column.startswith("points_"):
                family, _, member = description.partition(": ")
                in_array = sum(d.startswith(f"{family}: ") for d in game.counters.values()) > 1
                key = one.cell.columns[column], family * in_array, mean.share
                row = member.replace("_", " ") if in_array else counter_label(column, game)
                groups.setdefault(key, {})[mean.metric] = row
    return [_counter_figure(series, *key, rows) for key, rows in groups.items()]


def _counter_figure(
    series: Named, table: str, family: str, share: bool, rows: Mapping[str, str]
) -> Figure:
    unit = "in a game" if table == "games" else "for a player in a game"
    axis = f"Mean {unit}"
    if share:
        unit = "of games" if table == "games" else "of players"
        axis = f"Share {unit}"
    tops = {
        max(rows, key=lambda name: one[name].value if name in one else 0) for one in series.values()
    }
    most = " or ".join([rows[name] for name in rows if name in tops][:3])
    title = f"{family or axis}. Highest: {most}"
    if len(rows) == 1:
        means = sorted(one[name].value for one in series.values() for name in rows if name in one)
        ends = (words.percent(means[end]) if share else number(means[end], 2) for end in (0, -1))
        span = " to ".join(dict.fromkeys(ends))
        title = f"{words.capital(f'{family} {most}'.strip())}: about {span} {unit}"
    names = list(rows)[:MOST_ROWS]
    labels = [words.capital(rows[name]) for name in names]
    name = f"{'rates' if share else 'counters'}-{table}" + f"-{family}" * bool(family)
    return _bars(series, name, title, names, labels, axis)


def _bars(
    series: Named, name: str, title: str, metrics: list[str], rows: list[str], axis: str
) -> Figure:
    values = [
        Mark(one[metric], row=row, series=cell)
        for metric, row in zip(metrics, rows, strict=True)
        for cell, one in series.items()
        if metric in one
    ]
    return dot_chart(name, title, values, axis=axis, bars=True, note=WHISKERS)


def leader_curve(series: Named) -> list[Figure]:
    series = _having(series, "leader_won_50.mean")
    if not series:
        return []
    verdicts = {findings.lead_verdict(one) for one in series.values()}
    title = verdicts.pop() if len(verdicts) == 1 else "How well a lead lasts varies between these"
    curves: dict[str, list[words.Ranged | None]] = {
        name if len(series) > 1 else "This game": [
            one.estimates.get(f"leader_won_{stage}.mean") for stage in LEADER_STAGES
        ]
        for name, one in series.items()
    }
    drift = {
        name: [leader_baseline(one, stage) for stage in LEADER_STAGES]
        for name, one in series.items()
    }
    first = next(iter(drift.values()))
    references = drift
    if all(abs(a - b) < 0.01 for each in drift.values() for a, b in zip(each, first, strict=True)):
        references = {"If scores drifted at random": first}
    return [
        line_chart(
            "leader",
            title,
            [
                Mark(share, x=stage, series=name)
                for name, shares in curves.items()
                for stage, share in zip(LEADER_STAGES, shares, strict=True)
                if share
            ],
            x_axis="Share of the game played (%), rounded up to the end of a round",
            y_axis="How often the sole leader goes on to win",
            guides=[
                Mark(exactly(share), x=stage, series=name)
                for name, shares in references.items()
                for stage, share in zip(LEADER_STAGES, shares, strict=True)
            ],
            note="A line well above its dotted one means that leaders run away, and one below "
            "it that others catch up. Shading is the 95% interval.",
        )
    ]


def _having(series: Named, metric: str) -> Named:
    return {name: one for name, one in series.items() if metric in one}
