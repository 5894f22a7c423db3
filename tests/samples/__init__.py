"""Games as a designer would write them. Settings pick their behaviour, so each compiles once."""

from pathlib import Path

ARENA, FLAWED, ISLAND = (Path(__file__).with_name(f"{n}.py") for n in ("arena", "flawed", "island"))


def line_of(file, text):
    """The number of the one line of `file` that holds `text`."""
    [number] = [n for n, line in enumerate(file.read_text().splitlines(), 1) if text in line]
    return number


def copy_of(file, folder, *edits):
    """The game's file in `folder`, with each (old, new) replaced."""
    text = file.read_text()
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (folder / file.name).write_text(text)
    return folder / file.name
