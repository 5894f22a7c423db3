"""The report of a comparison: what changes, what stays the same, and what is still open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from simbalance.questions.topics import changes
from simbalance.questions.topics.changes import MINOR_TOPICS, Shift, largest
from simbalance.questions.topics.figures import run_figures
from simbalance.questions.topics.run_findings import unfinished
from simbalance.questions.topics.tables import overview
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.document import MOST_FINDINGS, Document, Figure, Table
from simbalance.reporting.labels import topic
from simbalance.stats.comparisons import Comparison
from simbalance.stats.differences import Difference
from simbalance.stats.estimates import Measurement

# A designer wants to hear about these even when nothing happens to them.
ALWAYS_TOLD = {"length": "game length", "seats": "the seats' chances"}
WHO_WINS = ("strategies", "roles")
MOST_FULL_TABLES = 12
MOST_SHIFTS_DRAWN = 4
MOST_CHANGES_DRAWN = 8


def compare_document(
    cells: Sequence[Measurement], comparisons: Sequence[Comparison], source: Provenance
) -> Document:
    shifts = [changes.shift_of(each) for each in comparisons]
    names = words.listed(dict.fromkeys(shift.name for shift in shifts), most=3)
    judged = sum(len(shift.differences) for shift in shifts)
    notes = [*source.notes, *_left_out(comparisons)]
    return Document(
        title=f"{cells[0].cell.game.title}: {names} against {shifts[0].against}",
        remarks=_findings(cells, shifts),
        basis=basis([one.cell for one in cells], replace(source, notes=notes)),
        method=[changes.method(judged)],
        figures=[
            *_win_changes(shifts),
            *_largest_changes(shifts),
            *changes.key_figures(shifts),
            *run_figures(cells),
        ],
        tables=_tables(cells, shifts),
        replays=extreme_games(cells),
        command=source.command,
    )


def _findings(cells: Sequence[Measurement], shifts: Sequence[Shift]) -> list[str]:
    first = [text for text in [unfinished(cells)] if text]
    last = " ".join(filter(None, [changes.agreement_finding(shifts), _count(shifts)]))
    by_topic: dict[str, list[tuple[Shift, Difference]]] = {}
    for shift in shifts:
        for name, change in shift.differences.items():
            by_topic.setdefault(topic(name, shift.table.game), []).append((shift, change))
    told = {name: _topic_finding(name, found, shifts) for name, found in by_topic.items()}
    sizes = {name: size for name, (size, text) in told.items() if text}

    def priority(name: str) -> tuple[bool, bool, float]:
        return name not in (*ALWAYS_TOLD, *WHO_WINS), name in MINOR_TOPICS, -sizes[name]

    chosen = sorted(sizes, key=priority)[: MOST_FINDINGS - len(first) - 1]
    return [*first, *(told[name][1] for name in sorted(chosen, key=lambda n: -sizes[n])), last]


def _topic_finding(
    name: str, found: list[tuple[Shift, Difference]], shifts: Sequence[Shift]
) -> tuple[float, str]:
    """The size of a topic's largest change, and what to say of the topic."""
    plain = {shift: {one.metric for one in shift.plain_measures()} for shift in shifts}
    key = {shift: {one.metric for one in shift.key_measures()} for shift in shifts}
    differing = [(shift, change) for shift, change in found if change.verdict == "differs"]
    if not differing:
        watched = [(shift, change) for shift, change in found if change.metric in key[shift]]
        told = name in ALWAYS_TOLD and watched
        return 0, _no_change(ALWAYS_TOLD[name], watched, shifts) if told else ""

    if name in WHO_WINS:
        return max(change.size for _, change in differing), _gains_and_losses(differing, shifts)

    def interest(pair: tuple[Shift, Difference]) -> tuple[bool, bool, float, float]:
        shift, change = pair
        # Of two seats that mirror each other, the one that gains is told.
        size = round(change.size, 9)
        return change.metric in key[shift], change.metric in plain[shift], size, change.value

    shift, change = max(differing, key=interest)
    text = f"Under {_where(shifts, shift)}, {changes.moves(shift, change)}."
    beyond = _other_variants(shifts, shift, change) + changes.elsewhere(
        shifts, shift, change.metric
    )
    others = largest(
        other
        for owner, other in differing
        if owner is shift and other is not change and other.metric in plain[shift]
    )
    if name == "length":
        beyond = _in_minutes(shift, change) + beyond
    elif name == "seats":
        beyond = _in_fairness(shift, change) + beyond
    elif others and not beyond:
        each = [f"{shift.label(other.metric)} {words.signed(other)}" for other in others]
        beyond = f" Also: {words.listed(each, most=5)}."
    return max(each.size for _, each in differing), text + beyond


