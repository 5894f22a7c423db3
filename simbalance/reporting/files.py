"""Writing a document to a folder: report.html, report.md and the figures that it links."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from simbalance.reporting.document import NO_FONT, Document
from simbalance.reporting.markdown import markdown
from simbalance.reporting.words import listed

HTML, MARKDOWN, FIGURES = "report.html", "report.md", "figures"
_SIGNATURE = "<!-- Written by simbalance -->\n"


def write_report(
    document: Document, folder: Path, notify: Callable[[str], None] = warnings.warn
) -> Path:
    """Replace the folder's report, and return the path of the HTML page."""
    from simbalance.reporting.canvas import Canvas, png
    from simbalance.reporting.pages import page

    images, figures = {}, []
    undrawn: list[str] = []
    for figure in document.figures:
        canvas = Canvas(figure, labels={})
        images[figure.name] = png(canvas.draw())
        key = [f"{number} is {text}." for text, number in canvas.stand_ins.items()]
        figures.append(replace(figure, note=" ".join([figure.note, *key]).strip()))
        undrawn += canvas.stand_ins
    if undrawn:
        notify(NO_FONT.format(listed(dict.fromkeys(undrawn), most=4)))
    document = replace(document, figures=figures)
    remove_report(folder)
    paths = _image_paths(list(images), folder)
    (folder / FIGURES if images else folder).mkdir(parents=True, exist_ok=True)
    for name, image in images.items():
        (folder / paths[name]).write_bytes(image)
    (folder / MARKDOWN).write_text(f"{markdown(document, paths)}\n{_SIGNATURE}", "utf-8", "replace")
    (folder / HTML).write_text(f"{page(document, images)}\n{_SIGNATURE}", "utf-8", "replace")
    return folder / HTML


def remove_report(folder: Path) -> None:
    """Remove a report and the figures that it links, but nothing that a user put beside them."""
    for path in report_files(folder):
        path.unlink()


def report_files(folder: Path) -> list[Path]:
    paths = dict.fromkeys([*_linked_figures(folder), folder / MARKDOWN, folder / HTML])
    return [path for path in paths if path.is_file()]


def foreign_report(folder: Path) -> Path | None:
    """A report in the folder that simbalance did not write, and so must not replace."""
    for path in (folder / HTML, folder / MARKDOWN):
        if path.exists() and not path.read_text("utf-8", "replace").endswith(_SIGNATURE):
            return path
    return None


def _linked_figures(folder: Path) -> list[Path]:
    if not (folder / MARKDOWN).is_file():
        return []
    text = (folder / MARKDOWN).read_text("utf-8", "replace")
    links = re.findall(rf"\]\(({FIGURES}/[a-z0-9-]+\.png)\)$", text, re.MULTILINE)
    return [folder / link for link in links]


def _is_foreign(image: Path) -> bool:
    return image.exists() and b"Software\0simbalance" not in image.read_bytes()


def _image_paths(names: list[str], folder: Path) -> dict[str, str]:
    """A figure's name may hold a user's text, which must not choose where a file goes."""
    paths: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60] or "figure"
        while (path := f"{FIGURES}/{stem}.png") in paths.values() or _is_foreign(folder / path):
            stem += f"-{len(paths)}"
        paths[name] = path
    return paths
