"""From an audit's evidence to its checks. A problem's whole interval lies past its limit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from simbalance.questions.audit.options import DOMINANT_IN_MARGINS, Option, Worth
from simbalance.questions.audit.probes import Evidence, Probe, scaled
from simbalance.questions.topics.worth import Appraisal, CardVerdict
from simbalance.reporting.words import Point, Ranged
from simbalance.stats.tolerances import SHARE_MARGIN


class Status(StrEnum):
    PROBLEM = "problem"
    FINE = "fine"
    NOT_SHOWN = "not shown"
    """No problem appears, but the measure could not have cleared the game."""
    UNSETTLED = "unsettled"


LEAD_STAGES = {"snowball": 50, "endgame": 75}
NO_LUCK = Point(0.0, 0.0, 0.0, share=True)
_LIMITS = {"unfinished": 0.001, "seats": SHARE_MARGIN, "roles": SHARE_MARGIN, "luck": 0.9}
_LIMITS |= {"idle": 0.5, "style": 0.2, "skill": 0.1, "snowball": 0.05, "endgame": 0.05}
# Severity is roughly the share of the game that a fault spoils. These are for faults at their
# worst; where games do not end, nothing else that was measured can be trusted.
_WORST = {"unfinished": 10.0, "luck": 0.5, "endgame": 0.25, "idle": 0.25, "style": 0.5}
_USELESS_SEVERITY = 0.05


@dataclass(frozen=True)
class DesignCheck:
    name: str
    status: Status
    measured: Ranged | None
    """None where the budget did not reach."""
    limit: float
    """What the measure must be shown to pass, for a problem."""
    probe: Probe | None = None
    """Where it was measured."""
    severity: float = 0.0


class Diagnosis:
    """`checks` has the problems first, the worst of them first."""

    def __init__(self, evidence: Evidence, cards: Appraisal | None = None) -> None:
        self.cards = cards
        self.evidence, matches = evidence, evidence.probes("rung", "skill", "style")
        self.gains = {probe: evidence.gain(probe) for probe in matches}
        self._against_random = [p for p in matches if p.against == "random" and p.kind != "style"]
        # In a game that is seldom won, or seldom lost, a few points are all that there is to gain.
        self.skill_limit = min(_LIMITS["skill"], evidence.stakes / 5)
        self.option_margin = min(SHARE_MARGIN, evidence.stakes / 10)
        self.options = [self._option(probe) for probe in evidence.probes("never")]
        found = [
            *self._fairness(),
            self._skill(),
            *self._course(),
            *self._options(),
            *self._cards(),
        ]
        self.checks = sorted([*found, *self._styles()], key=lambda check: -check.severity)

    def check(self, name: str) -> DesignCheck | None:
        return next((check for check in self.checks if check.name == name), None)

    def worst_of_each_kind(self) -> list[DesignCheck]:
        """Several options can fail the same check."""
        return [check for check in self.checks if check is self.check(check.name)]

    def open_probes(self) -> set[Probe]:
        """Where more games could still change a verdict."""
        unsettled = {c.name: c.probe for c in self.checks if c.status == Status.UNSETTLED}
        found = set(filter(None, unsettled.values()))
        if "skill" in unsettled:
            found.update(self._against_random)
            if not self.evidence.base.contested:  # a match is then two tables
                found.update(self.evidence.probes("table"))
        if "style" in unsettled:
            found.update(self.evidence.probes("style"))
        for probe, option in zip(self.evidence.probes("never"), self.options, strict=True):
            if option.may_prove(Worth.DOMINANT):
                found |= {probe, replace(probe, kind="always")}
            elif option.may_prove(Worth.USELESS):
                found.add(probe)
        return found

    def _option(self, never: Probe) -> Option:
        edges = map(self.evidence.edge, (never, replace(never, kind="always")))
        denied, forced = (scaled(edge, -1) if edge else None for edge in edges)
        card = self.cards.cards[never.subject] if self.cards else None
        return Option(never.subject, denied, forced, self.option_margin, card)

    def _cards(self) -> Iterator[DesignCheck]:
        """The verdicts of the question `cards`."""
        if self.cards is None:
            return
        fair = 1 / self.evidence.base.players if self.evidence.base.contested else 1.0
        for verdict in (CardVerdict.STRONG, CardVerdict.WEAK):
            for card in self.cards.called(verdict):
                severity = min(1.0, card.size / fair)
                if verdict == CardVerdict.WEAK:
                    severity = _USELESS_SEVERITY * (1 + severity)
                measured = card.worth if card.harms else card.excess
                probe = Probe("cards", card.card.name)
                yield DesignCheck(
                    verdict.value, Status.PROBLEM, measured, card.margin, probe, severity
                )
            if not self.cards.called(verdict):
                status = (
                    Status.UNSETTLED if self.cards.called(CardVerdict.UNDECIDED) else Status.FINE
                )
                yield DesignCheck(verdict.value, status, None, self.cards.margin)

    def _fairness(self) -> Iterator[DesignCheck]:
        """Judged among those who try to win: the usual player, and the search."""
        evidence, base = self.evidence, self.evidence.base
        if not base.contested:
            return
        tables = [evidence.usual, *(table for table in evidence.tables if table.iterations)]
        moving_roles = len(base.role_names) > 1 and not base.roles_pinned
        for group in ("seat", "role") if moving_roles else ("seat",):
            checks = [_above(f"{group}s", evidence.spread(group, table), table) for table in tables]
            yield next((check for check in checks if check.status == Status.PROBLEM), checks[0])

    def _skill(self) -> DesignCheck:
        """A problem only if neither the usual player nor the search gets far ahead of `random`."""
        limit = self.skill_limit if self.evidence.base.has_choices else _LIMITS["skill"]
        found = {probe: gain for probe in self._against_random if (gain := self.gains[probe])}
        if not found:
            return DesignCheck("skill", Status.UNSETTLED, None, limit)
        for probe, gain in found.items():
            if gain.low > limit:
                return DesignCheck("skill", Status.FINE, gain, limit, probe)
        probe, gain = max(found.items(), key=lambda match: match[1].high)
        if len(found) == len(self._against_random) and gain.high < limit:
            return DesignCheck("skill", Status.PROBLEM, gain, limit, probe, 1 - max(gain.high, 0))
        status = Status.UNSETTLED if limit else Status.NOT_SHOWN
        return DesignCheck("skill", status, gain, limit, probe)

    def _course(self) -> Iterator[DesignCheck]:
        evidence, usual, measured = self.evidence, self.evidence.usual, self.evidence.measured
        luck = evidence.luck.get("", NO_LUCK)
        chance = _above("luck", luck, Probe("luck"), floor=_LIMITS["luck"])
        if luck is None and evidence.cells[Probe("luck")].blocks:  # every game ended alike
            chance = replace(chance, status=Status.NOT_SHOWN)
        yield chance
        yield _above("unfinished", measured["outcome.unfinished"], usual)
        yield _above("idle", evidence.idle_turns(), usual)
        for name, stage in LEAD_STAGES.items():
            if evidence.base.game.score_matters and f"lead_held_{stage}" in measured:
                normal = evidence.normal_conversion(stage)
                limit = min(normal + _LIMITS[name], 1.0)
                yield _above(name, measured[f"lead_held_{stage}"], usual, limit, normal)

    def _options(self) -> Iterator[DesignCheck]:
        evidence, margin = self.evidence, self.option_margin
        fair = 1 / evidence.base.players if evidence.base.contested else 1.0
        limits = {Worth.DOMINANT: DOMINANT_IN_MARGINS * margin, Worth.USELESS: margin}
        for verdict, limit in limits.items() if self.options else ():
            check = DesignCheck(verdict.value, Status.PROBLEM, None, limit)
            culprits = [option for option in self.options if option.verdict == verdict]
            for option in culprits:
                measured, severity = option.never, _USELESS_SEVERITY
                if verdict == Worth.DOMINANT and option.worth:
                    measured, severity = option.worth, min(1.0, option.worth.low / fair)
                probe = Probe("never", option.name, evidence.usual.subject)
                yield replace(check, measured=measured, probe=probe, severity=severity)
            if not culprits:
                in_doubt = any(option.may_prove(verdict) for option in self.options)
                cleared = Status.FINE if margin else Status.NOT_SHOWN
                yield replace(check, status=Status.UNSETTLED if in_doubt else cleared)

    def _styles(self) -> list[DesignCheck]:
        """The check on the strongest style, each being judged by its hardest match."""
        matches = self.evidence.probes("style")
        found = {probe: gain for probe in matches if (gain := self.gains[probe])}
        if len(found) < len(matches):
            return [DesignCheck("style", Status.UNSETTLED, None, _LIMITS["style"])]
        ceilings = {}
        for style in dict.fromkeys(probe.subject for probe in found):
            own = {probe: gain for probe, gain in found.items() if probe.subject == style}
            low, high = min(g.low for g in own.values()), min(g.high for g in own.values())
            hardest = min(own, key=lambda probe: found[probe].value)
            ceilings[_above("style", replace(own[hardest], low=low, high=high), hardest)] = high
        return sorted(ceilings, key=lambda check: (-check.severity, -ceilings[check]))[:1]


def _above(
    name: str, measured: Ranged | None, probe: Probe, limit: float | None = None, floor: float = 0.0
) -> DesignCheck:
    """A check on a share that is a problem when too large. Severity counts from `floor` up."""
    limit = _LIMITS[name] if limit is None else limit
    if measured and measured.low > limit:
        severity = _WORST.get(name, 1.0) * (measured.low - floor) / (1 - floor)
        return DesignCheck(name, Status.PROBLEM, measured, limit, probe, severity)
    status = Status.FINE if measured and measured.high <= limit else Status.UNSETTLED
    # Neither a lower bound nor a limit that nothing could pass can clear a game.
    lower_bound = name in ("luck", "idle") and measured is not NO_LUCK
    if limit == 1 or (status == Status.FINE and lower_bound):
        status = Status.NOT_SHOWN
    return DesignCheck(name, status, measured, limit, probe)
