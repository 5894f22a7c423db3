"""Compiling the toolkit's own functions on top of a game's rules, as a strategy is."""

from collections.abc import Callable, Sequence
from typing import get_type_hints

from simbalance.engine.fingerprint import Fingerprint
from simbalance.engine.model.layout import LONG, Layout, Struct
from simbalance.engine.model.state import GameState
from simbalance.engine.native import machine
from simbalance.engine.native.unit import CompilerError, Entry, NotCompilable, Unit
from simbalance.engine.play.job import JOB
from simbalance.engine.play.program import GameProgram, Notify, load_unit

Routine = Callable[..., None]


def compile_routines(
    name: str,
    functions: Sequence[Routine],
    records: Sequence[Struct],
    program: GameProgram,
    notify: Notify,
) -> dict[Routine, Routine]:
    """Each function's compiled form. They take whole numbers, states, jobs and the `records`."""
    layouts: dict[object, Layout] = {record.cls: record for record in (JOB, *records)}
    layouts |= {GameState: program.game.layout, int: LONG}
    key = Fingerprint(tuple(functions), tuple(records), program.key).digest
    entries = {}
    for function in functions:
        *arguments, _ = get_type_hints(function).values()
        symbol = f"routine.{function.__name__}"
        entries[function] = Entry(
            symbol, function, tuple(map(layouts.__getitem__, arguments)), None
        )
    lasting = f"{program.game.name} {name}"
    unit = Unit(key, (*entries.values(),), False, program.entries, program.replaced, name=lasting)
    loaded = load_unit(unit, name, notify, program.code)
    if isinstance(loaded, NotCompilable):
        raise CompilerError.of(loaded)
    return {
        function: machine.caller(entry, loaded.addresses[entry.symbol])
        for function, entry in entries.items()
    }
