"""Which player `trained` stands for in a cell: shipped, kept from earlier, or trained now.

Nothing is trained until the player is needed, so that all bad input is found first.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

from simbalance.engine.model.settings import Settings
from simbalance.engine.model.strategy import Strategy
from simbalance.engine.native.cache import cache_folder
from simbalance.engine.play.program import game_program
from simbalance.errors import InputError
from simbalance.learning.appraiser import Appraiser
from simbalance.learning.player import TRAINED
from simbalance.learning.player_file import SUFFIX, PlayerFile, Unfit
from simbalance.runs.loading.catalog import (
    SHIPPED_STRATEGIES,
    UNTRAINED,
    FoundGame,
    FoundPlayer,
    FoundStrategy,
    player_from,
)
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import Contender, Contenders
from simbalance.shell import shell_command

_PART_FOR_TRAINING_ON = 4  # of the default budget
# The players that this process has met, by where they are kept. The cache may be read-only.
_MET: dict[Path, PlayerFile] = {}
_OUTDATED: set[str] = set()


@dataclass(frozen=True, eq=False)
class Order:
    """All that decides which player `trained` is. The teacher fills the cell."""

    cell: Cell
    budget: int = 0
    train_on: bool = False

    @classmethod
    def of(cls, cell: Cell, contender: Contender | None = None) -> "Order":
        parameters = contender.parameters if contender else {}
        teacher = (contender and contender.adviser) or Contenders(cell.game).make("default")
        taught = Cell(
            game=cell.game,
            settings=cell.settings,
            contenders=(teacher,) * cell.players,
            variant=cell.variant,
            lineup=teacher.label,
            seed=parameters.get("seed", 0),
            max_rounds=cell.max_rounds,
        )
        return cls(taught, parameters.get("budget", 0), cell.train_on)

    @property
    def shipped(self) -> PlayerFile | None:
        """The player that comes with the game. Another seed asks for one that owes it nothing."""
        return None if self.cell.seed else shipped_player(self.cell.game, self.cell.players)

    @cached_property
    def path(self) -> Path:
        return kept_path(self.cell, self.budget, self.shipped)

    def at_hand(self) -> PlayerFile | None:
        if self.shipped and not (self.budget or self.train_on or _needs_training(self.cell)):
            return self.shipped
        try:
            if self.path not in _MET:
                kept = PlayerFile(self.path.read_bytes())
                kept.network(self.cell.game.game)
                _MET[self.path] = kept
            _MET[self.path].check(self.cell.game.game)
        except (OSError, Unfit):
            return None
        return _MET[self.path]

    def player(self, jobs: int | None = None) -> PlayerFile:
        return self.at_hand() or self._train(jobs)

    def _train(self, jobs: int | None) -> PlayerFile:
        from simbalance.runs.trainer import train_player

        player = train_player(*self.begin(), jobs)
        keep(self.path, player)
        return player

    def begin(self) -> tuple[list[Cell], int | None]:
        """Say that it is being trained. Returns the cells and the games that it learns from."""
        cell, games, what = self.cell, self.budget, "Training a player"
        if parent := self.shipped:
            found = player_from((TRAINED, "", parent, cell.game, ()))
            heir = Contender(TRAINED, TRAINED, found, adviser=cell.contenders[0])
            cell = replace(cell, contenders=(heir,) * cell.players)
            games = games or parent.header.usual_games // _PART_FOR_TRAINING_ON
            what = "Training the shipped player on"
        variant = "" if cell.variant == "base" else f", {cell.variant}"
        name = f"{cell.game.game.title}{variant}, -p {cell.players}"
        notice(f"{what} for {name} (only the first time)")
        return [cell], games or None


def keep(path: Path, player: PlayerFile) -> None:
    from simbalance.runs.trainer import write_whole

    _MET[path] = player
    with suppress(OSError):  # without a cache, the next command trains it again
        write_whole(path, lambda file: file.write(player.content))


def kept_path(cell: Cell, budget: int, parent: PlayerFile | None = None) -> Path:
    """A game's file may be edited without losing its player. Raising its version does that."""
    found, game = cell.game, cell.game.game
    which = [game.name, "" if found.shipped else found.file or found.code, game.version]
    how = [cell.players, cell.max_rounds, cell.seed, budget, parent and parent.digest]
    parts = json.dumps([which, how, cell.settings], sort_keys=True).encode()
    return cache_folder() / "players" / f"{blake2b(parts, digest_size=16).hexdigest()}{SUFFIX}"


def shipped_player(found: FoundGame, players: int) -> PlayerFile | None:
    path = SHIPPED_STRATEGIES / found.game.name / f"{TRAINED}-{players}p{SUFFIX}"
    if not (found.shipped and path.is_file()):
        return None
    try:
        _read(path).check(found.game)
    except Unfit:
        return None
    return _read(path)


@cache
def _read(path: Path) -> PlayerFile:
    return PlayerFile(path.read_bytes())


def _needs_training(cell: Cell) -> bool:
    """Whether the game comes with a player, but not for these rules."""
    shipped = shipped_player(cell.game, cell.players)
    return shipped is not None and bool(shipped.header.curriculum.unlearned(cell.rules))


def trained_alike(cells: Sequence[Cell]) -> list[Cell]:
    """If the shipped player must be trained on for one variant, then it is for all of them."""
    if len({cell.variant for cell in cells}) == 1:
        return list(cells)
    counts = {cell.players for cell in cells if _needs_training(cell)}
    return [replace(cell, train_on=True) if cell.players in counts else cell for cell in cells]


