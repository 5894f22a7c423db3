"""Helpers that only the figures still use. They go when the figures read findings instead."""

from collections.abc import Callable, Sequence

from simbalance.reporting import words
from simbalance.reporting.labels import source_name
from simbalance.reporting.words import amount, count, number, percent, plain
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.leader_baseline import leader_baseline
from simbalance.stats.metrics import matching, members
from simbalance.stats.tolerances import SHARE_MARGIN

# How far the half-time leader's wins must stray from the no-effect figure to be worth a word.
NOTABLE_CONVERSION = 0.05


def run_findings(cells: Sequence[Measurement]) -> list[str]:
    """With several cells, each topic speaks of the cell in which it matters most."""
    return [
        unfinished(cells),
        lengths(cells),
        _most_telling(cells, strategies, lambda one: _gap(one, "strategy")),
        _most_telling(cells, roles, lambda one: _gap(one, "role")),
        _chances_of_winning(cells),
        _seats_overall(cells),
        _most_telling(cells, closeness, lambda one: one.cell.players),
        _most_telling(cells, lead, lambda one: one.cell.players),
        _most_telling(cells, points, lambda one: one.cell.players),
    ]


def unfinished(cells: Sequence[Measurement]) -> str:
    def sentence(one: Measurement) -> str:
        share = one["outcome.unfinished"]
        if not share.value:
            return ""
        games = round(share.value * one.cell.games)
        return (
            f"{amount(share, 'of games')} did not finish: {games:,} of {one.cell.games:,} were "
            f"stopped by the cap ({count(one.cell.game.max_rounds, 'round')}, or too many "
            "decisions). They count as won by nobody, their scores are left out, and lengths "
            "that include them are lower bounds."
        )

    text = _most_telling(cells, sentence, lambda one: one["outcome.unfinished"].value)
    others = sum(one["outcome.unfinished"].value > 0 for one in cells) - 1
    return (
        f"{text} Games also went unfinished in {count(others, 'other set-up')}."
        if others > 0
        else text
    )


def lengths(cells: Sequence[Measurement]) -> str:
    if len(cells) == 1:
        return length(cells[0])
    names = words.cell_names([one.cell for one in cells])
    ranked = sorted(zip(cells, names, strict=True), key=lambda pair: pair[0]["minutes.p50"].value)
    shown = ranked if len(cells) <= 4 else [ranked[0], ranked[-1]]
    each = [
        f"{minutes(one['minutes.p50'])} with {name} ({count(one['rounds.p50'].value, 'round')}, "
        f"{count(one['turns.p50'].value, 'turn')})"
        for one, name in shown
    ]
    span = words.listed(each) if len(cells) <= 4 else f"from {each[0]} to {each[1]}"
    return f"The median game takes {span}, {pace(cells[0])}."


def length(one: Measurement) -> str:
    who = f"{one.cell.players}-player game"
    unit = length_unit([one])
    median, short, long = (one[f"{unit}s.{part}"] for part in ("p50", "p05", "p95"))
    time = f"{minutes(one['minutes.p50'])} {pace(one)}"
    if median.capped:
        return f"The median {who} takes at least {count(median.value, unit)}: {time}."
    fixed = count(one["rounds.p50"].value, "round")
    if one["turns.min"].value == one["turns.max"].value:
        return f"Every {who} played took {fixed} ({count(median.value, unit)}): {time}."
    text = f"Every {who} played took {fixed}. Half" if unit == "turn" else f"Half of all {who}s"
    doubt = "" if median.low == median.high else f" ({words.interval(median)})"
    usual = f"{number(short.value)} to {number(long.value)}{' or more' if long.capped else ''}"
    return (
        f"{text} are over within {count(median.value, unit)}{doubt}, and 9 in 10 take {usual}. "
        f"The median is {time}."
    )


def length_unit(cells: Sequence[Measurement]) -> str:
    """Rounds, unless their number is fixed and only the turns vary."""
    fixed = all(one["rounds.min"].value == one["rounds.max"].value for one in cells)
    return "turn" if fixed else "round"


def minutes(time: Estimate) -> str:
    rounded = count(float(f"{time.value:.2g}") if time.value < 10 else round(time.value), "minute")
    return f"at least {rounded}" if time.capped else f"about {rounded}"


def pace(one: Measurement) -> str:
    return f"at {count(one.cell.game.seconds_per_turn, 'second')} a turn"


