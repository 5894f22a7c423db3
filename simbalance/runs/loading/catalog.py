"""Finding games and strategies: by name, in a file, or as objects from a script."""

import ast
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any
from uuid import UUID, uuid4

from simbalance.engine import sources
from simbalance.engine.fingerprint import Fingerprint
from simbalance.engine.model.game import Game
from simbalance.engine.model.records import Record
from simbalance.engine.model.settings import Settings
from simbalance.engine.model.strategy import KINDS, Strategy
from simbalance.engine.play.program import functions_of, game_code, strategy_code
from simbalance.errors import InputError, RunError, suggest
from simbalance.learning.facts import Dials
from simbalance.learning.network import LoadedNetwork
from simbalance.learning.player import TRAINED, learned_strategy
from simbalance.learning.player_file import SUFFIX, PlayerFile, Unfit
from simbalance.runs.inputs import note_input
from simbalance.runs.loading.modules import Source, loading, shown
from simbalance.shell import shell_command

_PACKAGE = Path(__file__).resolve().parents[2]
# In a wheel the strategies lie inside the package; in a checkout, beside it.
SHIPPED_STRATEGIES = next(
    folder
    for folder in (_PACKAGE / "strategies", _PACKAGE.parent / "strategies")
    if folder.is_dir()
)
_TEXTS = "source texts"
# What a strategy takes besides its own parameters.
GENERAL_PARAMETERS = ("mistakes", "never", "always")


@dataclass(frozen=True, eq=False)
class FoundGame:
    """A game and where it came from. `heuristic` is a strategy defined in the game's own file."""

    game: Game[Any]
    source: Source | None = None
    shipped: bool = False
    heuristic: Strategy | None = None
    _loading: UUID = field(default_factory=uuid4)

    @property
    def code(self) -> str:
        return game_code(self.game)

    @property
    def file(self) -> str:
        return str(self.source.path) if self.source else ""

    @property
    def typed(self) -> str:
        """What the user types for it."""
        return shown(self.file) if self.file else self.game.name

    @property
    def describe_command(self) -> str:
        return shell_command(["simbalance", "describe", self.typed])

    def __reduce__(self) -> tuple[Any, ...]:
        origin = self.game.name if self.shipped else self.source or _arguments(self.game)
        return _revive, (_game_from, origin, self.code, self._loading)


@dataclass(frozen=True, eq=False)
class FoundStrategy:
    strategy: Strategy
    source: Source | None = None
    shipped: bool = False
    _loading: UUID = field(default_factory=uuid4)

    @property
    def code(self) -> str:
        return strategy_code(self.strategy)

    @property
    def file(self) -> str:
        """Empty for a shipped strategy, and for a function from a script."""
        return str(self.source.path) if self.source and not self.shipped else ""

    @property
    def learned(self) -> bool:
        """Whether it is a learned player, which each cell fits to its rules and player count."""
        return self is UNTRAINED

    def note(self, rules: Settings) -> str:
        """What a report should say of it, in words that follow its label."""
        return ""

    def __reduce__(self) -> tuple[Any, ...]:
        if self.shipped and self.source:
            origin: object = self.source.path.relative_to(SHIPPED_STRATEGIES).as_posix()
        else:
            origin = self.source or _arguments(self.strategy)
        return _revive, (_strategy_from, origin, self.code, self._loading)


