"""Pointing at the user's part in an error."""

from types import TracebackType

from simbalance.engine.play.blame import is_users, locate
from simbalance.engine.play.table import Table
from simbalance.runs.loading.modules import shown


def in_words(error: BaseException, table: Table | None) -> str:
    place, cause = locate(error, table)
    return f"{shown(place)}: {cause}" if place else cause


def down_to_users_code(trace: TracebackType | None) -> TracebackType | None:
    """The traceback without the engine's frames below the user's last one."""
    if trace is None:
        return None
    below = down_to_users_code(trace.tb_next)
    if below is None and not is_users(trace.tb_frame.f_code.co_filename):
        return None
    return TracebackType(below, trace.tb_frame, trace.tb_lasti, trace.tb_lineno)
