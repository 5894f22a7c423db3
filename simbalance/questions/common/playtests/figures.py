"""The real plays, drawn over the simulated games."""

from collections.abc import Sequence

import numpy as np

from simbalance.questions.common.playtests.record import (
    Agreement,
    Aspect,
    Playtests,
    Shape,
    value_of,
)
from simbalance.reporting import words
from simbalance.reporting.charts import Distribution, histogram_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.runs.tables.playtests import Play
from simbalance.stats.histogram import Histogram
from simbalance.stats.pace import PaceFit, TableTimes
from simbalance.stats.rows import GameFacts

_MOST_PANELS = 6
_BARS = 50


def plays_figures(playtests: Playtests, game: GameFacts) -> list[Figure]:
    """One for each check of a number that varies or is off, and one for the minutes."""
    assert game.fit
    axes = {
        Aspect.ROUNDS: ("Rounds", "rounds"),
        Aspect.TURNS: ("Turns", "turns"),
        Aspect.SCORE: (f"Mean {game.score_name} at the table", f"mean {game.score_name}"),
        Aspect.GAP: ("Gap from first to last", "gap from first to last"),
    }
    figures = []
    for check in sorted(playtests.checks, key=lambda check: check.verdict is Agreement.AGREES):
        differs = check.verdict is Agreement.DISAGREES
        if check.aspect in axes and (differs or check.detectable):
            axis, name = axes[check.aspect]
            title = f"In {name}, the real plays fit the simulation"
            if check.scattered:
                title = f"In {name}, the real plays are more scattered than the simulation"
            elif differs:
                side = "above" if check.real > check.simulated else "below"
                title = f"In {name}, the real plays lie {side} the simulation"
            figure = histogram_chart(
                f"playtests-{check.aspect}",
                title,
                _panels(playtests, check.aspect, game.fit),
                axis=axis,
                note=f"The bars are games by {playtests.lineup}, and each dot is a real play.",
                topic=Topic.PLAYTESTS,
            )
            figures.append(figure)
    times = [play.minutes for play in playtests.plays]
    minutes = histogram_chart(
        "playtests-minutes",
        f"The real plays took {words.durations(min(times), max(times))}",
        _panels(playtests, None, game.fit),
        axis="Minutes",
        note="The bars are what to expect of a new game. They were fitted to the dots, "
        "so this figure is no test.",
        topic=Topic.PLAYTESTS,
    )
    return [*figures, minutes]


def _panels(playtests: Playtests, aspect: Aspect | None, fit: PaceFit) -> list[Distribution]:
    """Without an aspect, of the minutes. Of too many panels, those with the most plays."""
    dots = [
        (shape, values)
        for shape in playtests.shapes
        if shape.aspect is aspect and (values := _values(playtests.plays, shape))
    ]
    kept = sorted(dots, key=lambda pair: -len(pair[1]))[:_MOST_PANELS]
    dots = [pair for pair in dots if pair in kept]
    longest = 1.8 * max(value for _, values in dots for value in values)
    panels = []
    for shape, values in dots:
        histogram = Histogram()
        histogram.values, histogram.counts = np.array(shape.values), np.array(shape.counts)
        if aspect is None:
            work, games = histogram.values, playtests.games
            times = TableTimes(fit, shape.players, work, histogram.counts, games)
            edges = np.linspace(0, longest, _BARS + 1)
            shares = np.diff([times.within(edge).value for edge in edges])
            histogram.values = (edges[:-1] + edges[1:]) / 2
            histogram.counts = np.rint(2_000 * shares).astype(np.int64)
            shown = histogram.counts > 0
            histogram.values, histogram.counts = histogram.values[shown], histogram.counts[shown]
        panel = ", ".join(filter(None, [shape.variant, words.count(shape.players, "player")]))
        panels.append(Distribution(histogram, panel, dots=values))
    return panels


def _values(plays: Sequence[Play], shape: Shape) -> list[float]:
    own = [play for play in plays if (play.variant, play.players) == (shape.variant, shape.players)]
    values = [value_of(play, shape.aspect) if shape.aspect else play.minutes for play in own]
    return [value for value in values if value is not None]
