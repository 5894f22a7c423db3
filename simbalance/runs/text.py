"""Reading a text file, however an editor or a spreadsheet saved it."""

import codecs
from pathlib import Path

from simbalance.errors import InputError
from simbalance.runs.inputs import note_input

LARGEST_FILE = 10_000_000  # bytes
# UTF-32 comes first, as its mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls
_CONTROLS = frozenset(map(chr, range(32))) - set("\t\n\v\f\r")
_END_OF_FILE = "\x1a"  # old Windows tools append it


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16, UTF-32 or Windows-1252 file, with lines that end in "\\n"."""
    return decode(read_bytes(path), path)[0]


def decode(content: bytes, path: Path) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess: nothing tells Windows' code pages apart."""
    if content.startswith(WORKBOOKS):
        raise InputError(f"{path} is a workbook or an archive, not text.")
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding).lstrip("\ufeff").rstrip(_END_OF_FILE)
        except UnicodeDecodeError:
            continue
        if _CONTROLS.isdisjoint(text):
            return text.replace("\r\n", "\n").replace("\r", "\n"), encoding == "cp1252"
    raise InputError(
        f"{path} is not a text file, or is damaged, or has an unknown encoding. "
        "Save it as UTF-8 text."
    )


def read_bytes(path: Path) -> bytes:
    note_input(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and its folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > LARGEST_FILE:
        raise InputError(
            f"{path} is over the limit of {LARGEST_FILE // 10**6} MB. Is it the right file?"
        )
    return content


def _encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return (encoding,)
    # In UTF-16, separators, digits and line ends have a zero as their high byte.
    even, odd = content[::2].count(0), content[1::2].count(0)
    if even or odd:
        return ("utf-16-be" if even > odd else "utf-16-le",)
    return ("utf-8", "cp1252")
