"""The figures of a game as it stands. Their titles are read from the findings."""

from collections.abc import Sequence

import numpy as np

from simbalance.questions.topics import lead, length
from simbalance.questions.topics.endings import Ending, ending
from simbalance.questions.topics.fairness import fairness_claims
from simbalance.questions.topics.measure import ranking_claims
from simbalance.questions.topics.plotting import (
    INTERVALS,
    MOST_MARKS,
    Layout,
    by_metric,
    by_setup,
    extremes,
    ranking,
)
from simbalance.questions.topics.score import point_sources
from simbalance.reporting import words
from simbalance.reporting.charts import (
    Distribution,
    Mark,
    Reference,
    dot_chart,
    exactly,
    histogram_chart,
    line_chart,
)
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Finding, Position, Scope, Topic
from simbalance.reporting.labels import has_meaning, source_name
from simbalance.reporting.reducers import Trend
from simbalance.stats.estimates import Measurement
from simbalance.stats.leader_baseline import leader_baseline, played_by_stage
from simbalance.stats.metrics import LEADER_STAGES

GROUPS = ("strategy", "side", "role", "seat")
WIDEST_INTERVAL = 0.3
_OUTCOMES = {
    "outcome.sole": "one winner",
    "outcome.shared": "a shared win",
    "outcome.none": "nobody wins",
    "outcome.unfinished": "unfinished",
}
_ALONE = {"outcome.sole": "won", "outcome.none": "lost", "outcome.unfinished": "unfinished"}


def run_figures(cells: Sequence[Measurement]) -> list[Figure]:
    return [
        *(figure for group in GROUPS for figure in win_shares(cells, group)),
        *outcomes(cells),
        *lengths(cells),
        *leader_curve(cells),
        *scores(cells),
    ]


def win_shares(cells: Sequence[Measurement], group: str) -> list[Figure]:
    """Each seat, role, side or strategy against its fair share."""
    found = [claim.finding for claim in fairness_claims(cells, group)]
    if not found:
        return []
    layout, cell_at = Layout(cells), {Scope.of(measured.cell): measured.cell for measured in cells}
    judged = sorted(found, key=lambda finding: list(cell_at).index(finding.scope))
    members = [member for finding in judged for member in finding.evidence]
    axis, cut = (
        "Share of its games won" if group in ("role", "strategy") else "Share of games won",
        "",
    )
    # Too many for a row each: the one that the finding names stands for them all.
    if is_crowded := layout.is_crowded or len(members) > MOST_MARKS:
        members = [member for member in members if member.metric == found[0].metric]
        members, cut = extremes(members, lambda member: member.distance)
        axis += f": {found[0].subject}"
    marks: list[Mark] = []
    fair: dict[str, list[float]] = {}
    for member in members:
        assert member.effect and member.reference is not None
        cell = cell_at[member.scope]
        if is_crowded and layout.has_series:
            marks.append(layout.own_row(cell, member.effect))
        else:
            marks.append(layout.mark(cell, member.effect, words.capital(member.subject)))
        fair.setdefault(marks[-1].panel, []).append(member.reference)
    # Where variants differ in how many games anybody wins, each has a fair share of its own.
    references = [
        Reference(min(values), "Fair share", panel=panel)
        if max(values) - min(values) < 0.003
        else Reference(min(values), "Range of the fair shares", to=max(values), panel=panel)
        for panel, values in fair.items()
    ]
    figure = dot_chart(
        f"wins-by-{group}",
        _win_title(found, group, layout),
        marks,
        axis=axis,
        references=references,
        note=INTERVALS + cut,
        topic=found[0].topic,
        metrics=[str(member.metric) for member in members],
    )
    return [figure]


