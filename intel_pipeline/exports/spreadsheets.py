"""Writes rows so that a spreadsheet opens them correctly and runs none of them as a formula."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import IO, Any

from intel_pipeline.errors import UserError

Rows = Iterable[Mapping[str, Any]]

_FORMULA_STARTS = ("=", "+", "-", "@")
_XLSX_ROWS = 1_048_575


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
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 22)
        sheet.write_row(0, 0, columns, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows, start=1):
            if number > _XLSX_ROWS:
                raise UserError(f"A sheet holds {_XLSX_ROWS:,} rows. Filter the export, or use CSV.")
            for position, name in enumerate(columns):
                sheet.write(number, position, _cell(row[name]))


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
