"""The study's answers in words. Figures are those of trained players unless a sentence says not."""

from collections.abc import Iterator

from experiments.imhotep_sides.answers import SOURCES, Answers, Contrast, Contrasts, Holds
from experiments.imhotep_sides.playing import KINDS, MATCHES, SITES
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Topic
from simbalance.reporting.words import listed, rough

_PLACES = {
    "market": "the Market",
    "pyramid": "the Pyramid",
    "temple": "the Temple",
    "burial": "the Burial Chamber",
    "obelisks": "the Obelisks",
}
_WHO = {
    Holds.EVERYONE: "It goes the same way for casual and default players.",
    Holds.DEPENDS: "That depends on who plays.",
    Holds.UNSETTLED: "It is not settled for every kind of player.",
    Holds.NO_CHANGE: "No kind of player shows a clear change.",
}
ALL_A, ALL_B = "A" * len(SITES), "B" * len(SITES)


def called(subject: str) -> str:
    return _PLACES.get(subject, subject.replace("_", " "))


def claims(answers: Answers) -> list[Claim]:
    headlines = [
        _scores(answers),
        _skill(answers),
        _stones(answers),
        _seats(answers),
        _dependence(answers),
    ]
    others = [
        _claim(Topic.LENGTH, _changed(answers.games, "turns", "a game's length in turns")),
        _claim(Topic.LEAD, _changed(answers.games, "margin", "the winner's margin in points")),
        *_flips(answers),
        *_cards(answers),
        *_openings(answers),
        *_picks(answers),
        *_course(answers),
    ]
    return [*headlines, *others]


def _claim(topic: Topic, text: str) -> Claim:
    return Claim(Finding(topic=topic, verdict="measured"), text)


def _from_to(contrast: Contrast) -> str:
    return f"from {rough(contrast.a, ranged=False)} to {rough(contrast.b, ranged=False)}"


def _changed(contrasts: Contrasts, subject: str, name: str) -> str:
    contrast = contrasts.of(subject)
    verb = {1: "raises", -1: "lowers", 0: "does not clearly change"}[contrast.sign]
    figures = _from_to(contrast) if contrast.sign else f"of about {rough(contrast.a, ranged=False)}"
    return f"B {verb} {name}, {figures}. {_WHO[contrasts.holds(subject)]}"


def _by_change(contrasts: Contrasts, subjects: list[str]) -> list[str]:
    """Those that clearly change, from the greatest rise to the greatest fall."""
    clear = [subject for subject in subjects if contrasts.of(subject).sign]
    return sorted(clear, key=lambda subject: -contrasts.of(subject).change.value)


def _scores(answers: Answers) -> Claim:
    scores, games = answers.scores, answers.games
    whole, margin = scores.of("score"), games.of("margin")
    if not (whole.sign and margin.sign):
        return _claim(Topic.SCORE, _changed(scores, "score", "the mean score"))
    higher, closer = "B" if whole.sign > 0 else "A", "A" if margin.sign > 0 else "B"
    sources = _by_change(scores, list(SOURCES))[:: whole.sign][:2]
    both = {scores.holds("score"), games.holds("margin")} == {Holds.EVERYONE}
    text = (
        f"Choose {higher} for higher scores, and {closer} for closer finishes. "
        f"{'That holds whoever plays' if both else 'That is not settled for all players'}. "
        f"Among trained players, B takes the mean score {_from_to(whole)}, with most of that at "
        f"{listed(map(called, sources))}, and the winner's margin {_from_to(margin)}."
    )
    return _claim(Topic.SCORE, text)


def _skill(answers: Answers) -> Claim:
    matches = {match: answers.skill.of("wins", match) for match in MATCHES}
    signs = {contrast.sign for contrast in matches.values()}
    verdict = "The three tests of skill do not agree that either side rewards it more"
    if signs in ({1}, {-1}):
        verdict = f"{'B' if signs == {1} else 'A'} rewards skill more in every test"
    slips = matches["trained among slipping"]
    text = (
        f"{verdict}. A trained player among rivals who slip once in ten moves wins "
        f"{rough(slips.a)} on A and {rough(slips.b)} on B, over all player counts."
    )
    return _claim(Topic.SKILL, text)


def _stones(answers: Answers) -> Claim:
    stones = answers.stones
    sure = [site for site in _by_change(stones, stones.subjects) if _is_sure(stones, site)]
    parts = [
        f"{word} at {listed(called(site) for site in sites)}"
        for word, sign in (("more", 1), ("less", -1))
        if (sites := [site for site in sure if stones.of(site).sign == sign])
    ]
    if not parts:
        return _claim(Topic.OPTIONS, "No site is shown to change a stone's worth for all players.")
    site = max(sure, key=lambda site: abs(stones.of(site).change.value))
    text = (
        f"On B, a spare stone is worth {', and '.join(parts)}, whoever plays. Among trained "
        f"players, one at {called(site)} goes {_from_to(stones.of(site))} points of lead."
    )
    return _claim(Topic.OPTIONS, text)


