"""`replay`: play a stored game again, and tell it move by move."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simbalance.errors import RunError
from simbalance.questions.common.options import StrategyLike, Target
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.replay.chances import add_curve, curve_text
from simbalance.questions.replay.playing import Replayed, replay_game
from simbalance.questions.replay.telling import ending, story_text
from simbalance.reporting.document import Document
from simbalance.reporting.words import listed, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_MISMATCHES_SHOWN = 3


def replay(
    folder: str | Path,
    game_id: int,
    *,
    game: Target = None,
    strategies: StrategyLike | Sequence[StrategyLike] | None = None,
    debug: bool = False,
) -> Result:
    """Play game `game_id` of a results folder again. Print the result to read it.

    >>> print(replay("runs/pig-1a2b3c4d", 17))

    `game` and `strategies` are needed only for files that have moved, and for objects from a
    script. With `debug`, everything is interpreted, and pdb opens at an error or at Ctrl-C.
    """
    single = isinstance(strategies, str | Path) or callable(strategies)
    given: Any = [strategies] if single else strategies or []
    found = replay_game(Path(folder).expanduser(), int(game_id), game, given, debug)
    story, record = found.story, found.record
    if found.fault:
        result = f"The game failed: {found.fault.rstrip('.')}."
    else:
        result = ending(story.row, story.seats)
    document = Document(
        title=f"{record.game.title}, game {game_id} (seed {record.seed}, {record.variant})",
        remarks=[result, *_warnings(found)],
        basis=[],
    )
    data = {
        "out": str(folder),
        "seed": record.seed,
        "game_id": int(game_id),
        **record.model_dump(include={"variant", "players", "lineup"}),
        "block": story.block,
        "code_changed": bool(found.changed),
        "matches_row": None if found.mismatches is None else not found.mismatches,
        "fault": found.fault or None,
        "game": story.row,
        "seats": story.seats,
        "steps": story.steps,
    }
    if found.curve:
        add_curve(story.steps, found.curve)
        data |= {"turning_points": found.curve.turning_points, "fitted": found.curve.is_fitted}
    return _Told(None, Answer(document, data, RunError.exit_code if found.fault else 0))


def _warnings(found: Replayed) -> list[str]:
    warnings = []
    if found.changed:
        warnings.append(f"The code of {listed(found.changed)} has changed since the run.")
    if found.mismatches:
        examples = "; ".join(found.mismatches[:_MISMATCHES_SHOWN])
        warnings.append(f"This is NOT the game that was stored: {examples}.")
    elif found.mismatches is not None:
        warnings.append("The result matches the stored row.")
    elif not found.fault:
        warnings.append("The folder has no row for this game: the run did not get that far.")
    return warnings


class _Told(Result):
    """It shows the whole story, with the findings last, where a terminal leaves the reader."""

    def __repr__(self) -> str:
        document, data = self._answer.document, self._answer.data
        story = story_text(data["seats"], data["steps"])
        if "turning_points" in data:
            story += f"\n\n{curve_text(data['steps'], data['fitted'])}"
        return "\n".join([printable(document.title), story, "", *map(printable, self.findings)])

    def __rich__(self) -> "RenderableType":
        from rich.text import Text

        return Text(repr(self))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
