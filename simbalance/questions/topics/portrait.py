"""Everything that is said of a game as it stands."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from simbalance.questions.topics.endings import ending_claims
from simbalance.questions.topics.fairness import fairness_claims
from simbalance.questions.topics.lead import lead_claims
from simbalance.questions.topics.length import length_claims
from simbalance.questions.topics.measure import measure_claims
from simbalance.questions.topics.score import score_claims
from simbalance.reporting.finding import Claim
from simbalance.stats.estimates import Measurement

# With more set-ups than this, each topic keeps only the claim that speaks for them all.
MOST_SETUPS_CLAIMED = 64


def portrait(cells: Sequence[Measurement]) -> list[Claim]:
    """A claim for each topic and set-up, most important first."""
    alone = [measured for measured in cells if not measured.cell.contested]
    # Some games for one player are only ever won, sooner or later.
    can_lose = any(measured["outcome.none"].value for measured in alone)
    winning = measure_claims(alone, "outcome.sole") if alone else []
    topics = [
        winning if can_lose else quiet(winning),
        fairness_claims(cells, "strategy"),
        length_claims(cells),
        *(fairness_claims(cells, group) for group in ("side", "role", "seat")),
        lead_claims(cells),
        ending_claims(cells),
        score_claims(cells),
    ]
    most = None if len(cells) <= MOST_SETUPS_CLAIMED else 1
    return [claim for claims in topics for claim in claims[:most]]


def quiet(claims: Iterable[Claim]) -> list[Claim]:
    """The claims, kept out of the few that are printed."""
    return [replace(claim, headline=False) for claim in claims]


def distinct(claims: Iterable[Claim]) -> list[Claim]:
    """Of claims on the same thing, the first."""
    kept: dict[object, Claim] = {}
    for claim in claims:
        finding = claim.finding
        kept.setdefault((finding.topic, finding.metric, finding.subject, finding.scope), claim)
    return list(kept.values())
