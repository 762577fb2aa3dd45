"""What an HTML table calls its columns."""

import re
from collections.abc import Sequence
from itertools import islice

from lxml.html import HtmlElement

from intel_pipeline.extraction.markup import text_of


def table_headers(row: HtmlElement) -> list[str]:
    """The texts of the first row of this row's table that has as many cells and no digits to speak of."""
    table = next(row.iterancestors("table"), None)
    if row.tag != "tr" or table is None:
        return []
    width = len(cells_of(row))
    own_rows = (tr for part in table for tr in ([part] if part.tag == "tr" else part.iterchildren("tr")))
    for other in islice(own_rows, 4):
        texts = [text_of(cell) for cell in cells_of(other)]
        if other.find("th") is not None and len(texts) > 1:
            return texts
        if len(texts) == width and any(texts) and not re.search(r"\d\d", " ".join(texts)):
            return texts
    return []


def cells_of(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def cell_under(names: Sequence[str], row: HtmlElement) -> HtmlElement | None:
    """The row's cell in the first of these columns that its table has."""
    cells = dict(zip(map(str.casefold, table_headers(row)), cells_of(row), strict=False))
    return next((cells[name.casefold()] for name in names if name.casefold() in cells), None)
