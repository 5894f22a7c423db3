"""Setting stored runs against each other: which cells correspond, and what changed between them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from simbalance.errors import InputError
from simbalance.questions.common.rows import cell_rows
from simbalance.reporting import words
from simbalance.runs.loading.catalog import GENERAL_PARAMETERS
from simbalance.runs.spec.parsing import typed
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import CellRecord, StrategyRecord
from simbalance.runs.tables.changes import row_changes
from simbalance.stats.rows import CellRows

# From the strictest way of matching cells to the loosest.
_KEYS: tuple[Callable[[CellRecord], Hashable], ...] = (
    lambda cell: (cell.variant, cell.players, cell.lineup),
    lambda cell: (cell.players, cell.lineup),
    lambda cell: (cell.variant, cell.players),
    lambda cell: cell.players,
)
_LONGEST_VALUE = 30
_A_TURN = " seconds a turn"


def named_cells(run: Run) -> list[CellRows]:
    """The run's cells, each named after its folder."""
    several = len({cell.variant for cell in run.cells}) > 1
    return [
        replace(
            rows, variant=f"{run.folder}: {rows.variant}" if several else str(run.folder), sets=()
        )
        for rows in cell_rows(run)
    ]


def matches(run: Run, first: Run) -> list[tuple[int, int]]:
    """Each cell of `run` that has a counterpart in `first`, and that counterpart, by index."""
    old, new = first.cells[0].game, run.cells[0].game
    if old.name != new.name and not (old.file and new.file):
        raise InputError(
            f"{first.folder} holds {old.name}, but {run.folder} holds {new.name}. "
            "Compare two runs of one game."
        )
    for key in _KEYS:
        places = {key(cell): index for index, cell in enumerate(first.cells)}
        found = [(n, places[key(cell)]) for n, cell in enumerate(run.cells) if key(cell) in places]
        # An audit leaves out the cells that its budget cannot afford.
        found = [(new, old) for new, old in found if run.blocks[new] and first.blocks[old]]
        if found and len(places) == len(first.cells):
            return found
    raise InputError(
        f"No cell of {run.folder} corresponds to one of {first.folder}. Compare runs with the "
        "same player counts, and the same variants or line-ups where there are several."
    )


def changes_between(run: Run, first: Run, pairs: Sequence[tuple[int, int]]) -> list[str]:
    """Sentences on what differs between the two runs, beyond their results."""
    changed = dict.fromkeys(
        text for new, old in pairs for text in _changes(first.cells[old], run.cells[new])
    )
    paces, first_paces = _paces(run), _paces(first)
    for new, old in pairs:
        if (before := first_paces[old]) != (after := paces[new]):
            if before.endswith(_A_TURN) and after.endswith(_A_TURN):
                before = before.removesuffix(_A_TURN)
            changed[f"the pace from {before} to {after}"] = None
    what = "; ".join(changed) or "nothing in the rules, settings or strategies"
    notes = [f"Changed from {first.folder} to {run.folder}: {what}."]
    if run.manifest.seed != first.manifest.seed:
        notes.append(f"{run.folder} has seed {run.manifest.seed}, so the two share no luck.")
    unmatched = len(run.cells) - len(pairs) + len(first.cells) - len({old for _, old in pairs})
    if unmatched:
        notes.append(f"Set-ups that only one of the two has are left out: {unmatched}.")
    return notes


def _paces(run: Run) -> list[str]:
    return [words.pace(cell.game).removeprefix("the pace of ") for cell in cell_rows(run)]


def _way_of_playing(strategy: StrategyRecord | None) -> object:
    if strategy is None:
        return None
    own = strategy.model_dump(include={"code", "parameters", *GENERAL_PARAMETERS})
    return own, _way_of_playing(strategy.adviser)


def _changes(old: CellRecord, new: CellRecord) -> list[str]:
    found = ["the game's code"] if old.game.code != new.game.code else []
    for key in {**old.settings, **new.settings}:
        before, after = typed(old.settings.get(key)), typed(new.settings.get(key))
        if rows := [*row_changes({key: old.settings.get(key)}, new.settings)]:
            found.append(f"{key} ({words.listed(f'{row.name}: {row.told}' for row in rows)})")
        elif before != after:
            brief = max(len(before), len(after)) <= _LONGEST_VALUE
            found.append(f"{key} from {before} to {after}" if brief else key)
    if old.lineup != new.lineup:
        found.append(f"the line-up from {old.lineup} to {new.lineup}")
    else:
        found += [
            f"the strategy {after.label}"
            for before, after in zip(old.strategies, new.strategies, strict=True)
            if _way_of_playing(before) != _way_of_playing(after)
        ]
    if old.max_rounds != new.max_rounds:
        found.append("the cap on rounds")
    if old.fixed_seats != new.fixed_seats:
        found.append("the seating")
    return found
