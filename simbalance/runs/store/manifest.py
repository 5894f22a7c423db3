"""`manifest.json`: all that is needed to read a results folder, without running any of its code."""

import json
import platform
from collections.abc import Sequence
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from simbalance.errors import InputError
from simbalance.version import FORMAT, __version__

if TYPE_CHECKING:
    from simbalance.engine.model.settings import Settings
    from simbalance.runs.spec.cells import Cell
    from simbalance.runs.spec.lineups import Contender

MANIFEST = "manifest.json"
# The fields of a cell's record that follow from playing it, rather than decide what is played.
FOUND_IN_PLAY = ("blocks", "teams", "role_teams")
_START_AFRESH = "Run again with a new --out, or with --overwrite if it was a results folder."


class GameRecord(BaseModel):
    name: str
    title: str
    file: str = ""
    """Empty for a shipped game, or one from a script."""
    version: int
    code: str
    caveat: str = ""
    cooperative: bool = False
    has_teams: bool = False
    """Whether the game has a `team` function."""
    score_name: str = "score"
    score_matters: bool = True
    seconds_per_turn: float
    seconds_per_decision: float = 0.0
    setup_minutes: float = 0.0
    pace_basis: str
    whole_scores: bool = True
    game_counters: dict[str, str] = {}
    """Each column of the game's own, with its description."""
    seat_counters: dict[str, str] = {}
    yes_or_no_counters: list[str] = []


class StrategyRecord(BaseModel):
    label: str
    name: str
    """As it was asked for, such as `default`."""
    played_by: str
    """What that stood for, such as `greedy`."""
    file: str = ""
    code: str
    parameters: dict[str, Any] = {}
    mistakes: float = 0.0
    never: str | None = None
    always: str | None = None
    adviser: "StrategyRecord | None" = None
    note: str = ""
    """Of a learned player: what it learned from."""


class CellRecord(BaseModel):
    """A `Cell` as plain data. `blocks` counts those that were played to the end of a command."""

    variant: str
    players: int = Field(ge=1)
    lineup: str
    varied: dict[str, Any] = {}
    game: GameRecord
    settings: dict[str, Any]
    changed_settings: list[str] = []
    """The settings that differ from the game's defaults."""
    changed_rows: dict[str, list[str]] = {}
    """For those that are tables, what differs, as in `cards.Hut.cost=3`."""
    strategies: list[StrategyRecord]
    roles: list[str] = []
    roles_pinned: bool = False
    teams: list[int] | None = None
    """Each seat's team, if the game has teams and a sample of games all end with the same."""
    role_teams: dict[str, int] | None = None
    """Likewise each role's team. The runner fills in both, as the sample needs compiled rules."""
    seed: int
    fixed_seats: bool = False
    max_rounds: int
    checkpoints: bool = False
    first_block: int = 0
    repeats: dict[str, int] = {}
    lot_share: float | None = None
    """If given, the run has the table `offers`. This share of them was decided by lot."""
    train_on: bool = False
    derived_values: str = ""
    """A digest of what the settings and the parameters work out."""
    block_size: int = Field(ge=1)
    blocks: int = Field(default=0, ge=0)


class Calibration(BaseModel):
    """How a trained player's outputs become chances of winning: see `tracing.calibration`."""

    model_config = ConfigDict(allow_inf_nan=False)

    games: int
    turns: float = Field(gt=0)
    weights: list[list[float]]
    seats: list[list[float]]
    strategies: dict[str, list[float]]
    total: float = Field(ge=0)
    power: float = Field(gt=0, le=2)
    boldness: float = Field(default=0.0, ge=-1, le=1)


class JudgeRecord(BaseModel):
    """The trained player that gave a cell's chances of winning."""

    name: str
    code: str
    fit: Calibration


class TraceRecord(BaseModel):
    """What a traced table, such as `moves`, holds of one cell."""

    games: int = Field(default=0, ge=0)
    has_luck: bool = True
    judge: JudgeRecord | None = None
    forks: int = 0
    luck: list[FiniteFloat] = []
    """What so many `tracing.forks` found."""


class Manifest(BaseModel):
    format: int = FORMAT
    written_by: Literal["simbalance"]
    hash: str
    seed: int
    question: str = "run"
    """The command whose report `simbalance report` builds."""
    details: dict[str, Any] = {}
    """Whatever else that command needs for its report."""
    command: str = ""
    seconds_per_turn: float | None = None
    """The user's pace, in place of the game's."""
    columns: dict[str, str] = {}
    """The expression of each derived column. They are worked out on reading."""
    fitted_pace: dict[str, Any] | None = None
    """What real plays made of the game's pace: a `stats.pace.PaceFit`."""
    versions: dict[str, str] = {}
    cells: list[CellRecord] = Field(min_length=1)
    traces: dict[str, list[TraceRecord]] = {}
    """For each traced table, a record for each cell."""
    tallied: list[int] | None = None
    """With --no-rows: each cell's blocks in all, of which only its own `blocks` have rows."""

    @model_validator(mode="after")
    def _traces_fit(self) -> Self:
        if any(len(records) != len(self.cells) for records in self.traces.values()):
            raise ValueError("a traced table has other cells")
        if self.tallied is not None and len(self.tallied) != len(self.cells):
            raise ValueError("the tallies have other cells")
        return self


