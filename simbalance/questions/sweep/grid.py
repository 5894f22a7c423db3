"""A grid of settings: what each setting does, how they interact, and which cells stand out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from simbalance.stats.comparisons import tables
from simbalance.stats.differences import Contrast, Difference, comparable_metrics, differences
from simbalance.stats.estimates import Estimate, Measurement, estimate
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.records import Record, cell_record, judged_record, number_record, setting_text
from simbalance.stats.rows import CellRows
from simbalance.stats.together import measure_all
from simbalance.stats.tolerances import Tolerances

# Beyond this many interactions, only each setting's first and last values are crossed.
MOST_INTERACTIONS = 100

SUPERLATIVES = {
    "fairest": ("seat_spread", -1),
    "easiest": ("outcome.sole", 1),
    "hardest": ("outcome.sole", -1),
    "closest": ("margin.mean", -1),
    "longest": ("turns.mean", 1),
    "shortest": ("turns.mean", -1),
}
"""What can stand out: its metric, and 1 if that is the highest value or -1 if the lowest."""


@dataclass(frozen=True)
class Change:
    """One setting moved from its first value to another."""

    key: str
    first: object
    value: object


@dataclass(frozen=True)
class Effect:
    """One change's main effect, or the interaction of two, averaged over the other settings.

    An interaction is what the two changes do together beyond the sum of what each does alone.
    """

    changes: tuple[Change, ...]
    table: CellRows
    """The first cell at this player count and line-up."""
    differences: Mapping[str, Difference]


@dataclass(frozen=True)
class Standout:
    """The cell with the highest or lowest value of a metric at one table."""

    superlative: str
    pick: Measurement
    fresh: Estimate
    """Its value in games that took no part in picking it."""
    ties: tuple[Measurement, ...]
    """The other cells that are not shown to be behind it."""
    among: int


def effects(
    cells: Sequence[Measurement], keys: Sequence[str], tolerances: Tolerances | None = None
) -> list[Effect]:
    """The main effects and two-way interactions in every mean, with one correction for all."""
    planned = [
        (table, changes, contrast)
        for table in tables(cells)
        for changes in _plan(table, keys)
        if (contrast := _contrast(table, changes))
    ]
    means = {name for measured in cells for name in comparable_metrics([measured], means_only=True)}
    found = differences([contrast for *_, contrast in planned], list(means), tolerances=tolerances)
    return [
        Effect(changes, table[0].cell, measured)
        for (table, changes, _), measured in zip(planned, found, strict=True)
    ]


def levels(table: Sequence[Measurement], key: str) -> list[object]:
    """The values that a setting takes, in the order of the grid."""
    found: list[object] = []
    for measured in table:
        if measured.cell.settings[key] not in found:
            found.append(measured.cell.settings[key])
    return found


def _plan(table: Sequence[Measurement], keys: Sequence[str]) -> list[tuple[Change, ...]]:
    by_key = []
    for key in keys:
        first, *others = levels(table, key)
        by_key.append([Change(key, first, value) for value in others])
    main = [(change,) for changes in by_key for change in changes]
    if sum(len(a) * len(b) for a, b in combinations(by_key, 2)) > MOST_INTERACTIONS:
        by_key = [changes[-1:] for changes in by_key]
    return [*main, *(pair for a, b in combinations(by_key, 2) for pair in product(a, b))]


def _contrast(table: Sequence[Measurement], changes: tuple[Change, ...]) -> Contrast:
    """Each corner (every change made or not) counts equally, shared among its cells."""
    weights: dict[Measurement, float] = {}
    for made in product((False, True), repeat=len(changes)):
        wanted = {c.key: c.value if m else c.first for c, m in zip(changes, made, strict=True)}
        corner = [
            measured
            for measured in table
            if all(measured.cell.settings[key] == value for key, value in wanted.items())
        ]
        if not corner:
            # One varied setting overrides part of another, so this combination cannot occur.
            return {}
        weights |= dict.fromkeys(corner, (-1) ** made.count(False) / len(corner))
    return weights


def standouts(table: Sequence[Measurement]) -> list[Standout]:
    """The fairest, closest, longest and shortest cells at one table.

    The best of many equals looks better than it is. So each is picked on the first half of the
    blocks and measured on the second, and is named with all that cannot be told from it.
    """
    shared = comparable_metrics(
        table, ["side_spread", *(name for name, _ in SUPERLATIVES.values())]
    )
    wanted = {word: way for word, way in SUPERLATIVES.items() if way[0] in shared}
    if "side_spread" in shared:
        wanted["fairest"] = "side_spread", -1
    for word in ("easiest", "hardest") if table[0].cell.contested else ("fairest",):
        wanted.pop(word, None)
    if len(table) < 2 or min(measured.cell.blocks for measured in table) < 2:
        return []
    half = min(measured.cell.blocks for measured in table) // 2
    names = [name for name, _ in wanted.values()]
    halves = measure_all([measured.cell.part(0, half) for measured in table], lambda _: names)
    early = dict(zip(table, halves, strict=True))
    # The pick could have been any cell, so the correction covers every pair.
    z = bonferroni(Z95, len(table) * (len(table) - 1) // 2)
    found = []
    for word, (name, sign) in wanted.items():
        defined = [measured for measured in table if name in early[measured]]
        scores = {measured: sign * early[measured][name].value for measured in defined}
        if not scores:
            continue
        pick = max(scores, key=scores.__getitem__)
        fresh = estimate(pick.cell.part(half, pick.cell.blocks), [name])[name]
        others = [measured for measured in table if measured is not pick]
        leads = differences([{pick: sign, other: -sign} for other in others], [name], z=z)
        ties = [other for other, lead in zip(others, leads, strict=True) if not _ahead(lead[name])]
        if fresh.defined:
            found.append(Standout(word, pick, fresh, tuple(ties), len(table)))
    return found


def _ahead(lead: Difference) -> bool:
    return lead.value > 0 and lead.size > 0


def effect_records(effects: Iterable[Effect]) -> list[Record]:
    return [
        {
            "kind": "main" if len(effect.changes) == 1 else "interaction",
            "change": " & ".join(f"{c.key}={setting_text(c.value)}" for c in effect.changes),
            "against": " & ".join(f"{c.key}={setting_text(c.first)}" for c in effect.changes),
            "players": effect.table.players,
            "lineup": effect.table.lineup,
            **judged_record(change),
        }
        for effect in effects
        for change in effect.differences.values()
    ]


def standout_records(standouts: Iterable[Standout]) -> list[Record]:
    return [
        {
            "superlative": standout.superlative,
            **cell_record(standout.pick.cell),
            **number_record(standout.fresh),
            "ties": [tie.cell.variant for tie in standout.ties],
        }
        for standout in standouts
    ]
