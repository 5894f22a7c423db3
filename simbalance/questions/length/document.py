"""The report on how long a game takes, in rounds, turns and minutes."""

from collections.abc import Sequence

import numpy as np

from simbalance.questions.topics import run_findings
from simbalance.questions.topics.figures import WHISKERS, Named, length_histogram, named, ranking
from simbalance.questions.topics.run_findings import minutes
from simbalance.questions.topics.tables import metric_table
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart, line_chart
from simbalance.reporting.document import Document, Figure
from simbalance.reporting.words import Point, count, number
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95, share_interval

USUAL_MINUTES = (1, 2, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240)
"""The time limits tried when the user names none."""
MOST_LIMITS = 4
CURVE_POINTS = 240


def within_metric(limit: float) -> str:
    return f"minutes.within.{np.format_float_positional(limit, trim='-')}"


def length_document(
    cells: Sequence[Measurement], within: Sequence[float], source: Provenance
) -> Document:
    """The cells must have been measured with `within_metric` of each limit, or of the usual."""
    series = named(cells)
    limits = list(within) or _telling_limits(cells)
    spans = {"p05": "Short (5%)", "p50": "Median", "mean": "Mean", "p95": "Long (95%)"}
    spans |= {"p99": "Very long (99%)", "min": "Shortest seen", "max": "Longest seen"}
    glance = {"rounds.p50": "Median rounds", "turns.p50": "Median turns"}
    glance |= {"minutes.p50": "Median minutes", "minutes.p95": "95% within (minutes)"}
    over = {within_metric(limit): count(limit, "minute") for limit in limits}
    return Document(
        title=f"{cells[0].cell.game.title}: how long is a game?",
        remarks=[
            run_findings.unfinished(cells),
            run_findings.lengths(cells),
            _over_within(series, limits if within else [_most_telling(cells, limits)]),
            _spread(series),
            _tail(series),
        ],
        basis=basis([one.cell for one in cells], source),
        figures=_figures(series, within),
        tables=[
            metric_table("At a glance", cells, glance, headline=True),
            metric_table("Share of games over within", cells, over, headline=True),
            *(
                metric_table(
                    f"Length in {unit}", cells, {f"{unit}.{k}": text for k, text in spans.items()}
                )
                for unit in ("minutes", "rounds", "turns")
            ),
        ],
        replays=[replay for replay in extreme_games(cells) if " turns" in replay.what],
        command=source.command,
    )


def _doubt(cells: Sequence[Measurement], limit: float) -> float:
    """How far a limit is from one that all games, or none, would meet."""
    shares = [one[within_metric(limit)].value for one in cells]
    return sum(min(share, 1 - share) for share in shares)


def _telling_limits(cells: Sequence[Measurement]) -> list[float]:
    """The usual limits from the first that any game meets to the first that all do."""
    shares = {limit: [one[within_metric(limit)].value for one in cells] for limit in USUAL_MINUTES}
    met = [limit for limit, each in shares.items() if max(each) > 0.005] or [USUAL_MINUTES[-1]]
    unmet = [limit for limit in met if min(shares[limit]) < 0.995]
    limits = met[: len(unmet) + 1]
    return sorted(sorted(limits, key=lambda limit: -_doubt(cells, limit))[:MOST_LIMITS])


def _most_telling(cells: Sequence[Measurement], limits: Sequence[float]) -> float:
    return max(limits, key=lambda limit: _doubt(cells, limit))


def _over_within(series: Named, limits: Sequence[float]) -> str:
    sentences = []
    for limit in limits:
        ranked = sorted(series, key=lambda name: series[name][within_metric(limit)].value)
        shown = list(series) if len(series) <= MOST_SERIES else [ranked[0], ranked[-1]]
        each = [
            "at least " * share.capped
            + words.amount(share)
            + (f" with {name}" if len(series) > 1 else " of games")
            for name in shown
            for share in [series[name][within_metric(limit)]]
        ]
        span = words.listed(each) if len(each) == len(series) else "from {} to {}".format(*each)
        sentences.append(f"Over within {count(limit, 'minute')}: {span}.")
    return " ".join(sentences)


