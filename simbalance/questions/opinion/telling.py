"""Each claim with what the other kinds of player make of it, in its record and in its words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from simbalance.questions.opinion.checking import Echo, Opinion, echo
from simbalance.questions.topics import shift_words
from simbalance.questions.topics.fairness import named_members
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Holds, Position, Scope, Topic
from simbalance.reporting.labels import label
from simbalance.reporting.places import Places
from simbalance.reporting.reducers import holds_for_all
from simbalance.stats.differences import Difference
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of

MOST_TOLD = 2
NOTICEABLE = 0.02
_WHO = {
    "casual": "Casual players are default with one move in ten made at random.",
    "search": "Searching players imagine a few dozen games for each move.",
}


def kinds(names: Sequence[str]) -> str:
    """Such as "casual and trained players"."""
    return f"{words.listed('searching' if name == 'search' else name for name in names)} players"


def who_was_asked(games: Mapping[str, int]) -> str:
    """For the basis, from the games of each kind of player."""
    played = (f"{words.count(games[kind], 'game')} among {kinds([kind])}" for kind in games)
    who = [_WHO[kind] for kind in games if kind in _WHO]
    return " ".join([f"Second opinion: {words.listed(played)}.", *who])


def agreement(verdicts: Mapping[str, Holds], what: str = "That", nearly: str = "") -> str:
    """A sentence on the kinds of player that bear a finding out, where none disagrees."""
    agreeing = [kind for kind, verdict in verdicts.items() if verdict == Holds.EVERYONE]
    unsure = [kind for kind in verdicts if kind not in agreeing]
    if not agreeing:
        return f"Whether {what.lower()} holds for other players is not settled."
    rest = f"; for {kinds(unsure)} it is not settled" if unsure else ""
    return f"{what} holds for {kinds(agreeing)} too{nearly}{rest}."


def with_opinions(claim: Claim, own: Sequence[Measurement], opinions: Sequence[Opinion]) -> Claim:
    parts = _parts(claim.finding)
    verdicts, echoes = {}, []
    for opinion in opinions:
        heard = [echo(part, own, opinion) for part in parts]
        echoes += [found for found in heard if found]
        holds = (found.holds if found else Holds.UNCHECKED for found in heard)
        verdicts[opinion.kind] = holds_for_all(holds)
    if not echoes or claim.finding.holds == Holds.DEPENDS:
        return claim
    agreeing = [found for found in echoes if verdicts[found.kind] == Holds.EVERYONE]
    overall = holds_for_all(verdicts.values())
    more = [agreement(verdicts, nearly=_nearly(agreeing))]
    is_open = any(part.position == Position.OPEN and part.reference is not None for part in parts)
    if overall == Holds.DEPENDS:
        more = [_dissent(claim.finding, echoes, own), _common_ground(claim.finding, own, opinions)]
    elif is_open and Holds.EVERYONE not in verdicts.values() and claim.finding.bounds is None:
        return claim  # it claims nothing that others could bear out
    return replace(
        claim,
        finding=replace(claim.finding, holds=overall),
        text=" ".join(filter(None, [claim.text, *more])),
        opening=claim.opening and " ".join(filter(None, [claim.opening, *more])),
    )


def _nearly(echoes: Sequence[Echo]) -> str:
    """A plain value holds if it is much the same. Where the gap would show, it is given."""
    gaps = {False: 0.0, True: 0.0}  # as parts of the value, and for shares in points
    for found in echoes:
        own, other = found.own.effect, found.other.effect
        if own and other and found.own.reference is None and found.own.bounds is None:
            scale = 1.0 if own.share else abs(own.value) or 1.0
            gaps[own.share] = max(gaps[own.share], abs(other.value - own.value) / scale)
    for is_share, gap in gaps.items():
        if gap >= NOTICEABLE:
            return (
                f", to within {math.ceil(round(100 * gap, 6))}{words.POINTS if is_share else '%'}"
            )
    return ""


def _parts(finding: Finding) -> list[Finding]:
    """The single figures that a claim's sentence rests on."""
    if finding.topic == Topic.FAIRNESS and finding.effect and finding.evidence:
        return named_members(finding)
    if finding.effect is None or (finding.topic == Topic.GOAL and finding.evidence):
        return [part for narrower in finding.evidence for part in _parts(narrower)]
    return [finding]


def _dissent(finding: Finding, echoes: Sequence[Echo], own: Sequence[Measurement]) -> str:
    """The last kind that disagrees is told, since the strongest is asked last."""
    against = [found for found in echoes if found.holds == Holds.DEPENDS]
    kind, scope = against[-1].kind, against[-1].own.scope
    told = [found for found in against if found.kind == kind and found.own.scope == scope]
    where = ""
    if scope != finding.scope:
        places = Places(Scope.of(measured.cell) for measured in own)
        where = places.name(replace(scope, players=None))
        if places.by_players and scope.players:
            where = f"{where} in {words.spelled(scope.players)}-player games".lstrip()
    stories = words.listed(_story(found, own[0]) for found in told[:MOST_TOLD])
    among = " ".join(filter(None, [f"among {kinds([kind])}", where]))
    return f"But that depends on who plays: {among}, {stories}."


def _story(found: Echo, sample: Measurement) -> str:
    other, metric = found.other, str(found.other.metric)
    assert other.effect and found.own.effect
    if isinstance(other.effect, Difference):
        return _change(other.effect, other.position, sample)
    if other.bounds:
        least, most = other.bounds
        value = words.rough(other.effect, least if other.effect.value < least else most)
        what = label(metric, sample.cell.game, sample.cell.sides)
        return f"the {what} is {value}, which misses the goal"
    value = words.rough(other.effect, other.reference)
    if other.topic == Topic.FAIRNESS and other.reference is not None:
        return f"{other.subject} wins {value}"
    if other.reference is not None:
        luck = words.share(other.reference)
        return f"the half-time leader wins {value}, against {luck} by luck"
    before = words.rough(found.own.effect, ranged=False)
    if key_of(metric).quantity == "turns" and other.topic == Topic.LENGTH:
        which = "a typical game" if metric == "turns.p50" else "a long game"
        if key_of(metric).statistic in ("p50", "p95", "p99"):
            return f"{which} takes {words.number(other.effect.value)} turns, not {before}"
    return f"the {label(metric, sample.cell.game, sample.cell.sides)} is {value}, not {before}"


def _change(change: Difference, position: Position, sample: Measurement) -> str:
    what = f"the {label(change.metric, sample.cell.game, sample.cell.sides)}"
    if not position.is_off:
        return f"{what} shows no such change"
    return f"{what} {'rises' if change.value > 0 else 'falls'} by {shift_words.size(change)}"


def _common_ground(
    finding: Finding, own: Sequence[Measurement], opinions: Sequence[Opinion]
) -> str:
    """The seats, roles or sides that gain or lose with every kind of player."""
    if finding.topic != Topic.FAIRNESS or not finding.effect:
        return ""
    stories = []
    for member in finding.evidence:
        heard = [echo(member, own, opinion) for opinion in opinions]
        if member.position.is_off and all(e and e.holds == Holds.EVERYONE for e in heard):
            more = "more" if member.position == Position.ABOVE else "less"
            stories.append(f"{member.subject} wins {more} than its share")
    return f"Whoever plays, {words.listed(stories)}." if stories else ""
