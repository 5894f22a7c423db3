"""Long lists of things that hold numbers, in sentences that can still be read."""

import re
from collections.abc import Sequence

from simbalance.reporting.words import listed

MOST_FIGURES = 8


def carried_on(opening: str, items: Sequence[str], further: str) -> str:
    """`opening` and the items. Those that would crowd it go into sentences that begin `further`."""
    sentences: list[tuple[str, list[str]]] = [(opening, [])]
    for item in items:
        start, held = sentences[-1]
        if held and _figures(" ".join([start, *held, item])) > MOST_FIGURES:
            sentences.append((further, [item]))
        else:
            held.append(item)
    return " ".join(f"{start} {listed(held, len(held))}." for start, held in sentences)


def _figures(text: str) -> int:
    return len(re.findall(r"\d+(?:\.\d+)?", text))
