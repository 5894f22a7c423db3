"""Do the seats, roles or sides win their fair share? Strategies are judged in the same way."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from statistics import fmean

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Holds, Position, Scope, Topic
from simbalance.reporting.labels import member_name
from simbalance.reporting.places import Places, elsewhere
from simbalance.reporting.reducers import Trend, against, exceeds, holds_for_all, trend, with_holds
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of
from simbalance.stats.metrics import members
from simbalance.stats.rows import CellRows
from simbalance.stats.tolerances import SHARE_MARGIN

SLIGHT, GRAVE = 0.035, 0.1
"""An edge wholly below the first is called slight, and one wholly above the second grave."""


class Fairness(StrEnum):
    FAIR = "fair"
    UNFAIR = "unfair"
    UNDECIDED = "undecided"


_PLURALS = {"seat": "seats", "role": "roles", "side": "sides", "strategy": "strategies"}
_OF_STRATEGIES = {Fairness.FAIR: Trend.SAME, Fairness.UNFAIR: Trend.DIFFERS}


def groups_of(cell: CellRows) -> list[str]:
    """What can be fair or unfair here. Sides replace the seats or roles that make them."""
    if not cell.contested:
        return []
    groups = ["role", "seat"] if len(cell.role_names) > 1 else ["seat"]
    if not cell.sides:
        return groups
    if cell.roles_pinned:
        return ["side"]
    return ["side", *(group for group in groups if group != cell.sides[0].group)]


def shares(measured: Measurement, group: str, quantity: str = "win") -> list[Finding]:
    """Each seat, role, side or strategy against its fair share. Empty if no game was won."""
    cell = measured.cell
    won = measured["outcome.sole"].value + measured["outcome.shared"].value
    if group == "side":
        metrics = [side.metric for side in cell.sides]
        peers = metrics
    else:
        metrics = [f"{quantity}.{group}.{member}" for member in members(cell, group)]
        peers = [f"{quantity}.seat.{seat}" for seat in members(cell, "seat")]
    if not won or not cell.contested:
        return []
    fair = fmean(measured[metric].value for metric in peers if metric in measured)
    found = []
    for metric in metrics:
        if metric in measured:
            # Where few games are won, an edge of one point is a large part of them.
            position = against(measured[metric], fair, SHARE_MARGIN * won)
            found.append(
                Finding(
                    topic=Topic.STRATEGY if group == "strategy" else Topic.FAIRNESS,
                    verdict=_verdict([position], group),
                    subject=member_name(key_of(metric), cell.sides),
                    metric=metric,
                    effect=measured[metric],
                    reference=fair,
                    position=position,
                    scope=Scope.of(cell),
                )
            )
    return found


def fairness(measured: Measurement, group: str) -> Finding | None:
    """The verdict on a whole group. Its evidence is the finding on each member."""
    return _overall(shares(measured, group), group)


def _verdict(positions: Collection[Position], group: str) -> str:
    verdict = Fairness.UNDECIDED
    if any(position.is_off for position in positions):
        verdict = Fairness.UNFAIR
    elif Position.OPEN not in positions:
        verdict = Fairness.FAIR
    return _OF_STRATEGIES.get(verdict, verdict) if group == "strategy" else verdict


def _overall(found: Sequence[Finding], group: str) -> Finding | None:
    if not found:
        return None

    def interest(member: Finding) -> tuple[bool, bool, float, float]:
        # Of two that mirror each other, the first side is told, and otherwise the winner.
        tie_break = -found.index(member) if group == "side" else member.distance
        gains = group == "strategy" and member.position == Position.ABOVE
        is_off = member.position.is_off
        for_everyone = is_off and member.holds == Holds.EVERYONE and group != "strategy"
        return is_off, for_everyone, gains + round(abs(member.distance), 9), tie_break

    lead = max(found, key=interest)
    verdict = _verdict([member.position for member in found], group)
    overall = replace(lead, verdict=verdict, evidence=tuple(found))
    return replace(overall, holds=holds_for_all(member.holds for member in named_members(overall)))


def named_members(overall: Finding) -> list[Finding]:
    """The members on which a group's verdict rests."""
    if not overall.position.is_off:
        return list(overall.evidence)
    lead = next(member for member in overall.evidence if member.metric == overall.metric)
    return [lead, *_opposite(lead, overall.evidence)]


