"""Dates that stand once, above all the rows of that day."""

from collections.abc import Sequence

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.markup import HEADINGS, HtmlPage, select_elements, text_of

_MAX_OTHER_CHARACTERS = 16  # Room for a weekday or for "Closing on".


def is_date_heading(element: HtmlElement, language: str) -> bool:
    text = text_of(element)
    dates = find_dates(text, False, language) if len(text) < 60 else ()
    return len(dates) == 1 and len(text) - (dates[0].end - dates[0].start) <= _MAX_OTHER_CHARACTERS


def headings_over(rows: Sequence[HtmlElement], selector: str, page: HtmlPage) -> list[HtmlElement | None]:
    """Each row's date heading. It holds for what follows it in its box, up to the next heading of its kind."""
    matches = select_elements(selector, page.root)
    dated = {match for match in matches if is_date_heading(match, page.language)}
    undated = {match for match in matches if match.tag in HEADINGS} - dated
    heading_of = {}
    for box in {heading.getparent() for heading in dated} - {None}:
        current = None
        for child in box:
            if child in dated or child in undated:
                current = child if child in dated else None
            if current is not None:
                heading_of[child] = current
    return [next((heading_of[b] for b in (row, *row.iterancestors()) if b in heading_of), None) for row in rows]
