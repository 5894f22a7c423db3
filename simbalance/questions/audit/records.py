"""An audit's verdicts and evidence as flat records, for JSON and for data frames."""

from simbalance.questions.audit.diagnosis import EXACTLY_NONE, Diagnosis
from simbalance.questions.audit.probes import Share
from simbalance.stats.records import Record


def audit_records(diagnosis: Diagnosis) -> dict[str, list[Record]]:
    evidence = diagnosis.evidence
    checks = [
        {
            "check": check.name,
            "subject": check.probe.subject if check.probe else "",
            "verdict": check.verdict,
            **_numbers(check.measured),
            "limit": check.limit,
            "severity": check.severity,
        }
        for check in diagnosis.checks
    ]
    matches = [
        {"kind": probe.kind, "strategy": probe.subject, "against": probe.against}
        | {"games": evidence.cells[probe].games, **_numbers(gain)}
        for probe, gain in diagnosis.gains.items()
    ]
    options = [
        {"option": option.name, "verdict": option.verdict}
        | _numbers(option.never, "never_")
        | _numbers(option.always, "always_")
        for option in diagnosis.options
    ]
    luck = [
        {"source": source or "all", **_numbers(share)}
        for source, share in (diagnosis.luck or {"": EXACTLY_NONE}).items()
    ]
    return {"checks": checks, "gains": matches, "luck": luck, "options": options}


def _numbers(one: Share | None, prefix: str = "") -> Record:
    values = (one.value, one.low, one.high) if one else (None,) * 3
    return {
        prefix + key: value for key, value in zip(("estimate", "low", "high"), values, strict=True)
    }