def _where(shifts: Sequence[Shift], shift: Shift) -> str:
    """Such as "sides=B, with 2 players"."""
    table = changes.table_names(shifts)[shift]
    return shift.name + f", with {table}" * bool(table)


def _gains_and_losses(differing: list[tuple[Shift, Difference]], shifts: Sequence[Shift]) -> str:
    """Who wins more and who less, under the variant that changes this most."""
    variant = max(differing, key=lambda pair: pair[1].size)[0].name
    tables = changes.table_names(shifts)
    tables_of = Counter(name for s in shifts if s.name == variant for name in s.differences)
    moved = [(shift, change) for shift, change in differing if shift.name == variant]
    # A strategy that sits at every table is the yardstick of the others, and only mirrors them.
    own = [pair for pair in moved if tables_of[pair[1].metric] < len(set(tables.values()))]
    told = []
    for verb, sign in (("Winning more", 1), ("Winning less", -1)):
        each = [
            f"{change.metric.split('.', 2)[2]} {words.change(change)}"
            + f" with {tables[shift]}" * (tables_of[change.metric] > 1)
            for shift, change in sorted(own or moved, key=lambda pair: -abs(pair[1].value))
            if sign * change.value > 0
        ]
        if each:
            told.append(f"{verb} under {variant}: {words.listed(each, most=5)}.")
    return " ".join(told)


def _in_minutes(shift: Shift, change: Difference) -> str:
    if change.metric != "turns.mean":
        return ""
    longer = shift.differences["minutes.mean"].value  # two stored runs may differ in pace too
    minutes = abs(longer)
    time = (round(minutes), "minute") if minutes >= 1.5 else (round(60 * minutes), "second")
    return f" That is about {words.count(*time)} {'more' if longer > 0 else 'less'} to play."


def _in_fairness(shift: Shift, change: Difference) -> str:
    spread = shift.differences.get("seat_spread")
    if spread is None or spread is change:
        return ""
    before, after = words.gap(spread.before, True), words.gap(spread.after, True)
    opening = "The seats are not shown to be more or less fair"
    if spread.verdict == "differs":
        opening = f"The seats become {'less' if spread.value > 0 else 'more'} fair"
    return f" {opening}: the gap between the best and the worst goes from {before} to {after}."


def _other_variants(shifts: Sequence[Shift], shift: Shift, change: Difference) -> str:
    tables = changes.table_names(shifts)
    others = {
        other.name: other.differences[change.metric]
        for other in shifts
        if other is not shift and tables[other] == tables[shift]
        if change.metric in other.differences
    }
    ranked = sorted(others, key=lambda name: -abs(others[name].value))
    moved = [f"{n} {words.signed(others[n])}" for n in ranked if others[n].verdict == "differs"]
    parts = [words.listed(moved, most=5)]
    for verdict, wording in (("same", "the same"), ("undecided", "undecided")):
        if names := [name for name in others if others[name].verdict == verdict]:
            parts.append(f"{words.listed(names) if len(names) < 3 else len(names)} {wording}")
    return f" The other variants: {'; '.join(filter(None, parts))}." if others else ""


def _no_change(
    subject: str, watched: list[tuple[Shift, Difference]], shifts: Sequence[Shift]
) -> str:
    undecided = [pair for pair in watched if pair[1].verdict == "undecided"]
    if not undecided:
        shift, change = max(watched, key=lambda pair: pair[1].margin)
        what = "each seat's win share" if change.share else f"the {shift.label(change.metric)}"
        within = words.gap(change.margin, change.share)
        return f"No change in {subject} that matters: {what} is the same to within {within}."
    shift, change = max(undecided, key=lambda pair: pair[1].games_needed or 0)
    if change.capped:
        return f"Unfinished games hide any change in {subject}; raise --max-rounds to see it."
    text = (
        f"Not enough games to tell what happens to {subject}: under {_where(shifts, shift)}, the "
        f"{shift.label(change.metric)} moves by {words.change(change)}."
    )
    if change.games_needed:
        text += f" About {words.roughly(change.games_needed)} games each would settle it."
    return text


