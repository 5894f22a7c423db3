"""What does a player score, and from what?"""

from collections.abc import Iterable, Mapping, Sequence

from simbalance.questions.topics.measure import MEASURED
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.labels import has_meaning, source_name
from simbalance.reporting.places import Places
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of
from simbalance.stats.metrics import matching
from simbalance.stats.rows import GameFacts

METRIC = "score.mean"
SOURCES = "points_*.mean"
MOST_SOURCES = 3


def sources_among(metrics: Iterable[str], game: GameFacts) -> list[str]:
    """A derived column may be named like a source of points, but is none."""
    return [name for name in matching(SOURCES, metrics) if game.is_points(key_of(name).quantity)]


def point_sources(measured: Measurement) -> list[str]:
    """The metrics of the sources that gave or took any points, largest first."""
    sources = sources_among(measured.metrics, measured.cell.game)
    scoring = [name for name in sources if name in measured and measured[name].value]
    return sorted(scoring, key=lambda name: -measured[name].value)


def mostly_from(parts: Mapping[str, float], total: float) -> str:
    """Names the few sources that make over half of a total, if there are such."""
    if len(parts) < 2 or not total:
        return ""
    named, reached = [], 0.0
    for metric in sorted(parts, key=lambda name: -parts[name] / total)[:MOST_SOURCES]:
        named.append(f'"{source_name(metric)}"')
        reached += parts[metric] / total
        if reached > 0.5:
            return f", mostly from {words.listed(named)}"
    return ""


def _tell(measured: Measurement) -> str:
    mean, name = measured[METRIC], measured.cell.game.score_name
    if name.endswith("s") and not name.endswith("ss"):
        name = f"number of {name}"
    sources = {metric: measured[metric].value for metric in point_sources(measured)}
    text = f"the mean {name} is {words.rough(mean)}{mostly_from(sources, mean.value)}"
    if "margin.p50" in measured and (margin := measured["margin.p50"].value):
        text += f". The winner is typically {words.number(margin, significant=2)} ahead"
    return text


def score_claims(cells: Sequence[Measurement]) -> list[Claim]:
    """Empty for a game without a score, or whose score means nothing."""
    found = {
        Finding(
            topic=Topic.SCORE,
            verdict=MEASURED,
            metric=METRIC,
            effect=measured[METRIC],
            scope=Scope.of(measured.cell),
        ): measured
        for measured in cells
        if METRIC in measured and has_meaning(METRIC, measured.cell)
    }
    if not found:
        return []
    lead = max(found, key=lambda finding: finding.scope.players or 0)
    places = Places(Scope.of(measured.cell) for measured in cells)
    more = _with_other_lineups(found[lead], list(found.values()))
    return places.claims(lead, list(found), lambda finding: _tell(found[finding]), more)


def _with_other_lineups(lead: Measurement, cells: Sequence[Measurement]) -> str:
    here = lead.cell.variant, lead.cell.players
    others = [m for m in cells if m is not lead and (m.cell.variant, m.cell.players) == here]
    if not others:
        return ""
    means = sorted((measured[METRIC] for measured in others), key=lambda mean: mean.value)
    ends = dict.fromkeys(words.rough(mean, ranged=False) for mean in (means[0], means[-1]))
    return f"With other line-ups the mean is {' to '.join(ends)}."
