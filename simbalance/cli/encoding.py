"""Output for a terminal or a pipe that cannot take all of Unicode."""

import codecs
import io
import sys

_HANDLER = "simbalance.spell_out"
# A "?" in place of a minus sign would turn a fall into a rise.
_PLAIN = {
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{PLUS-MINUS SIGN}": "+/-",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{MULTIPLICATION SIGN}": "x",
    "\N{BULLET}": "*",
    "\N{HORIZONTAL ELLIPSIS}": "...",
    "\N{NO-BREAK SPACE}": " ",
}


def spell_out_symbols() -> None:
    """From now on, write what stdout and stderr cannot encode in plain characters."""
    codecs.register_error(_HANDLER, _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def _spell_out(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    symbol = error.object[error.start]
    # Python holds a path's undecodable bytes as these; writing them back keeps the path usable.
    if "\udc80" <= symbol <= "\udcff":
        return symbol.encode("ascii", "surrogateescape"), error.start + 1
    return _PLAIN.get(symbol, "?").encode("ascii"), error.start + 1
