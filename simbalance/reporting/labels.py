"""Metrics in plain words, and the topic of each."""

from simbalance.reporting.finding import Topic
from simbalance.reporting.words import capital, count, listed
from simbalance.stats.keys import WORTH, Key, key_of, split_condition
from simbalance.stats.metrics import LEADER_STAGES
from simbalance.stats.rows import CellRows, GameFacts, Side

LONGEST_DESCRIPTION = 48

_TOPICS = {
    **dict.fromkeys(("win", "won", "seat_spread", "side_spread"), Topic.FAIRNESS),
    **dict.fromkeys(("outcome", "margin", "tiebreak"), Topic.ENDINGS),
    **dict.fromkeys(("rounds", "turns", "minutes"), Topic.LENGTH),
    **dict.fromkeys(("score", "rank"), Topic.SCORE),
    **dict.fromkeys(("decisions", "choices", "options"), Topic.CHOICES),
    **dict.fromkeys(("real_choices", "options_per_choice"), Topic.CHOICES),
}
_WHOLE = {
    "seat_spread": "gap in wins between best and worst seat",
    "side_spread": "gap in wins between best and worst side",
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
    "sole_leader_50": "share of games with one half-time leader",
    "comeback": "comeback rate",
    **{f"leader_won_{at}.mean": f"win share of the leader at {at}%" for at in LEADER_STAGES},
    **{f"lead_held_{at}": f"chance that the leader at {at}% wins" for at in LEADER_STAGES},
    "lead_held_50": "chance that the half-time leader wins",
}
_UNCONTESTED = {"outcome.sole": "share of games won", "outcome.none": "share of games lost"}
_COLUMNS = {
    "rounds": "length in rounds",
    "turns": "length in turns",
    "minutes": "length in minutes",
    "decisions": "number of decisions",
    "margin": "winning margin",
    "max_deficit": "deficit overcome",
}
ASSOCIATION = "A condition shows what goes together, and not what causes what."
_STATISTICS = {
    "mean": "mean {}",
    "sd": "standard deviation of {}",
    "min": "least {}",
    "max": "greatest {}",
    "p50": "median {}",
}


def topic_of(metric: str, game: GameFacts) -> Topic:
    key = key_of(metric)
    if key.condition or key.quantity in game.derived:
        return Topic.MEASURE
    if game.is_points(key.quantity):
        return Topic.SCORE
    if key.quantity in (*game.counters, WORTH):
        return Topic.MEASURE
    if not game.contested and metric in _UNCONTESTED:
        return Topic.WINNING
    if key.is_wins and key.group == "strategy":
        return Topic.STRATEGY
    return _TOPICS.get(key.quantity, Topic.LEAD)


def has_meaning(metric: str, cell: CellRows) -> bool:
    """Whether a reader should be shown it unasked. The data frames have every metric."""
    key, topic = key_of(metric), topic_of(metric, cell.game)
    if key.condition:
        return True
    if not cell.game.score_matters and (
        topic in (Topic.SCORE, Topic.LEAD) or key.quantity == "margin"
    ):
        return False
    if topic == Topic.CHOICES:
        return cell.has_choices
    if not cell.contested:
        return topic not in (Topic.FAIRNESS, Topic.STRATEGY, Topic.ENDINGS) and not key.group
    if topic == Topic.STRATEGY:
        return key.quantity == "win" and len(cell.labels) > 1 and cell.has_choices
    if topic == Topic.FAIRNESS:
        if metric in ["side_spread", *(side.metric for side in cell.sides)]:
            return True
        by_side = cell.sides and cell.sides[0].group == (key.group or "seat")
        return key.quantity != "won" and not by_side
    # These count a game that nobody wins as a lead thrown away.
    return metric not in ["comeback", *(f"leader_won_{at}.mean" for at in LEADER_STAGES)]


def label(metric: str, game: GameFacts, sides: tuple[Side, ...] = ()) -> str:
    """A noun phrase in lower case that can follow "the": "mean length in turns"."""
    plain, condition = split_condition(metric)
    if condition:
        return f"{label(plain, game, sides)} where {condition}"
    known = _WHOLE if game.contested else _WHOLE | _UNCONTESTED
    if metric in known:
        return known[metric]
    key = key_of(metric)
    column = key.quantity
    if column == WORTH and column not in (*game.counters, *game.derived):
        return f"worth of {metric.partition('.')[2]}"
    what = game.score_name if column == "score" else column_label(column)
    if column in game.derived:
        what = f'"{column}"'
        if key.statistic == "mean":
            return f"mean of {what}"
    if key.statistic == "within":
        return f"share of games finished within {count(float(key.member), column[:-1])}"
    if key.group:
        who = member_name(key, sides)
        if column == "won" and column not in game.counters:
            return f"share of games won by {who}"
        return f"win share of {who}" if column == "win" else f"mean {what} of {who}"
    if key.statistic == "mean" and is_points(column):
        return what
    if key.statistic == "mean" and column in game.counters:
        kind = "rate" if column in game.yes_or_no_counters else "mean"
        return f'{kind} of "{counter_label(column, game)}"'
    if key.statistic in _STATISTICS:
        return _STATISTICS[key.statistic].format(what)
    return f"{_ordinal(key.statistic[1:].lstrip('0'))} percentile of {what}"


def member_name(key: Key, sides: tuple[Side, ...] = ()) -> str:
    """Such as "seat 2", "Amun" or "the team of seats 2 and 3"."""
    for side in sides:
        if side.metric == key.name and len(side.members) > 1:
            if side.group == "seat":
                return f"the team of seats {listed(side.members, most=4)}"
            return f"the team of {listed(map(_role_name, side.members), most=4)}"
    if key.group == "role":
        return _role_name(key.member)
    return f"seat {key.member}" if key.group == "seat" else key.member


def _role_name(role: str) -> str:
    return capital(role.replace("_", " "))


def is_points(column: str) -> bool:
    return column.startswith("points_")


def column_label(column: str) -> str:
    if is_points(column):
        return f"score from {source_name(column)}"
    return _COLUMNS.get(column, column.replace("_", " "))


def counter_label(column: str, game: GameFacts) -> str:
    """The game's own description, where that is short: "stones delivered (temple)"."""
    family, _, member = game.counters[column].partition(": ")
    if not 0 < len(family) <= LONGEST_DESCRIPTION or not family[:2].istitle():
        return column_label(column)
    family = family[0].lower() + family[1:]
    return f"{family} ({member.replace('_', ' ')})" if member else family


def source_name(metric: str) -> str:
    """The source of points in a column or metric: "burial chamber"."""
    return key_of(metric).quantity.removeprefix("points_").replace("_", " ")


def _ordinal(digits: str) -> str:
    teen = digits[-2:-1] == "1" or "." in digits
    return digits + ("th" if teen else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1:], "th"))
