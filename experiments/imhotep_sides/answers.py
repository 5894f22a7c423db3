"""The study's figures. Nearly all are a mean on side A, the same on side B, and the change."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import polars as pl

from experiments.imhotep_sides.playing import KINDS, SITES, Study
from simbalance.reporting.words import Point
from simbalance.stats.grouped import VALUE, Mean, block_sums, means
from simbalance.stats.intervals import Z95, bonferroni

ANY_COUNT = 0
SOURCES = ("pyramid", "temple", "burial", "obelisks", "decorations", "statues", "blue_cards")
# A report looks at some dozens of changes, and calls one clear only if it would stand among them.
_Z_CLEAR = bonferroni(Z95, 50)


class Holds(StrEnum):
    EVERYONE = "for everyone"
    DEPENDS = "depends on who plays"
    UNSETTLED = "not settled for all"
    NO_CHANGE = "no change shown"


def _point(mean: Mean) -> Point:
    return Point(mean.value, *mean.interval(), share=mean.share)


@dataclass(frozen=True)
class Contrast:
    a: Point
    b: Point
    change: Point
    strict: Point
    """The change, with the wider interval that verdicts use."""

    @classmethod
    def of(cls, a: Mean, b: Mean, share: bool) -> "Contrast":
        changes = (Point(b.value - a.value, *b.change_from(a, z), share) for z in (Z95, _Z_CLEAR))
        return cls(replace(_point(a), share=share), replace(_point(b), share=share), *changes)

    @property
    def sign(self) -> int:
        """0 unless the change is clear."""
        return (self.strict.low > 0) - (self.strict.high < 0)


class Contrasts:
    """By subject, line-up and player count. `ANY_COUNT` pools the player counts."""

    def __init__(self, rows: pl.LazyFrame, *, share: bool = False, gain: bool = False) -> None:
        """Rows have a `subject` and a `value`. A `gain` is a share less another."""
        by = ["subject", "lineup", "players", "variant"]
        rows = rows.select(*by, "block", pl.col("value").cast(pl.Float64).alias(VALUE))
        both = pl.concat([rows, rows.with_columns(pl.col("players") * ANY_COUNT)])
        found: dict[Any, Mean] = means(block_sums(both, by).collect(), by, share=share)
        self._all: dict[tuple[str, str, int], Contrast] = {
            key[:3]: Contrast.of(found[*key[:3], "A"], mean, share or gain)
            for key, mean in found.items()
            if key[3] == "B" and (*key[:3], "A") in found
        }
        lineups = {lineup for _, lineup, _ in self._all}
        self.subjects = [
            subject
            for subject in dict.fromkeys(subject for subject, _, _ in self._all)
            if all(self.has(subject, lineup, ANY_COUNT) for lineup in lineups)
        ]
        """Those that came up in every line-up."""

    def of(self, subject: str, lineup: str = "trained", players: int = ANY_COUNT) -> Contrast:
        return self._all[subject, lineup, players]

    def has(self, subject: str, lineup: str, players: int) -> bool:
        return (subject, lineup, players) in self._all

    def holds(self, subject: str) -> Holds:
        """It depends if two kinds of player differ clearly, and not just in the change's size."""
        contrasts = [self.of(subject, kind) for kind in KINDS]
        signs = {contrast.sign for contrast in contrasts}
        if len(signs) == 1:
            return Holds.EVERYONE if signs.pop() else Holds.NO_CHANGE
        for first, second in permutations(contrasts, 2):
            if first.sign != second.sign and first.strict.low > second.strict.high:
                return Holds.DEPENDS
        return Holds.UNSETTLED


@dataclass(frozen=True)
class Layout:
    """How one layout plays for one kind of player."""

    margin: Point
    wins: list[Point]
    """By seat."""
    gap: Point
    """The best seat's wins less the worst's."""


def _long(rows: pl.LazyFrame, values: dict[str, pl.Expr]) -> pl.LazyFrame:
    keys = ["variant", "players", "lineup", "block"]
    wide = rows.select(*keys, **{name: value.cast(pl.Float64) for name, value in values.items()})
    return wide.unpivot(index=keys, variable_name="subject")


def _by_game(seats: pl.LazyFrame) -> pl.LazyFrame:
    """So that every player count weighs the same."""
    keys = ["variant", "players", "lineup", "block", "^setting_.*$"]
    return seats.group_by(pl.col(*keys)).agg(pl.col("score", "^points_.*$").mean())


