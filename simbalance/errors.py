"""The errors that simbalance raises on purpose. Each names the cause and the cure."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class SimbalanceError(Exception):
    """The base of them all. `exit_code` is what the command line exits with."""

    exit_code = 5

    def __str__(self) -> str:
        return harmless(super().__str__())


class InputError(SimbalanceError, ValueError):
    """Something that the user gave cannot be used."""

    exit_code = 2


class BaselineError(SimbalanceError):
    """A baseline is missing, damaged or not comparable."""

    exit_code = 4


class RunError(SimbalanceError):
    """The run failed after it began: a fault in a game or strategy, or in the machine."""

    exit_code = 5


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. The message says what is kept and how to go on."""


def harmless(text: str) -> str:
    """Without the control characters that a terminal or a page would act on. Lines are kept.

    So are U+DC80 to U+DCFF, as which Python holds the bytes of a path that it cannot decode.
    """
    controls = r"\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
    return re.sub(rf"[{controls}\ud800-\udc7f\udd00-\udfff]", " ", text)


def suggest(typed: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid choice nearest to `typed`, or lists the choices."""
    choices = {choice.casefold(): choice for choice in valid}
    nearest = get_close_matches(typed.casefold(), choices, n=1, cutoff=0.7)
    # "statues" is nearer to the end of "cards_statue" than to any whole name.
    endings = {name.partition("_")[2]: name for name in reversed(choices) if "_" in name}
    nearest += [endings[end] for end in get_close_matches(typed.casefold(), endings, 1, 0.8)]
    nearest += get_close_matches(typed.casefold(), choices, n=1)
    if nearest:
        return f'Did you mean "{choices[nearest[0]]}"?'
    if not choices:
        return "There are none."
    shown = list(choices.values())
    return f"Choose from: {', '.join(shown[:12])}{', ...' if len(shown) > 12 else ''}."
