"""What the calling code says, where an array needs to know more than Python tells it."""

import dis
from functools import lru_cache
from types import CodeType, FrameType


def is_written_out(index: int, frame: FrameType) -> bool:
    """Whether the subscript that the frame is at has this index as a constant.

    That tells `pile[-1]` from `coins[seat]` for a seat that is NOBODY, which must be an error.
    """
    return _constant_index(frame.f_code, frame.f_lasti) == index


@lru_cache(4096)
def _constant_index(code: CodeType, offset: int) -> object:
    *before, subscript = (step for step in dis.get_instructions(code) if step.offset <= offset)
    whole = _span(subscript)
    # The index is the last thing to be worked out within the subscript's own text.
    for step in reversed(before):
        part = _span(step)
        if not whole or (part and part != whole and whole[0] <= part[0] and part[1] <= whole[1]):
            return step.argval if step.opname == "LOAD_CONST" else None
    return None


def _span(step: dis.Instruction) -> tuple[tuple[int, int], tuple[int, int]] | None:
    line, end_line, column, end_column = step.positions or (None,) * 4
    if line is None or end_line is None or column is None or end_column is None:
        return None
    return (line, column), (end_line, end_column)


def is_augmenting(frame: FrameType) -> bool:
    """Whether the frame is at a `+=`."""
    return _sign(frame.f_code, frame.f_lasti) == "+="


@lru_cache(4096)
def _sign(code: CodeType, offset: int) -> str:
    return [step for step in dis.get_instructions(code) if step.offset <= offset][-1].argrepr
