"""One change in words."""

import math
from collections.abc import Sequence

from simbalance.questions.topics.score import mostly_from, sources_among
from simbalance.questions.topics.shifts import NEAR_ENOUGH, Shift, position, reach
from simbalance.reporting import words
from simbalance.reporting.finding import Position
from simbalance.stats.differences import Difference

# What a rise and a fall mean to a player.
_MEANINGS = {
    "turns.mean": ("the game gets longer", "the game gets shorter"),
    "seat_spread": ("the seats become less fair", "the seats become fairer"),
    "side_spread": ("the sides become less even", "the sides become more even"),
    "margin.mean": ("finishes are less close", "finishes are closer"),
    "lead_held_50": ("leaders are harder to catch", "leaders are easier to catch"),
}
_UNCONTESTED = {"outcome.sole": ("the game gets easier", "the game gets harder")}
_VERBS = {
    Position.ABOVE: "rises",
    Position.BELOW: "falls",
    Position.LEVEL: "stays much the same",
}
# An interval is given when it reaches further than this part of the change.
NOTABLE_DOUBT = 0.15


def _meaning(shift: Shift, change: Difference) -> str:
    meanings = _MEANINGS if shift.table.contested else _MEANINGS | _UNCONTESTED
    if change.metric not in meanings or not position(change).is_off:
        return ""
    rise, fall = meanings[change.metric]
    return rise if change.value > 0 else fall


def gist(shift: Shift, change: Difference) -> str:
    """A short clause that may follow the change's own sentence: "it falls"."""
    if position(change) == Position.OPEN:
        is_small = change.share and reach(change) <= NEAR_ENOUGH
        return "it changes little, if at all" if is_small else "more games are needed to tell"
    return _meaning(shift, change) or f"it {_VERBS[position(change)]}"


def headline(shift: Shift, change: Difference) -> str:
    """A clause without figures that stands alone: "the mean score falls"."""
    return _meaning(shift, change) or f"the {shift.label(change.metric)} {_VERBS[position(change)]}"


def _decimals(change: Difference) -> int:
    """Enough for the change to show, and for its interval to show that it leaves out 0."""
    scale = 100 if change.share else 1
    size = scale * (abs(change.value) if position(change).is_off else change.high - change.low)
    decimals = max(0, math.ceil(math.log10(4 / size))) if 0 < size < math.inf else 0
    if change.share and not position(change).is_off:
        return 0
    if position(change).is_off and _is_doubtful(change):
        return words.decimals_apart([scale * change.low, scale * change.high], 0, decimals)
    return decimals


def _is_doubtful(change: Difference) -> bool:
    return (change.high - change.low) / 2 > NOTABLE_DOUBT * abs(change.value)


def _figure(change: Difference, value: float) -> str:
    return words.fixed(value * (100 if change.share else 1), _decimals(change))


def _level(change: Difference, value: float) -> str:
    text = _figure(change, value)
    if not change.share or change.key.is_spread:
        return text
    rounded_away = float(text) in (0, 100) and value not in (0, 1)
    return words.share(value) if rounded_away else f"{text}%"


def _unit(change: Difference) -> str:
    if change.metric == "turns.mean":
        return " turns"
    return words.POINTS if change.share else ""


def sizes(changes: Sequence[Difference]) -> str:
    """Such as "2.0 to 3.3 turns"."""
    least, *_, most = sorted(changes, key=lambda change: abs(change.value))
    ends = dict.fromkeys(_figure(least, abs(change.value)) for change in (least, most))
    return " to ".join(ends) + _unit(most)


def size(change: Difference) -> str:
    """Such as "2.1 turns"."""
    return f"{_figure(change, abs(change.value))}{_unit(change)}"


def signed(change: Difference) -> str:
    """Such as "+2.1", for a list that follows a sentence with the unit."""
    return f"{'+' if change.value > 0 else ''}{_figure(change, change.value)}"


def result(change: Difference) -> str:
    return f"to {_level(change, change.after)}"


def span(change: Difference) -> str:
    return f"from {_level(change, change.before)} {result(change)}"


def moves(shift: Shift, change: Difference) -> str:
    """A clause for `Places.claim`: "the mean score rises by 6, from 38 to 44"."""
    what = f"the {shift.label(change.metric)}"
    if change.key.is_spread and not position(change).is_off and reach(change) <= NEAR_ENOUGH:
        even = "uneven" if min(change.before, change.after) > NEAR_ENOUGH else "even"
        return (
            f"the {change.key.quantity.removesuffix('_spread')}s are about as {even} as before: "
            f"{what} is {_level(change, change.after)}{words.POINTS}"
        )
    if position(change) == Position.OPEN:
        return _open(what, change)
    if position(change) == Position.LEVEL:
        now = words.share(change.after) if change.share else words.number(change.after)
        if change.metric == "turns.mean":
            return f"the game is as long as before: about {words.count(change.after, 'turn')}"
        return f"{what} stays at about {now}"
    amount = f"at least {size(change)}" if change.capped else size(change)
    if _is_doubtful(change):
        near, far = sorted((abs(change.low), abs(change.high)))
        amount += f" ({_figure(change, near)} to {_figure(change, far)})"
    text = f"{what} {_VERBS[position(change)]} by {amount}, {span(change)}"
    if change.metric == "score.mean":
        sources = sources_among(shift.differences, shift.table.game)
        parts = {source: shift.differences[source].value for source in sources}
        for source in sources:
            if shift.differences[source].verdict != "differs":
                parts[source] = 0.0
        text += mostly_from(parts, change.value)
    meaning = _meaning(shift, change)
    if change.metric == "turns.mean":
        return f"{meaning} by {amount}, {span(change)} on average"
    return f"{meaning}: {text}" if meaning else text


def _open(what: str, change: Difference) -> str:
    if change.capped:
        return f"unfinished games hide any change in {what}"
    text = f"no change in {what} is shown"
    if math.isinf(reach(change)):
        return f"{text}, but there are too few games to tell"
    most = words.number(reach(change) * (100 if change.share else 1), significant=2)
    if not change.key.is_spread:
        level = words.share if change.share else words.number
        text = (
            f"{what} is {level(change.after)}, against {level(change.before)}. No change is shown"
        )
    text += f", but one of up to {most}{_unit(change)} is still possible"
    if change.games_needed:
        text += (
            f". About {words.roughly(change.games_needed)} games for each set-up would settle it"
        )
    return text


def in_minutes(shift: Shift, change: Difference) -> str:
    """What a change in the number of turns comes to at the table."""
    is_guess = not shift.table.game.fit
    if change.key.quantity == "minutes" and is_guess:
        return "The minutes are a guess."
    if change.metric != "turns.mean" or not position(change).is_off:
        return ""
    longer = shift.differences["minutes.mean"].value  # two stored runs may differ in pace too
    text = f"That is about {words.duration(abs(longer))} {'more' if longer > 0 else 'less'}"
    return f"{text}, at a guessed pace." if is_guess else f"{text}."


def verdict_text(change: Difference) -> str:
    """For a table."""
    if position(change) != Position.OPEN:
        return "matters" if position(change).is_off else "too small to matter"
    if change.capped:
        return "hidden by unfinished games"
    if change.games_needed:
        return f"cannot tell; needs about {words.roughly(change.games_needed)} games"
    return "cannot tell"
