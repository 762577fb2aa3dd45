"""Dates and amounts, whose spelling only the whole column can settle."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.dates import numeric_day, parse_instant
from intel_pipeline.sources.importing.cells import plain
from intel_pipeline.sources.importing.grid import Numeric, Table, TableRow

SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
SPREADSHEET_DAYS = range(25_000, 80_000)  # 1968 to 2119.
MAX_AMOUNT_LENGTH = 200

_FIGURE = re.compile(r"\d(?:[.,]\d+)?[eE][+-]?\d\d?\b|\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
_SCALED = re.compile(r"(?i) ?(k|mm?|mn|bn?|thousand|million|billion)\b")
_HEADER_SCALES = {r"thousands|[$€£] ?k\b|\(k\)|000s?\b": 3, r"millions|[$€£] ?mm?\b|\(m\)": 6}


def _cells(table: Table, header: str) -> Iterator[tuple[TableRow, str]]:
    for row in table.rows:
        cell = row.cells.get(header, "")
        if cell and not row.problem and not isinstance(cell, Numeric):
            yield row, plain(cell[:MAX_AMOUNT_LENGTH])


def _where(row: TableRow, header: str) -> str:
    return f"{row.cells[header][:60]!r} ({row.place}, column {header!r})"


def settle_day_first(table: Table, headers: list[str], by_custom: bool | None) -> dict[str, bool | None]:
    """For each date column, whether the day comes first: by its own dates, the other columns', then custom."""
    proofs: dict[str, dict[bool, str]] = {header: {} for header in headers}
    doubts: dict[str, str] = {}
    for header in headers:
        for row, cell in _cells(table, header):
            first, separator, second = numeric_day(cell) or (0, "", 0)
            if (first > 12) != (second > 12) and parse_instant(cell):
                proofs[header].setdefault(first > 12, _where(row, header))
            elif first != second and separator != "." and max(first, second) <= 12:
                doubts.setdefault(header, _where(row, header))
    in_file = {order for found in proofs.values() for order in found}
    settled: dict[str, bool | None] = {}
    for header in headers:
        orders = set(proofs[header]) or in_file or ({by_custom} if by_custom is not None else set())
        settled[header] = next(iter(orders)) if len(orders) == 1 else None
        if settled[header] is None and header in doubts:
            mixed = f" The column has both orders: {' and '.join(proofs[header].values())}." if proofs[header] else ""
            raise UserError(
                f"The date {doubts[header]} could have the month or the day first.{mixed} "
                "Give --date-order mdy or --date-order dmy."
            )
    return settled


def read_date(cell: str, zone: str, day_first: bool | None, end_of_day: bool) -> datetime | None:
    value: str | date = plain(cell[:200])
    if re.fullmatch(r"[0-9]{5}([.,][0-9]+)?", cell) and int(cell[:5]) in SPREADSHEET_DAYS:
        seconds = round(float(cell.replace(",", ".")) * 86_400)
        moment = SPREADSHEET_EPOCH + timedelta(seconds=seconds)
        value = moment if seconds % 86_400 else moment.date()
    return parse_instant(value, zone, day_first=day_first, end_of_day=end_of_day)


def _decimal_mark(figure: str) -> str | None:
    """The decimal mark that a figure proves its writer uses. 1.234 and 1234 prove nothing."""
    marks = re.findall(r"[.,]", figure)
    if not marks:
        return None
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return None if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", figure) else marks[-1]


def settle_decimal_mark(table: Table, header: str) -> str:
    """Money seldom has three decimals, so with no other sign 85,000 is taken for thousands. 85.000 is asked about."""
    proofs: set[str] = set()
    doubts: dict[str, str] = {}
    for row, cell in _cells(table, header):
        for figure in _FIGURE.finditer(cell):
            if mark := _decimal_mark(figure[0]):
                proofs.add(mark)
            elif not _SCALED.match(cell, figure.end()):
                doubts.update({mark: doubts.get(mark, _where(row, header)) for mark in ".," if mark in figure[0]})
    if len(proofs) == 1:
        return proofs.pop()
    if "." in doubts or (proofs and doubts):
        raise UserError(
            f"The amount {doubts.get('.') or doubts[',']} could have a decimal mark or a thousands mark. "
            "Give --decimal point (1,234.50) or --decimal comma (1.234,50)."
        )
    return "."


def read_amount(cell: str, header: str, column_mark: str) -> str | None:
    """The cell with its figures written as 1234.5, and scaled if the header says "in thousands"."""
    text = plain(cell[:MAX_AMOUNT_LENGTH])
    power = next((power for words, power in _HEADER_SCALES.items() if re.search(words, header.lower())), 0)

    def rewrite(figure: re.Match[str]) -> str:
        mark = "." if isinstance(cell, Numeric) else _decimal_mark(figure[0]) or column_mark
        digits = re.sub(rf"[^\deE+{mark}-]", "", figure[0]).replace(mark, ".")
        if digits.count(".") > 1:
            return figure[0]
        number = Decimal(digits).scaleb(0 if _SCALED.match(text, figure.end()) else power).normalize()
        # Three decimals would be in doubt again.
        return f"{number:f}0" if number.as_tuple().exponent == -3 else f"{number:f}"

    return _FIGURE.sub(rewrite, text) if _FIGURE.search(text) else None