def _win_title(found: Sequence[Finding], group: str, layout: Layout) -> str:
    first = found[0]
    if first.position.is_off:
        more = "more" if first.position == Position.ABOVE else "less"
        who = f"the strategy {first.subject}" if group == "strategy" else first.subject
        own = [member for f in found for member in f.evidence if member.metric == first.metric]
        title = words.capital(f"{who} wins {more} than its share")
        if any(member.position != first.position for member in own):
            title += f" {layout.places.name(first.scope)}"
        return title
    if all(member.position == Position.LEVEL for finding in found for member in finding.evidence):
        return f"Every {group} wins its fair share"
    return f"No {group} is shown to have an edge"


def outcomes(cells: Sequence[Measurement]) -> list[Figure]:
    """Only where games are often lost, drawn or left unfinished."""
    contested = any(measured.cell.contested for measured in cells)
    names = _OUTCOMES if contested else _ALONE
    rows = {metric: names[metric] for metric in names if any(m[metric].value for m in cells)}
    notable = [f.metric for f in map(ending, cells) if f and f.verdict == Ending.DRAWN]
    notable += ["outcome.unfinished"] if "outcome.unfinished" in rows else []
    if len(rows) < 2 or (contested and not set(notable) & set(rows)):
        return []
    won = sorted(measured["outcome.sole"].value for measured in cells)
    span = " to ".join(dict.fromkeys([words.share(won[0]), words.share(won[-1])]))
    title = f"{span} of games {'end with one winner' if contested else 'are won'}"
    figures = by_metric(cells, rows, "outcomes", title, "Share of games")
    return figures or by_setup(cells, "outcome.sole", "outcomes")


def lengths(cells: Sequence[Measurement]) -> list[Figure]:
    """Histograms by player count or, to set variants side by side, a range for each."""
    layout, verdicts = Layout(cells), {length.length(measured).verdict for measured in cells}
    if len(cells) == 1 and length.Length.FIXED in verdicts:
        return []
    medians = sorted(measured[length.METRIC].value for measured in cells)
    title = f"A typical game takes {words.durations(medians[0], medians[-1])}"
    if length.Length.CAPPED in verdicts:
        title += " or more"
    elif len(cells) == 1:
        title = f"Nine games in ten take {length.usual_range(cells[0])}"
    note = ""
    if any(measured["outcome.unfinished"].value for measured in cells):
        note = " Unfinished games count as ending when they were stopped."
    axis, metrics = minutes_axis(cells), [length.METRIC, "turns.mean"]
    is_fitted = any(measured.cell.game.fit for measured in cells)
    if layout.has_series or is_fitted or length.Length.FIXED in verdicts:
        shown, cut = extremes(cells, lambda measured: measured[length.METRIC].value)
        marks = []
        for measured in shown:
            short, median, long = (measured[f"minutes.p{at}"].value for at in ("05", "50", "95"))
            marks.append(layout.own_row(measured.cell, words.Point(median, short, long)))
        note = f"The dot is the median game, and nine games in ten lie along its line.{note}{cut}"
        return [
            dot_chart(
                "length", title, marks, axis=axis, note=note, topic=Topic.LENGTH, metrics=metrics
            )
        ]
    distributions, medians_drawn = [], []
    for measured in cells:
        panel, unit = layout.panel(measured.cell), measured.metrics[length.METRIC].scale
        distributions.append(Distribution(measured.histogram(length.METRIC), panel, unit))
        medians_drawn.append(Reference(measured[length.METRIC].value, "Median game", panel=panel))
    return [
        histogram_chart(
            "length",
            title,
            distributions,
            axis=axis,
            references=medians_drawn,
            note=note.strip(),
            topic=Topic.LENGTH,
            metrics=metrics,
        )
    ]


def minutes_axis(cells: Sequence[Measurement]) -> str:
    paces = set(map(length.pace, cells))
    return f"Minutes, {paces.pop()}" if len(paces) == 1 else "Minutes"


