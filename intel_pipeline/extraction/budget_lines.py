"""The lines of a budget or capital plan, each with what it sets aside in each fiscal year."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from intel_pipeline.extraction.budget_columns import Cell, Header, cells_of, header_at
from intel_pipeline.extraction.fiscal_years import first_year
from intel_pipeline.extraction.pdf import Word

COVER_PAGES = 3
HEADING_WORDS = 8
WRAP_LENGTH = 45  # A line of a name that is this long may go on below.
MOST_CELLS = 60  # In a row. More are a map's labels.

_UNIT = re.compile(
    r"(?i)(?:(?:\(|\$ ?|^|\b(?:dollars|amounts|figures|costs)(?: \w+){0,2} )in (?:\$ ?)?|\(\$? ?)(thousand|million)s\b"
    r"|(?:\$|\(|\bin )['’ ]?(?:1,)?000(?:['’]?s\b|\))|\$000\b"
)
_TOTAL = re.compile(r"(?i)^(?:grand |sub[- ]?)?totals?\b|\b(?:sub[- ]?)?totals?:?$")
_INCOME = re.compile(r"(?i)(?:\w+ ){0,2}(?:revenues?|(?:funding|financing) sources?|sources? of fund\w+|funding):?")
_SPENDING = re.compile(r"(?i)\b(?:expenditures?|expenses?|appropriations?|uses|projects)\b")
_SHEET = re.compile(r"(?i)project (?:name|title)(?::|$) ?(.*)")
_PLAN = re.compile(r"(?i)budget|capital|\bCIP\b|fiscal year|\bFY")
_GOES_ON = re.compile(r"(?:\b(?:and|of|for|the|to|with)|[&,/-])$")
_FOOTNOTE = re.compile(r"\*+|\s*\[[\d,]+\]")


@dataclass(frozen=True)
class BudgetLine:
    name: str
    section: str
    page: int
    amounts: dict[int, Decimal]  # In dollars, by fiscal year.


@dataclass
class Plan:
    year: int | None  # Its first. Columns of earlier years are history.
    lines: list[BudgetLine]
    has_tables: bool = False


@dataclass
class _Table:
    header: Header
    unit: int
    section: str = ""
    is_income: bool = False


def read_plan(pages: Iterable[list[list[Word]]], year: int | None = None) -> Plan:
    """`year` is the one in the plan's link. Without it the cover is asked, and then each table."""
    plan, table = Plan(year, []), None
    for number, words in enumerate(pages, 1):
        rows = [cells for row in words if 0 < len(cells := cells_of(row)) <= MOST_CELLS]
        if not plan.year and not plan.has_tables and number <= COVER_PAGES:
            plan.year = _cover_year(rows)
        lines, table = _page_lines(rows, number, table)
        plan.has_tables |= any(line.amounts for line, _ in lines)
        for line, first in _without_totals(rows, lines):
            amounts = {year: amount for year, amount in line.amounts.items() if year >= (plan.year or first)}
            if sum(amounts.values()) > 0:
                plan.lines.append(replace(line, amounts=amounts))
    return plan


def _text(row: list[Cell]) -> str:
    return " ".join(cell.text for cell in row)


def _cover_year(rows: list[list[Cell]]) -> int | None:
    titles = (_text(row) for row in rows if len(row) == 1)
    return next((year for text in titles if _PLAN.search(text) and (year := first_year(text))), None)


def _unit(rows: list[list[Cell]]) -> int | None:
    if found := next(filter(None, (_UNIT.search(cell.text) for row in rows for cell in row)), None):
        return 1_000_000 if (found[1] or "").lower() == "million" else 1000
    return None


