"""A tournament's matchups as a coloured grid."""

import math
from typing import TYPE_CHECKING

import numpy as np

from simbalance.questions.tournament.league import League
from simbalance.reporting import words
from simbalance.reporting.document import BLUE, RED, Figure

if TYPE_CHECKING:
    from simbalance.reporting.canvas import Canvas


def matchup_chart(name: str, title: str, league: League, *, note: str) -> Figure:
    labels = list(league.win_shares)
    known = {pair: one for pair, one in league.matchups.items() if not math.isnan(one.value)}
    clear = {pair: one for pair, one in known.items() if one.low > 0.5 or one.high < 0.5}

    def plot(canvas: "Canvas") -> None:
        from matplotlib.colors import LinearSegmentedColormap

        names = [canvas.text(f"{place}. {label}", 1.9) for place, label in enumerate(labels, 1)]
        row_inches = 0.2 * max(name.count("\n") for name in names) + 0.35
        (axes,) = canvas.panels({"": row_inches * len(labels)}).values()
        colours = LinearSegmentedColormap.from_list("", [RED, "white", BLUE])
        shares = np.full((len(labels), len(labels)), math.nan)
        for (first, second), one in known.items():
            row, column = labels.index(first), labels.index(second)
            is_clear = (first, second) in clear
            shares[row, column] = one.value if is_clear else 0.5
            axes.annotate(
                f"{100 * one.value:.0f}" + "%" * (len(labels) <= 8) + "?" * (not is_clear),
                (column, row),
                ha="center",
                va="center",
                fontsize=min(11, 110 / len(labels)),
            )
        # The colours stop short of their darkest, so that black figures stay readable.
        reach = 1.5 * max([0.1, *(one.value - 0.5 for one in clear.values())])
        axes.set_facecolor("#eeeeee")
        axes.imshow(shares, cmap=colours, vmin=0.5 - reach, vmax=0.5 + reach, aspect="auto")
        axes.set_xticks(range(len(labels)), [str(place + 1) for place in range(len(labels))])
        axes.set_yticks(range(len(labels)), names)
        axes.set_xlabel(canvas.text("Against the strategy of this number", 3.4))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    wins = (f"{a} beats {b} ({words.plain(one)})" for (a, b), one in clear.items() if one.low > 0.5)
    return Figure(
        name=name,
        title=title,
        alt=f"{title}. {words.listed(wins, most=12) or 'No matchup is clear'}.",
        plot=plot,
        note=f"{note} Blue is a clear win, orange a clear loss, and ? too close to tell.",
    )
