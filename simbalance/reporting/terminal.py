"""A document for the terminal: its findings, its headline tables and what they rest on."""

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from simbalance.reporting.document import Document, Table
from simbalance.reporting.words import printable


def opening(document: Document) -> RenderableType:
    """The title and the findings."""
    findings = RichTable.grid(padding=(0, 1))
    findings.add_column()
    findings.add_column(overflow="fold")
    for finding in document.findings:
        findings.add_row("•", _text(finding))
    return Group(_text(document.title, "bold"), "", findings, "")


def terminal(document: Document) -> RenderableType:
    """For a rich console. Every string is a `Text`, so a user's brackets are never markup."""
    parts = [opening(document)]
    for table in document.tables:
        if table.headline:
            parts += [_text(table.title, "bold"), _table(table), ""]
    return Group(*parts, _text(" ".join(document.basis), "dim"))


def plain_text(document: Document) -> str:
    """The same without colour, and with lines unbroken: for the message of an exception."""
    console = Console(width=1_000, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(terminal(document))
    return "\n".join(line.rstrip() for line in captured.get().rstrip().splitlines())


def _table(table: Table) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in table.columns:
        shown.add_column(_text(column), overflow="fold")
    for row in table.rows:
        shown.add_row(*map(_text, row))
    return shown


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
