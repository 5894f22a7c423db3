"""What the calling code says, where an array needs to know more than Python tells it."""

import dis
from functools import lru_cache
from itertools import pairwise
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


def asks_identity_of(thing: object, frame: FrameType) -> bool:
    """Whether the frame's code has an `is` on a variable that now holds the thing."""
    return any(frame.f_locals.get(name) is thing for name in _names_beside_is(frame.f_code))


@lru_cache(4096)
def _names_beside_is(code: CodeType) -> frozenset[str]:
    steps, names = list(dis.get_instructions(code)), set[str]()
    for before, test in pairwise(steps):
        if test.opname == "IS_OP" and before.opname != "LOAD_CONST" and (whole := _span(test)):
            for step in steps:
                part = _span(step)
                if part and whole[0] <= part[0] and part[1] <= whole[1] and "LOAD" in step.opname:
                    loaded = step.argval if isinstance(step.argval, tuple) else [step.argval]
                    names.update(map(str, loaded))
    return frozenset(names)


def is_extending(frame: FrameType) -> bool:
    """Whether the frame takes its items for `extend` or `+=`, rather than for a loop."""
    operation = dis.opname[frame.f_code.co_code[frame.f_lasti]]
    is_extend = "CALL" in operation and "extend" in frame.f_code.co_names
    return is_extend or operation == "BINARY_OP"
