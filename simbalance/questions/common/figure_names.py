"""A result's figures by name. A script may still ask for one by a name of the first release."""

import re
import warnings

from simbalance.reporting.document import Figure

# Each former name, and the name or the metric of the figure that took its place.
_SUCCESSORS = {
    r"(wins-by-\w+|win-shares|gains)-\d+": r"\1",
    r"(seat|role)s": r"wins-by-\1",
    r"(ratings|matchups)-.+": "win-shares",
    r"leads": "leader",
    r"luck": "ladder",
    r"minutes|over-within": "length",
    r"margin": "score.mean",
    r"score": "points-by-source",
    r"(?:change|curve|asked-\d+)-(.+)": r"\1",
    r"ranking-(.+)-\d+": r"\1",
    r"(\w+\.(?:mean|p50|p95)|seat_spread)": r"\1",
    r"changes-\d+|asked-\d+|win-changes|interactions|(counters|rates)-.+": "",
    r"length|leader|outcomes|points-by-source|wins-by-(seat|role|strategy)": "",
}


class FiguresByName(dict[str, Figure]):
    def __missing__(self, name: str) -> Figure:
        for former, successor in _SUCCESSORS.items():
            if self and (found := re.fullmatch(former, str(name))):
                wanted, figures = found.expand(successor), list(self.values())
                fitting = [figure for figure in figures if wanted in (figure.name, *figure.metrics)]
                figure = (fitting or figures)[0]
                message = f'There is no figure "{name}" here. "{figure.name}" stands in for it.'
                warnings.warn(message, FutureWarning, stacklevel=2)
                return figure
        raise KeyError(f'There is no figure "{name}". There are: {", ".join(self) or "none"}.')
