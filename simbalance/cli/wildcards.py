"""Wildcards on Windows, whose shells leave them to the program."""

import glob
from collections.abc import Sequence
from pathlib import Path

_FILE_TYPES = (".toml", ".py")


def with_files_listed(words: Sequence[str]) -> list[str]:
    """Expand patterns of files, as in `check gate/*.toml`, but not a value, as in `--metric *`."""
    expanded: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        may_be_value = before.startswith("-") and not word.casefold().endswith(_FILE_TYPES)
        matches = []
        if not (may_be_value or word.startswith("-") or word == glob.escape(word)):
            matches = glob.glob(str(Path(word).expanduser()), recursive=True)  # noqa: PTH207
        expanded += sorted(matches) or [word]
    return expanded