def contested(one: Measurement) -> bool:
    """Whether the players compete with each other, rather than with the game."""
    return one.cell.players > 1 and not one.cell.game.cooperative


def fair_share(one: Measurement) -> float:
    """What each seat would win if all were equal, given the games that nobody wins."""
    return (one["outcome.sole"].value + one["outcome.shared"].value) / one.cell.players


def shares(one: Measurement, group: str) -> dict[str, Estimate]:
    """The win share of each seat, strategy or role that played."""
    names = {member: f"win.{group}.{member}" for member in members(one.cell, group)}
    return {member: one[name] for member, name in names.items() if name in one}


def chance_of_winning(one: Measurement) -> str:
    if contested(one):
        return ""
    who = "The player wins" if one.cell.players == 1 else "The players win together in"
    return f"{who} {amount(one['outcome.sole'], 'of games')}."


def _chances_of_winning(cells: Sequence[Measurement]) -> str:
    """How often the game is beaten: in each cell without rivals, or the hardest and the easiest."""
    names = words.cell_names([one.cell for one in cells])
    won = [
        (one["outcome.sole"], name)
        for one, name in zip(cells, names, strict=True)
        if not contested(one)
    ]
    if len(won) < 2:
        return _most_telling(cells, chance_of_winning, lambda one: one["outcome.sole"].value)
    if len(won) <= 4:
        each = words.listed(f"{amount(share)} with {name}" for share, name in won)
        return f"The share of games won is {each}."
    ranked = sorted(won, key=lambda pair: pair[0].value)
    least, most = (f"{amount(share)} with {name}" for share, name in (ranked[0], ranked[-1]))
    return f"The share of games won runs from {least} to {most}."


def seat_verdict(one: Measurement) -> str:
    """The fairness of the seats in a few words, for a title or a table."""
    spread = one["seat_spread"]
    if spread.high <= SHARE_MARGIN:
        return "fair to within 1 point"
    if not spread.low:
        return "no edge shown"
    if spread.value < 0.03:
        return "a real but small edge"
    return "a clear edge" if spread.value < 0.1 or spread.low < 0.03 else "a large edge"


def seats(one: Measurement) -> str:
    if not contested(one) or not fair_share(one):
        return ""
    wins, spread = shares(one, "seat"), one["seat_spread"]
    best, worst = _best_and_worst(wins)
    fair = f"{number(100 * fair_share(one))}%"
    if spread.high <= SHARE_MARGIN or not spread.low:
        span = f"they win from {amount(wins[worst])} to {amount(wins[best])}, where {fair} is fair"
        if spread.high <= SHARE_MARGIN:
            return f"The seats are fair to within 1 point: {span}.{_confounded(one)}"
        return (
            f"No seat shows an edge: {span}. A gap of up to {words.gap(spread.high, True)} could "
            f"still hide in {count(one.cell.games, 'game')}.{_confounded(one)}"
        )
    return (
        f"Seat {best} wins {amount(wins[best], 'of games')} and seat {worst} wins "
        f"{amount(wins[worst])}, where {fair} would be fair: {seat_verdict(one)}.{_confounded(one)}"
    )


def _confounded(one: Measurement) -> str:
    cell = one.cell
    if len(cell.labels) > 1 and cell.fixed_seats:
        return " The strategies kept their seats, so this mixes seat and strategy."
    if len(cell.role_names) > 1 and (cell.roles_pinned or cell.fixed_seats):
        return " The roles kept their seats, so this mixes seat and role."
    return ""


def _seats_overall(cells: Sequence[Measurement]) -> str:
    rivals = [one for one in cells if contested(one)]
    text = _most_telling(
        cells, seats, lambda one: (one["seat_spread"].low, one["seat_spread"].high)
    )
    if text and len(rivals) > 1:
        uneven = sum(seat_verdict(one).endswith("edge") for one in rivals)
        text += f" The seats show an edge in {uneven or 'none'} of the {len(rivals)} set-ups."
    return text


def strategies(one: Measurement) -> str:
    return _ranking(one, "strategy", "strategies", "for each seat it holds")


def roles(one: Measurement) -> str:
    return _ranking(one, "role", "roles", "of its games")


