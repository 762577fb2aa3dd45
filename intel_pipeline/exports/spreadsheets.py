"""Writes rows so that a spreadsheet opens them correctly and runs none of them as a formula."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import IO, Any

from intel_pipeline.errors import UserError

Rows = Iterable[Mapping[str, Any]]

_FORMULA_STARTS = ("=", "+", "-", "@")
_XLSX_ROWS = 1_048_575
_XLSX_LINKS = 65_530
_XLSX_CELL_UNITS = 32_767  # Of UTF-16.
_CUT_MARK = "… [cut: the CSV export has the whole text]"
# What needs no escaping, and is short enough for Excel to take as a link.
_LINK = re.compile(r"https?://[\w\-.~:/?#@!$&'()*+,;=%]{1,2000}", re.ASCII)


def csv_chunks(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    yield codecs.BOM_UTF8 + _csv_line(columns)
    for row in rows:
        yield _csv_line([_defused(_cell(row[name])) for name in columns])


def write_xlsx(columns: Sequence[str], rows: Rows, target: IO[bytes]) -> None:
    import xlsxwriter

    options = {
        "constant_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with xlsxwriter.Workbook(target, options) as workbook:
        sheet = workbook.add_worksheet()
        # The library writes "{=...}" as an array formula whatever the options say.
        sheet.add_write_handler(str, _write_text)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 22)
        sheet.write_row(0, 0, columns, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows, start=1):
            if number > _XLSX_ROWS:
                raise UserError(f"A sheet holds {_XLSX_ROWS:,} rows. Filter the export, or use CSV.")
            for position, name in enumerate(columns):
                sheet.write(number, position, _cell(row[name]))


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
    if _LINK.fullmatch(text) and sheet.hlink_count < _XLSX_LINKS:
        return sheet.write_url(row, column, text)
    units = text.encode("utf-16-le", "replace")
    if len(units) > 2 * _XLSX_CELL_UNITS:
        text = units[: 2 * (_XLSX_CELL_UNITS - len(_CUT_MARK))].decode("utf-16-le", "ignore") + _CUT_MARK
    return sheet.write_string(row, column, text, style)


def _csv_line(cells: Sequence[Any]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()


def _cell(value: Any) -> str | float | Decimal | date | None:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)  # Spreadsheets have no zones.
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value


def _defused(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
