"""A tournament's results as flat records, for JSON and for data frames."""

from collections.abc import Sequence

from simbalance.questions.tournament.findings import ALL_TABLES, Standings
from simbalance.questions.tournament.ratings import anchor_of
from simbalance.reporting.words import Ranged
from simbalance.stats.records import Record, estimate_records, finite


def tournament_records(leagues: Sequence[Standings]) -> dict[str, list[Record]]:
    keys = ("ratings", "matchups", "gaps", "cycles", "differences", "estimates")
    data: dict[str, list[Record]] = {key: [] for key in keys}
    for standings in leagues:
        league, anchor = standings.league, anchor_of(standings.league)
        place = {"variant": league.variant, "players": league.players}
        overall = place | {"lineup": ALL_TABLES, "capped": False}
        for label, rating in standings.ratings.items():
            data["ratings"].append(place | {"strategy": label, "anchor": anchor} | _numbers(rating))
        for key, pairs in (("matchups", standings.matchups), ("gaps", league.gaps)):
            for (label, rival), value in pairs.items():
                data[key].append(place | {"strategy": label, "against": rival} | _numbers(value))
        data["cycles"] += [place | {"strategies": list(ring)} for ring in standings.cycles]
        for label, share in league.win_shares.items():
            data["estimates"].append(
                overall | {"metric": standings.metric(label)} | _numbers(share)
            )
        for change in standings.changes:
            assert change.effect
            judged = {"verdict": change.verdict, "margin": standings.margin}
            what = {"metric": change.metric, "against": leagues[0].league.variant}
            data["differences"].append(overall | what | _numbers(change.effect) | judged)
    data["estimates"] += estimate_records(cell for standings in leagues for cell in standings.cells)
    return data


def _numbers(value: Ranged) -> Record:
    return {"estimate": finite(value.value), "low": finite(value.low), "high": finite(value.high)}
