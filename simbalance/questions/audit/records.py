"""An audit's verdicts and evidence as flat records, for JSON and for data frames."""

from simbalance.questions.audit.diagnosis import NO_LUCK, Diagnosis
from simbalance.questions.topics.worth import worth_record
from simbalance.reporting.words import Ranged
from simbalance.stats.records import Record


def audit_records(diagnosis: Diagnosis) -> dict[str, list[Record]]:
    evidence = diagnosis.evidence
    checks = [
        {"check": check.name, "subject": check.probe.subject if check.probe else ""}
        | {"verdict": check.status.value, **_numbers(check.measured)}
        | {"limit": check.limit, "severity": check.severity}
        for check in diagnosis.checks
    ]
    gains = [
        {"kind": probe.kind, "strategy": probe.subject, "against": probe.against}
        | {"games": evidence.cells[probe].games, **_numbers(gain)}
        for probe, gain in diagnosis.gains.items()
    ]
    options = [
        {"option": option.name, "verdict": option.verdict.value}
        | _numbers(option.never, "never_")
        | _numbers(option.always, "always_")
        for option in diagnosis.options
    ]
    sources = evidence.luck or {"": NO_LUCK}
    luck = [{"source": source or "all", **_numbers(share)} for source, share in sources.items()]
    judged = diagnosis.cards.cards.values() if diagnosis.cards else ()
    cards = [{"name": card.card.name, **worth_record(card)} for card in judged]
    return {"cards": cards, "checks": checks, "gains": gains, "luck": luck, "options": options}


def _numbers(share: Ranged | None, prefix: str = "") -> Record:
    value, low, high = (share.value, share.low, share.high) if share else (None, None, None)
    return {f"{prefix}estimate": value, f"{prefix}low": low, f"{prefix}high": high}
