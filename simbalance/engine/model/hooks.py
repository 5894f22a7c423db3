"""Stand-ins for a game's own functions, so that the engine is written once for all games."""

from typing import Any

from simbalance.engine.model.records import Record
from simbalance.engine.model.sharing import as_a_step


class Hook:
    """Calls the function of this name in whichever game the state belongs to."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, state: Record, *args: object) -> Any:
        return as_a_step(state._layout.hooks[self.name], state, *args)


setup = Hook("setup")
legal_moves = Hook("legal_moves")
apply = Hook("apply")
score = Hook("score")
standing = Hook("standing")
tiebreak = Hook("tiebreak")
evaluate = Hook("evaluate")
team = Hook("team")
imagine = Hook("imagine")
is_secret = Hook("is_secret")
mid_action = Hook("mid_action")
uses_option = Hook("uses_option")
clues = Hook("clues")
