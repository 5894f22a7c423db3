"""`simbalance audit`, `simbalance cards` and `simbalance tune`."""

from typing import Any

import simbalance
from simbalance.cli.options import Json, Target, with_flags
from simbalance.cli.output import show


@with_flags
def audit(target: Target, as_json: Json = False, **options: Any) -> None:
    """Find what is wrong: unfair seats, luck, runaway leaders, dominant and useless options.

    The first -s stands for a usual player; any others are styles to set against it.

    Example: simbalance audit imhotep -p 3 --budget 500k
    """
    show(lambda: simbalance.audit(target, **options), as_json)


@with_flags
def cards(target: Target, as_json: Json = False, **options: Any) -> None:
    """Find the cards that are too strong or too weak, what they should cost, and which combine.

    Example: simbalance cards imhotep -p 3
    """
    show(lambda: simbalance.cards(target, **options), as_json)


@with_flags
def tune(target: Target, as_json: Json = False, **options: Any) -> None:
    """Search settings, or a strategy's parameters, for the smallest change that meets a goal.

    Example: simbalance tune pig --vary head_start.2=0..30 --goal win.seat.1=0.5
    """
    show(lambda: simbalance.tune(target, **options), as_json)
