"""A document as HTML: a page that needs nothing else, or a fragment for a notebook."""

import base64
from collections.abc import Mapping
from functools import cache

import jinja2

from simbalance.reporting import outline
from simbalance.reporting.document import Document


def page(document: Document, images: Mapping[str, bytes]) -> str:
    """`images` holds each figure as PNG, by the figure's name."""
    encoded = {name: base64.b64encode(image).decode() for name, image in images.items()}
    figures = {figure.name: figure for figure in document.figures}
    template = _templates().get_template("page.html")
    return template.render(document=document, images=encoded, figures=figures, outline=outline)


def notebook(document: Document) -> str:
    """The findings, the headline tables and what they rest on, for `_repr_html_`."""
    return _templates().get_template("notebook.html").render(document=document)


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("simbalance.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