def _varying(series: Named) -> Named:
    return {n: one for n, one in series.items() if one["turns.min"].value < one["turns.max"].value}


def _spread(series: Named) -> str:
    each = [
        f"{number(one['minutes.p05'].value, 2)} to {number(one['minutes.p95'].value, 2)} minutes"
        + " or more" * one["minutes.p95"].capped
        + f" with {name}" * (len(series) > 1)
        for name, one in _varying(series).items()
    ]
    return f"9 games in 10 take {words.listed(each)}." if each else ""


def _tail(series: Named) -> str:
    varying = _varying(series)
    if not varying:
        return ""
    name = max(varying, key=lambda each: varying[each]["minutes.p99"].value)
    one, where = series[name], f" with {name}" * (len(series) > 1)
    rare, longest = one["minutes.p99"], one["minutes.max"]
    seen = f"the longest of {count(one.cell.games, 'game')} took {minutes(longest)}."
    if np.isinf(rare.high):
        return f"There are too few games to measure the long tail{where}, but {seen}"
    return (
        f"The long tail{where}: 1 game in 100 takes {minutes(rare).removeprefix('at least ')} or "
        f"more ({count(one['turns.p99'].value, 'turn')}), and {seen}"
    )


def _figures(series: Named, within: Sequence[float]) -> list[Figure]:
    if len(series) > MOST_SERIES:
        return [*ranking(series, "minutes.p50"), *ranking(series, "minutes.p95")]
    return [*_over_curve(series, within), *_by_cell(series), *length_histogram(series)]


def _by_cell(series: Named) -> list[Figure]:
    if len(series) == 1:
        return []
    spans = {"p05": "Short game (5% are shorter)", "p50": "Median", "p95": "Long game (5% longer)"}
    medians = sorted(one["minutes.p50"].value for one in series.values())
    span = " to ".join(dict.fromkeys(number(each, 2) for each in (medians[0], medians[-1])))
    return [
        dot_chart(
            "minutes",
            f"The median game takes {span} minutes",
            [
                Mark(cell[f"minutes.{key}"], row=name, series=text)
                for name, cell in series.items()
                for key, text in spans.items()
            ],
            axis=_minutes_axis(series),
            note=WHISKERS,
        )
    ]


def _minutes_axis(series: Named) -> str:
    return f"Minutes, {run_findings.pace(next(iter(series.values())))}"


def _over_curve(series: Named, within: Sequence[float]) -> list[Figure]:
    """The share of games that are over by each time. An unfinished game never is."""
    if not _varying(series):
        return []
    start = min(one["minutes.min"].value for one in series.values())
    end = max(one["minutes.p99"].value for one in series.values())
    times = np.linspace(0.9 * start, 1.1 * end, CURVE_POINTS).tolist()
    curves = [
        Mark(_over_by(cell, time), x=time, series=name)
        for name, cell in series.items()
        for time in times
    ]
    slowest = max((one["minutes.p95"] for one in series.values()), key=lambda each: each.value)
    title = f"19 games in 20 are over within {minutes(slowest)}"
    if slowest.capped:
        title = "Many games were not over when they were stopped"
    elif len(series) > 1:
        title = f"Even at the slowest, {title}"
    return [
        line_chart(
            "over-within",
            title,
            curves,
            x_axis=_minutes_axis(series),
            y_axis="Share of games that are over",
            uprights=[
                Reference(limit, "Asked about") for limit in within if times[0] < limit < times[-1]
            ],
            note="Find the time you have, and read off how often it is enough. Shading is the "
            "95% interval.",
        )
    ]


def _over_by(one: Measurement, time: float) -> Point:
    share = one.share_over_within(time * 60 / one.cell.game.seconds_per_turn)
    # Each block counts as a single game, which can only widen the interval.
    se = (share * (1 - share) / one.cell.blocks) ** 0.5
    return Point(share, *share_interval(share, se, one.cell.blocks, Z95), share=True)
