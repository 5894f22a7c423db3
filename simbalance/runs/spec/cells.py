"""A cell: one variant at one player count with one line-up, and all that it takes to play it."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from simbalance.engine.model.seating import Seating
from simbalance.engine.model.settings import Settings
from simbalance.engine.model.strategy import Strategy
from simbalance.engine.play.crosscheck import cross_checked
from simbalance.engine.play.program import Notify, game_program, quiet
from simbalance.engine.play.table import Table
from simbalance.runs.loading.catalog import FoundGame
from simbalance.runs.spec.lineups import Contender


@dataclass(frozen=True, eq=False, kw_only=True)
class Cell:
    """It can be pickled, with the user's files inside, and played on any machine."""

    game: FoundGame
    settings: dict[str, Any]  # every setting, as plain data
    contenders: tuple[Contender, ...]  # one for each place at the table
    variant: str = "base"
    lineup: str
    varied: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    fixed_seats: bool = False
    max_rounds: int = 1_000
    checkpoints: bool = False
    first_block: int = 0  # to play on luck that another cell has not used
    repeats: dict[str, int] = field(default_factory=dict)  # see `Table.repeats`
    lot_share: float | None = None  # see `Table.lot_share`
    train_on: bool = False  # whether `trained` trains on even where the shipped player fits

    def __post_init__(self) -> None:
        if any(contender.found.learned for contender in self.contenders):
            from simbalance.runs.trained import fitted

            object.__setattr__(self, "contenders", fitted(self))

    def __getstate__(self) -> dict[str, Any]:
        """A varied value may be a path, which a worker on another system could not unpickle."""
        varied = {k: str(v) if isinstance(v, PurePath) else v for k, v in self.varied.items()}
        return vars(self) | {"varied": varied}

    @property
    def players(self) -> int:
        return len(self.contenders)

    @property
    def strategies(self) -> tuple[Strategy, ...]:
        return tuple(dict.fromkeys(contender.found.strategy for contender in self.contenders))

    @property
    def rules(self) -> Settings:
        return self.game.game.settings.model_validate(self.settings)

    @property
    def seating(self) -> Seating:
        labels = tuple(contender.label for contender in self.contenders)
        return self.game.game.seating(self.rules, labels, self.fixed_seats)

    def table(
        self, compiled: bool = True, notify: Notify = quiet, may_draft: bool = False
    ) -> Table:
        """The cell made ready to play. This is what compiles, if the cache lacks the code.

        A draft is ready several times sooner than optimised code, and plays more slowly.
        """
        return cross_checked(self.untried_table(compiled, notify, may_draft))

    def untried_table(
        self, compiled: bool = True, notify: Notify = quiet, may_draft: bool = False
    ) -> Table:
        """With all that compiles compiled, whether or not it agrees with Python."""
        program = game_program(self.game.game, compiled, notify, self.strategies, may_draft)
        return Table(
            program,
            self.rules,
            tuple(contender.entrant(program, notify) for contender in self.contenders),
            self.seed,
            self.fixed_seats,
            self.max_rounds,
            self.checkpoints,
            self.repeats,
            self.lot_share,
        )