def leader_curve(cells: Sequence[Measurement]) -> list[Figure]:
    layout, found = Layout(cells), [claim.finding for claim in lead.lead_claims(cells)]
    marks: list[Mark] = []
    guides: dict[str, list[Mark]] = {}
    for measured in cells:
        stages = _stages(measured) if lead.lead(measured) else {}
        panel, chance = layout.panel(measured.cell), "If the rest were pure luck"
        for played, stage in stages.items():
            marks.append(layout.mark(measured.cell, measured[f"lead_held_{stage}"], x=played))
        if len(stages) > len(guides.get(panel, [])):
            guides[panel] = [
                Mark(exactly(leader_baseline(measured, stage)), x=x, series=chance, panel=panel)
                for x, stage in stages.items()
            ]
    if layout.is_crowded or all(len(guide) < 2 for guide in guides.values()):
        return []
    title = lead.GISTS[found[0].verdict]
    if len({finding.verdict for finding in found}) > 1:
        title += f" {layout.places.name(found[0].scope)}"
    figure = line_chart(
        "leader",
        words.capital(title),
        marks,
        x_axis="Percent of the game played",
        y_axis="How often the leader then wins",
        guides=[mark for guide in guides.values() for mark in guide],
        note="Well above the dotted line, leaders run away; well below it, others catch up.",
        topic=Topic.LEAD,
        metrics=[lead.METRIC],
    )
    return [figure]


def _stages(measured: Measurement) -> dict[int, int]:
    """Each stage by the percent of the game that it really is, since it waits for a round's end."""
    stages = {}
    for stage in LEADER_STAGES:
        played, weights = played_by_stage(measured, stage)
        # A stage that is the end of most games says little, as does one that few games define.
        held = measured.get(f"lead_held_{stage}")
        is_early = weights.sum() > measured.histogram("rounds.p50").total / 2
        if held and held.high - held.low < WIDEST_INTERVAL and is_early:
            stages[round(100 * float(np.average(played, weights=weights)))] = stage
    return stages


def scores(cells: Sequence[Measurement]) -> list[Figure]:
    """The sources of points or, without any, the score itself."""
    cells = [m for m in cells if "score.p50" in m and has_meaning("score.mean", m.cell)]
    rows = {metric: source_name(metric) for measured in cells for metric in point_sources(measured)}
    if not cells:
        return []
    name = cells[0].cell.game.score_name
    if len(rows) > 1:
        family = "Sources of points" if name == "score" else f"Sources of {name}"
        if figures := ranking(cells, rows, "points-by-source", family, f"Mean {name} of a player"):
            return figures
    if len(cells) > 1 or cells[0]["score.min"].value == cells[0]["score.max"].value:
        return by_setup(cells, "score.mean", "score")
    low, high = (words.number(cells[0][f"score.{part}"].value) for part in ("p05", "p95"))
    figure = histogram_chart(
        "score",
        f"Nine times in ten, the final {name} is {low if low == high else f'{low} to {high}'}",
        [Distribution(cells[0].histogram("score.p50"), panel=Layout(cells).panel(cells[0].cell))],
        axis=f"Final {name}",
        of="players",
        note="Finished games only.",
        topic=Topic.SCORE,
    )
    return [figure]


def counters(cells: Sequence[Measurement]) -> list[Figure]:
    """A figure for each array that the game counts, such as the cards taken of each kind."""
    most = max(measured.cell.players for measured in cells)
    cells = [measured for measured in cells if measured.cell.players == most]
    families: dict[tuple[str, str, bool], dict[str, str]] = {}
    for measured in cells:
        for column, description in measured.cell.game.counters.items():
            family, _, member = description.partition(": ")
            mean = measured.get(f"{column}.mean")
            if member and mean and mean.value and not column.startswith("points_"):
                key = family, measured.cell.columns[column], mean.share
                families.setdefault(key, {})[mean.metric] = member.replace("_", " ")
    figures = []
    for (family, table, share), rows in families.items():
        unit = "game" if table == "games" else "player"
        name = f"{'rates' if share else 'counters'}-{table}-{family}"
        found = [claim.finding for claim in ranking_claims(cells, list(rows))]
        if any(finding.verdict == Trend.DIFFERS for finding in found):
            axis = f"Share of {unit}s" if share else f"Mean for each {unit}"
            figures += ranking(cells, rows, name, family, axis)
    return figures