def _is_sure(contrasts: Contrasts, subject: str) -> bool:
    """Whether every kind of player's own 95% interval lies on the same side of 0."""
    changes = [contrasts.of(subject, kind).change for kind in KINDS]
    return all(change.low > 0 for change in changes) or all(change.high < 0 for change in changes)


def _seats(answers: Answers) -> Claim:
    players = max(answers.players)
    parts = []
    for side, letters in (("A", ALL_A), ("B", ALL_B)):
        layout = answers.layouts[players, letters, "trained"]
        parts.append(f"{words.points(layout.gap)} on {side}")
    tables = [answers.layouts[players, side, kind] for side in (ALL_A, ALL_B) for kind in KINDS]
    edges = []
    for seat in range(players):
        if all(table.wins[seat].low > 1 / players for table in tables):
            edges.append(f"seat {seat + 1} gains")
        elif all(table.wins[seat].high < 1 / players for table in tables):
            edges.append(f"seat {seat + 1} loses")
    who = f"{listed(edges)} on both sides" if edges else "no seat gains or loses on both sides"
    text = (
        f"With {words.players(players)}, {who}, whoever plays. Among trained players, the best "
        f"seat leads the worst by {listed(parts)}."
    )
    return _claim(Topic.FAIRNESS, text)


def _dependence(answers: Answers) -> Claim:
    groups = {
        "the score from {}": (answers.scores, SOURCES),
        "a stone at {}": (answers.stones, answers.stones.subjects),
        "the card {}": (answers.cards, answers.cards.subjects),
        "the game's {}": (answers.games, answers.games.subjects),
    }
    depending = [
        name.format(called(subject))
        for name, (contrasts, subjects) in groups.items()
        for subject in subjects
        if contrasts.holds(subject) is Holds.DEPENDS
    ]
    text = "No change in scores, stones or cards is shown to depend on who plays."
    if depending:
        text = f"What B does to these depends on who plays: {listed(depending, most=5)}."
    return _claim(Topic.PLAYERS, text)


def _flips(answers: Answers) -> Iterator[Claim]:
    flips = answers.score_by_flip
    for site in _by_change(flips, list(SITES)):
        change = flips.of(site).change
        text = f"Flipping {called(site)} to B moves the mean score by {words.change(change)}."
        yield _claim(Topic.SCORE, f"{text} {_WHO[flips.holds(site)]}")


def _cards(answers: Answers) -> Iterator[Claim]:
    cards = answers.cards
    best = max(cards.subjects, key=lambda card: cards.of(card).b.value)
    text = f"On B, the best spare card is the {called(best)}, at {rough(cards.of(best).b)} points."
    yield _claim(Topic.CARDS, text)
    for card in _by_change(cards, cards.subjects):
        yield _claim(Topic.CARDS, _changed(cards, card, f"the worth of the {called(card)}"))


def _openings(answers: Answers) -> Iterator[Claim]:
    openings = answers.openings
    moved = _by_change(openings, openings.subjects)
    for opening in moved:
        change = words.change(openings.of(opening).change)
        text = f'On B, the opening "{opening}" changes in worth by {change}.'
        yield _claim(Topic.OPENINGS, f"{text} {_WHO[openings.holds(opening)]}")
    if not moved:
        text = "Among trained players, these games show no opening that gains or loses on B."
        yield _claim(Topic.OPENINGS, text)


def _picks(answers: Answers) -> Iterator[Claim]:
    for players in answers.players:
        fairest, closest = (answers.picks[players, pick] for pick in ("fairest", "closest"))
        gap = answers.layouts[players, fairest, "trained"].gap
        margin = answers.layouts[players, closest, "trained"].margin
        start = f"With {words.players(players)}, the layout that looked"
        on_fresh_games = "On fresh games among trained players"
        yield _claim(
            Topic.FAIRNESS,
            f"{start} fairest to casual and default players is {fairest}. {on_fresh_games}, its "
            f"best seat leads its worst by {words.points(gap)}.",
        )
        yield _claim(
            Topic.LEAD,
            f"{start} closest is {closest}. {on_fresh_games}, it is won by {rough(margin)} points.",
        )


def _course(answers: Answers) -> Iterator[Claim]:
    players = max(answers.players)
    decided = (rough(answers.course["decided", players, side]) for side in "AB")
    text = "a game is decided after {} of its turns on A, and {} on B".format(*decided)
    yield _claim(Topic.COURSE, f"With {words.players(players)}, {text}.")
    luck = (rough(answers.luck["luck", players, side]) for side in "AB")
    text = "the cards and ships that turn up decide {} of the outcome on A, and {} on B"
    yield _claim(
        Topic.COURSE, f"Among {words.spelled(players)} casual players, {text.format(*luck)}."
    )
