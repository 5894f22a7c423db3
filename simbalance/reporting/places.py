"""Saying where a finding applies, by just what sets its set-up apart from the others."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope

MOST_NAMED = 3


class Places:
    """The set-ups of one answer, or of one part of it."""

    def __init__(self, scopes: Iterable[Scope]) -> None:
        distinct = set(scopes)
        self.by_variant = len({scope.variant for scope in distinct}) > 1
        self.by_players = len({scope.players for scope in distinct}) > 1
        self.by_lineup = len(distinct) > len({(scope.variant, scope.players) for scope in distinct})

    def name(self, scope: Scope, *, counted: bool = False) -> str:
        """Such as "under B with two players". `counted` names even the only player count."""
        parts = []
        if self.by_variant and scope.variant is not None:
            parts.append(f"under {words.quoted(scope.variant)}")
        if (self.by_players or counted) and scope.players is not None:
            parts.append(f"with {words.players(scope.players)}")
        text = " ".join(parts)
        if self.by_lineup and scope.lineup is not None:
            return f"{text}, played by {scope.lineup}" if text else f"played by {scope.lineup}"
        return text

    def names(self, scopes: Sequence[Scope], *, others: bool = False) -> str:
        """Such as "with three and four players", or else "in 7 set-ups"."""
        match self.by_variant, self.by_players, self.by_lineup:
            case False, True, False if len(scopes) > 1:
                counts = (words.spelled(scope.players or 0) for scope in scopes)
                return f"with {words.listed(counts)} players"
            case True, False, False if len(scopes) <= MOST_NAMED:
                return f"under {words.listed(words.quoted(str(scope.variant)) for scope in scopes)}"
            case False, False, True if len(scopes) <= MOST_NAMED:
                return f"when played {words.listed(f'by {scope.lineup}' for scope in scopes)}"
            case False, False, True:
                return f"with {words.spelled(len(scopes))} {'other ' if others else ''}line-ups"
        shared = Scope.common(scopes)
        if self.by_lineup and shared.variant and shared.players and 1 < len(scopes) <= MOST_NAMED:
            lineups = words.listed(f"by {scope.lineup}" for scope in scopes)
            return f"{self.name(shared)} when played {lineups}"
        if len(scopes) < MOST_NAMED:
            return words.listed(map(self.name, scopes))
        return f"in {words.spelled(len(scopes))} {'other ' if others else ''}set-ups"

    @property
    def everywhere(self) -> str:
        return {
            (True, False, False): "under every variant",
            (False, True, False): "at every player count",
            (False, False, True): "whichever line-up plays",
        }.get((self.by_variant, self.by_players, self.by_lineup), "in every set-up")

    @property
    def cause(self) -> str:
        """What a finding depends on, if it is not the same everywhere."""
        causes = {"the variant": self.by_variant, "the number of players": self.by_players}
        causes["who plays"] = self.by_lineup
        return words.listed(cause for cause, varies in causes.items() if varies)

    def claim(self, finding: Finding, clause: str, *more: str, headline: bool = True) -> Claim:
        """`clause` starts in lower case and has no full stop. `more` are whole sentences."""

        def text(counted: bool) -> str:
            place = self.name(finding.scope, counted=counted)
            first = words.capital(f"{place}, {clause}." if place else f"{clause}.")
            return " ".join(filter(None, [first, *more]))

        return Claim(finding, text(counted=False), headline, opening=text(counted=True))

    def claims(
        self,
        lead: Finding,
        findings: Sequence[Finding],
        tell: Callable[[Finding], str],
        *more: str,
        headline: bool = True,
    ) -> list[Claim]:
        """The claim that speaks for a topic, and then the quiet claims of its other set-ups."""
        others = [finding for finding in findings if finding is not lead]
        return [
            self.claim(lead, tell(lead), *more, headline=headline),
            *(self.claim(finding, tell(finding), headline=False) for finding in others),
        ]


def elsewhere(lead: Finding, stories: Mapping[Finding, str]) -> str:
    """What the other set-ups show. `stories` has a short clause for each, the lead included."""
    if len(stories) < 2:
        return ""
    places = Places(finding.scope for finding in stories)
    if len(set(stories.values())) == 1:
        return f"{words.capital(stories[lead])} {places.everywhere}."
    scopes: dict[str, list[Scope]] = {}
    for finding, story in stories.items():
        if finding is not lead:
            scopes.setdefault(story, []).append(finding.scope)
    sentences = []
    if alike := scopes.pop(stories[lead], None):
        sentences.append(f"{words.capital(stories[lead])} {places.names(alike, others=True)} too.")
    for story, found in scopes.items():
        sentences.append(f"{words.capital(places.names(found, others=True))}, {story}.")
    return " ".join(sentences)


def player_counts(counts: Iterable[int]) -> str:
    """Such as "with two, three and four players"."""
    *fewer, most = sorted(set(counts))
    return f"with {words.listed([*map(words.spelled, fewer), words.players(most)], most=12)}"


def at_places(values: Mapping[Scope, str], places: Places) -> str:
    """Such as "34 minutes with two players, 37 with three and 40 with four"."""
    told = [f"{value} {places.name(scope)}" for scope, value in values.items()]
    if places.by_variant or places.by_lineup:
        return words.listed(told)
    unit = " " + next(iter(values.values())).split()[-1]
    brief = [
        f"{value.removesuffix(unit)} with {words.spelled(scope.players or 0)}"
        for scope, value in values.items()
    ]
    return words.listed([told[0], *brief[1:]])
