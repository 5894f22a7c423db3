"""From an audit's evidence to its verdicts. A problem's whole interval lies past its margin."""

from dataclasses import dataclass, replace
from typing import Literal

from simbalance.questions.audit.probes import Evidence, Probe, Share
from simbalance.stats.differences import judge
from simbalance.stats.tolerances import SHARE_MARGIN

Verdict = Literal["problem", "fine", "not shown", "unsettled"]
OptionVerdict = Literal["dominant", "useless", "matters", "underused", "overused", "unsettled"]

MARGINS = {
    "unfinished": 0.001,
    "seats": SHARE_MARGIN,
    "roles": SHARE_MARGIN,
    "skill": 0.1,
    "luck": 0.9,
    "snowball": 0.05,
    "endgame": 0.05,
    "idle": 0.5,
    "dominant": 0.05,
    "useless": SHARE_MARGIN,
    "style": 0.2,
}
# Severity is roughly the share of the game that a fault spoils. These are for faults at their
# worst; where games do not end, nothing else that was measured can be trusted.
_WORST = {"unfinished": 10.0, "luck": 0.5, "endgame": 0.25, "idle": 0.25, "style": 0.5}
_USELESS_SEVERITY = 0.05
_LOWER_BOUNDS = ("luck", "idle")
LEAD_STAGES = {"snowball": 50, "endgame": 75}
EXACTLY_NONE = Share(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Check:
    """`name` is a key of `MARGINS`. `measured` is None where the budget did not reach."""

    name: str
    verdict: Verdict
    measured: Share | None
    limit: float
    """What the measure must be shown to pass, for a problem."""
    severity: float = 0.0
    probe: Probe | None = None
    """Where it was measured."""


@dataclass(frozen=True)
class Option:
    """What a player loses, in win share, by never taking an option and by always taking it."""

    name: str
    never: Share | None
    always: Share | None

    @property
    def worth(self) -> Share | None:
        """The larger of what denying it costs and what forcing it gains."""
        forced = self.always.times(-1) if self.always else None
        return max(filter(None, [self.never, forced]), key=lambda one: one.low, default=None)

    @property
    def verdict(self) -> OptionVerdict:
        if not (self.never and self.always and self.worth):
            return "unsettled"
        never, always = (
            judge(one.low, one.high, SHARE_MARGIN) for one in (self.never, self.always)
        )
        if self.worth.low > MARGINS["dominant"] and self.always.high <= SHARE_MARGIN:
            return "dominant"
        if always == "differs" and self.always.value < 0:
            return "underused"
        if never == "differs":
            return "matters" if self.never.value > 0 else "overused"
        return "useless" if never == "same" else "unsettled"

    @property
    def may_be_dominant(self) -> bool:
        """Whether more games could still show it to be."""
        if not (self.never and self.always):
            return True
        large = max(self.never.high, -self.always.low) > MARGINS["dominant"]
        return large and self.always.low <= SHARE_MARGIN and self.verdict != "dominant"

    @property
    def may_be_useless(self) -> bool:
        if not self.never:
            return True
        near = self.never.low <= SHARE_MARGIN and self.never.high >= -SHARE_MARGIN
        return near and self.verdict == "unsettled"


def _options(evidence: Evidence) -> list[Option]:
    def cost(probe: Probe) -> Share | None:
        edge = evidence.edge(probe)
        return edge.times(-1) if edge else None

    return [
        Option(probe.subject, cost(probe), cost(replace(probe, kind="always")))
        for probe in evidence.probes("never")
    ]


class Diagnosis:
    """`checks` has the problems first, the worst of them first."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.options = _options(evidence)
        self.gains = {
            probe: evidence.gain(probe)
            for probe in evidence.cells
            if probe.kind in ("rung", "skill", "style")
        }
        self.luck = {probe.subject: evidence.luck(probe) for probe in evidence.probes("luck")}
        found = [
            *self._fairness(),
            self._skill(),
            self._chance(),
            *self._pace(),
            *self._option_checks(),
            *self._styles(),
        ]
        self.checks = sorted(found, key=lambda check: -check.severity)

    @property
    def problems(self) -> list[Check]:
        return [check for check in self.checks if check.verdict == "problem"]

    def check(self, name: str) -> Check | None:
        return next((check for check in self.checks if check.name == name), None)

    @property
    def open_probes(self) -> set[Probe]:
        """Where more games could still change a verdict."""
        evidence = self.evidence
        unsettled = {check.name: check for check in self.checks if check.verdict == "unsettled"}
        found = {check.probe for check in unsettled.values() if check.probe}
        if "skill" in unsettled:
            found.update(self._against_random)
        if "style" in unsettled:
            found.update(evidence.probes("style"))
        for probe, option in zip(evidence.probes("never"), self.options, strict=True):
            if option.may_be_useless or option.may_be_dominant:
                found.add(probe)
            if option.may_be_dominant:
                found.add(replace(probe, kind="always"))
        return found

    @property
    def _against_random(self) -> dict[Probe, Share | None]:
        gains = self.gains.items()
        return {p: gain for p, gain in gains if p.against == "random" and p.kind != "style"}

    def _fairness(self) -> list[Check]:
        """Judged among those who try to win: the usual player, and the search."""
        evidence, base = self.evidence, self.evidence.base
        if not evidence.contested:
            return []
        tables = [evidence.usual, *(one for one in evidence.probes("table") if one.iterations)]
        moving_roles = len(base.role_names) > 1 and not base.roles_pinned
        checks = []
        for group in ("seat", "role") if moving_roles else ("seat",):
            each = [_above(f"{group}s", evidence.spread(group, one), one) for one in tables]
            checks.append(next((one for one in each if one.verdict == "problem"), each[0]))
        return checks

    def _skill(self) -> Check:
        """A problem only if neither the usual player nor the search gets far ahead of `random`."""
        limit, asked = MARGINS["skill"], self._against_random
        found = {probe: gain for probe, gain in asked.items() if gain}
        if not found:
            return Check("skill", "unsettled", None, limit)
        for probe, gain in found.items():
            if gain.low > limit:
                return Check("skill", "fine", gain, limit, probe=probe)
        probe = max(found, key=lambda one: found[one].high)
        if len(found) == len(asked) and found[probe].high < limit:
            return Check(
                "skill", "problem", found[probe], limit, 1 - max(found[probe].high, 0), probe
            )
        return Check("skill", "unsettled", found[probe], limit, probe=probe)

    def _chance(self) -> Check:
        share = self.luck.get("", EXACTLY_NONE)
        return _above("luck", share, Probe("luck"), floor=MARGINS["luck"])

    def _pace(self) -> list[Check]:
        evidence = self.evidence
        checks = [
            _above("unfinished", evidence.metric("outcome.unfinished"), evidence.usual),
            _above("idle", evidence.idle_turns, evidence.usual),
        ]
        for name, stage in LEAD_STAGES.items():
            if won := evidence.metric(f"leader_won_{stage}.mean"):
                normal = evidence.normal_conversion(stage)
                checks.append(_above(name, won, evidence.usual, normal + MARGINS[name], normal))
        return checks

    def _option_checks(self) -> list[Check]:
        if not self.options:
            return []
        evidence = self.evidence
        fair = 1 / evidence.base.players if evidence.contested else 1.0
        checks = []
        for option in self.options:
            probe = Probe("never", option.name, evidence.usual.subject)
            if option.verdict == "dominant" and option.worth:
                severity = min(1.0, option.worth.low / fair)
                limit = MARGINS["dominant"]
                checks.append(Check("dominant", "problem", option.worth, limit, severity, probe))
            elif option.verdict == "useless":
                limit, severity = MARGINS["useless"], _USELESS_SEVERITY
                checks.append(Check("useless", "problem", option.never, limit, severity, probe))
        for name, in_doubt in (
            ("dominant", any(option.may_be_dominant for option in self.options)),
            ("useless", any(option.may_be_useless for option in self.options)),
        ):
            if not any(check.name == name for check in checks):
                checks.append(Check(name, "unsettled" if in_doubt else "fine", None, MARGINS[name]))
        return checks

    def _styles(self) -> list[Check]:
        """Each style is judged by its hardest match."""
        matches = {p: gain for p, gain in self.gains.items() if p.kind == "style"}
        if not matches:
            return []
        found = {probe: gain for probe, gain in matches.items() if gain}
        if len(found) < len(matches):
            return [Check("style", "unsettled", None, MARGINS["style"])]
        checks = []
        for style in dict.fromkeys(probe.subject for probe in found):
            own = {probe: gain for probe, gain in found.items() if probe.subject == style}
            low, high = min(g.low for g in own.values()), min(g.high for g in own.values())
            hardest = min(own, key=lambda probe: found[probe].value)
            checks.append((high, _above("style", Share(own[hardest].value, low, high), hardest)))
        return [max(checks, key=lambda pair: (pair[1].severity, pair[0]))[1]]


def _above(
    name: str, measured: Share | None, probe: Probe, limit: float | None = None, floor: float = 0.0
) -> Check:
    """A check on a share that is a problem when too large. Severity counts from `floor` up."""
    limit = MARGINS[name] if limit is None else min(limit, 1.0)
    if measured and measured.low > limit:
        severity = _WORST.get(name, 1.0) * (measured.low - floor) / (1 - floor)
        return Check(name, "problem", measured, limit, severity, probe)
    verdict: Verdict = "fine" if measured and measured.high <= limit else "unsettled"
    # Neither a lower bound nor a limit that nothing could pass can clear a game.
    bounded = name in _LOWER_BOUNDS and measured is not EXACTLY_NONE
    if limit == 1 or (verdict == "fine" and bounded):
        verdict = "not shown"
    return Check(name, verdict, measured, limit, probe=probe)