def _opposite(lead: Finding, found: Sequence[Finding]) -> list[Finding]:
    """The member that is furthest off the other way, if any is."""
    others = [member for member in found if member.position.is_off]
    others = [member for member in others if member.position != lead.position]
    return sorted(others, key=lambda member: -abs(member.distance))[:1]


def fairness_claims(
    cells: Sequence[Measurement], group: str, quantity: str = "win", only: Collection[str] = ()
) -> list[Claim]:
    """The set-up where the group is furthest from fair speaks for all. `only` names metrics."""
    cell_at = {Scope.of(measured.cell): measured.cell for measured in cells}
    by_scope: dict[Scope, list[Finding]] = {}
    judged = [
        member
        for measured in cells
        if _applies(group, measured.cell)
        for member in shares(measured, group, quantity)
        if not only or member.metric in only
    ]
    for member in with_holds(judged):
        by_scope.setdefault(member.scope, []).append(member)
    found = [overall for own in by_scope.values() if (overall := _overall(own, group))]
    if not found:
        return []
    # The first line-up speaks if it can, since the largest of several edges is partly luck.
    firsts = [f for f in found if f.scope.lineup == cells[0].cell.lineup and f.position.is_off]
    by_lineup = Places(cell_at).by_lineup and group != "strategy"
    lead = max(firsts if firsts and by_lineup else found, key=_concern)
    more = [elsewhere(lead, {finding: _beside(lead, finding, group) for finding in found})]
    lopsided = {Scope.of(measured.cell) for measured in cells if _is_lopsided(measured)}
    if lead.position.is_off:
        more.append(_with_more_players(lead, judged))
        more.append(_whoever_plays(lead, judged))
        more.append(confounded(cell_at[lead.scope], group))
    elif group != "strategy" and lead.scope in lopsided:
        more.append("One strategy wins from any seat, which can hide an edge.")
    return Places(cell_at).claims(lead, found, lambda finding: tell(finding, group), *more)


def _beside(lead: Finding, finding: Finding, group: str) -> str:
    """To say "unfair too" would mislead where the lead's favourite is the one that suffers."""
    favourite = max(lead.evidence, key=lambda member: member.distance)
    same = next((member for member in finding.evidence if member.metric == favourite.metric), None)
    if favourite.position == Position.ABOVE and same and same.position == Position.BELOW:
        return f"{_who(same, group)} is at a disadvantage instead"
    return _gist(finding, group)


def _whoever_plays(lead: Finding, judged: Sequence[Finding]) -> str:
    first, *others = named_members(lead)
    if first.holds != Holds.EVERYONE:
        return "Who has the edge depends on who plays." if lead.holds == Holds.DEPENDS else ""
    here = first.metric, first.scope.variant, first.scope.players
    own = [m.effect for m in judged if (m.metric, m.scope.variant, m.scope.players) == here]
    least, *_, most = sorted(effect.value for effect in own if effect)
    wins = " to ".join(dict.fromkeys(map(words.percent, (least, most))))
    where = Places(m.scope for m in judged).name(replace(first.scope, lineup=None))
    text = words.capital(f"{where}, whoever plays, {first.subject} wins {wins}".lstrip(", "))
    varying = [member.subject for member in others if member.holds == Holds.DEPENDS]
    return f"{text}, but how {varying[0]} fares depends on them." if varying else f"{text}."


def _is_lopsided(measured: Measurement) -> bool:
    cell = measured.cell
    fair = 1 / cell.players
    names = (f"win.strategy.{label}" for label in cell.labels)
    wins = [measured[name].value for name in names if name in measured]
    return cell.contested and max(wins, default=0) > fair + (1 - fair) / 2


def _applies(group: str, cell: CellRows) -> bool:
    if group == "strategy":
        return len(cell.labels) > 1 and cell.has_choices
    return group in groups_of(cell)


def _concern(finding: Finding) -> tuple[bool, float]:
    if finding.position.is_off:
        return True, min(map(abs, finding.deviation))
    return False, _doubt(finding)


def _doubt(finding: Finding) -> float:
    """The largest edge that the games leave possible."""
    return max(abs(end) for member in finding.evidence for end in member.deviation)


