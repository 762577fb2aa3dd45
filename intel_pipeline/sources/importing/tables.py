"""Any CSV, XLSX, JSON or JSON Lines file as headers and rows of text. The content decides, not the name."""

import re
from pathlib import Path

from bs4.dammit import UnicodeDammit

from intel_pipeline.errors import UserError
from intel_pipeline.sources.importing.delimited import read_delimited
from intel_pipeline.sources.importing.grid import HeaderTest, Table, TableRow
from intel_pipeline.sources.importing.nested import read_json
from intel_pipeline.sources.importing.workbook import SIGNATURES, read_html, read_workbook

__all__ = ["Table", "TableRow", "checked_size", "read_table"]

MAX_TABLE_BYTES = 100_000_000  # A table is held in memory, because a whole column settles how its cells are read.

_CODE_FENCE = re.compile(r"\A\s*```\w*|```\s{0,9}\Z")
_JSON_START = re.compile(r'\s*+(//.*+\s*+)?(\{\s*+["}]|\[\s*+[\[{\]])')


def checked_size(path: Path, limit_bytes: int) -> int:
    if not path.is_file():
        raise UserError(
            f"{path} is a folder. Import its files one by one." if path.is_dir() else f"There is no file {path}."
        )
    size = path.stat().st_size
    if size > limit_bytes:
        raise UserError(f"{path.name} has {size / 10**6:,.0f} MB; the limit is {limit_bytes // 10**6:,} MB. Split it.")
    return size


def read_table(
    path: Path, is_header: HeaderTest = lambda cells: 0, *, encoding: str | None = None, sheet: str | None = None
) -> Table:
    """`is_header` says whether, or how well, a row of cells names the columns: the first best row is the header."""
    checked_size(path, MAX_TABLE_BYTES)
    data = path.read_bytes()
    if data.startswith(SIGNATURES):
        table = read_workbook(data, is_header, sheet)
    else:
        table = _read_text(data, is_header, encoding)
    if not table.headers and not table.rows:
        raise UserError(f"{path.name} is empty: it has no records.")
    return table


def _read_text(data: bytes, is_header: HeaderTest, encoding: str | None) -> Table:
    decoded = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"])
    text = _CODE_FENCE.sub("", decoded.unicode_markup or "")
    if re.match(r"\s*<[!?a-zA-Z]", text):
        return read_html(text, is_header)
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:2000])) > 10 + len(text[:2000]) // 20:
        raise UserError("The file is not text. Import CSV, XLSX, JSON or PDF, unpack an archive, or give --encoding.")
    table = read_json(text, is_header) if _JSON_START.match(text) else read_delimited(text, is_header)
    if not encoding and data and not (decoded.original_encoding or "utf").startswith(("utf", "ascii")):
        table.notes.append(
            f"The file is not UTF-8 and was read as {decoded.original_encoding}; --encoding names another."
        )
    return table
