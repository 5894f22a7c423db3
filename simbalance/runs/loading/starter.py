"""The text of a new strategy: the `_starter.py` among a game's strategies, or the general one."""

import textwrap

from simbalance.engine.model.state import STREAM, GameState
from simbalance.runs.loading.catalog import SHIPPED_STRATEGIES, FoundGame

_STARTER = "_starter.py"
_FIELDS = "    # The state's own fields go here."


def starter_strategy(found: FoundGame) -> str:
    own = SHIPPED_STRATEGIES / found.game.name / _STARTER
    if found.shipped and own.is_file():
        return own.read_text("utf-8")
    names = [
        f"state.{name}"
        for name, field in found.game.layout.fields.items()
        if name not in GameState.__annotations__ and name[0] != "_" and field.layout is not STREAM
    ]
    comment = textwrap.fill(
        f"It can read {', '.join(names)}.", 100, initial_indent="    # ", subsequent_indent="    # "
    )
    return (SHIPPED_STRATEGIES / "general" / _STARTER).read_text("utf-8").replace(_FIELDS, comment)
