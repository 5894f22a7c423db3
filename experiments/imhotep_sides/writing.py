"""The study as a report."""

import tomllib
from collections.abc import Iterator, Sequence

from experiments.imhotep_sides.answers import ANY_COUNT, SOURCES, Answers, Contrasts
from experiments.imhotep_sides.playing import EXPERIMENT, KINDS, MATCHES
from experiments.imhotep_sides.sentences import ALL_A, ALL_B, called, claims
from simbalance.reporting import words
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Topic

_METHOD = [
    "A change is called clear only if its interval, widened for fifty comparisons, leaves out 0. "
    "It depends on who plays if two kinds of player give clearly different changes, and not just "
    "two sizes of the same rise or fall.",
    "A stone's or a card's worth is the lead over the rivals' mean that it brings a player who "
    "gets it by lot as a ship sails. So perks, cards and blocked rivals are credited to the site "
    "that gave them. Those games hold more stones and cards than real ones.",
    "Each opening is forced on the same luck, and its gain is over the mean of the legal ones.",
    "A layout's five letters are the sides of the Market, Pyramid, Temple, Burial Chamber and "
    "Obelisks. The picks among the 32 were made on other games than those that measure them.",
]


def document_of(answers: Answers) -> Document:
    games = answers.study.table("sides").collect().height
    return Document(
        title=tomllib.loads(EXPERIMENT.read_text("utf-8"))["question"],
        claims=claims(answers),
        basis=[
            f"{games:,} games set A against B on shared luck, and others measure stones, cards, "
            "openings, skill and layouts.",
            "Figures are for trained players, over all player counts, unless they say otherwise. "
            "A default player follows rules of thumb, and a casual one also makes one move in ten "
            "at random. All are programs, and people may play otherwise.",
            "A range in brackets is a 95% interval. It allows for the luck of the games, but not "
            "for that of the training: there is one trained player for each player count.",
        ],
        method=_METHOD,
        figures=list(_figures(answers)),
        tables=list(_tables(answers)),
        command="make reports ONLY=imhotep-sides",
    )


def _marks(contrasts: Contrasts, subjects: Sequence[str], kinds: Sequence[str]) -> list[Mark]:
    return [
        Mark(
            value,
            row=words.capital(called(subject)),
            series=side,
            panel=kind if len(kinds) > 1 else "",
        )
        for kind in kinds
        for subject in subjects
        for side, value in (
            ("A", contrasts.of(subject, kind).a),
            ("B", contrasts.of(subject, kind).b),
        )
    ]


def _figures(answers: Answers) -> Iterator[Figure]:
    stones, cards = answers.stones, answers.cards
    yield dot_chart(
        "sources",
        "Where a trained player's points come from",
        _marks(answers.scores, SOURCES, ["trained"]),
        axis="Points for each player",
        bars=True,
        topic=Topic.SCORE,
    )
    yield dot_chart(
        "stones",
        "What a spare stone is worth at each site",
        _marks(stones, sorted(stones.subjects), list(KINDS)),
        axis="Points of lead",
        topic=Topic.OPTIONS,
    )
    yield dot_chart(
        "cards",
        "What a spare card is worth",
        _marks(cards, sorted(cards.subjects, key=lambda c: -cards.of(c).b.value), ["trained"]),
        axis="Points of lead",
        topic=Topic.CARDS,
    )
    players = max(answers.players)
    yield dot_chart(
        "seats",
        f"Wins by seat, with {words.players(players)}",
        [
            Mark(wins, row=f"Seat {seat}", series=letters[0], panel=kind)
            for kind in KINDS
            for letters in (ALL_A, ALL_B)
            for seat, wins in enumerate(answers.layouts[players, letters, kind].wins, 1)
        ],
        axis="Share of games won",
        references=[Reference(1 / players, "Fair")],
        topic=Topic.FAIRNESS,
    )


def _table(answers: Answers, title: str, topic: Topic, contrasts: Contrasts) -> Table:
    """The sides for trained players, and the change for each kind and player count."""
    columns = ["", "Players", "A, trained", "B, trained", *(f"B − A, {kind}" for kind in KINDS)]
    rows = [
        [
            words.capital(called(subject)),
            str(players or "all"),
            words.amount(contrasts.of(subject, "trained", players).a),
            words.amount(contrasts.of(subject, "trained", players).b),
            *(words.change(contrasts.of(subject, kind, players).change) for kind in KINDS),
        ]
        for subject in contrasts.subjects
        for players in (ANY_COUNT, *answers.players)
        if all(contrasts.has(subject, kind, players) for kind in KINDS)
    ]
    return Table(title=title, columns=columns, rows=rows, topic=topic)


def _tables(answers: Answers) -> Iterator[Table]:
    for title, topic, contrasts in (
        ("The score, by source", Topic.SCORE, answers.scores),
        ("The mean score, with one site flipped", Topic.SCORE, answers.score_by_flip),
        ("A spare stone, in points of lead", Topic.OPTIONS, answers.stones),
        ("A spare card, in points of lead", Topic.CARDS, answers.cards),
        ("Openings, in chance of winning", Topic.OPENINGS, answers.openings),
        ("Turns, and the winner's margin", Topic.LENGTH, answers.games),
        ("The winner's margin, with one site flipped", Topic.LEAD, answers.margin_by_flip),
    ):
        yield _table(answers, title, topic, contrasts)
    rows = []
    for match in MATCHES:
        for players in answers.players:
            wins = answers.skill.of("wins", match, players)
            figures = words.amount(wins.a), words.amount(wins.b), words.change(wins.change)
            rows.append([words.capital(match), str(players), *figures])
    columns = ["Match", "Players", "A", "B", "B − A"]
    yield Table(title="The better player's wins", columns=columns, rows=rows, topic=Topic.SKILL)
    yield Table(
        title="Layouts",
        columns=["Players", "Layout", "Who plays", "Wins by seat", "Winner's margin"],
        rows=[
            [
                str(players),
                letters,
                kind,
                ", ".join(map(words.plain, layout.wins)),
                words.amount(layout.margin),
            ]
            for (players, letters, kind), layout in sorted(answers.layouts.items())
        ],
        topic=Topic.FAIRNESS,
    )
