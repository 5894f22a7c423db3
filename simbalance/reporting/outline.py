"""The order in which a page tells a document. HTML and Markdown both follow it."""

from collections.abc import Sequence
from dataclasses import dataclass

from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import HEADINGS, Topic
from simbalance.reporting.words import printable

MOST_UNFOLDED = 4


@dataclass(frozen=True)
class Section:
    heading: str
    sentences: Sequence[str]
    folded: Sequence[str]
    """The rest of a long run of sentences."""
    figures: Sequence[Figure]
    tables: Sequence[Table]


def opening_figure(document: Document) -> Figure | None:
    """The figure that supports the first finding: one of its metric, or else of its topic."""
    if not document.claims:
        return next(iter(document.figures), None)
    first = document.claims[0].finding
    if first.section == Topic.CHANGE:  # It sums up changes of every topic.
        return next(iter(document.figures), None)
    of_metric = [figure for figure in document.figures if first.metric in figure.metrics]
    of_topic = [figure for figure in document.figures if figure.topic == first.section]
    return next(iter([f for f in of_metric if f in of_topic] or of_metric or of_topic), None)


def sections(document: Document) -> list[Section]:
    """What the opening leaves over, by topic, in the order of the claims."""
    opening, printed = opening_figure(document), document.findings
    topics: list[Topic | None] = [claim.finding.section for claim in document.claims]
    topics += [figure.topic for figure in document.figures]
    topics += [table.topic for table in document.tables]
    at_a_glance = [table for table in document.tables if table.headline and not table.topic]
    found = [Section("Key numbers", [], [], [], at_a_glance)] if at_a_glance else []
    for topic in [*dict.fromkeys(filter(None, topics)), None]:
        texts = [claim.text for claim in document.claims if claim.finding.section == topic]
        texts = [t for t in dict.fromkeys(texts if topic else document.remarks) if t not in printed]
        texts = list(filter(None, texts))
        figures = [f for f in document.figures if f.topic == topic and f is not opening]
        tables = [t for t in document.tables if t.topic == topic and t not in at_a_glance]
        shown = len(texts) if len(texts) <= MOST_UNFOLDED else MOST_UNFOLDED // 2
        if texts or figures or tables:
            heading = HEADINGS[topic] if topic else "Further detail"
            found.append(Section(heading, texts[:shown], texts[shown:], figures, tables))
    return found


def summary(document: Document) -> str:
    """The answer as plain text, to paste into a message."""
    findings = [f"- {finding}" for finding in document.findings]
    lines = [document.title, "", *findings, "", " ".join(document.basis)]
    return "\n".join(map(printable, lines)).strip()
