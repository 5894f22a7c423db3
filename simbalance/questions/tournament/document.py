"""The report of a tournament: who is best, by how much, and who beats whom."""

import math
from collections.abc import Iterator, Mapping, Sequence

from simbalance.questions.topics.endings import with_unfinished
from simbalance.questions.topics.tables import entry
from simbalance.questions.tournament.findings import Standings
from simbalance.questions.tournament.sentences import has_one_winner, tournament_claims
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import Point, listed

_RATINGS = (
    "A rating allows for a strategy's rivals and seats. Only gaps matter: 120 points ahead wins "
    "twice as often as its rival, and 400 ahead ten times as often."
)
_MATCHUPS = "Of the wins that go to either of two strategies when they meet, the first one's part."
_METHOD = (
    "Games that share their luck count as one observation. Within a set-up, the intervals of each "
    "kind all hold together 19 times in 20."
)
_MOST_IN_TERMINAL = 4


def tournament_document(leagues: Sequence[Standings], source: Provenance) -> Document:
    cells = [measured for standings in leagues for measured in standings.cells]
    ranked = [standings for standings in leagues if standings.has_decisions]
    title, players = leagues[0].game.title, ""
    if ranked:
        varied = any(standings.changes for standings in ranked)
        title += ": which strategies gain and lose?" if varied else ": which strategy is best?"
        how = "each by itself on the same luck."
        if any(standings.league.contested for standings in ranked):
            how = "meeting equally often in every seating. Other rivals may give another order."
        players = f"Played by {listed(leagues[0].league.labels, most=20)}, {how}"
    return Document(
        title=title,
        claims=with_unfinished(cells, tournament_claims(leagues)),
        basis=basis([measured.cell for measured in cells], source, players=players, pace=False),
        method=[_METHOD],
        figures=list(_figures(ranked)) if ranked else [],
        tables=[table for standings in ranked for table in _tables(standings, leagues)],
        replays=extreme_games(cells),
        command=source.command,
    )


def _figures(leagues: Sequence[Standings]) -> Iterator[Figure]:
    variants = list(dict.fromkeys(standings.league.variant for standings in leagues))
    shown = variants[:MOST_SERIES]
    note = "" if shown == variants else "These are the first variants; the tables have them all."
    leagues = [standings for standings in leagues if standings.league.variant in shown]
    wins, gains, fair = [], [], {}
    for standings in leagues:
        league = standings.league
        series = league.variant if len(variants) > 1 else ""
        panel = words.count(league.players, "player")
        wins += _marks(league.win_shares, series, panel)
        gains += _marks({gain.subject: gain.effect for gain in standings.changes}, series, panel)
        if league.contested:
            fair[panel] = Reference(league.fair, "Fair share", panel=panel)
    if gains:
        margin = min(standings.margin for standings in leagues)
        yield dot_chart(
            "gains",
            f"Who gains and who loses under {listed(shown[1:], most=3)}",
            gains,
            axis=f"Change in the share of games won, from {shown[0]}",
            references=[Reference(-margin, "Too small to matter", to=margin)],
            changes=True,
            note=note,
            topic=Topic.STRATEGY,
        )
    title = "No one strategy stands out" if len(leagues) == 1 else "No strategy is best throughout"
    if has_one_winner(leagues):
        title = f"{leagues[0].winner.subject} wins most often"
    yield dot_chart(
        "win-shares",
        title,
        wins,
        axis="Share of its games won",
        references=list(fair.values()),
        bars=True,
        note=note,
        topic=Topic.STRATEGY,
    )


def _marks(values: Mapping[str, words.Ranged | None], series: str, panel: str) -> list[Mark]:
    return [Mark(value, row, series=series, panel=panel) for row, value in values.items() if value]


def _tables(standings: Standings, leagues: Sequence[Standings]) -> Iterator[Table]:
    where = Places(other.scope for other in leagues).name(standings.scope, counted=True)
    league, labels = standings.league, list(standings.league.win_shares)
    columns = {"Games won": {name: words.amount(won) for name, won in league.win_shares.items()}}
    if standings.changes:
        columns["Change"] = {
            c.subject: words.change(c.effect) for c in standings.changes if c.effect
        }
    if standings.ratings:
        columns["Rating"] = {name: _rating(rating) for name, rating in standings.ratings.items()}
    for other in standings.other_rankings:
        heading = "Turns" if other.topic == Topic.LENGTH else standings.game.score_name
        columns[words.capital(heading)] = {
            measured.cell.labels[0]: entry(measured[other.metric or ""])
            for measured in standings.cells
        }
    yield Table(
        title=f"Standings {where}",
        columns=["Strategy", *columns],
        rows=[[label, *(column[label] for column in columns.values())] for label in labels],
        note=_RATINGS if standings.ratings else "",
        headline=len(leagues) <= _MOST_IN_TERMINAL,
        topic=Topic.STRATEGY,
    )
    met = {
        pair: words.amount(m) for pair, m in standings.matchups.items() if not math.isnan(m.value)
    }
    if met:
        yield Table(
            title=f"Head to head {where}",
            columns=["Strategy", *(f"Against {label}" for label in labels)],
            rows=[[label, *(met.get((label, rival), "–") for rival in labels)] for label in labels],
            note=_MATCHUPS,
            topic=Topic.STRATEGY,
        )


def _rating(rating: Point) -> str:
    if rating.low == rating.high:
        return "0"
    return words.change(Point(round(rating.value), round(rating.low, 0), round(rating.high, 0)))
