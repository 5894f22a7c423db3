"""What findings rest on, and how to see the games behind them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simbalance.reporting import words
from simbalance.reporting.document import Replay
from simbalance.shell import shell_command
from simbalance.stats.estimates import Measurement
from simbalance.stats.rows import CellRows, GameFacts

INTERVALS = (
    "Ranges in brackets are 95% intervals: they allow for the luck of the games played, "
    "not for how people play."
)


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Where the rows came from."""

    seed: int
    command: str = ""
    """The shell command that reproduces the report."""
    notes: Sequence[str] = ()
    """Further sentences for the basis: changed settings, or what `default` stands for."""


def basis(cells: Sequence[CellRows], source: Provenance, *, players: str = "") -> list[str]:
    """The games, the players, the assumed rules and the pace, as sentences."""
    games = [cell.game for cell in cells]
    total, sizes = sum(cell.games for cell in cells), {cell.games for cell in cells}
    titles = words.listed(dict.fromkeys(game.title for game in games))
    played = f"{words.count(total, 'game')} of {titles}"
    if len(cells) == 1:
        played += f" for {words.count(cells[0].players, 'player')}"
    elif len(sizes) == 1:
        played += f", {cells[0].games:,} for each of {len(cells):,} set-ups"
    else:
        played += f", {min(sizes):,} to {max(sizes):,} for each of {len(cells):,} set-ups"
    paces = (
        f"Minutes assume {words.count(game.seconds_per_turn, 'second')} a turn. {game.pace_basis}"
        for game in games
    )
    return [
        f"{played}; seed {source.seed}.",
        *caveats(games),
        players or _players(cells),
        *source.notes,
        *dict.fromkeys(paces),
        INTERVALS,
    ]


def caveats(games: Iterable[GameFacts]) -> list[str]:
    """Variants may each add to a common caveat, whose sentences are then said once."""
    sentences = (each for game in games for each in re.split(r"(?<=\.) (?=[A-Z])", game.caveat))
    return [text] if (text := " ".join(filter(None, dict.fromkeys(sentences)))) else []


def _players(cells: Sequence[CellRows]) -> str:
    tables = dict.fromkeys(" against ".join(cell.labels) for cell in cells)
    text = f"Played by {'; by '.join(tables)}"
    mixed = [cell for cell in cells if len(cell.labels) > 1]
    if mixed:
        text += ", in fixed seats" if mixed[0].fixed_seats else ", taking the seats in turn"
    return f"{text}. Other players may give other results."


_EXTREMES = (
    ("turns.max", max, "The longest game: {} turns"),
    ("turns.min", min, "The shortest game: {} turns"),
    ("score.max", max, "The highest score: {}"),
    ("margin.max", max, "The widest winning margin: {}"),
    ("max_deficit.max", max, "The biggest comeback: from {} behind"),
)


def extreme_games(cells: Sequence[Measurement]) -> list[Replay]:
    """The most extreme games of all the cells, each with its replay command."""
    names = dict(zip(cells, words.cell_names([one.cell for one in cells]), strict=True))
    replays = []
    for metric, best, wording in _EXTREMES:
        values = {one: one[metric].value for one in cells if metric in one and one.cell.folder}
        if not values or not values[found := best(values, key=values.__getitem__)]:
            continue
        what = wording.format(words.number(values[found]))
        what += ", stopped unfinished" if found[metric].capped else ""
        what += f" ({names[found]})." if len(cells) > 1 else "."
        command = ["simbalance", "replay", found.cell.folder, str(found.game_id(metric))]
        replays.append(Replay(what, shell_command(command)))
    return replays
