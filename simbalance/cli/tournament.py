"""`simbalance tournament`."""

from typing import Any

import simbalance
from simbalance.cli.options import Json, Target, with_flags
from simbalance.cli.output import show


@with_flags
def tournament(target: Target, as_json: Json = False, **options: Any) -> None:
    """Find out which strategy is best: every table, in every seating. -n is for each table.

    Example: simbalance tournament pig -s hold:at=15 -s hold:at=25 -s greedy
    """
    show(lambda: simbalance.tournament(target, **options), as_json)
