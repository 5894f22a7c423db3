"""Metrics in plain words."""

import re

from simbalance.stats.rows import GameFacts

LONGEST_DESCRIPTION = 40
TOPICS = {
    "seats": "Who wins",
    "strategies": "Who wins",
    "roles": "Who wins",
    "endings": "How games end (margins and tie-breaks: finished games only)",
    "length": "Length",
    "scores": "Scores (finished games only)",
    "shape": "The course of a game",
    "choices": "Choices",
    "counters": "What this game counts (means)",
}
"""Each topic, and the title of the table that holds it."""

_TOPIC_PREFIXES = {
    "seats": ("win.seat.", "seat_spread"),
    "strategies": ("win.strategy.",),
    "roles": ("win.role.",),
    "endings": ("outcome.", "margin.", "tiebreak."),
    "length": ("rounds.", "turns.", "minutes."),
    "scores": ("score.", "points_"),
    "choices": ("decisions.", "real_choices", "options_per_choice"),
}
_WHOLE = {
    "seat_spread": "gap between best and worst seat",
    "outcome.sole": "share of games with one winner",
    "outcome.shared": "share of games with a shared win",
    "outcome.none": "share of games that nobody wins",
    "outcome.unfinished": "share of games left unfinished",
    "tiebreak.mean": "share of games decided by tie-break",
    "real_choices": "share of decisions with a real choice",
    "options_per_choice": "number of moves to choose from",
    "lead_changes.mean": "number of lead changes",
    "winner_behind.mean": "share of rounds the winner trails",
    "max_deficit.mean": "winner's worst deficit",
    "lock_in.mean": "point at which the winner leads for good",
    "last_won_50.mean": "win share of whoever is last at half-time",
    "leader_won_50.mean": "half-time leader's win share",
    "sole_leader_50": "share of games with one half-time leader",
    "comeback": "comeback rate",
}
_COOPERATIVE = {"outcome.sole": "share of games won", "outcome.none": "share of games lost"}
_COLUMNS = {
    "rounds": "length in rounds",
    "turns": "length in turns",
    "minutes": "length in minutes",
    "decisions": "number of decisions",
    "margin": "winning margin",
    "max_deficit": "deficit overcome",
}
_STATISTICS = {
    "mean": "mean {}",
    "sd": "standard deviation of {}",
    "min": "least {}",
    "max": "greatest {}",
    "p50": "median {}",
}


def topic(metric: str, game: GameFacts) -> str:
    if metric.partition(".")[0] in game.counters and not metric.startswith("points_"):
        return "counters"
    found = (name for name, prefixes in _TOPIC_PREFIXES.items() if metric.startswith(prefixes))
    return next(found, "shape")


def label(metric: str, game: GameFacts) -> str:
    """A noun phrase in lower case that can follow "the": "mean length in turns"."""
    known = _WHOLE | _COOPERATIVE if game.cooperative else _WHOLE
    if metric in known:
        return known[metric]
    column, _, rest = metric.partition(".")
    kind, _, member = rest.partition(".")
    if stage := re.fullmatch(r"leader_won_(\d+)\.mean", metric):
        return f"win share of the leader at {stage[1]}%"
    if kind == "within":
        return f"share of games over within {member} {column}"
    if kind in ("seat", "strategy", "role"):
        who = f"seat {member}" if kind == "seat" else member
        return f"win share of {who}" if column == "win" else f"mean {column_label(column)} of {who}"
    if rest == "mean" and column.startswith("points_"):
        return column_label(column)
    if rest == "mean" and column in game.counters:
        kind = "rate" if column in game.yes_or_no_counters else "mean"
        return f'{kind} of "{counter_label(column, game)}"'
    if rest in _STATISTICS:
        return _STATISTICS[rest].format(column_label(column))
    return f"{_ordinal(rest[1:].lstrip('0'))} percentile of {column_label(column)}"


def column_label(column: str) -> str:
    if column.startswith("points_"):
        return f"score from {source_name(column)}"
    return _COLUMNS.get(column, column.replace("_", " "))


def counter_label(column: str, game: GameFacts) -> str:
    """The game's own description, where that is short: "stones delivered (temple)"."""
    family, _, member = game.counters[column].partition(": ")
    if not 0 < len(family) <= LONGEST_DESCRIPTION or not family[:2].istitle():
        return column_label(column)
    return family[0].lower() + family[1:] + f" ({member.replace('_', ' ')})" * bool(member)


def source_name(metric: str) -> str:
    """The source of points in a column or metric: "burial chamber"."""
    return metric.partition(".")[0].removeprefix("points_").replace("_", " ")


def _ordinal(digits: str) -> str:
    teen = digits[-2:-1] == "1" or "." in digits
    return digits + ("th" if teen else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1:], "th"))
