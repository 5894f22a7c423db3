"""What findings rest on, and how to see the games behind them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simbalance.reporting import words
from simbalance.reporting.document import Replay
from simbalance.reporting.finding import Scope
from simbalance.reporting.labels import has_meaning
from simbalance.reporting.places import Places
from simbalance.shell import shell_command
from simbalance.stats.estimates import Measurement
from simbalance.stats.rows import CellRows, GameFacts

INTERVALS = (
    "A range in brackets is a 95% interval: it allows for the luck of the games played. "
    "Sentences leave it out where it is narrow."
)


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Where the rows came from."""

    seed: int
    command: str = ""
    """The shell command that reproduces the report."""
    notes: Sequence[str] = ()
    """Further sentences for the basis, such as the settings that were changed."""
    strategy_notes: Sequence[str] = ()
    """Sentences on the players, such as what `default` stands for."""


def basis(
    cells: Sequence[CellRows],
    source: Provenance,
    *,
    players: str = "",
    pace: bool = True,
    pace_first: bool = False,
    intervals: str = INTERVALS,
) -> list[str]:
    """The games, the variants, the assumed rules, the players and the pace, as sentences."""
    games = [cell.game for cell in cells]
    who = ["The game has no decisions, so nothing here depends on who plays."]
    # A page shows the first line under its title, so that line has what no reader may miss.
    warnings = caveats(games)
    if any(cell.has_choices for cell in cells):
        who = [players or _players(cells), *source.strategy_notes]
        warnings.insert(0, "The players are programs, and people may play otherwise.")
    paces = list(
        dict.fromkeys(
            f"Minutes assume {words.pace(game)}. {game.pace_basis}"
            for game in games
            if pace and not game.fit
        )
    )
    if pace_first:
        warnings, paces = [*warnings, *paces], []
    return [
        " ".join([f"{_played(cells)}; seed {source.seed}.", *warnings]),
        *variants(cells),
        *source.notes,
        *who,
        *paces,
        intervals,
    ]


def _played(cells: Sequence[CellRows]) -> str:
    titles = words.listed(dict.fromkeys(cell.game.title for cell in cells))
    *fewer, most = sorted({cell.players for cell in cells})
    counts = words.listed([*map(str, fewer), words.count(most, "player")], most=16)
    text = f"{words.count(sum(cell.games for cell in cells), 'game')} of {titles} for {counts}"
    if len(cells) == 1:
        return text
    sizes = sorted({cell.games for cell in cells})
    size = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
    return f"{text}, {size} for each of {len(cells):,} set-ups"


def variants(cells: Sequence[CellRows]) -> list[str]:
    sets = {cell.variant: ", ".join(cell.sets) for cell in cells if cell.sets}
    told = "; ".join(f"{variant} sets {settings}" for variant, settings in sets.items())
    return [f"Variants: {told}."] if told else []


def caveats(games: Iterable[GameFacts]) -> list[str]:
    """Variants may each add to a common caveat, whose sentences are then said once."""
    return [text] if (text := words.said_once(game.caveat for game in games)) else []


def _players(cells: Sequence[CellRows]) -> str:
    joint = " against " if cells[0].contested else " with "
    text = f"Strategies: {'; '.join(dict.fromkeys(joint.join(cell.labels) for cell in cells))}"
    mixed = [cell for cell in cells if len(cell.labels) > 1 and cell.contested]
    if mixed:
        text += ", in fixed seats" if mixed[0].fixed_seats else ", taking the seats in turn"
    return f"{text}."


_EXTREMES = {
    "turns.max": "The longest game: {value} turns",
    "turns.min": "The shortest game: {value} turns",
    "score.max": "The highest {score}: {value}",
    "margin.max": "The widest winning margin: {value}",
    "max_deficit.max": "The biggest comeback: from {value} behind",
}


def extreme_games(cells: Sequence[Measurement], metrics: Iterable[str] = _EXTREMES) -> list[Replay]:
    """The most extreme games of all the cells, each with its replay command."""
    places = Places(Scope.of(measured.cell) for measured in cells)
    replays = []
    for metric in metrics:
        values = {
            measured: measured[metric]
            for measured in cells
            if metric in measured and measured.cell.folder and has_meaning(metric, measured.cell)
        }
        pick = min if metric == "turns.min" else max
        found = pick(values, key=lambda measured: values[measured].value, default=None)
        if found is None or not values[found].value:
            continue
        value, score = words.number(values[found].value), found.cell.game.score_name
        what = _EXTREMES[metric].format(value=value, score=score)
        if values[found].capped:
            what += ", stopped unfinished"
        if place := places.name(Scope.of(found.cell)):
            what += f" ({place})"
        command = ["simbalance", "replay", found.cell.folder, str(found.game_id(metric))]
        replays.append(Replay(f"{what}.", shell_command(command)))
    return replays