def _count(shifts: Sequence[Shift]) -> str:
    judged = [change for shift in shifts for change in shift.differences.values()]
    verdicts = Counter(change.verdict for change in judged)
    text = (
        f"Of {len(judged):,} comparisons: {verdicts['differs']:,} different, {verdicts['same']:,} "
        f"the same within their margin, {verdicts['undecided']:,} undecided"
    )
    needed = [change.games_needed for change in judged if change.games_needed]
    if not needed:
        return f"{text}."
    return f"{text} (typically needing about {words.roughly(round(median(needed)))} games each)."


def _left_out(comparisons: Sequence[Comparison]) -> list[str]:
    lone = dict.fromkeys(
        name.removesuffix(".mean")
        for each in comparisons
        for name in sorted(each.variant.estimates.keys() ^ each.against.estimates.keys())
        if name.endswith(".mean")
    )
    return [f"Not compared, since only one side has them: {words.listed(lone)}."] if lone else []


def _win_changes(shifts: Sequence[Shift]) -> list[Figure]:
    """The change in every strategy's and role's win share, on one axis."""
    names = changes.full_names(shifts)
    found = [
        (name.split(".", 2)[2], f" ({names[shift]})" * (len(shifts) > 1), change)
        for shift in shifts
        for name, change in shift.differences.items()
        if topic(name, shift.table.game) in WHO_WINS
    ]
    found = sorted(found, key=lambda row: -abs(row[2].value))[: changes.MOST_ROWS]
    if len(found) < 2:
        return []
    title = "Nobody is shown to gain or lose"
    for who, _, change in reversed(found):
        if change.verdict == "differs":
            title = f"The win share of {who} changes most: {words.signed(change)}"
    found.sort(key=lambda row: -row[2].value)
    return [
        changes.change_chart(
            "win-changes",
            title,
            [who + where * (where != f" ({who})") for who, where, _ in found],
            {"Change": [change for _, _, change in found]},
            f"win share, against {shifts[0].against}",
        )
    ]


def _largest_changes(shifts: Sequence[Shift]) -> list[Figure]:
    if len(shifts) > MOST_SHIFTS_DRAWN:
        return []
    figures = []
    for place, (shift, name) in enumerate(changes.full_names(shifts).items(), 1):
        ranked = largest(shift.plain_measures())
        major = [one for one in ranked if topic(one.metric, shift.table.game) not in MINOR_TOPICS]
        ranked = (major or ranked)[:MOST_CHANGES_DRAWN]
        title = f"With {name}, no measure is shown to change"
        if ranked:
            title = f"With {name}, the {shift.label(ranked[0].metric)} changes most"
        ranked += [change for change in shift.key_measures() if change not in ranked]
        rows = [(words.capital(shift.label(change.metric)), change) for change in ranked]
        figures += changes.size_figure(f"changes-{place}", title, rows)
    return figures


def _tables(cells: Sequence[Measurement], shifts: Sequence[Shift]) -> list[Table]:
    tables = [*overview(cells, headline=len(shifts) > 1), *changes.agreement_tables(shifts)]
    if len(shifts) == 1:
        key = changes.difference_table("The key measures", shifts[0], shifts[0].key_measures())
        rows = [row[:-1] for row in key.rows]
        tables.insert(0, replace(key, columns=key.columns[:-1], rows=rows, headline=True))
    for shift, name in changes.full_names(shifts).items():
        shown = (
            shift.differences.values() if len(shifts) <= MOST_FULL_TABLES else shift.key_measures()
        )
        ranked = sorted(shown, key=lambda change: (change.verdict != "differs", -change.size))
        table = changes.difference_table(f"{name}: largest change first", shift, ranked)
        tables.append(replace(table, note=_gain(shift)))
    return tables


def _gain(shift: Shift) -> str:
    gains = [change.gain for change in shift.key_measures() if change.gain]
    if not gains:
        return ""
    return (
        "On separate dice and deals, the key measures would typically need "
        f"{words.number(median(gains), significant=2)} times as many games."
    )
