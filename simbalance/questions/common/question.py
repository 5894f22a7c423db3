"""The record that declares a question. The command line, `load` and `report` all work from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from simbalance.questions.common.pipeline import Method

AnyMethod: TypeAlias = "Method[Any]"


@dataclass(frozen=True)
class Question:
    name: str
    """Of its command and its Python function."""
    options: tuple[str, ...]
    """Those that it heeds, as flags and as arguments alike."""
    method: Callable[[], AnyMethod] | None = None
    """Imports how it is played and answered. None if it keeps no results folder."""
