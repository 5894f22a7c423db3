"""What `check --against` says first: what the branch changes, and whether it is accepted."""

from dataclasses import replace

from simbalance.questions.gate import sentences
from simbalance.questions.gate.judging import Kind, Verdict, gravest
from simbalance.questions.gate.outcomes import DriftFinding, Failure, Outcome
from simbalance.reporting.finding import Claim
from simbalance.reporting.words import count


def told(checked: Outcome | Failure) -> tuple[Claim, list[str]]:
    """The claim that speaks for a file, and the remarks that follow it."""
    claim, remarks = sentences.verdict_claim(checked), sentences.remarks(checked)
    if isinstance(checked, Failure) or checked.base is None or checked.base.renewed is None:
        return claim, remarks
    base = checked.base
    renewal = _renewal(checked) if base.renewed else "The branch did not renew the baseline."
    if not base.renewed and checked.verdict is Verdict.PASS:
        renewal = "The branch did not renew the baseline, and need not."
    if base.behind:
        renewal += (
            f" {base.ref} has a newer baseline than the branch set out with, so some of these "
            "changes may be its own: merge it into the branch."
        )
    changes, others = remarks[:1], remarks[1:]
    if not sentences.changed(checked):
        changes, others = [], remarks
    if not base.renewed:
        return claim, [*changes, renewal, *others]
    passed = checked.verdict is Verdict.PASS
    verdict = f"{renewal} {claim.text}" if passed else f"{renewal} The gate fails. {claim.text}"
    return replace(claim, text=_moves(checked, base.ref)), [*changes, verdict, *others]


def largest_first(findings: list[DriftFinding]) -> list[DriftFinding]:
    return sorted(findings, key=lambda finding: (not finding.check.moved, finding.gravity[1]))


def _moves(outcome: Outcome, ref: str) -> str:
    if not outcome.branch:
        return f"This branch watches none of the set-ups and metrics of {ref}."
    moved = sum(finding.check.moved for finding in outcome.branch)
    largest = sentences.describe(largest_first(outcome.branch)[0])
    if moved:
        return f"This branch moves {moved} of {count(len(outcome.branch), 'metric')}. {largest}"
    if all(finding.check.identical for finding in outcome.branch):
        return f"This branch moves no metric: the games that it shares with {ref} are identical."
    return f"This branch moves no metric further than luck could. {largest}"


def _renewal(outcome: Outcome) -> str:
    own = gravest(finding.check.verdict for finding in outcome.of_kind(Kind.DRIFT))
    if own is Verdict.DRIFT:
        return "The branch renewed the baseline, but today's code has drifted from that one."
    if own is Verdict.INCONCLUSIVE:
        return "The branch renewed the baseline, but today's code is not shown to match it."
    accepted = ", so the change is accepted" if outcome.verdict is Verdict.PASS else ""
    return f"The branch renewed the baseline, and today's code matches it{accepted}."
