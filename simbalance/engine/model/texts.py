"""Texts as numbers, so that a `str` fits in a field and compiled code can compare it."""

from hashlib import blake2b

_TEXTS = {0: ""}


def text_number(text: str) -> int:
    """The same in every process, and 0 for the empty text."""
    if not text:
        return 0
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    number = int.from_bytes(digest, "little", signed=True)
    _TEXTS[number] = text
    return number


def text_with_number(number: int) -> str:
    """Any text that `text_number` has been given."""
    return _TEXTS[number]
