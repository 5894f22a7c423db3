"""The report of a sweep: what each setting does, and which combinations stand out."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.sweep.grid import SUPERLATIVES, Effect, Standout
from simbalance.questions.topics import changes
from simbalance.questions.topics.changes import Shift, largest
from simbalance.questions.topics.figures import Named, ranking
from simbalance.questions.topics.run_findings import contested, unfinished
from simbalance.questions.topics.tables import MOST_TERMINAL_ROWS, entry, overview
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.charts import MOST_SERIES, Mark, exactly, line_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.labels import label
from simbalance.stats.comparisons import tables
from simbalance.stats.differences import Difference
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import setting_text

MOST_SETTINGS_TOLD = 6
MOST_INTERACTIONS_DRAWN = 8
MOST_TABLE_ROWS = 200


def sweep_document(
    cells: Sequence[Measurement],
    effects: Sequence[Effect],
    standouts: Sequence[Standout],
    source: Provenance,
) -> Document:
    main = [_shift(effect) for effect in effects if len(effect.changes) == 1]
    crossed = [_shift(effect) for effect in effects if len(effect.changes) == 2]
    keys = list(dict.fromkeys(change.key for effect in effects for change in effect.changes))
    method = [changes.method(sum(len(effect.differences) for effect in effects))]
    if standouts:
        method.append(
            "The best of many looks better than it is, so each one named was picked on the first "
            "half of the games, and its figure comes from the second half."
        )
    extremes = [
        _standouts(standouts, "fairest", "closest"),
        _standouts(standouts, "longest", "shortest"),
    ]
    findings = [unfinished(cells), _main_effects(main, len(keys)), *extremes]
    findings += [changes.agreement_finding(main), _interactions(crossed)]
    return Document(
        title=f"{cells[0].cell.game.title}: varying {words.listed(keys)}",
        remarks=findings,
        basis=basis([one.cell for one in cells], source),
        method=method,
        figures=[
            *(_curves(cells, keys) or changes.key_figures(main)),
            *_interaction_figure(crossed),
            *_rankings(cells),
        ],
        tables=[
            *_effect_tables(main, len(keys)),
            *_standout_tables(standouts),
            *changes.agreement_tables(main),
            *_differing("Main effects that matter", main),
            *_differing("Interactions that matter: the effect beyond the sum of the two", crossed),
            *overview(cells, headline=False),
        ],
        replays=extreme_games(cells),
        command=source.command,
    )


def _shift(effect: Effect) -> Shift:
    name = " and ".join(f"{each.key}={setting_text(each.value)}" for each in effect.changes)
    against = " and ".join(f"{each.key}={setting_text(each.first)}" for each in effect.changes)
    return Shift(name, against, effect.table, effect.differences)


def _key_size(shift: Shift) -> float:
    return max((change.size for change in largest(shift.key_measures())), default=0)


def _main_effects(main: Sequence[Shift], settings: int) -> str:
    """Each setting's largest effect, at the first table."""
    if not main:
        return ""
    names = changes.table_names(main)
    strongest: dict[str, Shift] = {}
    for shift in sorted(main, key=lambda each: -_key_size(each)):
        if names[shift] == names[main[0]]:
            strongest.setdefault(shift.against, shift)
    told = []
    for shift in list(strongest.values())[:MOST_SETTINGS_TOLD]:
        moved = largest(shift.key_measures())[: 3 if settings < 3 else 2]
        what = ", ".join(f"{shift.label(each.metric)} {words.signed(each)}" for each in moved)
        if not moved:
            peers = [other for other in main if other.against == shift.against]
            settled = all(one.verdict == "same" for peer in peers for one in peer.key_measures())
            what = "no key measure " + ("changes" if settled else "is shown to change")
        told.append(f"From {shift.against} to {shift.name.partition('=')[2]}: {what}.")
    opening = (
        "What each setting does, averaged over the others" if settings > 1 else "The largest effect"
    )
    return f"{opening}{f', with {names[main[0]]}' * bool(names[main[0]])}. {' '.join(told)}"