def _page_lines(
    rows: list[list[Cell]], page: int, table: _Table | None
) -> tuple[list[tuple[BudgetLine, int]], _Table | None]:
    """Each line with its table's first year, and the table if it may run on to the next page."""
    lines: list[tuple[BudgetLine, int]] = []
    headers = _headers(rows)
    read_to = line_at = -1
    for at, row in enumerate(rows):
        if header := headers.get(at):
            above = rows[read_to + 1 : header.last_row + 2]
            # A note of the unit may be a footnote, or stand only over a long table's first page.
            runs_on = table and not lines and table.header.columns == header.columns and not _has_title(above, table)
            unit = _unit(above) or (_unit(rows) if len(headers) == 1 else None)
            table = _Table(header, unit or (table.unit if table and runs_on else 1))
            for title in [*[one for one in above if len(one) == 1][-2:], row]:
                table.is_income |= bool(_INCOME.fullmatch(title[0].text))
            table.section = next((one[0].text for one in reversed(rows[read_to + 1 : at]) if _is_heading(one)), "")
            read_to = header.last_row
        elif table and at > read_to:
            figures = [cell for cell in row if cell.figure is not None]
            if figures and (name := _name(row, table.header)):
                if at - 1 > read_to and _wraps(rows[at - 1], name):
                    name = replace(name, text=f"{rows[at - 1][0].text} {name.text}")
                elif at - 1 > read_to and _is_heading(rows[at - 1]):
                    _start_section(table, rows[at - 1][0].text)
                amounts = {year: figure * table.unit for year, figure in table.header.amounts(figures).items()}
                if not table.is_income:
                    line = BudgetLine(_FOOTNOTE.sub("", name.text), table.section, page, amounts)
                    lines.append((line, table.header.first_year))
                read_to = line_at = at
            elif lines and line_at == at - 1 and len(row) == 1 and _GOES_ON.search(lines[-1][0].name):
                lines[-1] = (replace(lines[-1][0], name=f"{lines[-1][0].name} {row[0].text}"), lines[-1][1])
                read_to = at
            elif not headers and len(_text(row).split()) > 2 * HEADING_WORDS:
                table = None  # Prose: the table of the page before has ended.
    is_open = line_at >= len(rows) - 4 and lines and not _TOTAL.search(lines[-1][0].name)
    return lines, table if is_open else None


def _headers(rows: list[list[Cell]]) -> dict[int, Header]:
    headers, end = {}, -1
    for at in range(len(rows)):
        if at > end and (header := header_at(rows, at)):
            headers[at], end = header, header.last_row
    return headers


def _has_title(rows: list[list[Cell]], table: _Table) -> bool:
    return any(_is_heading(row) and not row[0].text.startswith(table.section or "\n") for row in rows[:-2])


def _is_heading(row: list[Cell]) -> bool:
    text = row[0].text
    return len(row) == 1 and text[0].isupper() and len(text.split()) <= HEADING_WORDS and not _UNIT.search(text)


def _start_section(table: _Table, heading: str) -> None:
    table.section = _FOOTNOTE.sub("", heading).rstrip(":")
    table.is_income = bool(_INCOME.fullmatch(heading)) or (table.is_income and not _SPENDING.search(heading))


def _name(row: list[Cell], header: Header) -> Cell | None:
    """The cell under "Project", or else the longest words."""
    words = [cell for cell in row if cell.figure is None and re.search(r"[^\W\d]{3}", cell.text)]
    named = [cell for cell in words if header.name and cell.overlaps(header.name)]
    return max(named or words, key=lambda cell: len(cell.text), default=None)


def _wraps(above: list[Cell], name: Cell) -> bool:
    text = above[0].text
    goes_on = len(text) >= WRAP_LENGTH or _GOES_ON.search(text) or name.text[0].islower()
    return len(above) == 1 and bool(goes_on) and not text.endswith((":", ".")) and above[0].overlaps(name)


def _without_totals(rows: list[list[Cell]], lines: list[tuple[BudgetLine, int]]) -> Iterator[tuple[BudgetLine, int]]:
    """A project's own sheet lists its phases, so there the first total is the one line."""
    names = [name for row in rows if (name := _sheet_name(row))]
    if len(names) == 1 and lines:
        line, first = next((one for one in lines if _TOTAL.search(one[0].name)), lines[0])
        yield replace(line, name=names[0], section=""), first
    else:
        yield from (one for one in lines if not _TOTAL.search(one[0].name))


def _sheet_name(row: list[Cell]) -> str | None:
    """What follows "Project name:". With no colon and more cells, those words head a column."""
    for cell, following in zip(row, [*row[1:], None], strict=True):
        if (found := _SHEET.fullmatch(cell.text)) and (":" in cell.text or len(row) == 2):
            return found[1] or (following.text if following and not _is_year(following.text) else None)
    return None


def _is_year(text: str) -> bool:
    return bool(first_year(text)) and len(text.split()) <= 3
