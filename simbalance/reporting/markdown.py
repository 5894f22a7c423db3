"""A document as Markdown."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from simbalance.reporting import outline
from simbalance.reporting.document import Document, Table
from simbalance.reporting.words import printable

# An underscore inside a word is no emphasis, and is left alone so that metric names stay readable.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&#~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]")
_BASIS = "What this rests on"


def markdown(document: Document, images: Mapping[str, str] | None = None) -> str:
    """`images` gives the relative path of each figure to show, by the figure's name."""
    pictures = {
        figure.name: f"![{escape(figure.alt)}]({images[figure.name]})\n\n{escape(figure.note)}"
        for figure in document.figures
        if images
    }
    links = _Links()
    links.to(document.title)
    if document.parts:
        articles = [
            (links.to(part.title), _article(part, 2, pictures, links)) for part in document.parts
        ]
        firsts = [escape("".join(part.findings[:1])) for part in document.parts]
        contents = [
            f"**{link}** {first}" for (link, _), first in zip(articles, firsts, strict=True)
        ]
        blocks = [f"# {escape(document.title)}", _numbered(contents)]
        blocks += [escape(" ".join(document.basis)), _pasted(document)]
        blocks += [block for _, article in articles for block in article]
    else:
        blocks = _article(document, 1, pictures, links)
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


class _Links:
    """Links to headings by the anchors that GitHub gives them. It must see them all, in order."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def to(self, heading: str) -> str:
        slug = re.sub(r"[^\w -]", "", printable(heading).strip().lower()).replace(" ", "-")
        anchor = f"{slug}-{self._seen[slug]}" if self._seen[slug] else slug
        self._seen[slug] += 1
        return f"[{escape(heading)}](#{anchor})"


def _article(
    document: Document, level: int, pictures: Mapping[str, str], links: _Links
) -> list[str]:
    opening, sections = outline.opening_figure(document), outline.sections(document)
    headings = [*(section.heading for section in sections), _BASIS]
    title = "#" * level
    blocks = [f"{title} {escape(document.title)}", _numbered(map(escape, document.findings))]
    blocks += map(escape, document.basis[:1])
    blocks += [pictures.get(opening.name, "") if opening else "", _pasted(document)]
    blocks.append(f"Contents: {' · '.join(map(links.to, headings))}")
    for section in sections:
        blocks += [f"{title}# {section.heading}", _bullets(section.sentences)]
        blocks.append(_folded(f"{len(section.folded)} more findings", _bullets(section.folded)))
        blocks += [pictures.get(figure.name, "") for figure in section.figures]
        for table in section.tables:
            content = escape(table.note), markdown_table(table)
            blocks.append(_folded(table.title, *content, is_open=table.headline))
    replays = [f"{escape(replay.what)}\n\n{_code(replay.command)}" for replay in document.replays]
    return [
        *blocks,
        f"{title}# {_BASIS}",
        _bullets(document.basis),
        _folded("How it was worked out", _bullets(document.method)),
        _folded("Games worth watching", *replays),
        _folded("To reproduce this", _code(document.command) if document.command else ""),
    ]


def _numbered(items: Iterable[str]) -> str:
    return "\n".join(f"{place}. {item}" for place, item in enumerate(items, 1))


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {escape(text)}" for text in texts)


def _pasted(document: Document) -> str:
    return _folded("A summary to paste into a message", _code(outline.summary(document), "text"))


def _folded(label: str, *blocks: str, is_open: bool = False) -> str:
    content = "\n\n".join(filter(None, blocks))
    summary = f"<summary>{html.escape(printable(label))}</summary>"
    start = "<details open>" if is_open else "<details>"
    return f"{start}{summary}\n\n{content}\n\n</details>" if content else ""


def escape(text: str) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", printable(text).strip())
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)


def markdown_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(escape, cells))} |"

    rule = "|" + "---|" * len(table.columns)
    return "\n".join([line(table.columns), rule, *map(line, table.rows)])


def _code(text: str, language: str = "sh") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
