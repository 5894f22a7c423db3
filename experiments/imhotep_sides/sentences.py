"""The study's answers in words. Figures are those of trained players unless a sentence says not."""

from collections.abc import Iterator

from experiments.imhotep_sides.answers import SOURCES, Answers, Contrast, Contrasts, Holds
from experiments.imhotep_sides.playing import KINDS, MATCHES, SITES
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Topic
from simbalance.reporting.words import Point, listed, rough

_PLACES = {
    "market": "the Market",
    "pyramid": "the Pyramid",
    "temple": "the Temple",
    "burial": "the Burial Chamber",
    "obelisks": "the Obelisks",
}
_WHO = {
    Holds.EVERYONE: "That holds for casual and default players too.",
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
    scores = answers.scores
    whole = scores.of("score")
    if not whole.sign:
        return _claim(Topic.SCORE, _changed(scores, "score", "the mean score"))
    side = "B" if whole.sign > 0 else "A"
    sources = _by_change(scores, list(SOURCES))[:: whole.sign][:2]
    text = (
        f"Choose {side} for a richer game: from A to B the mean score goes {_from_to(whole)}, "
        f"and {listed(map(called, sources)) or 'no single source'} make most of the difference. "
    )
    return _claim(Topic.SCORE, text + _WHO[scores.holds("score")])


def _skill(answers: Answers) -> Claim:
    matches = {match: answers.skill.of("wins", match) for match in MATCHES}
    signs = {contrast.sign for contrast in matches.values()}
    verdict = "Neither side is shown to reward skill more in every test"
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
    sites = [site for site in SITES if site in stones.subjects]
    best_a = max(sites, key=lambda site: stones.of(site).a.value)
    best_b = max(sites, key=lambda site: stones.of(site).b.value)
    text = (
        f"On A, a spare stone is worth most at {called(best_a)}: {rough(stones.of(best_a).a)} "
        f"points of lead. On B, it is worth most at {called(best_b)}: {rough(stones.of(best_b).b)}."
    )
    if moved := _by_change(stones, sites):
        site = max(moved, key=lambda site: abs(stones.of(site).change.value))
        verb = "gains" if stones.of(site).sign > 0 else "loses"
        text += f" A stone at {called(site)} {verb} most. {_WHO[stones.holds(site)]}"
    return _claim(Topic.OPTIONS, text)


def _seats(answers: Answers) -> Claim:
    players = max(answers.players)
    parts = []
    for side, letters in (("A", ALL_A), ("B", ALL_B)):
        layout = answers.layouts[players, letters, "trained"]
        parts.append(f"{words.points(layout.gap)} on {side}")
    edges = {
        _edge(answers.layouts[players, letters, kind].wins)
        for letters in (ALL_A, ALL_B)
        for kind in KINDS
    }
    who = "Which seat is best depends on the side and on who plays."
    if len(edges) == 1:
        who = f"Seat {edges.pop()} is best on both, whoever plays."
    text = f"With {words.players(players)}, the best seat leads the worst by {listed(parts)}. {who}"
    return _claim(Topic.FAIRNESS, text)


def _edge(wins: list[Point]) -> int:
    return 1 + max(range(len(wins)), key=lambda seat: wins[seat].value)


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
        yield _claim(Topic.OPENINGS, "No opening is shown to gain or lose on B.")


def _picks(answers: Answers) -> Iterator[Claim]:
    for players in answers.players:
        fairest, closest = (answers.picks[players, pick] for pick in ("fairest", "closest"))
        gap = answers.layouts[players, fairest, "trained"].gap
        margin = answers.layouts[players, closest, "trained"].margin
        start = f"With {words.players(players)}, the layout that looked"
        on_fresh_games = "On fresh games among trained players"
        yield _claim(
            Topic.FAIRNESS,
            f"{start} fairest is {fairest}. {on_fresh_games}, its best seat leads its worst by "
            f"{words.points(gap)}.",
        )
        yield _claim(
            Topic.LEAD,
            f"{start} closest is {closest}. {on_fresh_games}, it is won by {rough(margin)} points.",
        )


def _course(answers: Answers) -> Iterator[Claim]:
    players = max(answers.players)
    for metric, text in (
        ("decided", "a game is decided after {} of its turns on A, and {} on B"),
        ("luck", "the cards and ships that turn up decide {} of the outcome on A, and {} on B"),
    ):
        sides = (rough(answers.course[metric, players, side]) for side in "AB")
        yield _claim(Topic.COURSE, f"With {words.players(players)}, {text.format(*sides)}.")