class Answers:
    def __init__(self, study: Study) -> None:
        self.study, self.players = study, list(study.players)

    @cached_property
    def scores(self) -> Contrasts:
        """The score, and each source of it."""
        sources = {source: pl.col(f"points_{source}") for source in SOURCES}
        seats = _by_game(self.study.table("sides", "seats"))
        return Contrasts(_long(seats, {"score": pl.col("score"), **sources}))

    @cached_property
    def games(self) -> Contrasts:
        values = {name: pl.col(name) for name in ("turns", "margin")}
        return Contrasts(_long(self.study.table("sides"), values))

    def _flips(self, rows: pl.LazyFrame, column: str) -> Contrasts:
        """The sixteen layouts with a site on B, against the sixteen with it on A."""
        return Contrasts(
            pl.concat(
                rows.with_columns(variant=f"setting_{site}", subject=pl.lit(site), value=column)
                for site in SITES
            )
        )

    @cached_property
    def score_by_flip(self) -> Contrasts:
        return self._flips(_by_game(self.study.table("layouts", "seats")), "score")

    @cached_property
    def margin_by_flip(self) -> Contrasts:
        return self._flips(self.study.table("layouts"), "margin")

    def _windfalls(self, gift: str) -> Contrasts:
        rows = self.study.table("windfalls").filter(gift=gift)
        return Contrasts(rows.with_columns(subject="name", value="lead"))

    @cached_property
    def stones(self) -> Contrasts:
        return self._windfalls("stone")

    @cached_property
    def cards(self) -> Contrasts:
        return self._windfalls("card")

    @cached_property
    def openings(self) -> Contrasts:
        """The ships differ from game to game, so a first move goes by its ship's size."""
        game = ["lineup", "game_id"]
        ship, slot = (pl.col("name").str.extract(rf"{word} (\d)") for word in ("ship", "slot"))
        rows = self.study.table("openings", "openings").with_columns(ship=ship, slot=slot)
        subject = (
            pl.when(pl.col("ship").is_null())
            .then(pl.col("name"))
            .when(pl.col("slot") != "1")
            .then(pl.lit("load behind the bow"))
            .otherwise(pl.format("load the bow of a {}-slot ship", pl.len().over(*game, "ship")))
        )
        gain = pl.col("result") - pl.col("result").mean().over(game)
        return Contrasts(rows.with_columns(subject=subject, value=gain), gain=True)

    @cached_property
    def skill(self) -> Contrasts:
        """The better player's wins. The line-ups are the matches."""
        rows = self.study.table("skill", "seats").filter(strategy="better")
        return Contrasts(rows.with_columns(subject=pl.lit("wins"), value="win_share"), share=True)

    @cached_property
    def course(self) -> dict[tuple[str, int, str], Point]:
        """Among trained players."""
        return self._course("course")

    @cached_property
    def luck(self) -> dict[tuple[str, int, str], Point]:
        """Among casual players. Bots that never slip make the cards seem to decide more."""
        return self._course("luck")

    def _course(self, part: str) -> dict[tuple[str, int, str], Point]:
        """By figure, player count and side. The side "change" is B less A."""
        return {
            (row["metric"], row["players"], "change" if row["against"] else row["variant"]): Point(
                row["estimate"], row["low"], row["high"], share=True
            )
            for row in self.study.table(part, "course").collect().to_dicts()
        }

    @cached_property
    def picks(self) -> dict[tuple[int, str], str]:
        """The layout for each player count and "fairest" or "closest"."""
        return {(players, pick): layout for players, layout, pick in self.study.picks().rows()}

    @cached_property
    def layouts(self) -> dict[tuple[int, str, str], Layout]:
        """By player count, layout and kind of player: all A, all B, and the picks."""
        by = ["players", "layout", "lineup"]

        def measured(table: str, column: str, more: list[str], share: bool) -> dict[Any, Mean]:
            letters = pl.col("variant").str.replace(r"^(.)$", "$1" * len(SITES))
            picked = pl.col("variant").str.replace("sides=", "")
            found: dict[Any, Mean] = {}
            for part, layout in (("picks", picked), ("sides", letters)):
                rows = self.study.table(part, table).with_columns(**{VALUE: column}, layout=layout)
                found |= means(block_sums(rows, by + more).collect(), by + more, share=share)
            return found

        wins, layouts = measured("seats", "win_share", ["seat"], True), {}
        for key, margin in measured("games", "margin", [], False).items():
            seats = [wins[*key, seat] for seat in range(1, key[0] + 1)]
            layouts[key] = Layout(_point(margin), list(map(_point, seats)), _widest_gap(seats))
        return layouts


def _widest_gap(seats: list[Mean]) -> Point:
    """The interval holds whichever two seats are truly the furthest apart."""
    z = bonferroni(Z95, len(list(combinations(seats, 2))))
    lows, highs = zip(*(a.change_from(b, z) for a, b in permutations(seats, 2)), strict=True)
    values = [seat.value for seat in seats]
    return Point(max(values) - min(values), max(0.0, *lows), max(highs), share=True)