def _standouts(standouts: Sequence[Standout], *wanted: str) -> str:
    if not standouts:
        return ""
    first = standouts[0].pick.cell
    here = [one for one in standouts if _table_name(one.pick) == _table_name(standouts[0].pick)]
    asked = [one for one in here if one.superlative in wanted]
    level = [one for one in asked if len(one.ties) == one.among - 1]
    told = []
    for one in asked:
        if one in level:
            continue
        ties = ""
        if len(one.ties) > 2:
            ties = f"; {len(one.ties)} others tie with it"
        elif one.ties:
            ties = f"; it ties with {words.listed(tie.cell.variant for tie in one.ties)}"
        told.append(
            f"The {one.superlative} is {one.pick.cell.variant}: its "
            f"{label(one.fresh.metric, first.game)} is {entry(one.fresh)}{ties}."
        )
    if level:
        which = " or ".join(one.superlative for one in level)
        told.append(f"These games cannot tell which of the {level[0].among} is {which}.")
    text = " ".join(told)
    if text and len(here) < len(standouts):
        return f"With {_table_name(standouts[0].pick)}: {text[0].lower()}{text[1:]}"
    return text


def _table_name(one: Measurement) -> str:
    return f"{words.count(one.cell.players, 'player')}, {one.cell.lineup}"


def _ranked_interactions(crossed: Sequence[Shift]) -> list[tuple[Shift, Difference]]:
    found = [(shift, change) for shift in crossed for change in largest(shift.key_measures())]
    return sorted(found, key=lambda pair: -pair[1].size)


def _interactions(crossed: Sequence[Shift]) -> str:
    if not crossed:
        return ""
    if ranked := _ranked_interactions(crossed):
        shift, change = ranked[0]
        pairs = len({each.name for each, _ in ranked})
        return (
            f"{pairs} of {words.count(len({each.name for each in crossed}), 'pair')} of changes "
            f"{'interacts' if pairs == 1 else 'interact'}. The most: "
            f"{changes.full_names(crossed)[shift]} together move the {shift.label(change.metric)} "
            f"by {words.change(change)} beyond the sum of their separate effects."
        )
    judged = [change for shift in crossed for change in shift.key_measures()]
    undecided = sum(change.verdict == "undecided" for change in judged)
    if not undecided:
        return "The settings act separately: on the key measures, their effects simply add up."
    return (
        f"No two settings are shown to interact on a key measure, though {undecided:,} of "
        f"{len(judged):,} such checks need more games."
    )


def _interaction_figure(crossed: Sequence[Shift]) -> list[Figure]:
    ranked = _ranked_interactions(crossed)[:MOST_INTERACTIONS_DRAWN]
    if not ranked:
        return []
    names = changes.full_names(crossed)
    rows = [(f"{names[shift]}; {shift.label(change.metric)}", change) for shift, change in ranked]
    title = f"{ranked[0][0].name} interact most: together they are not the sum of their parts"
    return changes.size_figure("interactions", title, rows)


def _curves(cells: Sequence[Measurement], keys: Sequence[str]) -> list[Figure]:
    """For one setting that runs through numbers, the key measures against it."""
    groups = tables(cells)
    if len(keys) != 1 or len(groups) > MOST_SERIES:
        return []
    typed = [one.cell.settings[keys[0]] for one in groups[0]]
    values = [float(value) for value in typed if isinstance(value, int | float)]
    if len(set(values)) < max(3, len(typed)):
        return []
    order = sorted(range(len(values)), key=values.__getitem__)
    names = words.cell_names([group[0].cell for group in groups])
    winning = "win.seat.1" if contested(cells[0]) else "outcome.sole"
    figures = []
    for metric in ("turns.mean", winning, "score.mean", "margin.mean", "comeback"):
        if not all(metric in one for one in groups[0]):
            continue
        first, last = (groups[0][order[end]][metric] for end in (0, -1))
        what = label(metric, cells[0].cell.game)
        title = (
            f"As {keys[0]} goes from {min(values):g} to {max(values):g}, the {what} goes from "
            f"{words.plain(first)} to {words.plain(first, last.value)}"
        ) + f" ({names[0]})" * (len(groups) > 1)
        fair = []
        if metric == "win.seat.1" and len({one.cell.players for one in cells}) == 1:
            fair = [
                Mark(exactly(1 / cells[0].cell.players), x=x, series="Fair share") for x in values
            ]
        figures.append(
            line_chart(
                f"curve-{metric}",
                title,
                [
                    Mark(group[place][metric], x=values[place], series=name)
                    for name, group in zip(names, groups, strict=True)
                    for place in order
                    if metric in group[place]
                ],
                x_axis=keys[0],
                y_axis=words.capital(what),
                guides=fair,
                note="Shading is the 95% interval.",
            )
        )
    return figures


