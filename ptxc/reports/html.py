"""A self-contained HTML page, built from parts. Whatever is not `Markup` is text, and is escaped.

The page has no script and loads nothing, and its content security policy forbids both.
"""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import Literal

from ptxc.diagnostics.render import printable
from ptxc.version import __version__

Tone = Literal["good", "warn", "bad", "quiet"]

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class Markup(str):
    """HTML that is safe to include as it is. Joining or formatting it gives plain text again."""

    __slots__ = ()


def join(*parts: object) -> Markup:
    """The parts in order, with None left out."""
    return Markup("".join(_escape(part) for part in parts if part is not None))


def _escape(part: object) -> str:
    return part if isinstance(part, Markup) else html.escape(printable(str(part).expandtabs(4)))


def element(tag: str, *children: object, **attributes: object) -> Markup:
    """`class_="x"` writes `class="x"`; an attribute of None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{written}>{join(*children)}</{tag}>")


def code(text: object) -> Markup:
    return element("code", text)


def prose(text: str) -> Markup:
    """A message, with its `quoted` parts set as code."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return join(text)
    return join(*(code(piece) if index % 2 else piece for index, piece in enumerate(pieces)))


def badge(text: object, tone: Tone) -> Markup:
    return element("span", text, class_=f"badge {tone}")


def callout(*children: object, tone: Tone = "quiet") -> Markup:
    return element("p", *children, class_=f"callout {tone}")


def meter(shares: Iterable[tuple[int, Tone]]) -> Markup:
    """A bar divided in proportion to the counts."""
    parts = [element("span", class_=tone, style=f"flex:{count:d}") for count, tone in shares if count]
    return element("div", *parts, class_="meter", aria_hidden="true")


def tile(label: object, figure: object, detail: object = None, shares: Iterable[tuple[int, Tone]] = ()) -> Markup:
    """One headline figure. Put several in `tiles`."""
    return element(
        "div",
        element("div", label, class_="label"),
        element("div", figure, class_="figure"),
        element("div", detail, class_="detail"),
        meter(shares),
        class_="tile",
    )


def tiles(items: Iterable[Markup]) -> Markup:
    return element("div", *items, class_="tiles")


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    """Cells that are numbers are set flush right."""
    head = element("thead", element("tr", *(element("th", heading, scope="col") for heading in headings)))
    body = element("tbody", *(element("tr", *map(_cell, row)) for row in rows))
    return element("div", element("table", head, body), class_="scroll")


def _cell(value: object) -> Markup:
    return element("td", value, class_="number" if isinstance(value, int | float) else None)


def details(summary: object, *children: object, expanded: bool = False) -> Markup:
    return element("details", element("summary", summary), *children, open="" if expanded else None)


def section(heading: str, *children: object) -> Markup:
    return element("section", element("h2", heading), *children)


def page(title: str, *children: object, subtitle: object = None) -> str:
    """The whole document. It follows the reader's light or dark theme."""
    style = Markup(resources.files(__package__).joinpath("page.css").read_text(encoding="utf-8"))
    head = element(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'),
        element("title", title),
        element("style", style),
    )
    body = element(
        "body",
        element("header", element("h1", title), element("p", subtitle)),
        element("main", *children),
        element("footer", f"Written by ptxc {__version__}"),
    )
    return f"<!DOCTYPE html>\n{element('html', head, body, lang='en')}\n"
