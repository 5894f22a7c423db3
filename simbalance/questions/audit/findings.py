"""An audit's checks as findings, and whether they hold for every kind of player that was tried."""

import math
from dataclasses import replace

from simbalance.questions.audit.diagnosis import DesignCheck, Diagnosis, Status
from simbalance.questions.audit.probes import Evidence, Probe
from simbalance.questions.topics import fairness, lead
from simbalance.questions.topics.players import Skill
from simbalance.reporting.finding import Finding, Position, Scope, Topic
from simbalance.reporting.reducers import against, holds_across
from simbalance.stats.estimates import Measurement


def check_finding(evidence: Evidence, check: DesignCheck, topic: Topic) -> Finding:
    return Finding(
        topic=topic,
        verdict=check.status,
        subject=check.probe.subject if check.probe else "",
        effect=check.measured,
        reference=check.limit,
        scope=Scope(evidence.base.variant, evidence.base.players),
    )


def judge_fairness(evidence: Evidence, check: DesignCheck, group: str) -> list[Finding]:
    """As `run` judges it, except that a gap past the check's limit is always unfair.

    The findings after the first are on the same seat, role or side among other kinds of player.
    """
    assert check.probe
    found = fairness.fairness(evidence.tables[check.probe], group)
    if found is None:
        return []
    if check.status == Status.PROBLEM and not found.position.is_off:
        position = Position.ABOVE if found.distance > 0 else Position.BELOW
        found = replace(found, verdict=fairness.Fairness.UNFAIR, position=position)
    others = [
        member
        for table in _others(evidence, check.probe)
        for member in fairness.shares(table, group)
        # Where fewer games have a winner, every edge is smaller for that reason alone.
        if member.metric == found.metric
        and math.isclose(member.reference or 0, found.reference or 0, rel_tol=0.1)
    ]
    return [replace(found, holds=holds_across([found, *others])), *others]


def judge_lead(evidence: Evidence) -> list[Finding]:
    """Among the usual players, and then among the other kinds."""
    found = lead.lead(evidence.measured)
    others = list(filter(None, map(lead.lead, _others(evidence, evidence.usual))))
    return [replace(found, holds=holds_across([found, *others])), *others] if found else []


def judge_player(diagnosis: Diagnosis, rung: Probe) -> Finding:
    """By the first search on the ladder, which meets the usual player."""
    evidence, limit, gain = diagnosis.evidence, diagnosis.skill_limit, diagnosis.gains[rung]
    over_random = diagnosis.gains.get(Probe("rung", rung.against, "random"))
    verdict = Skill.UNDECIDED
    if gain and against(gain, 0.0, limit) == Position.ABOVE:
        verdict = Skill.WEAK
    elif gain and gain.high < limit and over_random and over_random.low > limit:
        verdict = Skill.SOUND
    return Finding(
        topic=Topic.PLAYERS,
        verdict=verdict,
        subject=rung.against,
        effect=gain,
        reference=limit,
        scope=Scope.of(evidence.base),
    )


def _others(evidence: Evidence, own: Probe) -> list[Measurement]:
    """Without decisions, all kinds of player are one."""
    tables = evidence.tables if evidence.base.has_choices else {}
    return [table for probe, table in tables.items() if probe != own]
