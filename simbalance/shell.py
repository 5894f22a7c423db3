"""Commands for the user to paste, quoted for the shell that they use."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

# PowerShell reads a comma as a list, and splits a word such as -0.5 at its dot.
_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:][\w./\\:=+-]*|-[\w-]*")


def shell_command(words: Iterable[object]) -> str:
    """One line that gives these words to a program."""
    texts = map(str, words)
    if sys.platform != "win32" or "MSYSTEM" in os.environ:  # Git Bash sets that
        return shlex.join(texts)
    return " ".join(map(_quoted_for_windows, texts))


def _quoted_for_windows(word: str) -> str:
    """Double quotes suit both cmd.exe and PowerShell, unless PowerShell would expand the word."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if set(word) & set("$`") and "PROMPT" not in os.environ:  # cmd.exe sets that
        return "'" + word.replace("'", "''") + "'"
    # Backslashes stand for themselves, except before a quote.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + escaped.replace('"', '""') + '"'
