"""An audit's findings in words: the problems first, and last what the budget left open."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from simbalance.questions.audit.diagnosis import DesignCheck, Diagnosis, Status
from simbalance.questions.audit.findings import (
    check_finding,
    judge_fairness,
    judge_lead,
    judge_player,
)
from simbalance.questions.audit.options import Worth
from simbalance.questions.audit.probes import Evidence, Probe
from simbalance.questions.topics import fairness, lead, worth_words
from simbalance.questions.topics.endings import unfinished_claims
from simbalance.questions.topics.fairness import Fairness
from simbalance.questions.topics.players import Skill
from simbalance.questions.topics.worth import Appraisal, CardVerdict
from simbalance.questions.topics.worth_words import spoken
from simbalance.reporting import words
from simbalance.reporting.document import MOST_FINDINGS
from simbalance.reporting.finding import Claim, Finding, Holds, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import Ranged, listed, rough

_FAULTS = {
    "unfinished": "games that do not end",
    "skill": "too little skill",
    "luck": "too much luck",
    "snowball": "runaway leaders",
    "endgame": "a dead endgame",
    "idle": "turns without a choice",
    "dominant": "dominant options",
    "useless": "useless options",
    "style": "a dominant style",
    "strong": "cards that are too strong",
    "weak": "cards that are too weak",
}
ABOUT_PLAY = ("skill", "dominant", "useless", "style", "strong", "weak")
"""The checks that mean nothing in a game without decisions."""
_ORDINARY = {
    Status.FINE: "finds none",
    Status.NOT_SHOWN: "finds no sign of that, but cannot rule it out",
    Status.UNSETTLED: "would take more games to settle",
}
# Luck is a lower bound, so a small figure tells nothing.
_TELLING_LUCK = 0.1
_GO_ON = "A larger --budget goes on from them."
_HERE = Places([])


def audit_claims(diagnosis: Diagnosis) -> list[Claim]:
    faults: list[Claim] = []
    context: list[Claim] = []
    doubts = []
    for check in diagnosis.worst_of_each_kind():
        claims = list(_claims(diagnosis, check))
        verdicts = {claim.finding.verdict for claim in claims}
        is_fault = check.status == Status.PROBLEM or Fairness.UNFAIR in verdicts
        (faults if is_fault else context).extend(claims)
        if check.status == Status.UNSETTLED and not is_fault and Fairness.FAIR not in verdicts:
            doubts.append(fault_name(diagnosis.evidence, check))
    base = diagnosis.evidence.base
    whole = Finding(
        topic=Topic.CHECKS, verdict=Status.FINE, scope=Scope(base.variant, base.players)
    )
    if not faults:
        clear = replace(whole, verdict=Status.NOT_SHOWN) if doubts else whole
        faults = [_HERE.claim(clear, "no check finds a problem")]
    context.sort(key=lambda claim: claim.finding.topic != Topic.SKILL)
    claims = sorted([*faults, *_player(diagnosis), *context], key=lambda claim: not claim.headline)
    if doubts:
        text = f"These games are too few to rule out {listed(doubts, len(doubts))}. {_GO_ON}"
        claims.insert(MOST_FINDINGS - 1, Claim(replace(whole, verdict=Status.UNSETTLED), text))
    return claims


def fault_name(evidence: Evidence, check: DesignCheck) -> str:
    return _FAULTS.get(check.name) or f"unfair {_group_of(evidence, check)}s"


def _group_of(evidence: Evidence, check: DesignCheck) -> str:
    """Sides take the place of the seats or roles that make them."""
    group = check.name.removesuffix("s")
    return group if group in fairness.groups_of(evidence.base) else "side"


def gist(diagnosis: Diagnosis, check: DesignCheck) -> str:
    """The verdict on skill or on styles, for a sentence or a title."""
    if check.name == "style":
        gists = {Status.PROBLEM: "one style dominates", Status.FINE: "no style dominates"}
        return gists.get(check.status, "no style is shown to dominate")
    if check.status != Status.PROBLEM:
        return "skill counts" if check.status == Status.FINE else "it is open how much skill counts"
    if check.measured and check.measured.low > 0:
        return "skill hardly counts"
    return "it is all luck and no skill" if diagnosis.evidence.luck else "skill makes no difference"


def _claims(diagnosis: Diagnosis, check: DesignCheck) -> Iterator[Claim]:
    evidence, is_problem = diagnosis.evidence, check.status == Status.PROBLEM
    if check.name == "unfinished":
        yield from unfinished_claims([evidence.measured])
    elif check.name in ("seats", "roles"):
        group = _group_of(evidence, check)
        if found := judge_fairness(evidence, check, group):
            clause = fairness.tell(found[0], group)
            if check.probe != evidence.usual:
                clause = f"among {found[0].scope.lineup} players, {clause}"
            mixed = fairness.confounded(evidence.base, group) if is_problem else ""
            yield _HERE.claim(found[0], clause, _whoever_plays(*found), mixed)
    elif check.name == "snowball":
        if found := judge_lead(evidence):
            clause, notable = lead.tell(found[0]), found[0].position.is_off
            yield _HERE.claim(found[0], clause, _whoever_plays(*found), headline=notable)
    elif check.name in ("strong", "weak") and diagnosis.cards:
        if is_problem:
            yield from _card_claims(
                diagnosis.cards, CardVerdict(check.name), Scope.of(evidence.base)
            )
    elif evidence.base.has_choices or check.name not in ABOUT_PLAY:
        yield _own_claim(diagnosis, check)
    elif check.name == "skill":
        clause = f"{gist(diagnosis, check)}: the players never have a choice"
        yield _HERE.claim(check_finding(evidence, check, Topic.SKILL), clause)


def _card_claims(cards: Appraisal, verdict: CardVerdict, scope: Scope) -> Iterator[Claim]:
    first, *others = cards.called(verdict)
    also = f"Also too {verdict}: {worth_words.names(others)}." if others else ""
    priced = verdict == CardVerdict.STRONG and first.card.price is not None
    cure = "`simbalance cards` suggests prices." if priced else ""
    for card in (first, *others):
        finding, more = worth_words.card_finding(card, scope), [also, cure] if card is first else []
        yield _HERE.claim(finding, worth_words.tell(card), *more, headline=card is first)


def _own_claim(diagnosis: Diagnosis, check: DesignCheck) -> Claim:
    """On what only an audit judges. Skill and luck are told even where they are no problem."""
    evidence, (topic, tell) = diagnosis.evidence, _TELLERS[check.name]
    finding, always_told = check_finding(evidence, check, topic), check.name in ("skill", "luck")
    if check.measured is None or not (check.status == Status.PROBLEM or always_told):
        clause = f"the check for {_FAULTS[check.name]} {_ORDINARY[check.status]}"
        return _HERE.claim(finding, clause, headline=False)
    # Without decisions, the claim on skill has said it all.
    headline = evidence.base.has_choices or check.name == "endgame"
    is_bound = check.name == "luck" and evidence.luck and not evidence.is_luck_judged
    if is_bound and check.measured.low < _TELLING_LUCK:
        headline = False
    return _HERE.claim(finding, tell(diagnosis, check, check.measured), headline=headline)


def _whoever_plays(finding: Finding, *others: Finding) -> str:
    if finding.holds == Holds.EVERYONE:
        return "That holds for every kind of player tried."
    if finding.holds == Holds.DEPENDS:
        unlike = [other for other in others if other.position != finding.position]
        other = max(unlike or others, key=lambda other: abs(other.distance - finding.distance))
        assert other.effect
        return (
            f"That depends on who plays: among {other.scope.lineup} players, "
            f"{finding.subject or 'the leader'} wins {rough(other.effect, other.reference)}."
        )
    alike = [str(other.scope.lineup) for other in others if other.position == finding.position]
    if alike and finding.position.is_off:
        return f"It is so among {listed(alike)} players too."
    return ""


def _match(evidence: Evidence, probe: Probe) -> str:
    """Such as "default wins 80% of its games against random, where 50% is fair"."""
    if not evidence.base.contested and (paired := evidence.paired_wins(probe)):
        wins = f"{probe.subject} wins {words.share(paired.after)} of games"
        rival = f"{words.share(paired.before)} for {probe.against}"
        return f"{wins}, against {rival}. On the same luck, the gap is {words.points(paired)}"
    others, fair = evidence.base.players - 1, evidence.games_won(probe) / evidence.base.players
    rivals = probe.against if others == 1 else f"{words.spelled(others)} {probe.against} players"
    wins = f'"{probe.subject}" wins {rough(evidence.wins(probe), fair)} of its games'
    return f"{wins} against {rivals}, where {words.share(fair)} is fair"


def _player(diagnosis: Diagnosis) -> Iterator[Claim]:
    evidence = diagnosis.evidence
    rung = next((probe for probe in evidence.probes("rung") if probe.iterations), None)
    if rung and diagnosis.gains[rung] and evidence.base.has_choices:
        finding = judge_player(diagnosis, rung)
        verdict = "is not shown to be weak or sound"
        if finding.verdict != Skill.UNDECIDED:
            verdict = f"is {finding.verdict}"
        if finding.verdict == Skill.SOUND:
            verdict = "stands up to a small search"
        clause = f"the usual player, {rung.against}, {verdict}: the search {_match(evidence, rung)}"
        if finding.verdict == Skill.WEAK:
            yield _HERE.claim(finding, clause, "Better players may meet other problems than these.")
        else:
            yield _HERE.claim(finding, clause, headline=False)


def _skill(diagnosis: Diagnosis, check: DesignCheck, gain: Ranged) -> str:
    assert check.probe
    evidence = diagnosis.evidence
    if check.status == Status.NOT_SHOWN:
        alike = "every game is won" if evidence.games_won(evidence.usual) else "no game is won"
        return f"wins say nothing of skill or of options: {alike}, whoever plays"
    return f"{gist(diagnosis, check)}: {_match(evidence, check.probe)}"


def _luck(diagnosis: Diagnosis, check: DesignCheck, share: Ranged) -> str:
    luck = diagnosis.evidence.luck
    if not luck:
        return "there is no luck: the game has no source of chance"
    if diagnosis.evidence.is_luck_judged and check.status != Status.PROBLEM:
        return f"luck decides {rough(share)} of the outcome, as far as a trained player can see"
    if not share.low:
        return "the same luck is not shown to bring the same result, though its part may be large"
    text = f"luck is hard to measure: it decides at least {words.share(share.low)} of the result"
    text += ", and perhaps far more"
    if check.status == Status.PROBLEM:
        text = "between equals, luck all but settles the game: "
        text += f"it decides {rough(share)} of the outcome"
    sources = {name: part.low for name, part in luck.items() if name and part and part.low}
    if not sources:
        return text
    largest = max(sources, key=sources.__getitem__)
    return (
        f'{text}. By itself, "{spoken(largest)}" decides at least {words.share(sources[largest])}'
    )


def _endgame(diagnosis: Diagnosis, check: DesignCheck, held: Ranged) -> str:
    normal = diagnosis.evidence.normal_conversion(75)
    return (
        "the endgame changes little: whoever leads with a quarter of the game left wins "
        f"{rough(held, normal)} of the time, against {words.share(normal)} "
        "if the rest were pure luck"
    )


def _idle(diagnosis: Diagnosis, check: DesignCheck, share: Ranged) -> str:
    if not diagnosis.evidence.base.has_choices:
        return "no turn offers a choice"
    return f"most turns have no real choice: at least {rough(share)} offer only one legal move"


def _options(diagnosis: Diagnosis, verdict: Worth) -> Sequence[str]:
    return [f'"{spoken(option.name)}"' for option in diagnosis.options if option.verdict == verdict]


def _dominant(diagnosis: Diagnosis, check: DesignCheck, worth: Ranged) -> str:
    option = next(o for o in diagnosis.options if check.probe and o.name == check.probe.subject)
    name = f'"{spoken(option.name)}"'
    effect = f"a player who always takes it wins {words.points(worth)} more"
    if worth is option.never:
        effect = f"a player who never takes it wins {words.points(worth)} less"
        effect += ", and one who always takes it loses nothing"
    text = f"the option {name} is no real decision: {effect}"
    others = [other for other in _options(diagnosis, Worth.DOMINANT) if other != name]
    return f"{text}. The same goes for {listed(others)}" if others else text


def _useless(diagnosis: Diagnosis, check: DesignCheck, cost: Ranged) -> str:
    names, player = _options(diagnosis, Worth.USELESS), diagnosis.evidence.usual.subject
    effect = f"moves its win share by under {words.count(100 * check.limit, 'percentage point')}"
    if len(names) == 1:
        return f"the option {names[0]} is useless to {player}: doing without it {effect}"
    some = f"{words.spelled(len(names))} of the {words.spelled(len(diagnosis.options))} options"
    which = listed(names, most=8)
    return f"{some} are useless to {player}: {which}. Doing without any one of them {effect}"


def _style(diagnosis: Diagnosis, check: DesignCheck, gain: Ranged) -> str:
    assert check.probe
    match = _match(diagnosis.evidence, check.probe)
    return f"{gist(diagnosis, check)}: in its hardest match, {match}"


_TELLERS: dict[str, tuple[Topic, Callable[[Diagnosis, DesignCheck, Ranged], str]]] = {
    "skill": (Topic.SKILL, _skill),
    "luck": (Topic.LUCK, _luck),
    "endgame": (Topic.ENDINGS, _endgame),
    "idle": (Topic.CHOICES, _idle),
    "dominant": (Topic.OPTIONS, _dominant),
    "useless": (Topic.OPTIONS, _useless),
    "style": (Topic.STRATEGY, _style),
}
