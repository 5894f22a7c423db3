"""The report of a tournament: who is best, by how much, and who beats whom."""

import math
from collections.abc import Mapping, Sequence

from simbalance.questions.topics.run_findings import unfinished
from simbalance.questions.topics.tables import entry
from simbalance.questions.tournament.league import MARGIN, Gain, League, Value
from simbalance.questions.tournament.matchup_chart import matchup_chart
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.stats.estimates import Measurement

RATINGS = (
    "A rating sums up how often a strategy wins, allowing for its rivals and its seats. Only gaps "
    "matter: 120 points ahead wins twice as often as its rival, and 400 ahead ten times as often."
)
MATCHUPS = (
    "Of the wins that go to either of two strategies when they meet, the part that goes to the "
    "one on the left. 50% is even."
)
METHOD = (
    "Win shares are for each seat held, and every table counts equally. Ratings are a "
    "Bradley–Terry fit with an effect for each seat. Games that share their luck count as one "
    "observation. Within a set-up, the intervals of each kind all hold together 19 times in 20."
)


def tournament_document(
    cells: Sequence[Measurement],
    leagues: Sequence[League],
    gains: Sequence[Gain],
    source: Provenance,
) -> Document:
    named = _names(leagues)
    return Document(
        title=f"{cells[0].cell.game.title}: which strategy is best?",
        remarks=[unfinished(cells), *_findings(named, gains)],
        basis=basis([one.cell for one in cells], source, players=_players(leagues)),
        method=[METHOD],
        figures=_figures(named, gains),
        tables=_tables(cells, named, gains),
        replays=extreme_games(cells),
        command=source.command,
    )


def _names(leagues: Sequence[League]) -> dict[League, str]:
    """For each league, just what sets it apart from the others."""
    variants = len({league.variant for league in leagues}) > 1
    counts = len({league.players for league in leagues}) > 1
    return {
        league: ", ".join([league.variant] * variants + [f"{league.players} players"] * counts)
        for league in leagues
    }


def _with(name: str, sentence: str) -> str:
    return f"With {name}: {sentence}" if name else sentence


def _players(leagues: Sequence[League]) -> str:
    return (
        f"Played by {words.listed(leagues[0].labels, most=20)}, meeting equally often and taking "
        "the seats in turn. Other rivals may give another order."
    )


def _findings(named: Mapping[League, str], gains: Sequence[Gain]) -> list[str]:
    if len(named) == 1:
        [league] = named
        gap = "" if league.cycles else _gap(league)
        return [_best(league), _order(league), gap, _cycles(named), _threat(league)]
    if len(named) == 2:
        best = [_with(name, _best(league)) for league, name in named.items()]
    else:
        each = (f"{words.listed(one.contenders, 3)} ({name})" for one, name in named.items())
        best = [f"At the top, or too close to it to tell: {'; '.join(each)}."]
    later = dict.fromkeys(gain.league for gain in gains)
    changes = [_changes(named[one], [g for g in gains if g.league is one]) for one in later]
    return [*changes[:2], *best, _cycles(named)]


def _best(league: League) -> str:
    if not league.fair:
        return "Nobody won any game, so the strategies cannot be ranked."
    first, *others = league.contenders
    fair = f"where {words.number(100 * league.fair)}% would be fair"
    if not others:
        return f"{first} is best: it wins {words.amount(league.win_shares[first])} {fair}."
    each = (f"{label} {words.amount(league.win_shares[label])}" for label in league.contenders)
    return (
        f"These games cannot tell which is best of {words.listed(each)}, {fair}. "
        "More games (-n) would show any real gap."
    )


def _order(league: League) -> str:
    behind = {k: one for k, one in league.win_shares.items() if k not in league.contenders}
    each = (f"{label} {words.amount(one)}" for label, one in behind.items())
    return f"Behind: {words.listed(each, most=8)}." if behind else ""


def _gap(league: League) -> str:
    """The rating that is furthest from 0 and known on both sides, put as odds."""
    known = {
        label: one
        for label, one in league.ratings.items()
        if math.isfinite(one.high - one.low) and (one.low > 0 or one.high < 0)
    }
    if not known:
        return ""
    label = max(known, key=lambda label: known[label].value)
    points = known[label].value
    strong, weak = (label, league.anchor) if points > 0 else (league.anchor, label)
    return (
        f"With {league.anchor} rated 0, {label} rates {_rating(known[label])}: expect {strong} to "
        f"win about {words.number(10 ** (abs(points) / 400), 3 if abs(points) < 30 else 2)} "
        f"games for each one that {weak} wins."
    )


def _cycles(named: Mapping[League, str]) -> str:
    for league, name in named.items():
        if league.cycles:
            ring = league.cycles[0]
            links = (
                f"{first} beats {second} ({words.plain(league.matchups[first, second])})"
                for first, second in zip(ring, (*ring[1:], ring[0]), strict=True)
            )
            more = sum(len(one.cycles) for one in named) - 1
            return _with(
                name,
                f"As in rock-paper-scissors, {words.listed(links, most=20)}. So the best choice "
                "depends on the rivals: trust the matchups over the ratings."
                + f" The full report lists {words.count(more, 'more cycle')}."
                * bool(more),
            )
    if len(next(iter(named)).labels) < 3:
        return ""
    return "No cycle shows, in which strategies beat each other like rock, paper and scissors."


def _threat(league: League) -> str:
    best = league.contenders[0]
    rivals = {rival: one for (rival, other), one in league.matchups.items() if other == best}
    upsets = [f"{rival} {words.amount(one)}" for rival, one in rivals.items() if one.low > 0.5]
    return f"Head to head, {best} is beaten by {words.listed(upsets)}." if upsets else ""


