"""Writing a document to a folder: report.html, report.md and the figures that it links."""

import re
from pathlib import Path

from simbalance.reporting.document import Document
from simbalance.reporting.markdown import markdown

HTML, MARKDOWN, FIGURES = "report.html", "report.md", "figures"


def write_report(document: Document, folder: Path) -> Path:
    """Replace the folder's report, and return the path of the HTML page."""
    from simbalance.reporting.canvas import png
    from simbalance.reporting.pages import page

    images = {figure.name: png(figure()) for figure in document.figures}
    paths = _image_paths(list(images))
    remove_report(folder)
    (folder / FIGURES if images else folder).mkdir(parents=True, exist_ok=True)
    for name, image in images.items():
        (folder / paths[name]).write_bytes(image)
    (folder / MARKDOWN).write_text(markdown(document, paths), "utf-8", "replace")
    (folder / HTML).write_text(page(document, images), "utf-8", "replace")
    return folder / HTML


def remove_report(folder: Path) -> None:
    """Remove a report and the figures that it links, but nothing that a user put beside them."""
    if (folder / MARKDOWN).is_file():
        text = (folder / MARKDOWN).read_text("utf-8", "replace")
        for path in re.findall(rf"\]\(({FIGURES}/[a-z0-9-]+\.png)\)$", text, re.MULTILINE):
            (folder / path).unlink(missing_ok=True)
    (folder / MARKDOWN).unlink(missing_ok=True)
    (folder / HTML).unlink(missing_ok=True)


def _image_paths(names: list[str]) -> dict[str, str]:
    """A figure's name may hold a user's text, which must not choose where a file goes."""
    paths: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60] or "figure"
        while f"{FIGURES}/{stem}.png" in paths.values():
            stem += f"-{len(paths)}"
        paths[name] = f"{FIGURES}/{stem}.png"
    return paths
