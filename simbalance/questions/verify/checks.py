"""The checks that every game must pass, and the record of what they found."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from simbalance.engine.play.table import Table
from simbalance.questions.common.faults import in_words

CLAIMS = {
    "plays": "The rules raise no error",
    "ends": "Games end",
    "shares": "Win shares add up, and a team wins together",
    "points": "Points add up to the score",
    "invariants": "The game's own invariants hold",
    "names": "Legal moves differ, and so do their names",
    "looking": "Listing moves and scoring change nothing",
    "copies": "A copy is independent",
    "repeats": "A seed repeats in a new process",
    "seeds": "Seeds differ",
    "keeps": "Imagining keeps what the seat sees",
    "varies": "Imagining varies the rest",
    "compiled": "Compiled and interpreted rules agree",
    "strategies": "Compiled and interpreted strategies agree",
    "dice": "A strategy's draws leave the dice alone",
}
# Where one fault would fail other checks too, and hide the cause among its effects.
_NEEDS = {
    "keeps": ("invariants", "looking"),
    "dice": ("looking", "compiled"),
    "compiled": ("looking",),
    "strategies": ("looking", "compiled"),
}
RUNS_INTERPRETED = "Runs on this machine will now interpret that code"


@dataclass(frozen=True)
class Check:
    """`detail` is the first fault that was found, or the reason why the check was skipped."""

    name: str
    claim: str
    verdict: Literal["pass", "fault", "skipped"]
    detail: str


@dataclass
class Log:
    """The first fault of each check. `where` says which game and move is being looked at."""

    where: str = ""
    table: Table | None = None
    faults: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    """What may be a fault, or may be meant."""

    def fail(self, check: str, cause: str) -> None:
        self.faults.setdefault(check, f"{cause} ({self.where})" if self.where else cause)

    def require(self, check: str, holds: object, cause: str) -> None:
        if not holds:
            self.fail(check, cause)

    @contextmanager
    def catching(self, check: str) -> Iterator[None]:
        """Count an error in the game's code as a fault of this check."""
        try:
            yield
        except (Exception, SystemExit) as error:
            self.fail(check, in_words(error, self.table))

    def checks(self) -> list[Check]:
        return [self._check(name, claim) for name, claim in CLAIMS.items()]

    def _check(self, name: str, claim: str) -> Check:
        if name != "plays" and self.faults.keys() & {"plays", *_NEEDS.get(name, ())}:
            return Check(name, claim, "skipped", "mend the fault above first")
        if name in self.faults:
            return Check(name, claim, "fault", self.faults[name])
        if name in self.skipped:
            return Check(name, claim, "skipped", self.skipped[name])
        return Check(name, claim, "pass", "")