class FoundTrained(FoundStrategy):
    """`trained` in one cell. Asking for its strategy or its code is what trains it."""

    order: Order

    def __init__(self, order: Order) -> None:
        vars(self).update(order=order, shipped=True)

    @cached_property
    def player(self) -> FoundPlayer:
        cell, content = self.order.cell, self.order.player()
        if cell.game.file and content.header.code != cell.game.code:
            _warn_of_edits(cell.game)
        dials = content.header.curriculum.levels(cell.rules)
        return player_from((TRAINED, "", content, cell.game, dials))

    @property
    def strategy(self) -> Strategy:
        return self.player.strategy

    @property
    def code(self) -> str:
        return self.player.code

    @property
    def learned(self) -> bool:
        return True

    def note(self, rules: Settings) -> str:
        return self.player.note(rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.player.__reduce__()


def _warn_of_edits(game: FoundGame) -> None:
    if game.code not in _OUTDATED:
        _OUTDATED.add(game.code)
        notice(
            f"{game.typed} has changed since its player was trained. If the rules have, raise "
            "`version` in its Game(...), and `trained` learns them anew."
        )


def fitted(cell: Cell) -> tuple[Contender, ...]:
    """The cell's contenders, with each learned one made to suit its rules and player count."""
    made = {id(contender): contender for contender in cell.contenders}
    made = {key: _fitted(contender, cell) for key, contender in made.items()}
    return tuple(made[id(contender)] for contender in cell.contenders)


def _fitted(contender: Contender, cell: Cell) -> Contender:
    found = contender.found
    if found is UNTRAINED or isinstance(found, FoundTrained):
        return replace(contender, found=FoundTrained(Order.of(cell, contender)))
    if not isinstance(found, FoundPlayer):
        return contender
    for key in ("seed", "budget"):
        if contender.parameters.get(key) and contender.name != TRAINED:
            raise InputError(
                f"{contender.name} is trained already, so it takes no {key}. Leave that out, or "
                f"give --{key} to `simbalance train`."
            )
    return replace(contender, found=found.at(cell.rules, cell.players))


def train_players(cells: Sequence[Cell], jobs: int | None, scheduler: str | None = None) -> None:
    """Train all that these cells lack: on so many cores, or side by side on a cluster."""
    found = (contender.found for cell in cells for contender in cell.contenders)
    orders = [each.order for each in found if isinstance(each, FoundTrained)]
    lacking = list({order.path: order for order in orders if not order.at_hand()}.values())
    if scheduler and lacking:
        from simbalance.runs.trainer import train_on_cluster

        for place, player in train_on_cluster([order.begin() for order in lacking], scheduler):
            keep(lacking[place].path, player)
    for order in lacking:
        order.player(jobs)


def at_hand(cell: Cell) -> bool:
    """Whether `trained` can play the cell's rules without any training, whoever is seated."""
    return Order.of(cell).at_hand() is not None


def untrained(cell: Cell) -> list[str]:
    """The labels of those at the table that would have to be trained first."""
    waiting = [
        contender.label
        for contender in cell.contenders
        if isinstance(contender.found, FoundTrained) and not contender.found.order.at_hand()
    ]
    return list(dict.fromkeys(waiting))


def without_training(cell: Cell) -> Cell:
    """The cell with each `trained` settled as the shipped player, which every machine has.

    Under rules that it has not learned, it plays as it is, and `misfit` says so.
    """
    settled = {}
    for contender in cell.contenders:
        if isinstance(contender.found, FoundTrained):
            order = contender.found.order
            player = None if order.budget else order.shipped
            if player is None:
                train = shell_command(["simbalance", "train", cell.game.typed])
                raise InputError(
                    f"{contender.label} has no shipped player here, and this command trains "
                    f"none. Run `{train} -p {cell.players} -o player{SUFFIX}`, and name that file "
                    "as the strategy."
                )
            found = player_from((TRAINED, "", player, cell.game, ()))
            settled[id(contender)] = replace(contender, found=found)
    return replace(cell, contenders=tuple(settled.get(id(c), c) for c in cell.contenders))


def player_of(cell: Cell, train: bool = False) -> FoundPlayer | None:
    """The first learned player at the table, or else `trained` if it is at hand or may be made."""
    seated = [contender.found for contender in cell.contenders if contender.found.learned]
    found = seated[0] if seated else FoundTrained(Order.of(cell))
    if isinstance(found, FoundTrained):
        return found.player if train or found.order.at_hand() else None
    assert isinstance(found, FoundPlayer)
    return found


def appraiser_for(cell: Cell, train: bool = False) -> Appraiser | None:
    """It judges the cell's positions as `player_of` does."""
    found = player_of(cell, train)
    if found is None:
        return None
    program = game_program(cell.game.game, True, notice, cell.strategies)
    return Appraiser(found.network, program, notice)


def misfit(player: PlayerFile, cell: Cell) -> str | None:
    """Why the player does not fit the cell's rules, in words that follow its name."""
    try:
        player.check(cell.game.game)
    except Unfit as problem:
        return str(problem)
    if player.header.players != cell.players:
        return f"learned the game for {player.header.players} players, not for {cell.players}"
    if unlearned := player.header.curriculum.unlearned(cell.rules):
        return f"learned the game with other values of {', '.join(unlearned)}"
    return None