def _rankings(cells: Sequence[Measurement]) -> list[Figure]:
    groups = tables(cells)[:MOST_SERIES]
    figures = []
    for place, group in enumerate(groups, 1):
        series, key = _short_names(group)
        for metric in dict.fromkeys(metric for metric, _ in SUPERLATIVES.values()):
            for figure in ranking(series, metric, f"ranking-{metric}-{place}"):
                where = f"{_table_name(group[0])}. " * (len(groups) > 1)
                note = f"{figure.note} The ends of a ranking are partly luck."
                figures.append(replace(figure, title=where + figure.title + key, note=note))
    return figures


def _short_names(group: Sequence[Measurement]) -> tuple[Named, str]:
    """Names that fit on one line, by values alone if need be, and then the key to read them."""
    by_values = {", ".join(map(setting_text, one.cell.settings.values())): one for one in group}
    if len(by_values) < len(group) or max(len(one.cell.variant) for one in group) < 28:
        return {one.cell.variant: one for one in group}, ""
    return by_values, f". Rows give: {', '.join(group[0].cell.settings)}"


def _effect_tables(main: Sequence[Shift], settings: int) -> list[Table]:
    """The key measures in columns; of the win shares, the one that moves most."""
    names = changes.table_names(main)
    columns = {"turns.mean": "Turns", "score.mean": "Score", "margin.mean": "Margin"}
    shown = [name for name in columns if any(name in shift.differences for shift in main)]
    rows = []
    for shift in main[:MOST_TABLE_ROWS]:
        shares = [one for one in shift.key_measures() if one.metric.startswith(("win", "outcome"))]
        top = max(shares, key=lambda one: (round(one.size, 9), one.verdict != "same", one.value))
        who = "" if top.verdict != "differs" else f"{shift.label(top.metric)} "
        rows.append(
            [
                ", ".join(
                    filter(
                        None, [f"{shift.against} to {shift.name.partition('=')[2]}", names[shift]]
                    )
                ),
                *(_brief(shift.differences.get(name)) for name in shown),
                who.removeprefix("win share of ") + _brief(top),
            ]
        )
    table = Table(
        title="What each change does" + ", averaged over the other settings" * (settings > 1),
        columns=["Change", *(columns[name] for name in shown), "Wins"],
        rows=rows,
        headline=len(rows) <= MOST_TERMINAL_ROWS,
    )
    return [table] if rows else []


def _brief(change: Difference | None) -> str:
    if change is None:
        return "–"
    return words.change(change) if change.verdict == "differs" else change.verdict


def _standout_tables(standouts: Sequence[Standout]) -> list[Table]:
    rows = [
        [
            words.capital(one.superlative),
            _table_name(one.pick),
            one.pick.cell.variant,
            f"{label(one.fresh.metric, one.pick.cell.game)} {entry(one.fresh)}",
            "; ".join(tie.cell.variant for tie in one.ties) or "nothing",
        ]
        for one in standouts
    ]
    columns = ["Which is", "Played by", "Settings", "On fresh games", "Ties with"]
    return [Table(title="The combinations that stand out", columns=columns, rows=rows)] * bool(rows)


def _differing(title: str, shifts: Sequence[Shift]) -> list[Table]:
    names = changes.full_names(shifts)
    found = [(shift, change) for shift in shifts for change in largest(shift.plain_measures())]
    found.sort(key=lambda pair: -pair[1].size)
    rows = [
        [
            names[shift],
            words.capital(shift.label(change.metric)),
            words.change(change),
            change.metric,
        ]
        for shift, change in found[:MOST_TABLE_ROWS]
    ]
    note = "Largest first." + f" The first {MOST_TABLE_ROWS} are shown." * (len(found) > len(rows))
    columns = ["Change", "Measure", "Effect", "Metric"]
    return [Table(title=title, columns=columns, rows=rows, note=note)] * bool(rows)