# What the name `trained` finds. A cell puts the player for its rules in its place.
UNTRAINED = FoundStrategy(learned_strategy(TRAINED, None, asks_default=True), shipped=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class FoundPlayer(FoundStrategy):
    """A learned player. Its code's digest covers its weights, which travel with it to workers."""

    path: str
    content: PlayerFile
    game: FoundGame
    network: LoadedNetwork

    @cached_property
    def code(self) -> str:
        return Fingerprint(strategy_code(self.strategy), self.content.digest).digest

    @property
    def file(self) -> str:
        return self.path

    @property
    def learned(self) -> bool:
        return True

    def note(self, rules: Settings) -> str:
        header = self.content.header
        note = f"learned from {header.games:,} games"
        if unlearned := header.curriculum.unlearned(rules):
            note += f", but with other values of {', '.join(unlearned)}"
        if self.game.file and header.code != self.game.code:
            note += f", before {Path(self.game.file).name} last changed"
        return note

    def at(self, rules: Settings, players: int) -> "FoundPlayer":
        header = self.content.header
        if players != header.players:
            command = shell_command(["simbalance", "train", self.game.typed, "-p", str(players)])
            raise InputError(
                f"{shown(self.path)} learned the game for {header.players} players, not for "
                f"{players}. Play it with -p {header.players}, or make another with `{command}`."
            )
        dials = header.curriculum.levels(rules)
        if dials == self.network.dials:
            return self
        return player_from((self.strategy.name, self.path, self.content, self.game, dials))

    def __reduce__(self) -> tuple[Any, ...]:
        origin = (self.strategy.name, self.path, self.content, self.game, self.network.dials)
        return _revive, (player_from, origin, self.code, self._loading)


def _arguments(thing: Game[Any] | Strategy) -> dict[str, Any]:
    """What makes a script's game or strategy again, with the texts that the compiler reads."""
    given = {field.name: getattr(thing, field.name) for field in fields(thing) if field.init}
    return given | {_TEXTS: sources.texts_of(functions_of(thing))}


def _without_texts(arguments: dict[str, Any]) -> dict[str, Any]:
    for file, text in arguments.get(_TEXTS, ()):
        sources.remember(file, text)
    return {name: value for name, value in arguments.items() if name != _TEXTS}


_REVIVED: dict[UUID, Any] = {}


def _revive(build: Callable[[Any], Any], origin: object, code: str, key: UUID) -> Any:
    """On a worker: load a game or strategy once for each time that the client did, and check it."""
    if key not in _REVIVED:
        found = build(origin)
        if found.code != code and not isinstance(origin, dict):
            where = origin.path if isinstance(origin, Source) else origin
            raise RunError(
                f"A worker loaded other code or data than this machine did from {where}."
                " Files that it reads must be the same everywhere; better, make them settings."
            )
        _REVIVED[key] = found
    return _REVIVED[key]


def _game_from(origin: str | Source | dict[str, Any]) -> FoundGame:
    if isinstance(origin, dict):
        return FoundGame(Game(**_without_texts(origin)))
    if isinstance(origin, str):
        return FoundGame(import_module(_shipped_games()[origin]).GAME, shipped=True)
    with loading(origin) as module:
        games = [each for each in vars(module).values() if isinstance(each, Game)]
        game = vars(module).get("GAME", games[0] if len(games) == 1 else None)
        if not isinstance(game, Game):
            raise InputError(
                "it defines no GAME = Game(...). `simbalance new game NAME` writes a working file."
            )
        has_heuristic = any(kind in vars(module) for kind in KINDS)
        heuristic = _strategy_in(module, "default") if has_heuristic else None
        return FoundGame(game, origin, heuristic=heuristic)


def _strategy_from(origin: str | Source | dict[str, Any]) -> FoundStrategy:
    if isinstance(origin, dict):
        return FoundStrategy(Strategy(**_without_texts(origin)))
    if isinstance(origin, str):
        return _shipped_strategy(SHIPPED_STRATEGIES / origin)
    with loading(origin) as module:
        return FoundStrategy(_strategy_in(module, origin.path.stem), origin)


@lru_cache(64)
def player_from(origin: tuple[str, str, PlayerFile, FoundGame, Dials]) -> FoundPlayer:
    name, path, content, game, dials = origin
    try:
        network = content.network(game.game, dials)
    except Unfit as problem:
        command = shell_command(["simbalance", "train", game.typed])
        raise InputError(f"{shown(path)} {problem}. Make another with `{command}`.") from None
    strategy = learned_strategy(name, network, content.header.style.trust > 0)
    return FoundPlayer(strategy, path=path, content=content, game=game, network=network)


def _player_in(path: Path, game: FoundGame) -> FoundPlayer:
    try:
        content = PlayerFile(path.read_bytes())
    except OSError as error:
        raise InputError(f"{shown(path)} cannot be read ({error.strerror}).") from None
    return player_from((path.stem, str(path), content, game, ()))


@cache
def _shipped_strategy(path: Path) -> FoundStrategy:
    found = _strategy_from(Source(path))
    return FoundStrategy(found.strategy, found.source, shipped=True)


def forget_shipped_strategies() -> None:
    """In a checkout, they can be edited like any others."""
    _shipped_strategy.cache_clear()


@cache
def _shipped_games() -> dict[str, str]:
    """The module of each game: a package in `games`, or a file in `games/classic`."""
    games = _PACKAGE / "games"
    packages = [each.name for each in pkgutil.iter_modules([str(games)]) if each.name != "classic"]
    classics = [each.name for each in pkgutil.iter_modules([str(games / "classic")])]
    return {name: f"simbalance.games.{name}" for name in packages} | {
        name: f"simbalance.games.classic.{name}" for name in classics if name[0] != "_"
    }


def game_names() -> list[str]:
    return list(_shipped_games())


def find_game(game: str | Path | Game[Any]) -> FoundGame:
    if isinstance(game, Game):
        return FoundGame(replace(game))  # so that its code is digested as it stands now
    if not isinstance(game, str | Path):
        raise InputError(f"A game is a name, a .py file or a Game, not {game!r}.")
    if is_code_file(game):
        return _game_from(Source(_existing(Path(game))))
    name = "_".join(str(game).casefold().replace("-", " ").split())
    if name not in _shipped_games():
        local = [path.name for path in Path().glob("*.py") if path.stem.casefold() == name]
        raise InputError(
            f'There is no game "{game}". {suggest(str(game), local or game_names())} '
            "`simbalance describe` lists the games; your own is a .py file."
        )
    return _game_from(name)


def is_code_file(name: str | Path) -> bool:
    return str(name).casefold().endswith(".py")


def is_player_file(name: str | Path) -> bool:
    return str(name).casefold().endswith(SUFFIX)


def is_strategy_file(name: str | Path) -> bool:
    return is_code_file(name) or is_player_file(name)


def _existing(path: Path) -> Path:
    path = path.expanduser().resolve()
    note_input(path)
    if not path.is_file():
        beside = [each.name for each in path.parent.glob(f"*{path.suffix.casefold()}")]
        nearest = f" {suggest(path.name, beside)}" if beside else " Check the path."
        raise InputError(f"There is no file {shown(path)}.{nearest}")
    return path


def strategy_files(game: FoundGame, *homes: Path) -> dict[str, Path]:
    """Every strategy that has a name. The user's `strategies` folders hide the shipped ones."""

    def listed(folder: Path) -> dict[str, Path]:
        files = sorted(folder.glob("*.py"))
        return {path.stem: path.resolve() for path in files if path.name[0] not in "_."}

    own = listed(SHIPPED_STRATEGIES / game.game.name)
    found = listed(SHIPPED_STRATEGIES / "general") | own
    beside_game = [game.source.path.parent] if game.source else []
    for home in [Path.cwd(), *beside_game, *homes]:
        loose = listed(home / "strategies")
        if game.shipped:
            loose.pop("default", None)  # it was written for a game of the user's own
        found |= loose | listed(home / "strategies" / game.game.name)
    return found


def strategy_summaries(game: FoundGame) -> dict[str, str]:
    """The first line of each strategy's docstring, without running its file."""
    summaries = {}
    for name, path in strategy_files(game).items():
        try:
            text = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        except (SyntaxError, ValueError, OSError):
            text = "(this file cannot be read)"
        summaries[name] = text.partition("\n")[0]
    return summaries


def find_strategy(
    name: str | Path | Callable[..., Any], game: FoundGame, *homes: Path
) -> FoundStrategy:
    """`default` is the game's own heuristic, or else `greedy`."""
    if callable(name):
        return FoundStrategy(_strategy_of_function(name))
    beside_game = (game.source.path.parent,) if game.source else ()
    if is_player_file(name):
        return _player_in(_existing(Path(name)), game)
    if is_code_file(name):
        return _strategy_from(Source(_existing(Path(name)), beside_game))
    if str(name).casefold() == "default" and game.heuristic:
        return FoundStrategy(game.heuristic, game.source)
    files = {key.casefold(): path for key, path in strategy_files(game, *homes).items()}
    files.setdefault("default", SHIPPED_STRATEGIES / "general" / "greedy.py")
    if (path := files.get(str(name).casefold())) is None:
        if str(name).casefold() == TRAINED:
            return UNTRAINED
        local = [each.name for each in Path().glob("*.py") if each.stem == name]
        nearest = suggest(str(name), local or [*files, TRAINED])
        raise InputError(
            f'{game.game.name} has no strategy "{name}". {nearest} '
            f"`{game.describe_command}` lists them."
        )
    if is_shipped(path):
        return _shipped_strategy(path)
    return _strategy_from(Source(path, beside_game))


def is_shipped(strategy: Path) -> bool:
    return strategy.is_relative_to(SHIPPED_STRATEGIES)


def _strategy_in(module: ModuleType, name: str) -> Strategy:
    members = vars(module)
    kinds = [kind for kind in KINDS if callable(members.get(kind))]
    own = [kind for kind in kinds if getattr(members[kind], "__globals__", None) is members]
    if len(own or kinds) != 1:
        raise InputError(
            f"a strategy defines exactly one of {', '.join(KINDS)}. "
            "`simbalance new strategy NAME --game GAME` writes a working file."
        )
    kind = (own or kinds)[0]
    summary = (module.__doc__ or "").strip().partition("\n")[0]
    return _strategy(name, kind, members[kind], members, summary)


def _strategy_of_function(function: Callable[..., Any]) -> Strategy:
    """Its kind shows in its arguments. Its parameters and memory are named beside it."""
    name = getattr(function, "__name__", type(function).__name__)
    arguments = [
        each.name
        for each in inspect.signature(function).parameters.values()
        if each.default is each.empty
    ]
    kind = "score_position" if len(arguments) == 2 else "choose"
    kind = "score_move" if arguments[1:2] == ["move"] else kind
    members = function.__globals__ if isinstance(function, FunctionType) else {}
    return _strategy(name, name if name in KINDS else kind, function, members, "")


def _strategy(
    name: str, kind: str, function: Callable[..., Any], members: dict[str, Any], summary: str
) -> Strategy:
    parameters, memory = members.get("Parameters", Settings), members.get("Memory")
    if not (isinstance(parameters, type) and issubclass(parameters, Settings)):
        raise InputError("`Parameters` must be a class that extends Settings.")
    if memory is not None and not (isinstance(memory, type) and issubclass(memory, Record)):
        raise InputError("`Memory` must be a class that extends Record.")
    for taken in set(GENERAL_PARAMETERS) & set(parameters.model_fields):
        raise InputError(f'every strategy has a parameter "{taken}" already. Rename yours.')
    consults = members.get("consults_default")
    return Strategy(name, kind, function, parameters, memory, summary, consults)
