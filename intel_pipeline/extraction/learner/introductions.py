"""The words with which a page introduces itself and its lists."""

from dataclasses import dataclass

from lxml.html import HtmlElement

from intel_pipeline.extraction.markup import HEADINGS, HtmlPage, lines_of, text_of

_LONGEST = 120
_LINES_BEFORE = 3
_STEPS_BACK = 150


@dataclass(frozen=True)
class Introduction:
    """What stands over a row: the nearest heading, the names of its table's columns, and the last lines before it."""

    heading: str = ""
    columns: str = ""
    lines: tuple[str, ...] = ()


def title_of(page: HtmlPage) -> str:
    """The last main heading, since the first is often the site's name, and the window's title."""
    headings = [text for heading in page.root.iter("h1") if (text := text_of(heading))]
    return " - ".join(filter(None, dict.fromkeys([*headings[-1:], page.title])))[:_LONGEST]


def introduce(row: HtmlElement) -> Introduction:
    table = next(row.iterancestors("table"), None) if row.tag == "tr" else None
    columns = table.xpath("(tr | */tr)[th][1]/th") if table is not None else []
    heading = text_of(caption) if table is not None and (caption := table.find("caption")) is not None else ""
    start = row if table is None else table
    before = [earlier for box in (start, *start.iterancestors()) for earlier in box.itersiblings(preceding=True)]
    lines: list[str] = []
    for element in before[:_STEPS_BACK]:
        if element.tag == row.tag and element.getparent() is row.getparent() and element.attrib == row.attrib:
            continue  # An earlier row of the same list.
        if len(lines) < _LINES_BEFORE:
            lines += reversed(lines_of(element)[-_LINES_BEFORE:])
        heading = heading or next(filter(None, map(text_of, reversed(list(element.iter(*HEADINGS))))), "")
        if heading and len(lines) >= _LINES_BEFORE:
            break
    return Introduction(
        heading[:_LONGEST],
        ", ".join(map(text_of, columns))[:_LONGEST],
        tuple(line[:_LONGEST] for line in lines[:_LINES_BEFORE]),
    )
