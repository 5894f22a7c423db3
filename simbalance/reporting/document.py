"""What every report is made of. All text is plain: each renderer escapes it for its own medium."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from simbalance.reporting.finding import Claim, Topic

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

MOST_FINDINGS = 5


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A picture that is drawn only when asked for. Calling it gives a matplotlib figure."""

    name: str
    """Short and unique in its document; it names the file."""
    title: str
    """The point that the picture makes."""
    alt: str
    plot: Callable[["Axes"], None]
    height: float = 3.2
    """In inches, without the title."""
    note: str = ""
    """How to read it."""
    topic: Topic | None = None
    """The section of the report that it belongs to."""

    def __call__(self) -> "matplotlib.figure.Figure":
        from simbalance.reporting.canvas import draw

        return draw(self)


@dataclass(frozen=True, kw_only=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    headline: bool = False
    """Whether the terminal and a notebook show it too."""
    topic: Topic | None = None


@dataclass(frozen=True)
class Replay:
    """A game worth watching, and the shell command that shows it."""

    what: str
    command: str


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    claims: Sequence[Claim] = ()
    """Everything that was found, most important first."""
    remarks: Sequence[str] = ()
    """Sentences that judge nothing, such as what to do next. They follow the claims."""
    basis: Sequence[str]
    """What the findings rest on: games, strategies, assumed rules."""
    method: Sequence[str] = ()
    """Small print that follows the basis in a full report, but not in a summary."""
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    replays: Sequence[Replay] = ()
    command: str = ""
    """The shell command that reproduces it all."""

    def __post_init__(self) -> None:
        # Those that are printed come first, so that the claims are in rank order.
        ranked = sorted(self.claims, key=lambda claim: not claim.headline)
        printed, others = ranked[:MOST_FINDINGS], ranked[MOST_FINDINGS:]
        others = [replace(claim, headline=False) for claim in others]
        object.__setattr__(self, "claims", [*printed, *others])
        names = [figure.name for figure in self.figures]
        if len(set(names)) < len(names):
            raise ValueError(f"two figures share a name: {names}")

    @property
    def findings(self) -> list[str]:
        """The few sentences that make the answer."""
        texts = [*(claim.text for claim in self.claims if claim.headline), *self.remarks]
        return [text for text in texts if text][:MOST_FINDINGS]
