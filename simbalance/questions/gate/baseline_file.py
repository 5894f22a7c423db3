"""FILE.baseline.json, format 1. Teams commit these files, so it must stay readable for ever.

A later version may add keys, which this one ignores. Any other change needs a new format number.
Nothing in the file depends on the time, the machine, the folder or the number of workers.
"""

import json
import math
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from simbalance.errors import BaselineError, InputError
from simbalance.runs.spec.experiment import is_experiment_file
from simbalance.runs.text import decode, read_bytes
from simbalance.shell import shell_command
from simbalance.stats.estimates import Estimate
from simbalance.version import __version__

FORMAT = 1
SUFFIX = ".baseline.json"
_AUTHOR = "simbalance"
_LONGEST_LINE = 200


class StoredEstimate(BaseModel):
    """The interval is at the baseline's `z`. An end that the games cannot bound is None."""

    estimate: float
    se: float | None
    low: float | None
    high: float | None
    tolerance: float | None = None
    """None for a metric that has only a limit."""
    step: float = 0.0
    blocks: int | None = Field(None, ge=1)
    """If only some blocks define the metric, how many."""
    capped: bool = False

    @classmethod
    def of(cls, found: Estimate, blocks: int) -> Self:
        """Without the digits that are noise, in which platforms might differ."""
        width = found.half_width
        decimals = 2 - math.floor(math.log10(width)) if 0 < width < math.inf else 9

        def kept(value: float) -> float | None:
            return round(value, decimals + 1) + 0.0 if math.isfinite(value) else None

        return cls(
            estimate=kept(found.value) or 0.0,
            se=kept(found.se),
            low=kept(found.low),
            high=kept(found.high),
            step=0.0 if found.share else significant(found.step, 12),
            blocks=found.blocks if found.blocks < blocks else None,
            capped=found.capped,
        )

    def restored(self, metric: str, share: bool, blocks: int) -> Estimate:
        return Estimate(
            metric=metric,
            value=self.estimate,
            low=-math.inf if self.low is None else self.low,
            high=math.inf if self.high is None else self.high,
            se=math.inf if self.se is None else self.se,
            sd=math.nan,
            share=share,
            step=self.step,
            blocks=self.blocks or blocks,
            capped=self.capped,
        )


class Setup(BaseModel):
    """What one cell played."""

    variant: str
    players: int
    lineup: str
    game: str
    rules_version: int
    strategies: list[str]
    """The label at each place."""
    fixed_seats: bool
    max_rounds: int
    seconds_per_turn: float
    seconds_per_decision: float = 0.0
    setup_minutes: float = 0.0
    settings: dict[str, Any]
    """Every rule setting and strategy parameter, under the name that `--set` takes."""
    code: dict[str, str]
    """Digests, to say what changed. They decide nothing."""
    columns: dict[str, str] = {}
    """The expression of each derived column."""
    lot_share: float | None = None
    """Given for the cell in which the cards' worth is measured: the share of choices by lot."""

    @property
    def key(self) -> tuple[str, int, str, bool]:
        return self.variant, self.players, self.lineup, bool(self.lot_share)

    @property
    def pace(self) -> tuple[float, float, float]:
        return self.seconds_per_turn, self.seconds_per_decision, self.setup_minutes


class Digest(BaseModel):
    blocks: int = Field(ge=1)
    sha256: str


class StoredCell(Setup):
    block_size: int = Field(ge=1)
    blocks: int = Field(ge=1)
    digest_columns: list[str]
    digests: list[Digest] = Field(min_length=1)
    """Of the first so many blocks, the fewest first: a change is seen after few games."""
    undefined: list[str] = []
    """Metrics that a pattern matched, but that no game defined."""
    metrics: dict[str, StoredEstimate]

    def has_games_of(self, other: "StoredCell") -> bool:
        """Whether the two hold the same games, as far as a replay could tell."""
        shared = self.metrics.keys() & other.metrics.keys()
        return (self.digests, self.blocks) == (other.digests, other.blocks) and all(
            self.metrics[name].estimate == other.metrics[name].estimate for name in shared
        )