def _ranking(one: Measurement, group: str, plural: str, unit: str) -> str:
    wins = shares(one, group)
    if len(wins) < 2 or not fair_share(one):
        return ""
    best, worst = _best_and_worst(wins)
    fair = f", where {number(100 * fair_share(one))}% would be fair" if contested(one) else ""
    text = f"{best} wins {amount(wins[best], unit)} and {worst} wins {amount(wins[worst])}{fair}."
    if wins[best].low <= wins[worst].high:
        return f"These games do not tell the {plural} apart: {text}"
    rivals = [name for name in wins if name != best and wins[name].high >= wins[best].low]
    level = f" {best} cannot be told from {words.listed(rivals)}." if rivals else ""
    return f"The {plural} are not equal: {text}{level}"


def closeness(one: Measurement) -> str:
    if not contested(one):
        return ""
    parts = []
    if "margin.mean" in one:
        parts.append(
            f"the winning margin is {amount(one['margin.mean'], 'on average')}, and "
            f"{number(one['margin.p50'].value)} or less in half of all finished games"
        )
    endings = {
        "tiebreak.mean": "a tie-break decides {}",
        "outcome.shared": "{} end in a shared win",
        "outcome.none": "nobody wins {}",
    }
    parts += [
        wording.format(amount(one[name], "of games"))
        for name, wording in endings.items()
        if name in one and one[name].value
    ]
    return " ".join(f"{words.capital(part)}." for part in parts)


def lead_verdict(one: Measurement) -> str:
    """How the half-time leader fares against the no-effect baseline."""
    won, expected = one["leader_won_50.mean"], leader_baseline(one, 50)
    if won.low > expected + NOTABLE_CONVERSION:
        return "Leads tend to last"
    if won.high < expected - NOTABLE_CONVERSION:
        return "Leads are fragile"
    if abs(won.value - expected) <= NOTABLE_CONVERSION and won.half_width <= NOTABLE_CONVERSION:
        return "Leads are about as safe as chance alone makes them"
    if won.low > expected or won.high < expected:
        return f"Leads last {'better' if won.value > expected else 'less well'} than chance"
    return "Leads are not shown to be unusually safe or fragile"


def lead(one: Measurement) -> str:
    if "leader_won_50.mean" not in one:
        return ""
    text = (
        f"{lead_verdict(one)}: a sole leader at half-time, which "
        f"{percent(one['sole_leader_50'].value)} of games have, goes on to win "
        f"{amount(one['leader_won_50.mean'])}, against {percent(leader_baseline(one, 50))} if "
        f"scores only drifted at random. The lead changes hands {plain(one['lead_changes.mean'])} "
        "times a game."
    )
    unequal = len(one.cell.labels) > 1 or len(one.cell.role_names) > 1
    lasting = one["leader_won_50.mean"].low > leader_baseline(one, 50)
    return f"{text} Unequal players also make leads last." if unequal and lasting else text


def point_sources(one: Measurement) -> list[str]:
    """The metrics of the sources that gave or took any points, largest first."""
    scoring = [name for name in matching("points_*.mean", one.estimates) if one[name].value]
    return sorted(scoring, key=lambda name: -one[name].value)


def points(one: Measurement) -> str:
    if "score.mean" not in one:
        return ""
    text = f"A player scores {amount(one['score.mean'], 'on average')}"
    sources = point_sources(one)
    if len(sources) > 1:
        top = [
            f"{source_name(name)} ({plain(one[name])})" for name in sources[: len(sources) - 1][:3]
        ]
        text += f", most of all from {words.listed(top)}"
    return f"{text}."


def _best_and_worst(wins: dict[str, Estimate]) -> tuple[str, str]:
    ranked = sorted(wins, key=lambda member: -wins[member].value)
    return ranked[0], ranked[-1]


def _gap(one: Measurement, group: str) -> float:
    wins = shares(one, group).values()
    return max(each.low for each in wins) - min(each.high for each in wins)


def _most_telling(
    cells: Sequence[Measurement],
    topic: Callable[[Measurement], str],
    weight: Callable[[Measurement], float | tuple[float, ...]],
) -> str:
    said = {one: text for one in cells if (text := topic(one))}
    if not said:
        return ""
    chosen = max(said, key=weight)
    if len(cells) == 1:
        return said[chosen]
    name = words.cell_names([one.cell for one in cells])[cells.index(chosen)]
    return f"With {name}, {said[chosen][:1].lower()}{said[chosen][1:]}"
