"""Each seat's chance of winning through a replayed game, and its turning points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simbalance.engine.play.table import Sitting
from simbalance.questions.replay.story import Story
from simbalance.reporting.words import printable
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.manifest import JudgeRecord
from simbalance.runs.tracing.calibration import as_learned, fits
from simbalance.runs.tracing.judge import Judge, judge_at_hand
from simbalance.runs.tracing.moves import DECIMALS, Columns, Notebook, Tracer
from simbalance.runs.tracing.steps import Fact, Follower

TURNING_POINTS = 3
LEAST_SWING = 0.05
_WIDTH = 60
_BARS = " ▁▂▃▄▅▆▇█"
_CAUSES = {"luck": "by luck", "mistake": "by a mistake", "move": "by this move"}


@dataclass(frozen=True)
class Curve:
    chances: list[list[float]]
    """For each seat, after the setup and after each step."""
    turning_points: list[dict[str, Any]]
    is_fitted: bool
    """Whether it allows for the players at the table, as the table `moves` does."""


def curve_of(story: Story, cell: Cell, stored: JudgeRecord | None) -> Curve | None:
    """None without a trained player at hand."""
    contender = judge_at_hand(cell)
    if contender is None or not (table := cell.table(notify=notice)).program.compiled:
        return None
    fit = as_learned(table, contested=cell.players > 1 and not cell.game.game.cooperative)
    if stored and stored.code == contender.found.code and fits(stored.fit, table):
        fit = stored.fit
    tracer = Tracer.of(table, replace(Judge.of(contender, table), calibration=fit))
    follower = Follower(Sitting(table, story.block, story.block + 1))
    steps = Notebook(tracer, follower).steps(story.seating)
    if steps["facts"][:, Fact.MOVE].tolist() != [step["move"] for step in story.steps[1:]]:
        return None  # a strategy does not repeat itself, as the replay says
    chances = np.concatenate([steps["chances"], steps["last"]])
    points = _turning_points(steps, chances)
    return Curve(chances.round(DECIMALS).tolist(), points, bool(fit.games))


def _turning_points(steps: Columns, chances: np.ndarray) -> list[dict[str, Any]]:
    """The steps with the widest swings, each told of the seat whose chance it moved most."""
    swings = np.diff(chances, axis=0)
    sizes = abs(swings).max(axis=1)
    points = []
    for row in sorted(np.argsort(-sizes, kind="stable")[:TURNING_POINTS].tolist()):
        if sizes[row] < LEAST_SWING:
            continue
        seat, cause = int(abs(swings[row]).round(DECIMALS).argmax()), "move"
        mover = steps["facts"][row, Fact.SEAT]
        if abs(swings[row, mover]) > 0.9 * sizes[row]:
            seat = int(mover)
        if steps["luck"][row, seat] / swings[row, seat] > 0.5:
            cause = "luck"
        elif swings[row, mover] < 0 and steps["regrets"][row] > sizes[row] / 2:
            cause = "mistake"
        before, after = chances[row : row + 2, seat].round(DECIMALS).tolist()
        points.append(
            {"step": row + 1, "seat": seat + 1, "before": before, "after": after, "cause": cause}
        )
    return points


def add_curve(steps: Sequence[dict[str, Any]], curve: Curve) -> None:
    for step, chances in zip(steps, curve.chances, strict=True):
        step["chances"] = chances
    for point in curve.turning_points:
        steps[point["step"]]["turning_point"] = _swing(point)


def _swing(point: dict[str, Any]) -> str:
    verb = "rises" if point["after"] > point["before"] else "falls"
    ends = f"from {point['before']:.0%} to {point['after']:.0%}"
    return f"seat {point['seat']}'s chance {verb} {ends}, {_CAUSES[point['cause']]}"


def curve_text(steps: Sequence[dict[str, Any]], is_fitted: bool) -> str:
    """A line of bars for each seat, and the turning points below them."""
    return "\n".join(map(printable, _lines(steps, is_fitted)))


def _lines(steps: Sequence[dict[str, Any]], is_fitted: bool) -> Iterator[str]:
    whose = "" if is_fitted else ", if trained players took over"
    yield f"Chance of winning from start to end{whose}"
    shown = np.linspace(0, len(steps) - 1, min(len(steps), _WIDTH)).round().astype(int)
    for seat in range(len(steps[0]["chances"])):
        chances = [steps[place]["chances"][seat] for place in shown]
        bars = "".join(_BARS[round(chance * (len(_BARS) - 1))] for chance in chances)
        yield f"  seat {seat + 1:<2} {chances[0]:>4.0%} |{bars}| {chances[-1]:.0%}"
    turning = [place for place, step in enumerate(steps) if "turning_point" in step]
    marks = [" "] * len(shown)
    for place in turning:
        marks[int(np.searchsorted(shown, place))] = "^"
    if turning:
        yield f"{'':16}{''.join(marks)}".rstrip()
    for step in (steps[place] for place in turning):
        move = f"Turn {step['turn']}, seat {step['seat']}: {step['name']}"
        yield f"  ^ {move}; {step['turning_point']}."