def tell(finding: Finding, group: str) -> str:
    """A clause for `Places.claim`, from a finding of `fairness`."""
    assert finding.effect and finding.reference is not None
    fair = words.share(finding.reference)
    games = "of its games" if group in ("role", "strategy") else "of games"
    wins = f"{words.rough(finding.effect, finding.reference)} {games}"
    if not finding.position.is_off:
        doubt = words.count(max(0.1, math.ceil(_doubt(finding) * 1000) / 10), "percentage point")
        if len(finding.evidence) == 1:
            return f"{_gist(finding, group)}: it wins {wins}, where {fair} is fair"
        if _is_settled(finding):
            return f"{_gist(finding, group)}: each wins {fair} {games}, give or take {doubt}"
        return f"{_gist(finding, group)}, though one of up to {doubt} is still possible"
    only = "only " if finding.position == Position.BELOW else ""
    if group == "role" or len(finding.evidence) == 1:
        text = f"{_standing(finding, group)}: it wins {only}{wins}, where {fair} is fair"
    else:
        verdict = _gist(finding, group, _degree(finding))
        text = f"{verdict}: {finding.subject} wins {only}{wins}, where {fair} is fair"
    if len(finding.evidence) > 2 or group == "side":
        for other in _opposite(finding, finding.evidence):
            assert other.effect
            only = "only " if other.position == Position.BELOW else ""
            value = words.rough(other.effect, other.reference)
            text += f". {words.capital(_who(other, group))} wins {only}{value}"
    return text


def _who(member: Finding, group: str) -> str:
    return f"the strategy {member.subject}" if group == "strategy" else member.subject


def _is_settled(finding: Finding) -> bool:
    return all(member.position == Position.LEVEL for member in finding.evidence)


def _degree(finding: Finding) -> str:
    near, far = sorted(map(abs, finding.deviation))
    if far < SLIGHT:
        return "slightly "
    return "very " if near > GRAVE else ""


def _standing(finding: Finding, group: str) -> str:
    who = _who(finding, group)
    if group == "role" and finding.position.is_off:
        degree = "a little " if _degree(finding) == "slightly " else ""
        return f"{who} is {degree}too {'strong' if finding.position == Position.ABOVE else 'weak'}"
    return {
        Position.ABOVE: f"{who} has an edge",
        Position.BELOW: f"{who} is at a disadvantage",
        Position.LEVEL: f"{who} has a fair chance",
        Position.OPEN: f"{who} is not shown to have an unfair chance",
    }[finding.position]


def _gist(finding: Finding, group: str, degree: str = "") -> str:
    if len(finding.evidence) == 1:
        return _standing(finding, group)
    good, bad = ("fair", "unfair") if group == "seat" else ("even", "uneven")
    if finding.position.is_off:
        return f"the {_PLURALS[group]} are {degree}{bad}"
    if _is_settled(finding):
        return f"the {_PLURALS[group]} are {good}"
    return f"no {group} is shown to have an edge"


def _with_more_players(lead: Finding, judged: Sequence[Finding]) -> str:
    own = [member for member in judged if member.metric == lead.metric]
    places = Places(member.scope for member in own)
    if len(own) < 3 or places.by_variant or places.by_lineup:
        return ""
    own.sort(key=lambda member: member.scope.players or 0)
    sign = 1 if lead.position == Position.ABOVE else -1
    edges = []
    for member in own:
        low, high = sorted(sign * end for end in member.deviation)
        edges.append(words.Point(sign * member.distance, low, high))
    if any(edge.high < 0 for edge in edges):
        return ""
    what = f"The {'edge' if sign > 0 else 'handicap'} of {lead.subject}"
    found = trend(edges, SHARE_MARGIN)
    if found in (Trend.FALLS, Trend.RISES):
        return f"{what} {'fades' if found == Trend.FALLS else 'grows'} as players are added."
    widest = max(edges, key=lambda edge: edge.value)
    if all(edge is widest or exceeds(widest, edge, SHARE_MARGIN) for edge in edges):
        players = own[edges.index(widest)].scope.players or 0
        return f"{what} is greatest with {words.players(players)}."
    return ""


def confounded(cell: CellRows, group: str) -> str:
    if len(cell.labels) > 1 and cell.fixed_seats:
        return "The strategies kept their seats, so this mixes seat and strategy."
    if group != "side" and len(cell.role_names) > 1 and (cell.roles_pinned or cell.fixed_seats):
        return "The roles kept their seats, so this mixes seat and role."
    return ""
