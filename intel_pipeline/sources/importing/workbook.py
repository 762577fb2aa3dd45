"""Excel and OpenDocument workbooks, and the HTML tables that portals hand out as ".xls"."""

import io
import re
import zipfile
import zlib
from datetime import datetime, time
from functools import reduce

from bs4 import BeautifulSoup
from python_calamine import CalamineError, CalamineWorkbook

from intel_pipeline.errors import UserError
from intel_pipeline.sources.importing.grid import MAX_CELLS, HeaderTest, Line, Table, cell_text, find_header, to_table

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 500_000_000


def read_workbook(data: bytes, is_header: HeaderTest, sheet: str | None) -> Table:
    """The sheet with the best header, and every other sheet that has the same columns."""
    try:
        if data.startswith(SIGNATURES[0]):
            _refuse_if_huge(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet and sheet not in book.sheet_names:
            raise UserError(f"There is no sheet {sheet!r}. The workbook has: {', '.join(book.sheet_names)}.")
        grids = {name: _lines(book, name) for name in ([sheet] if sheet else book.sheet_names)}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"The file is not a workbook that can be read ({error}). Save it as XLSX or CSV.") from error
    return _best_table(grids, is_header)


def read_html(text: str, is_header: HeaderTest) -> Table:
    grids = {}
    for position, table in enumerate(BeautifulSoup(text, "lxml").find_all("table"), 1):
        rows = [] if table.find("table") else table.find_all("tr")
        cells = ([cell.get_text(" ") for cell in row.find_all(["th", "td"])] for row in rows)
        grids[f"table {position}"] = [Line(number, row) for number, row in enumerate(cells, 1) if any(row)]
    if not any(grids.values()):
        raise UserError("The file is HTML or XML with no table. Open it in a spreadsheet and save it as XLSX.")
    best = _best_table(grids, is_header)
    return Table(best.headers, best.rows)  # The other tables are the page's layout.


def _best_table(grids: dict[str, list[Line]], is_header: HeaderTest) -> Table:
    tables, fits = {}, {}
    for name, lines in grids.items():
        if lines:
            position, score = find_header(lines, is_header)
            tables[name] = to_table(lines[position], lines[position + 1 :], f"{name} row" if len(grids) > 1 else "row")
            fits[name] = (bool(tables[name].rows), score, len(lines))
    if not tables:
        return Table([], [])
    best = tables.pop(max(fits, key=lambda name: fits[name]))
    for name, table in tables.items():
        if set(table.headers) == set(best.headers):
            best.rows.extend(table.rows)
        else:
            best.notes.append(f"Sheet {name!r} has other columns and was not read. Import it with --sheet.")
    return best


def _lines(book: CalamineWorkbook, name: str) -> list[Line]:
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    lines = (Line(number, [_text(value) for value in row]) for number, row in enumerate(rows, 1))
    return [line for line in lines if any(line.cells)]


def _text(value: object) -> str:
    is_bare_date = isinstance(value, datetime) and value.time() == time.min
    return cell_text(value)[:10] if is_bare_date else cell_text(value)


def _refuse_if_huge(data: bytes) -> None:
    """The reader allocates every cell up to the last one used, so one far-off cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
        for name in archive.namelist():
            rows, letters = 0, b""
            if "worksheets/" in name:
                for cell in re.finditer(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', archive.read(name)):
                    rows, letters = max(rows, int(cell[2])), max(letters, cell[1].rjust(3, b"@"))
            if rows * reduce(lambda total, letter: total * 26 + letter - ord("@"), letters, 0) > MAX_CELLS:
                raise UserError(f"A sheet spans more than {MAX_CELLS:,} cells. Delete its far-off cells, or split it.")
