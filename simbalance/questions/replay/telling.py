"""A replayed game as text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simbalance.reporting.words import listed, printable

Row = Mapping[str, Any]


def story_text(seats: Sequence[Row], steps: Sequence[Row]) -> str:
    """A line for each move and for each event, and the board after each turn."""
    return "\n".join(map(printable, _lines(seats, steps)))


def _lines(seats: Sequence[Row], steps: Sequence[Row]) -> Iterator[str]:
    for seat in seats:
        role = f", as {seat['role']}" if "role" in seat else ""
        yield f"Seat {seat['seat']}: {seat['strategy']}{role}"
    before: Row = {}
    for index, step in enumerate(steps):
        if step["turn"] != before.get("turn"):
            yield ""
            yield f"Round {step['round']}, turn {step['turn']}" if index else "Setup"
        parts = [f"seat {step['seat']}: {step['name']}"] if index else []
        parts += [", ".join(draw["text"] for draw in step.get("draws", ()))]
        parts += [step.get("changes", "")]
        scores = step.get("scores")
        if scores and scores != before.get("scores"):
            parts.append(f"scores {', '.join(_score(score) for score in scores)}")
        if any(parts):
            yield f"  {'; '.join(filter(None, parts))}"
        yield from (
            f"    {line}" for event in step.get("events", ()) for line in event.splitlines()
        )
        if "turning_point" in step:
            yield f"    ^ Turning point: {step['turning_point']}."
        if index + 1 == len(steps) or steps[index + 1]["turn"] != step["turn"]:
            yield from (f"    | {line}".rstrip() for line in step.get("board", "").splitlines())
        before = step


def _score(score: float | None) -> str:
    return f"{score:.6g}" if isinstance(score, float) else str(score)


def ending(row: Row, seats: Sequence[Row]) -> str:
    """The result in a sentence."""
    winners = [f"{seat['seat']} ({seat['strategy']})" for seat in seats if seat["win_share"]]
    if row["outcome"] == "unfinished":
        result = "The game is stopped, unfinished,"
    elif len(winners) > 1:
        verb = "win together" if row["outcome"] == "sole" else "share the win"
        result = f"Seats {listed(winners)} {verb}"
    else:
        result = f"Seat {winners[0]} wins" if winners else "Nobody wins"
    return f"{result} in round {row['rounds']}, on turn {row['turns']}."
