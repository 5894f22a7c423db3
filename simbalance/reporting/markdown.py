"""A document as Markdown."""

import re
from collections.abc import Iterable, Mapping

from simbalance.reporting.document import Document, Table
from simbalance.reporting.words import printable

# An underscore inside a word is no emphasis, and is left alone so that metric names stay readable.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&#~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]")


def markdown(document: Document, images: Mapping[str, str] | None = None) -> str:
    """`images` gives the relative path of each figure to show, by the figure's name."""
    parts = [
        f"# {escape(document.title)}",
        "\n".join(f"{n}. {escape(text)}" for n, text in enumerate(document.findings, 1)),
    ]
    if basis := [*document.basis, *document.method]:
        parts += ["## What this rests on", "\n".join(f"- {escape(text)}" for text in basis)]
    if images:
        parts.append("## Figures")
        for figure in document.figures:
            parts += [f"![{escape(figure.alt)}]({images[figure.name]})", escape(figure.note)]
    if document.tables:
        parts.append("## Tables")
        for table in document.tables:
            parts += [f"### {escape(table.title)}", escape(table.note), markdown_table(table)]
    if document.replays:
        parts.append("## Games worth watching")
        for replay in document.replays:
            parts += [escape(replay.what), _code(replay.command)]
    if document.command:
        parts += ["## To reproduce this", _code(document.command)]
    return "\n\n".join(filter(None, parts)) + "\n"


def escape(text: str) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", printable(text).strip())
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)


def markdown_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(escape, cells))} |"

    rule = "|" + "---|" * len(table.columns)
    return "\n".join([line(table.columns), rule, *map(line, table.rows)])


def _code(command: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    return f"{fence}sh\n{command}\n{fence}"