def manifest_of(cells: Sequence["Cell"], rows: bool = True, **facts: Any) -> Manifest:
    records = [record_of(cell) for cell in cells]
    versions = {"simbalance": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in ("llvmlite", "numpy")}
    digest = identity(records)
    return Manifest(
        written_by="simbalance",
        hash=digest if rows else blake2b(f"{digest} no rows".encode(), digest_size=16).hexdigest(),
        tallied=None if rows else [0] * len(records),
        seed=cells[0].seed,
        versions=versions,
        cells=records,
        **facts,
    )


def record_of(cell: "Cell") -> CellRecord:
    from simbalance.engine.model.columns import counters_of
    from simbalance.engine.model.settings import values_digest
    from simbalance.runs.tables.changes import assignments

    game, rules, seating = cell.game.game, cell.rules, cell.seating
    counters = counters_of(game.layout, rules)
    defaults = {
        name: field.get_default(call_default_factory=True, validated_data={})
        for name, field in game.settings.model_fields.items()
    }
    usual = game.settings.model_construct(**defaults).model_dump(mode="json", warnings=False)
    changed = [key for key, value in cell.settings.items() if value != usual.get(key)]
    rows = {key: assignments(usual, cell.settings, key) for key in changed}
    return CellRecord(
        variant=cell.variant,
        players=cell.players,
        lineup=cell.lineup,
        varied=cell.varied,
        game=GameRecord(
            name=game.name,
            title=game.title,
            file=cell.game.file,
            version=game.version,
            code=cell.game.code,
            caveat=game.caveat_for(rules),
            cooperative=game.cooperative,
            has_teams=game.team is not None,
            score_name=game.score_name,
            score_matters=game.score_matters,
            seconds_per_turn=game.seconds_per_turn,
            seconds_per_decision=game.seconds_per_decision or 0,
            setup_minutes=game.setup_minutes or 0,
            pace_basis=game.pace_basis,
            whole_scores=game.whole_scores,
            game_counters={each.name: each.description for each in counters if not each.per_seat},
            seat_counters={each.name: each.description for each in counters if each.per_seat},
            yes_or_no_counters=[each.name for each in counters if each.yes_or_no],
        ),
        settings=cell.settings,
        changed_settings=changed,
        changed_rows={key: edits for key, edits in rows.items() if edits},
        strategies=[_strategy_record(each, rules) for each in cell.contenders],
        roles=list(seating.roles),
        roles_pinned=seating.roles_pinned,
        seed=cell.seed,
        fixed_seats=cell.fixed_seats,
        max_rounds=cell.max_rounds,
        checkpoints=cell.checkpoints,
        first_block=cell.first_block,
        repeats=cell.repeats,
        lot_share=cell.lot_share,
        train_on=cell.train_on,
        derived_values=values_digest(rules, *(each.checked for each in cell.contenders)),
        block_size=seating.block_size,
    )


def _strategy_record(contender: "Contender", rules: "Settings") -> StrategyRecord:
    return StrategyRecord(
        label=contender.label,
        name=contender.name,
        played_by=contender.found.strategy.name,
        file=contender.found.file,
        code=contender.found.code,
        parameters=contender.parameters,
        mistakes=contender.mistakes,
        never=contender.never,
        always=contender.always,
        adviser=_strategy_record(contender.adviser, rules) if contender.adviser else None,
        note=contender.found.note(rules),
    )


def identity(cells: Sequence[CellRecord]) -> str:
    """A digest of all that decides the rows, and of nothing else."""
    wording = {"title", "file", "caveat", "seconds_per_turn", "pace_basis"}
    wording |= {"has_teams", "score_name", "score_matters", "seconds_per_decision", "setup_minutes"}
    left_out: Any = {
        **dict.fromkeys(FOUND_IN_PLAY, True),
        "changed_rows": True,
        "game": wording | {"game_counters", "seat_counters", "yes_or_no_counters"},
        "strategies": {"__all__": {"file": True, "note": True, "adviser": {"file", "note"}}},
        "train_on": True,  # the players' code covers it
    }
    if all(cell.lot_share is None for cell in cells):
        left_out["lot_share"] = True  # so that folders from before there were lots keep their names
    parts = [
        [cell.model_dump(exclude=left_out), *cell.game.game_counters, *cell.game.seat_counters]
        for cell in cells
    ]
    return blake2b(json.dumps(parts, default=str).encode(), digest_size=16).hexdigest()


class DamagedManifest(InputError):
    """The file can be opened, but holds no manifest."""


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{folder} is not a results folder: it has no {MANIFEST}. "
            "Give the folder that a run printed, such as runs/GAME-1a2b3c4d."
        ) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error}). Run again with a new --out.") from None
    except (ValueError, RecursionError) as error:
        raise DamagedManifest(f"{path} cannot be read ({error}). {_START_AFRESH}") from None
    found = content.get("format") if isinstance(content, dict) else None
    if isinstance(found, int) and found > FORMAT and content.get("written_by") == "simbalance":
        raise InputError(
            f"{folder} is in format {found}, and this simbalance ({__version__}) reads up to "
            f"format {FORMAT}. Upgrade simbalance."
        )
    try:
        return Manifest.model_validate(content)
    except ValidationError:
        raise DamagedManifest(
            f"{path} is damaged, or simbalance did not write it. {_START_AFRESH}"
        ) from None
