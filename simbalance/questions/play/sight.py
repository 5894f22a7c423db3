"""What one seat may see of a game, worked out from the game's `imagine` alone.

Nothing is ever worded from the true state. It is worded from several worlds that the seat cannot
tell from the true one, and whatever differs between them is shown as a question mark.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.game import Game
from simbalance.engine.model.records import allocate, clone
from simbalance.engine.model.state import STREAM, GameState
from simbalance.engine.model.streams import Stream
from simbalance.questions.common.scene import Scene, changes, scene_of, scene_text

UNKNOWN = "?"
WORLDS = 32
_MOST_TRIED = 20  # moves without names, each of which is tried out to say what it does
_TOKEN = re.compile(r"\w+|\s|[^\w\s]")
_RUN_OF_UNKNOWNS = re.compile(r"\?(?:[ ,]*\?)+")


class Sight:
    """The position as `seat` sees it. It must be made anew after each move."""

    def __init__(self, game: Game[Any], state: GameState, seat: int) -> None:
        self._game, self._seat = game, seat
        self._rng: Stream = allocate(STREAM)
        self._worlds = [self._imagined(state) for _ in range(WORLDS if game.imagine else 1)]
        # It says that something is hidden, but not how to redraw it. Only `visible` is then safe.
        self._is_blind = bool(game.visible and not game.imagine)

    def _imagined(self, state: GameState) -> GameState:
        world = clone(state)
        lookahead.imagine(world, self._seat, self._rng)
        return world

    def _agreed(self, tell: Callable[[GameState], object]) -> str:
        return masked(str(tell(world)) for world in self._worlds)

    def _scene_of(self, worlds: Sequence[GameState]) -> Scene:
        scenes = [] if self._is_blind else [scene_of(self._game, world) for world in worlds]
        subjects = scenes[0] if scenes else ()
        return {subject: masked(scene[subject] for scene in scenes) for subject in subjects}

    def scene(self) -> Scene:
        return self._scene_of(self._worlds)

    def position(self) -> str:
        game = self._game
        if game.visible and self._is_blind:
            return f"You see: {game.visible(self._worlds[0], self._seat)}"
        return self._agreed(game.show) if game.show else scene_text(self.scene())

    def scores(self) -> list[str]:
        if self._is_blind or not (self._game.has_score and self._game.score_matters):
            return []
        return [self._score(seat) for seat in range(self._worlds[0].players)]

    def _score(self, seat: int) -> str:
        texts = {f"{lookahead.score(world, seat):.6g}" for world in self._worlds}
        return texts.pop() if len(texts) == 1 else UNKNOWN

    def role(self, seat: int) -> str:
        roles = self._game.roles
        return self._agreed(lambda world: roles.names[world.role[seat]]) if roles else ""

    def name(self, move: int) -> str:
        """Of one of the seat's own legal moves."""
        return self._agreed(lambda world: self._game.name_of(world, move))

    def effects(self, moves: Sequence[int]) -> list[str]:
        """What each move would do, with luck of its own, in a game that gives them no names."""
        if self._game.move_name or len(moves) > _MOST_TRIED:
            return [""] * len(moves)
        before, effects = self.scene(), []
        for move in moves:
            worlds = [self._imagined(self._worlds[0]) for _ in range(WORLDS)]
            for world in worlds:
                lookahead.play(world, move)
            effects.append(changes(before, self._scene_of(worlds)))
        return effects


def masked(texts: Iterable[str]) -> str:
    """What the texts have in common, with a question mark wherever they differ."""
    first, *others = dict.fromkeys(texts)
    if not others:
        return first
    for separator in ("\n", ", "):
        parts = [text.split(separator) for text in (first, *others)]
        if len(parts[0]) > 1 and len(set(map(len, parts))) == 1:
            return separator.join(map(masked, zip(*parts, strict=True)))
    tokens, *rivals = (_TOKEN.findall(text) for text in (first, *others))
    if all(len(rival) == len(tokens) for rival in rivals):
        columns = zip(tokens, *rivals, strict=True)
        return "".join(column[0] if len(set(column)) == 1 else UNKNOWN for column in columns)
    differing, gaps = set[int](), set[int]()
    for rival in rivals:
        matcher = SequenceMatcher(None, tokens, rival, autojunk=False)
        for kind, start, stop, _, _ in matcher.get_opcodes():
            if kind == "insert":
                gaps.add(start)
            elif kind != "equal":
                differing.update(range(start, stop))
    shown = [
        UNKNOWN if place in differing and token != "\n" else token
        for place, token in enumerate([*tokens, ""])
    ]
    text = "".join(UNKNOWN + token if at in gaps else token for at, token in enumerate(shown))
    return _RUN_OF_UNKNOWNS.sub(UNKNOWN, text)