def _changes(name: str, gains: Sequence[Gain]) -> str:
    differing = [gain for gain in gains if gain.verdict == "differs"]
    groups = {
        "Gaining": [gain for gain in differing if gain.change.value > 0],
        "Losing": [gain for gain in reversed(differing) if gain.change.value < 0],
    }
    parts = [
        f"{title}: {words.listed(f'{one.label} {words.change(one.change)}' for one in group)}."
        for title, group in groups.items()
        if group
    ]
    rest = {"same": f"The same to within {words.gap(MARGIN, True)}", "undecided": "Undecided"}
    for verdict, title in rest.items():
        if labels := [gain.label for gain in gains if gain.verdict == verdict]:
            parts.append(f"{title}: {words.listed(labels)}.")
    return f"Win shares with {name}, against {gains[0].against.variant}. {' '.join(parts)}"


def _whole(rating: Value) -> Value:
    return Value(round(rating.value), round(rating.low, 0), round(rating.high, 0), share=False)


def _rating(one: Value) -> str:
    return "0" if one.low == one.high else words.change(_whole(one))


def _figures(named: Mapping[League, str], gains: Sequence[Gain]) -> list[Figure]:
    figures = []
    for players in dict.fromkeys(league.players for league in named):
        group = {one: name for one, name in named.items() if one.players == players}
        shown = dict(list(group.items())[:MOST_SERIES])
        changes = [gain for gain in gains if gain.league in shown]
        figures += _standing_figures(shown, changes)
    for place, (league, name) in enumerate(list(named.items())[:MOST_SERIES], 1):
        title = "the strategies beat each other in a ring" if league.cycles else "who beats whom"
        title = _with(name, title) if name else words.capital(title)
        figures.append(matchup_chart(f"matchups-{place}", title, league, note=MATCHUPS))
    return figures


def _standing_figures(named: Mapping[League, str], gains: Sequence[Gain]) -> list[Figure]:
    """For leagues of one player count."""
    first = next(iter(named))
    labels, players = list(first.win_shares), first.players
    leaders = list(dict.fromkeys(label for league in named for label in league.contenders))
    title = f"{leaders[0]} wins most often" if len(leaders) == 1 else "No one strategy stands out"
    figures = [
        dot_chart(
            f"win-shares-{players}",
            f"{title} with {players} players",
            [
                Mark(league.win_shares[label], row=label, series=name)
                for league, name in named.items()
                for label in labels
            ],
            axis="Games won, for each seat held",
            references=[Reference(first.fair, "Fair share")],
            bars=True,
        ),
        dot_chart(
            f"ratings-{players}",
            "A gap of 120 rating points means twice the wins",
            [
                Mark(_whole(league.ratings[label]), row=label, series=name)
                for league, name in named.items()
                for label in labels
            ],
            axis=f"Rating with {players} players",
            references=[Reference(0, f"Level with {first.anchor}")],
            note=f"{RATINGS} An arrow marks a rating that these games cannot bound.",
        ),
    ]
    if not gains:
        return figures
    series: dict[str, dict[str, Value]] = {}
    for gain in gains:
        series.setdefault(named[gain.league], {})[gain.label] = gain.change
    changes = dot_chart(
        f"gains-{players}",
        f"Who gains and who loses with {words.listed(series, most=3)}",
        [Mark(gain.change, row=gain.label, series=named[gain.league]) for gain in gains],
        axis=f"Change in win share from {first.variant}",
        references=[Reference(0, "No change")],
        changes=True,
    )
    return [figures[0], changes, figures[1]]


def _tables(
    cells: Sequence[Measurement], named: Mapping[League, str], gains: Sequence[Gain]
) -> list[Table]:
    standings, details = [], []
    for league, name in named.items():
        suffix = f": {name}" if name else ""
        changes = {gain.label: gain.change for gain in gains if gain.league is league}
        rows = [
            [label, words.amount(share), _rating(league.ratings[label])]
            + ([words.change(changes[label])] if changes else [])
            for label, share in league.win_shares.items()
        ]
        columns = ["Strategy", "Win share", "Rating", *["Change in win share"] * bool(changes)]
        few = len(named) <= MOST_SERIES
        standings.append(
            Table(
                title=f"Standings{suffix}", columns=columns, rows=rows, note=RATINGS, headline=few
            )
        )
        details += _details(
            league, suffix, [one for one in cells if one.cell in league.cells], len(named) == 1
        )
    return [*standings, *details]


def _details(league: League, suffix: str, cells: Sequence[Measurement], alone: bool) -> list[Table]:
    labels = list(league.win_shares)

    def matchup(first: str, second: str) -> str:
        one = league.matchups.get((first, second))
        return "–" if one is None or math.isnan(one.value) else words.amount(one)

    tables = [
        Table(
            title=f"Head to head{suffix}",
            columns=["Strategy", *(f"Against {label}" for label in labels)],
            rows=[[first, *(matchup(first, second) for second in labels)] for first in labels],
            note=MATCHUPS,
            headline=alone and 2 < len(labels) <= 4,
        )
    ]
    if league.cycles:
        rings = [[" beats ".join([*ring, ring[0]])] for ring in league.cycles]
        tables.append(Table(title=f"Cycles{suffix}", columns=["Cycle"], rows=rings))
    if league.players > 2:
        rows = [
            [one.cell.lineup, *(entry(one.estimates.get(f"win.strategy.{k}")) for k in labels)]
            for one in cells
        ]
        title = f"Win shares at each table{suffix}"
        tables.append(Table(title=title, columns=["Table", *labels], rows=rows))
    return tables
