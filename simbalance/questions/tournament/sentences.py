"""A tournament's findings in words, and in the order in which they matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simbalance.questions.tournament.findings import Rank, Standings
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import listed, rough


def tournament_claims(leagues: Sequence[Standings]) -> list[Claim]:
    """What the variants change, and then who is best."""
    places, before = Places(standings.scope for standings in leagues), leagues[0].league.variant
    changes, ranks = [], []
    for standings in leagues:
        # A strategy's name cannot take a capital, so each claim opens with its place.
        where = words.capital(places.name(standings.scope, counted=True))
        ranks += list(_league_claims(standings, where))
        if standings.changes and standings.has_decisions:
            changes.append(_changes(standings, where, before))
    changes.sort(key=lambda claim: claim.finding.verdict != "differs")
    winners = [standings.winner for standings in leagues]
    if len(winners) > 1 and has_one_winner(leagues):
        ranks = [replace(c, headline=False) if c.finding in winners else c for c in ranks]
        ranks.insert(0, _best_everywhere(winners, places))
    return [*changes[:2], *ranks, *changes[2:]]


def has_one_winner(leagues: Sequence[Standings]) -> bool:
    found = {(standings.winner.subject, standings.winner.verdict) for standings in leagues}
    return found == {(leagues[0].winner.subject, Rank.BEST)}


def _league_claims(standings: Standings, where: str) -> Iterator[Claim]:
    winner = standings.winner
    for place, ring in enumerate(standings.rings()):
        yield Claim(ring, f"{where}, {_cycle(ring)}.", headline=place == 0)
    rankings = [winner, *standings.other_rankings]
    for ranking in sorted(rankings, key=lambda found: found.verdict == Rank.WINS_ALIKE):
        telling = ranking is winner or (
            ranking.verdict == Rank.BEST and winner.verdict != Rank.BEST
        )
        yield Claim(ranking, f"{where}, {_ranking(ranking, standings)}.", headline=telling)
    for upset in standings.upsets():
        assert upset.effect
        taken = f"it takes {rough(upset.effect, 0.5)} of their wins"
        text = f"{where}, {upset.subject} beats {winner.subject} head to head: {taken}."
        yield Claim(upset, text, headline=not standings.cycles)


def _ranking(finding: Finding, standings: Standings) -> str:
    top, effect = finding.subject, finding.effect
    if effect is None:
        return "there is nothing to rank: the players never have a choice"
    if finding.verdict == Rank.WINS_ALIKE:
        return f"wins cannot rank the strategies: {'every' if effect.value else 'no'} game was won"
    value = rough(effect, finding.reference)
    best, does, unit = "best", f"wins {value} of its games", ""
    if finding.topic == Topic.SCORE:
        best, does = f"best on {standings.game.score_name}", f"averages {value}"
    elif finding.topic == Topic.LENGTH:
        best, does, unit = "quickest to win", f"averages {value} turns", " turns"
    if finding.reference is not None:
        does += f", where {words.share(finding.reference)} is fair"
    close = [gap for gap in finding.evidence if gap.verdict != "differs"]
    rival = (close or finding.evidence)[0]
    assert rival.effect
    lead = f"It leads {rival.subject} by {words.points(rival.effect)}{unit}"
    if finding.verdict == Rank.BEST:
        return f"{top} is {best}: it {does}. {lead}"
    names = listed([top, *(gap.subject for gap in close)], most=3)
    if finding.verdict == Rank.LEVEL:
        return f"{names} are jointly {best}, with no gap that matters. Of these, {top} {does}"
    opening = f"these games cannot tell which of {names} is {best}"
    return f"{opening}. So far {top} {does}. {lead}, and more games (-n) would show any real gap"


def _best_everywhere(winners: Sequence[Finding], places: Places) -> Claim:
    shares = sorted(winner.effect.value for winner in winners if winner.effect)
    span = " to ".join(dict.fromkeys(map(words.share, (shares[0], shares[-1]))))
    scope = Scope.common(winner.scope for winner in winners)
    found = replace(winners[0], effect=None, reference=None, scope=scope, evidence=tuple(winners))
    where = words.capital(places.everywhere)
    return Claim(found, f"{where}, {found.subject} is best: it wins {span} of its games.")


def _cycle(finding: Finding) -> str:
    first, *others = (link.subject for link in finding.evidence)
    links = [link.effect for link in finding.evidence if link.effect]
    closest = rough(min(links, key=lambda link: link.value), 0.5)
    return (
        f"the best choice depends on the rival: {first} beats "
        f"{', which beats '.join([*others, first])}. "
        f"Even in the closest of these matchups, the winner takes {closest} of the wins"
    )


def _changes(standings: Standings, where: str, before: str) -> Claim:
    """What a variant does to all the strategies, with the figures of the one that moves most."""
    verdicts = {change.verdict for change in standings.changes}
    verdict = next(name for name in ("differs", "undecided", "same") if name in verdicts)
    alike = {c: c.effect for c in standings.changes if c.effect and c.verdict == verdict}
    most = max(alike, key=lambda change: abs(alike[change].value))
    text = f"every strategy wins about as often as under {before}"
    if verdict == "undecided":
        reach = words.gap(max(max(-moved.low, moved.high) for moved in alike.values()), share=True)
        text = f"no strategy is shown to gain or lose against {before}. Up to {reach} could hide"
    elif verdict == "differs":
        gain = listed((c.subject for c in alike if alike[c].value > 0), most=3)
        loss = listed((c.subject for c in reversed(alike) if alike[c].value < 0), most=3)
        sides = [f"{how} for {who}" for how, who in (("better", gain), ("worse", loss)) if who]
        which = f"The largest change, for {most.subject}," if len(alike) > 1 else "The change"
        moved = f"{words.change(alike[most])} from its win share under {before}"
        text = f"the game is {', and '.join(sides)}. {which} is {moved}"
    return Claim(replace(most, evidence=tuple(standings.changes)), f"{where}, {text}.")