class Baseline(BaseModel):
    seed: int = Field(ge=0, lt=2**63)
    z: float = Field(gt=0)
    code_digests_by: str
    """Digests of code can be compared only within one version of Python and of simbalance."""
    gate: dict[str, float | str]
    cells: list[StoredCell] = Field(min_length=1)


def significant(value: float, digits: int = 6) -> float:
    return float(f"{value:.{digits}g}")


def gate_file(name: str | Path) -> Path:
    if not is_experiment_file(name):
        raise InputError(
            f"The drift gate takes an experiment's .toml file, not {name}. "
            'It may be as short as one line: game = "NAME".'
        )
    return Path(name).expanduser()


def is_foreign(path: Path) -> bool:
    """Whether something is there that is no baseline, neither by its name nor by its content."""
    if not path.is_file():
        return path.exists()
    return not path.name.endswith(SUFFIX) and b'"code_digests_by"' not in path.read_bytes()


def baseline_path(file: Path, chosen: Path | None) -> Path:
    return chosen or file.with_suffix(SUFFIX)


def renew_command(file: Path, chosen: Path | None) -> str:
    flags = ["--baseline", str(chosen)] if chosen else []
    return shell_command(["simbalance", "baseline", str(file), *flags])


def baseline_text(baseline: Baseline) -> str:
    """One setting or metric to a line, so that a diff shows what moved."""
    content = {"format": FORMAT, "written_by": _AUTHOR} | baseline.model_dump(exclude_defaults=True)
    return _laid_out(content | {"checksum": _checksum(content)}, 0) + "\n"


def _laid_out(value: Any, depth: int) -> str:
    line = json.dumps(value)
    if not value or not isinstance(value, dict | list):
        return line
    items = value.values() if isinstance(value, dict) else value
    flat = not any(isinstance(item, dict | list) for item in items)
    if (flat and isinstance(value, list)) or (depth > 3 and (flat or len(line) <= _LONGEST_LINE)):
        return line
    keys = [f"{json.dumps(key)}: " if isinstance(value, dict) else "" for key in value]
    indent = "  " * depth
    lines = [f"{indent}  {k}{_laid_out(v, depth + 1)}" for k, v in zip(keys, items, strict=True)]
    return "\n".join([line[0], ",\n".join(lines), indent + line[-1]])


def _checksum(content: dict[str, Any]) -> str:
    """It catches a hand edit or a merge of two baselines, but not a formatter's work."""

    def number(text: str) -> float:
        return int(value) if (value := float(text)).is_integer() else value

    plain = json.loads(json.dumps(content), parse_float=number)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def read_baseline(path: Path, renew: str) -> Baseline:
    if not path.exists():
        raise BaselineError(f"There is no baseline {path}. Run `{renew}`, and commit the file.")
    cure = f"Restore it from version control, or renew it: `{renew}`."
    try:
        content = read_bytes(path)
    except InputError as error:
        raise BaselineError(f"{error} {cure}") from None
    return parse_baseline(content, str(path), cure)


def parse_baseline(stored: bytes, name: str, cure: str) -> Baseline:
    try:
        content = json.loads(decode(stored, Path(name))[0])
        found = content["format"]
        if found > FORMAT:
            raise BaselineError(
                f"{name} is in format {found}, and this simbalance ({__version__}) reads up to "
                f"format {FORMAT}. Upgrade simbalance. Or else: {cure}"
            )
        if content.pop("checksum") == _checksum(content):
            return Baseline.model_validate(content)
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise BaselineError(f"{name} is damaged: unreadable, cut short, edited or merged. {cure}")


def write_baseline(path: Path, baseline: Baseline) -> None:
    """The file is replaced whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(baseline_text(baseline).encode())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Choose another place with --baseline."
        ) from None
