"""Variants, or line-ups, set against each other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from simbalance.stats.differences import Difference, differences
from simbalance.stats.estimates import Measurement
from simbalance.stats.tolerances import Tolerances


@dataclass(frozen=True)
class Comparison:
    """One variant minus another at the same table, or one line-up minus another."""

    variant: Measurement
    against: Measurement
    differences: Mapping[str, Difference]

    @property
    def names(self) -> tuple[str, str]:
        """Of the two variants or, under the same rules, of the two line-ups."""
        new, old = self.variant.cell, self.against.cell
        if new.variant == old.variant:
            return new.lineup, old.lineup
        return new.variant, old.variant


def tables(cells: Iterable[Measurement]) -> list[list[Measurement]]:
    """The cells grouped by who sits at the table: player count and line-up."""
    groups: dict[tuple[int, str], list[Measurement]] = {}
    for measured in cells:
        groups.setdefault((measured.cell.players, measured.cell.lineup), []).append(measured)
    return list(groups.values())


def against_first(cells: Iterable[Measurement]) -> list[tuple[Measurement, Measurement]]:
    """Each variant paired with the first, at each table."""
    return [(variant, first) for first, *others in tables(cells) for variant in others]


def against_first_lineup(cells: Iterable[Measurement]) -> list[tuple[Measurement, Measurement]]:
    """Each line-up paired with the first, at each player count."""
    first: dict[int, Measurement] = {}
    pairs = [(measured, first.setdefault(measured.cell.players, measured)) for measured in cells]
    return [(measured, against) for measured, against in pairs if measured is not against]


def compare(
    pairs: Sequence[tuple[Measurement, Measurement]], tolerances: Tolerances | None = None
) -> list[Comparison]:
    """Compare each (variant, against) pair, with one correction over them all."""
    contrasts = [{variant: 1.0, against: -1.0} for variant, against in pairs]
    found = differences(contrasts, tolerances=tolerances)
    return [Comparison(*pair, changes) for pair, changes in zip(pairs, found, strict=True)]
