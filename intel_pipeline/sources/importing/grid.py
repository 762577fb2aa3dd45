"""A table, and how one is found in a grid of cells that may have titles above it and totals below."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from intel_pipeline.errors import UserError

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 2000
MAX_CELLS = 50_000_000

HeaderTest = Callable[[list[str]], int]

_FORMULA_TEXT = re.compile(r'="(.*)"', re.DOTALL)  # Portals write ="00123" to stop Excel dropping zeros.
_FORMULA_LINK = re.compile(r'(?i)=HYPERLINK\("([^"]*)"(?:[,;] ?"([^"]*)")?\)')
_FIGURES = re.compile(r"[$€£]?\d[\d\s.,:/TZ+-]*")
_TOTAL = re.compile(r"(?i)(grand |sub-?)?totals?( (rows|records|count|amount|value))?:?( [\d.,]+)?|sum|summe")
_FOOTER = re.compile(r"(?i)(generated|exported|printed|downloaded|report run) (on|by|at|from)\b|source:|page \d+ of")
_UNIT = re.compile(r"(?i)\(.{0,20}\)|\[.{0,20}\]|-+|[$€£%#]|usd|eur|gbp|text|date|number|[ymd/.-]{6,10}")


class Numeric(str):
    """A cell that its file stores as a number, so its point is surely a decimal point."""


class Linked(str):
    """A cell's words, with the web address behind them."""

    url: str

    @classmethod
    def to(cls, url: str, words: str) -> "Linked | None":
        """None for a link to a mailbox, a file or another cell."""
        if not re.match(r"(?i)https?://|www\.", url := url.strip()):
            return None
        cell = cls(words.strip() or url)
        cell.url = url
        return cell


@dataclass(slots=True)
class Line:
    number: int
    cells: list[str]
    problem: str | None = None


@dataclass(slots=True)
class TableRow:
    place: str  # Such as "line 12" or "record 3".
    cells: dict[str, str]  # By header. Blank cells are left out.
    problem: str | None = None  # Why it is no record.


@dataclass
class Table:
    headers: list[str]
    rows: list[TableRow]
    notes: list[str] = field(default_factory=list)

    def column(self, header: str) -> list[str]:
        return [row.cells[header] for row in self.rows if header in row.cells and not row.problem]


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        value = int(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Numeric(value)
    if isinstance(value, Numeric | Linked):
        return value
    text = "" if value is None else str(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    text = text.replace("\0", "").strip()
    if link := _FORMULA_LINK.fullmatch(text):
        return Linked.to(link[1], link[2] or "") or link[2] or link[1]
    return formula[1].strip() if (formula := _FORMULA_TEXT.fullmatch(text)) else text


def find_header(lines: list[Line], is_header: HeaderTest) -> tuple[int, int]:
    """The position and the score of the likeliest header: the best by `is_header`, else the first full row."""
    rows = [[cell_text(cell) for cell in line.cells] for line in lines[:HEADER_SEARCH_ROWS]]
    widths = [sum(map(bool, row)) for row in rows]
    usual = Counter(sorted(widths, reverse=True)).most_common(1)[0][0]
    scores = [
        int(is_header(row)) - sum(bool(_FIGURES.fullmatch(cell)) for cell in row) / 2 if 2 * width >= usual else 0
        for row, width in zip(rows, widths, strict=True)
    ]
    if max(scores) > 0:
        return scores.index(max(scores)), round(2 * max(scores))
    return next(position for position, width in enumerate(widths) if width >= usual), 0


def to_table(header: Line, lines: Iterable[Line], unit: str) -> Table:
    if len(header.cells) > MAX_COLUMNS:
        raise UserError(f"The table has {len(header.cells):,} columns; the limit is {MAX_COLUMNS:,}.")
    names = [" ".join(cell_text(cell).split()) for cell in header.cells]
    headers = _distinct(names)
    rows: list[TableRow] = []
    for line in lines:
        values = [cell_text(cell) for cell in line.cells]
        filled = [value for value in values if value]
        if not filled or values == names:  # Exports joined end to end repeat the header.
            continue
        cells = {name: value for name, value in zip(headers, values, strict=False) if value}
        problem = line.problem or _not_a_record(filled, is_first=not rows)
        if any(values[len(headers) :]):
            cells["(more cells)"] = " | ".join(values[len(headers) :])
            problem = "more cells than the header has, as when a value holds an unquoted separator"
        rows.append(TableRow(f"{unit} {line.number}", cells, problem))
    used = {name for row in rows for name in row.cells}
    return Table([unique for unique, name in zip(headers, names, strict=True) if name or unique in used], rows)


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    headers = []
    for position, name in enumerate(names, 1):
        seen[name] += 1
        headers.append(name if name and seen[name] == 1 else f"{name or 'column'} {position}")
    return headers


def _not_a_record(filled: list[str], is_first: bool) -> str | None:
    words = [value for value in filled if not _FIGURES.fullmatch(value)]
    if len(words) == 1 and (_TOTAL.fullmatch(words[0]) or (len(filled) == 1 and _FOOTER.match(words[0]))):
        return "a total or a footer"
    if is_first and all(_UNIT.fullmatch(value) for value in filled):
        return "a row of units"
    return None
