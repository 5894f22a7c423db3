"""The story of one game as plain data: every move, with its luck, the scores and the board."""

import math
from dataclasses import dataclass, field
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.moves import AUTO
from simbalance.engine.model.state import GameState
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.table import Table
from simbalance.questions.common.scene import Scene, changes, scene_of, scene_text

_OUTCOMES = {0: "none", 1: "sole"}  # by the number of winning teams


@dataclass
class Story:
    """`tell` fills it in as it goes, so that it holds all that came before a fault.

    Seats count from 1. The first of `steps` is the setup.
    """

    table: Table
    block: int
    seating: int
    seats: list[dict[str, Any]] = field(default_factory=list)
    steps: list[dict[str, Any]] = field(default_factory=list)
    row: dict[str, Any] = field(default_factory=dict)  # as in the table `games`
    _scene: Scene = field(default_factory=dict)

    def tell(self) -> None:
        play: Playthrough[GameState] = Playthrough(self.table, self.block, self.seating, True)
        game, state = play.game, play.state
        self.seats = [
            {"seat": seat + 1, "strategy": label}
            | ({"role": game.roles.names[state.role[seat]]} if game.roles else {})
            for seat, label in enumerate(play.strategies)
        ]
        self.steps.append({"round": 0, "turn": 0, "seat": None, "move": None, "name": "setup"})
        self._note_effects(play)
        while not play.ended:
            move = play.choose()
            step = {"round": state.round, "turn": state.turn, "seat": state.seat + 1}
            self.steps.append(step | {"move": move, "name": game.name_of(state, move)})
            play.play(move)
            self._note_effects(play)
        self._note_result(state)

    def _note_effects(self, play: Playthrough[GameState]) -> None:
        game, state = play.game, play.state
        self.steps[-1]["draws"] = [
            {"source": draw.source, "result": draw.result, "text": str(draw)} for draw in play.draws
        ]
        self.steps[-1]["events"] = play.events
        seats = range(state.players) if game.has_score else ()
        self.steps[-1]["scores"] = [_plain(lookahead.score(state, seat)) for seat in seats]
        before = self._scene
        if not (game.show and game.move_name):
            self._scene = scene_of(game, state)
        self.steps[-1]["board"] = str(game.show(state)) if game.show else scene_text(self._scene)
        if before and not game.move_name and not play.events:
            self.steps[-1]["changes"] = changes(before, self._scene)

    def _note_result(self, state: GameState) -> None:
        last, moves = self.steps[-1], self.steps[1:]
        teams = lookahead.winning_teams(state)
        winners = sum(map(state.has_won, range(state.players)))
        self.row = {
            "outcome": _OUTCOMES.get(teams, "shared") if state.over else "unfinished",
            "rounds": max(last["round"], 1),
            "turns": max(last["turn"], 1),
            "decisions": sum(step["move"] != AUTO for step in moves),
        }
        for seat, row in enumerate(self.seats):
            row["win_share"] = 1 / winners if state.has_won(seat) else 0.0
            row["score"] = last["scores"][seat] if last["scores"] else None
        for counter in self.table.counters:
            for seat, row in enumerate(self.seats if counter.per_seat else [self.row]):
                row[counter.name] = state._words[counter.word + seat * counter.stride]


def _plain(score: float) -> float | None:
    if not math.isfinite(score):
        return None
    return int(score) if score.is_integer() else score
