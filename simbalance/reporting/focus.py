"""`--focus`: the topics or metrics that an answer must give first."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from simbalance.errors import InputError
from simbalance.reporting.finding import Claim, Topic
from simbalance.stats.metrics import matching

_NAMES = {topic.value: topic for topic in Topic} | {
    "seats": Topic.FAIRNESS,
    "roles": Topic.FAIRNESS,
    "sides": Topic.FAIRNESS,
    "strategies": Topic.STRATEGY,
    "leads": Topic.LEAD,
    "scores": Topic.SCORE,
}
_TOPICS = ", ".join(Topic)


def topic_named(focus: str) -> Topic | None:
    return _NAMES.get(focus.strip().casefold())


def metrics_among(focus: Sequence[str]) -> list[str]:
    return [name for name in focus if not topic_named(name)]


def check_focus(focus: Sequence[str]) -> None:
    """Refuse a word that is neither a topic nor shaped like a metric."""
    for name in metrics_among(focus):
        if name != "comeback" and not re.search(r"[._*]", name):
            close = get_close_matches(name.casefold(), _NAMES, n=1)
            hint = f'Did you mean "{close[0]}"? ' if close else ""
            raise InputError(
                f'There is no topic "{name}". {hint}--focus takes a metric, such as '
                f"turns.mean, or one of: {_TOPICS}."
            )


def focused(claims: Sequence[Claim], focus: Sequence[str]) -> list[Claim]:
    """The claims with those in focus first. The first for each focus is always printed."""
    first: list[Claim] = []
    others = list(claims)
    for name in focus:
        fitting = [claim for claim in others if _fits(claim, name)]
        others = [claim for claim in others if not _fits(claim, name)]
        if fitting:
            first += [replace(fitting[0], headline=True), *fitting[1:]]
    ranked = sorted([*first, *others], key=lambda claim: not claim.headline)
    if ranked and ranked[0].opening:
        ranked[0] = replace(ranked[0], text=ranked[0].opening)
    return ranked


def unanswered(claims: Sequence[Claim], focus: Sequence[str]) -> list[str]:
    """A sentence for each focus of which the claims say nothing."""
    topics = ", ".join(dict.fromkeys(claim.finding.section for claim in claims))
    return [
        f"This answer says nothing of {name}. It speaks of: {topics}."
        for name in focus
        if not any(_fits(claim, name) for claim in claims)
    ]


def _fits(claim: Claim, focus: str) -> bool:
    finding = claim.finding
    if topic := topic_named(focus):
        return topic in (finding.topic, finding.about)
    return bool(matching(focus, [finding.metric or ""]))
