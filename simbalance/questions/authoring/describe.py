"""`describe`: what games there are; for one game, its settings, strategies, columns and metrics."""

from typing import Any

from simbalance.questions.common.options import Target
from simbalance.questions.common.result import Answer, Result
from simbalance.reporting.document import Document, Table
from simbalance.runs.loading.catalog import find_game, game_names
from simbalance.runs.loading.description import description_of, summary_of
from simbalance.runs.spec.parsing import typed
from simbalance.stats.metrics import METRIC_HELP

_LONGEST_DEFAULT = 40


def describe(game: Target = None) -> Result:
    """List the games or, for one game, all that can be set and measured. See `.to_json()`."""
    if game is None:
        games = [summary_of(find_game(name)) for name in game_names()]
        return Result(None, Answer(_catalogue(games), {"games": games}))
    facts = description_of(find_game(game)) | {"metrics": METRIC_HELP}
    return Result(None, Answer(_manual(facts), facts))


def _table(title: str, columns: list[str], rows: list[list[str]]) -> Table:
    return Table(title=title, columns=columns, rows=rows, headline=True)


def _players(counts: list[int]) -> str:
    unbroken = len(counts) > 2 and counts == list(range(counts[0], counts[-1] + 1))
    return f"{counts[0]} to {counts[-1]}" if unbroken else " or ".join(map(str, counts))


def _default(value: Any) -> str:
    text = typed(value)
    if isinstance(value, list) and (len(text) > _LONGEST_DEFAULT or "{" in text):
        return f"({len(value)} items)"
    if isinstance(value, dict):
        return "(see --json)"
    return "" if value is None else text


def _catalogue(games: list[dict[str, Any]]) -> Document:
    rows = [[game["name"], _players(game["players"]), game["summary"]] for game in games]
    return Document(
        title="simbalance",
        remarks=[
            "`simbalance describe GAME` lists a game's settings, strategies, columns and metrics.",
            "`simbalance new game NAME` starts a game of your own.",
        ],
        basis=[],
        tables=[_table("Games", ["Name", "Players", "What it is"], rows)],
    )


def _setting_row(setting: dict[str, Any]) -> list[str]:
    meaning = f"{setting['description']} ({setting['takes']})"
    return [setting["name"], _default(setting["default"]), meaning]


def _strategy_row(strategy: dict[str, Any]) -> list[str]:
    values = [f"{given['name']}={_default(given['default'])}" for given in strategy["parameters"]]
    return [strategy["name"], f"{strategy['summary']} {', '.join(values)}".strip()]


def _manual(game: dict[str, Any]) -> Document:
    settings = list(map(_setting_row, game["settings"]))
    strategies = list(map(_strategy_row, game["strategies"]))
    tables = [
        _table("Settings, for --set KEY=VALUE", ["Key", "Default", "Meaning"], settings),
        _table("Strategies, for -s NAME:key=value", ["Name", "Play and parameters"], strategies),
        *(
            _table(f"Columns of {name}", ["Column", "Meaning"], [*map(list, columns.items())])
            for name, columns in game["columns"].items()
        ),
        _table("Metrics", ["Name", "Meaning"], [*map(list, game["metrics"].items())]),
    ]
    options = ", ".join(game["options"])
    return Document(
        title=game["title"],
        remarks=[
            f"{game['summary'].rstrip('.') or game['title']}, for {_players(game['players'])} "
            f"players (usually {game['usual_players']}).",
            game["caveat"],
            f"Roles: {', '.join(game['roles'])}." if game["roles"] else "",
        ],
        basis=[
            "Every strategy also takes mistakes=SHARE"
            + (f", and never= or always= one of: {options}." if options else "."),
            f"Rules version {game['version']}; {game['games']:,} games unless -n says otherwise.",
        ],
        tables=[table for table in tables if table.rows],
    )
