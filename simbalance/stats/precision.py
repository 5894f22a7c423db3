"""When to stop playing. Only the width of the intervals decides, never what they show."""

import math

from simbalance.stats.estimates import estimate
from simbalance.stats.intervals import Z95
from simbalance.stats.rows import CellRows

FIRST_BLOCKS = 1000
GROWTH = 1.25


def blocks_for_precision(cell: CellRows, precision: float) -> int:
    """The blocks to have played at the next look; `cell.blocks` if they are enough.

    Enough means that every win share's interval, as reported, reaches no further than
    `precision` either side of the estimate. Looks that are sure to be too early are skipped.
    """
    if cell.blocks < FIRST_BLOCKS:
        return FIRST_BLOCKS
    shares = estimate(cell, ["win.*"]).values()
    if all(max(share.high - share.value, share.value - share.low) <= precision for share in shares):
        return cell.blocks
    at_least = 0.8 * cell.blocks * (Z95 * max(share.se for share in shares) / precision) ** 2
    return math.ceil(max(GROWTH * cell.blocks, at_least))
