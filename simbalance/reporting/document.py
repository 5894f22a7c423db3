"""What every report is made of. All text is plain: each renderer escapes it for its own medium."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from simbalance.reporting.finding import Claim, Topic
from simbalance.reporting.words import said_once

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

    from simbalance.reporting.canvas import Canvas

MOST_FINDINGS = 5
# Okabe and Ito's colour-blind-safe palette without its yellow, and then some of Paul Tol's.
BLUE, RED, GREEN, PINK, AMBER = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"
PALETTE = (BLUE, RED, GREEN, PINK, AMBER, "#56B4E9")
MORE_COLOURS = ("#332288", "#882255", "#999933", "#000000", "#AA4499", "#8C510A")
UNNAMED = "#44607A"
NO_FONT = (
    "No font on this machine can draw {}, so figures show a number in brackets instead. "
    "Install a font that has these letters, such as one of the Noto family."
)


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A picture that is drawn only when asked for. Calling it gives a matplotlib figure."""

    name: str
    """Short and unique in its document; it names the file."""
    title: str
    """The point that the picture makes."""
    alt: str
    plot: Callable[["Canvas"], None]
    note: str = ""
    """How to read it."""
    topic: Topic | None = None
    """The section of the report that it belongs to."""
    metrics: Sequence[str] = ()
    """Those that it shows. A page opens with the figure that shows its first finding's."""
    series: Sequence[str] = ()
    """Those that need a colour."""
    colours: Mapping[str, str] = field(default_factory=dict)
    """For series whose colour means something, such as `RED` for a fault."""
    places: Mapping[str, int] = field(default_factory=dict)
    """Each series' place in the palette, which the document sets."""

    def __call__(
        self,
        *,
        title: str | None = None,
        labels: Mapping[str, str] | None = None,
        ax: "Axes | Sequence[Axes] | None" = None,
    ) -> "matplotlib.figure.Figure":
        """Draw it, and return the matplotlib figure that holds it.

        >>> result.figures["length"](title="", labels={"B": "New board"}, ax=axes)

        `title` replaces the title. `labels` renames series, rows, panels, axes or any other words.
        `ax` is the Axes to draw in, which panels share out among them, or one Axes for each panel.
        """
        from simbalance.reporting.canvas import Canvas

        canvas = Canvas(self, labels or {}, ax)
        drawn = canvas.draw(title)
        if canvas.stand_ins:
            warnings.warn(NO_FONT.format(", ".join(canvas.stand_ins)), stacklevel=2)
        return drawn

    def style(self, series: str) -> tuple[str, int]:
        """The series' colour, and its place in the palette."""
        if not series:
            return UNNAMED, 0
        place = (self.places or _palette_places([self]))[series]
        palette = PALETTE + MORE_COLOURS
        return self.colours.get(series, palette[place % len(palette)]), place


def _palette_places(figures: Sequence[Figure]) -> dict[str, int]:
    """One place for each series throughout. Only series that never meet may share a place."""
    groups = [dict.fromkeys(filter(None, figure.series)) for figure in figures]
    groups.sort(key=len, reverse=True)
    places: dict[str, int] = {}
    for series in dict.fromkeys(series for group in groups for series in group):
        taken = {places.get(other) for group in groups if series in group for other in group}
        free = [place for place in range(len(taken) + 1) if place not in taken]
        places[series] = len(places) if len(places) < len(PALETTE) else free[0]
    return places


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
    parts: Sequence["Document"] = ()
    """The documents that this one joins."""

    def __post_init__(self) -> None:
        # Those that are printed come first, so that the claims are in rank order.
        ranked = sorted(self.claims, key=lambda claim: not claim.headline)
        printed, others = ranked[:MOST_FINDINGS], ranked[MOST_FINDINGS:]
        others = [replace(claim, headline=False) for claim in others]
        object.__setattr__(self, "claims", [*printed, *others])
        names = [figure.name for figure in self.figures]
        if len(set(names)) < len(names):
            raise ValueError(f"two figures share a name: {names}")
        places = _palette_places(self.figures)
        figures = [replace(figure, places=places) for figure in self.figures]
        object.__setattr__(self, "figures", figures)

    @property
    def findings(self) -> list[str]:
        """The few sentences that make the answer."""
        if self.parts:
            return [f"{part.title} — {text}" for part in self.parts for text in part.findings[:1]]
        texts = [*(claim.text for claim in self.claims if claim.headline), *self.remarks]
        return [text for text in texts if text][:MOST_FINDINGS]


def joined(title: str, documents: Sequence[Document]) -> Document:
    """Several documents as one. Their figures' names start with their place: `2-length`."""
    parts = []
    for place, document in enumerate(documents, 1):
        figures = [replace(figure, name=f"{place}-{figure.name}") for figure in document.figures]
        parts.append(replace(document, figures=figures))
    games = said_once(text for part in parts for text in part.basis[:1])
    firsts = [claim for part in parts for claim in part.claims[:1]]
    return Document(
        title=title,
        claims=[*firsts, *(claim for part in parts for claim in part.claims[1:])],
        basis=[games, "Each report says who played, and what it assumes."],
        figures=[figure for part in parts for figure in part.figures],
        parts=parts,
    )
