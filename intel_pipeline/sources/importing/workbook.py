"""Excel and OpenDocument workbooks, and the HTML tables that portals hand out as ".xls"."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from functools import reduce
from itertools import zip_longest

from bs4 import BeautifulSoup, Tag
from python_calamine import CalamineError, CalamineWorkbook

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.sources.importing.grid import (
    MAX_CELLS,
    MAX_COLUMNS,
    HeaderTest,
    Line,
    Linked,
    Table,
    cell_text,
    find_header,
    to_table,
)
from intel_pipeline.sources.importing.links import Links, read_links

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 500_000_000


def read_workbook(data: bytes, is_header: HeaderTest, sheet: str | None) -> Table:
    """The sheet with the best header, and every other sheet that has the same columns."""
    try:
        if data.startswith(SIGNATURES[0]):
            _refuse_if_huge(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet and sheet not in book.sheet_names:
            raise NotFound(f"There is no sheet {sheet!r}. The workbook has: {', '.join(book.sheet_names)}.")
        links = read_links(data) if data.startswith(SIGNATURES[0]) else {}
        grids = {name: _lines(book, name, links.get(name, {})) for name in ([sheet] if sheet else book.sheet_names)}
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        ValueError,
        TypeError,
        SyntaxError,
    ) as error:
        raise UserError(f"The file is not a workbook that can be read ({error}). Save it as XLSX or CSV.") from error
    return _best_table(grids, is_header)


def read_html(text: str, is_header: HeaderTest) -> Table:
    grids = {}
    for position, table in enumerate(BeautifulSoup(text, "lxml").find_all("table"), 1):
        rows = [] if table.find("table") else table.find_all("tr")
        grids[f"table {position}"] = [Line(number, row) for number, row in enumerate(_html_rows(rows), 1) if any(row)]
    if not any(grids.values()):
        raise UserError("The file is HTML or XML with no table. Open it in a spreadsheet and save it as XLSX.")
    best = _best_table(grids, is_header)
    return Table(best.headers, best.rows)  # The other tables are the page's layout.


def _html_rows(rows: Iterable[Tag]) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each."""
    above: dict[int, tuple[str, int]] = {}  # By column: the cell, and the last row that it reaches.
    for number, row in enumerate(rows):
        cells: list[str] = []
        for tag in [*row.find_all(["th", "td"]), None]:
            while len(cells) in above and above[len(cells)][1] >= number and len(cells) < MAX_COLUMNS:
                cells.append(above[len(cells)][0])
            if tag is not None:
                words, anchor, span = tag.get_text(" "), tag.find("a", href=True), str(tag.get("rowspan", ""))
                words = (anchor and Linked.to(str(anchor["href"]), words)) or words
                above[len(cells)] = (words, number + (int(span) - 1 if re.fullmatch(r"[0-9]{1,4}", span) else 0))
                cells.append(words)
        yield cells


def _best_table(grids: dict[str, list[Line]], is_header: HeaderTest) -> Table:
    tables, fits = {}, {}
    for name, lines in grids.items():
        if lines:
            position, score = find_header(lines, is_header)
            header, body = _split_at_header(lines, position, is_header)
            tables[name] = to_table(header, body, f"{name} row" if len(grids) > 1 else "row")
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


def _split_at_header(lines: list[Line], position: int, is_header: HeaderTest) -> tuple[Line, list[Line]]:
    """A header has two rows where some of its cells are merged over both, and others head a group: Due, Date, Time."""
    for first in (position, position - 1):
        if not 0 <= first < len(lines) - 1:
            continue
        pairs = list(zip_longest(lines[first].cells, lines[first + 1].cells, fillvalue=""))
        if any(top == bottom and is_header([top]) for top, bottom in pairs if top):
            names, group = [], ""
            for top, bottom in pairs:
                group = top or group
                both = f"{group} {bottom}"
                is_grouped = bottom and top != bottom and (is_header([both]) or not is_header([bottom]))
                names.append(both if is_grouped else bottom or top)
            return Line(lines[first].number, names), lines[first + 2 :]
    return lines[position], lines[position + 1 :]


def _lines(book: CalamineWorkbook, name: str, links: Links) -> list[Line]:
    sheet = book.get_sheet_by_name(name)
    rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (row, column), link in links.items():
        if row < len(rows):
            rows[row] += [""] * (column + 1 - len(rows[row]))
            words = rows[row][column]
            # A formula that no spreadsheet has worked out yet has the value 0.
            rows[row][column] = link if words in ("", "0") else Linked.to(link.url, words) or words
    filled = [any(cells) for cells in rows]
    # A merged cell speaks for each of its rows. Across columns it is a banner, and is read once.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for cells in rows[top + 1 : bottom + 1]:
            if column < min(len(cells), len(rows[top])):
                cells[column] = rows[top][column]
    return [Line(number + 1, cells) for number, cells in enumerate(rows) if filled[number]]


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
                for cell in re.finditer(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', archive.read(name)):
                    rows, letters = max(rows, int(cell[2])), max(letters, cell[1].rjust(3, b"@"))
            if rows * reduce(lambda total, letter: total * 26 + letter - ord("@"), letters, 0) > MAX_CELLS:
                raise UserError(f"A sheet spans more than {MAX_CELLS:,} cells. Delete its far-off cells, or split it.")
