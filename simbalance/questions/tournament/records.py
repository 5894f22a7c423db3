"""A tournament's results as flat records, for JSON and for data frames."""

from collections.abc import Sequence

from simbalance.questions.tournament.league import MARGIN, Gain, League, Value
from simbalance.stats.records import Record, finite

# The line-up of a figure that is taken over all the tables.
ALL_TABLES = "tournament"


def league_records(leagues: Sequence[League], gains: Sequence[Gain]) -> dict[str, list[Record]]:
    return {
        "ratings": [
            {**_league(league), "strategy": label, "anchor": league.anchor, **_numbers(rating)}
            for league in leagues
            for label, rating in league.ratings.items()
        ],
        "matchups": [
            {**_league(league), "strategy": first, "against": second, **_numbers(matchup)}
            for league in leagues
            for (first, second), matchup in league.matchups.items()
        ],
        "cycles": [
            {**_league(league), "strategies": list(ring)}
            for league in leagues
            for ring in league.cycles
        ],
        "differences": [
            _win_share(gain.league, gain.label, gain.change)
            | {"against": gain.against.variant, "verdict": gain.verdict, "margin": MARGIN}
            for gain in gains
        ],
        "estimates": [
            _win_share(league, label, share)
            for league in leagues
            for label, share in league.win_shares.items()
        ],
    }


def _win_share(league: League, label: str, one: Value) -> Record:
    metric = {"lineup": ALL_TABLES, "metric": f"win.strategy.{label}"}
    return {**_league(league), **metric, **_numbers(one), "capped": False}


def _league(league: League) -> Record:
    return {"variant": league.variant, "players": league.players}


def _numbers(one: Value) -> Record:
    return {"estimate": finite(one.value), "low": finite(one.low), "high": finite(one.high)}
