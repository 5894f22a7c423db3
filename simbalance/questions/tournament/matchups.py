"""Who beats whom when two strategies meet, and the rings that this can form."""

import math
from itertools import permutations

import numpy as np

from simbalance.questions.tournament.league import League, Pairs, share_point, windows
from simbalance.reporting.words import Point
from simbalance.stats.intervals import Z95, bonferroni


def matchups_of(league: League) -> Pairs:
    """Of the wins that go to either of two strategies, the first one's part; NaN if none do."""
    count = len(league.labels)
    # [a, b] adds up a's shares, its wins and the blocks, over the tables at which it meets b.
    shares, wins, meetings, squares = np.zeros((4, count, count))
    for table in league.tables:
        pairs = np.ix_(table.members, table.members)
        shares[pairs] += table.shares[:, None]
        wins[pairs] += table.shares[:, None] * table.cell.games
        meetings[pairs] += table.cell.blocks
    for start, stop in windows(league):
        pulls = np.zeros((stop - start, count, count))
        for table, played in league.playing(start, stop):
            own = table.pulls(start, start + played)
            pulls[:played, table.members[:, None], table.members] += own[:, :, None]
        # The delta method for x / (x + y), still to be divided by (x + y)².
        squares += ((pulls * shares.T - pulls.transpose(0, 2, 1) * shares) ** 2).sum(axis=0)

    z, found = bonferroni(Z95, math.comb(count, 2)), {}
    for first, second in permutations(league.win_shares, 2):
        a, b = league.labels.index(first), league.labels.index(second)
        found[first, second] = Point(math.nan, 0.0, 1.0, share=True)
        if both := shares[a, b] + shares[b, a]:
            # Two weak strategies may have far fewer wins between them than there are blocks.
            trials = min(meetings[a, b], math.ceil(wins[a, b] + wins[b, a]))
            se = math.sqrt(squares[a, b]) / both**2
            found[first, second] = share_point(shares[a, b] / both, se, league.blocks, trials, z)
    return found


def cycles_in(matchups: Pairs) -> list[tuple[str, ...]]:
    """The shortest ring through each strategy in which each clearly beats the next."""
    beats: dict[str, list[str]] = {first: [] for first, _ in matchups}
    for (first, second), matchup in matchups.items():
        if matchup.low > 0.5:
            beats[first].append(second)
    rings: dict[frozenset[str], tuple[str, ...]] = {}
    for start in beats:
        paths: list[tuple[str, ...]] = [(start,)]
        for path in paths:  # breadth first: the list grows as it is read
            if start in beats[path[-1]]:
                rings.setdefault(frozenset(path), path)
                break
            reached = {known[-1] for known in paths}
            paths += [(*path, beaten) for beaten in beats[path[-1]] if beaten not in reached]
    return sorted(rings.values(), key=len)
