"""Judging any metric across the set-ups (a trend, or a contrast), or several against each other."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Holds, Scope, Topic
from simbalance.reporting.labels import label, member_name, source_name, topic_of
from simbalance.reporting.places import Places, elsewhere
from simbalance.reporting.reducers import Trend, contrast, exceeds, trend
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.keys import key_of, split_condition, with_condition
from simbalance.stats.rows import GameFacts
from simbalance.stats.tolerances import default_margin

MEASURED = "measured"
"""The verdict on a value that there is nothing to judge against."""
MOST_RANKED = 3


def _measured(measured: Measurement, metric: str) -> Finding:
    return Finding(
        topic=topic_of(metric, measured.cell.game),
        verdict=MEASURED,
        metric=metric,
        effect=measured[metric],
        scope=Scope.of(measured.cell),
    )


def value_text(estimate: Estimate) -> str:
    if estimate.key.statistic in ("min", "max"):
        return words.number(estimate.value)
    if estimate.key.is_spread:
        return words.rough(estimate, unit=words.POINTS)
    return f"at least {words.rough(estimate)}" if estimate.capped else words.rough(estimate)


def measure_claims(cells: Sequence[Measurement], metric: str) -> list[Claim]:
    """One metric: its value or, over several set-ups, how it moves with them."""
    places = Places(Scope.of(measured.cell) for measured in cells)
    what = f"the {label(metric, cells[0].cell.game, cells[0].cell.sides)}"
    having = [measured for measured in cells if metric in measured]
    if not having:
        scope = Scope.common(Scope.of(measured.cell) for measured in cells)
        topic = topic_of(metric, cells[0].cell.game)
        blank = Finding(topic=topic, verdict=Trend.UNDECIDED, metric=metric, scope=scope)
        return [places.claim(blank, f"no game defines {what}")]
    having.sort(key=lambda measured: measured.cell.players)
    found = {_measured(measured, metric): measured[metric] for measured in having}
    beaten = topic_of(metric, cells[0].cell.game) == Topic.WINNING and metric == "outcome.sole"
    before, after = ("the game is won", " of the time") if beaten else (f"{what} is", "")
    claims = [
        places.claim(finding, f"{before} {value_text(estimate)}{after}", headline=len(found) == 1)
        for finding, estimate in found.items()
    ]
    if len(found) == 1:
        return claims
    own = Places(finding.scope for finding in found)
    judge = contrast if own.by_variant or own.by_lineup else trend
    estimates = list(found.values())
    verdict = judge(estimates, default_margin(estimates))
    holds = Holds.UNCHECKED
    if own.by_lineup and not own.by_players and not own.by_variant:
        holds = {Trend.SAME: Holds.EVERYONE, Trend.DIFFERS: Holds.DEPENDS}.get(verdict, holds)
    overall = replace(
        next(iter(found)),
        verdict=verdict,
        effect=None,
        scope=Scope.common(finding.scope for finding in found),
        holds=holds,
        evidence=tuple(found),
    )
    at = {finding: f"{value_text(found[finding])} {own.name(finding.scope)}" for finding in found}
    first, *_, last = at.values()
    least, *_, most = sorted(found, key=lambda finding: found[finding].value)
    span = f"from {at[least]} to {at[most]}"
    clause = {
        Trend.RISES: f"{what} rises as players are added, from {first} to {last}",
        Trend.FALLS: f"{what} falls as players are added, from {first} to {last}",
        Trend.DIFFERS: f"{what} depends on {own.cause}: it runs {span}",
        Trend.SAME: f"{what} is much the same {own.everywhere}: {value_text(found[most])}",
        Trend.UNDECIDED: f"{what} is not shown to depend on {own.cause}: it runs {span}",
    }[verdict]
    return [places.claim(overall, clause), *claims]


def family_of(metric: str, game: GameFacts) -> tuple[str, str] | None:
    """The name of the family whose members can be ranked, and this member's own name."""
    key = key_of(metric)
    if key.condition:
        plain = family_of(split_condition(metric)[0], game)
        return (with_condition(plain[0], key.condition), plain[1]) if plain else None
    if key.group:
        what = "share of games won" if key.is_wins else None
        return f"the {what or label(f'{key.quantity}.mean', game)}", member_name(key)
    if key.statistic != "mean":
        return None
    if game.is_points(key.quantity):
        return "the score", source_name(metric)
    family, _, member = game.counters.get(key.quantity, "").partition(": ")
    return (f'"{family}"', member.replace("_", " ")) if member else None


def ranking_claims(cells: Sequence[Measurement], metrics: Sequence[str]) -> list[Claim]:
    """Members of one family, such as the sources of points: which is the largest?"""
    found: dict[Finding, str] = {}
    for measured in cells:
        ranked = [measured[metric] for metric in metrics if metric in measured]
        ranked.sort(key=lambda estimate: -estimate.value)
        families = [family_of(estimate.metric, measured.cell.game) for estimate in ranked]
        names = [family[1] for family in families if family]
        if len(ranked) < 2 or not families[0]:
            continue
        top, second = ranked[:2]
        clear = exceeds(top, second)
        finding = replace(
            _measured(measured, top.metric),
            verdict=Trend.DIFFERS if clear else Trend.UNDECIDED,
            subject=names[0],
        )
        rest = [
            f"{words.rough(estimate, ranged=False)} for {name}"
            for estimate, name in zip(ranked[1:MOST_RANKED], names[1:], strict=False)
        ]
        others = f"against {words.listed(rest)}" if second.value else "and the others never come up"
        verb = "is most often" if top.share and not top.key.group else "is highest for"
        text = f"{families[0][0]} {verb} {names[0]}: {value_text(top)}, {others}"
        found[finding] = text if clear else f"{text}. These games cannot tell the first two apart"
    if not found:
        return []
    lead = max(found, key=lambda finding: finding.scope.players or 0)
    stories = {
        finding: f"{finding.subject} comes first"
        if finding.verdict == Trend.DIFFERS
        else "there is no clear first"
        for finding in found
    }
    places = Places(Scope.of(measured.cell) for measured in cells)
    return places.claims(lead, list(found), found.__getitem__, elsewhere(lead, stories))
