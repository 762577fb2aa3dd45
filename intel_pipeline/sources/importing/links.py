"""The links behind the words in an XLSX workbook's cells."""

import io
import re
import warnings
import zipfile
from typing import Any

from intel_pipeline.errors import UserError
from intel_pipeline.sources.importing.grid import Linked, cell_text

MAX_SPANNED_CELLS = 2_000_000

Links = dict[tuple[int, int], Linked]  # By row and column, from 0.

_TERM = r'"(?:[^"]|"")*+"|\$?[A-Z]{1,3}\$?[1-9]\d{0,5}'
_JOINED = rf"(?:{_TERM})(?: *+& *+(?:{_TERM}))*+"
_FORMULA = re.compile(rf"=HYPERLINK\( *+({_JOINED}) *+(?:[,;] *+({_JOINED}) *+\))?", re.IGNORECASE)
_SPAN = re.compile(rb'<(?:\w+:)?(?:mergeCell|hyperlink) [^<>]*?ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')


def read_links(data: bytes) -> dict[str, Links]:
    """By sheet. openpyxl is far slower than the reader of values, so it sees only workbooks that have links."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sheets = [archive.read(name) for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", name)]
    if not any(re.search(rb"(?i)hyperlink", sheet) for sheet in sheets):
        return {}
    from openpyxl import load_workbook
    from openpyxl.worksheet.cell_range import CellRange

    sizes = (CellRange(span.decode()).size for sheet in sheets for span in _SPAN.findall(sheet))
    if sum(size["rows"] * size["columns"] for size in sizes) > MAX_SPANNED_CELLS:
        raise UserError(f"Merged and linked ranges span more than {MAX_SPANNED_CELLS:,} cells. Unmerge them.")
    with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it leaves out.
        book = load_workbook(io.BytesIO(data), keep_links=False)
    return {
        # iter_rows() would create every empty cell up to the farthest formatted one.
        sheet.title: {
            (cell.row - 1, cell.column - 1): link for cell in [*sheet._cells.values()] if (link := _link(cell))
        }
        for sheet in book.worksheets
    }


def _link(cell: Any) -> Linked | None:
    if cell.hyperlink and (target := cell.hyperlink.target):
        fragment = f"#{cell.hyperlink.location}" if cell.hyperlink.location else ""
        return Linked.to(target + fragment, target)
    if cell.data_type == "f" and (formula := _FORMULA.match(str(cell.value))):
        url = _joined(cell.parent, formula[1])
        return Linked.to(url, _joined(cell.parent, formula[2] or "") or url)
    return None


def _joined(sheet: Any, terms: str) -> str:
    """The value of texts and cells joined by &. Empty if one of the cells is itself a formula."""
    parts = []
    for term in re.findall(_TERM, terms, re.IGNORECASE):
        if term.startswith('"'):
            parts.append(term[1:-1].replace('""', '"'))
        elif (cell := sheet[term.replace("$", "").upper()]).data_type == "f":
            return ""
        else:
            parts.append(cell_text(cell.value))
    return "".join(parts)
