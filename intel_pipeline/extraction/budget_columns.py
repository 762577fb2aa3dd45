"""The cells of a budget's table, and the fiscal year of each column, by their places on the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from intel_pipeline.extraction.fiscal_years import find_years
from intel_pipeline.extraction.pdf import Word

CELL_GAP = 0.6  # Of a word's height. A space is about a third.
HEADER_ROWS = 2  # Above and below the row of years.
HEADER_WORDS = 3  # Beside a year. More are a sentence or a title.

_LONGEST_RUN = 100  # Words.
_FIGURE = re.compile(r"\$?(?P<minus>[(-])?\$?(?P<number>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,3})?)\)?\*{0,3}")
_NOTHING = re.compile(r"\$?[-–—]{1,3}")
_NO_PLAN = re.compile(r"(?i)\b(?:actuals?|prior|ytd|change|variance|vs|ftes?|positions|beyond|future|unfunded)\b|[%+]")
_DAY = re.compile(r"\b\d\d?(?:, ?|/\d\d?/)20\d\d")
_ADOPTED = re.compile(r"(?i)adopted|approved|final")
_PLANNED = re.compile(r"(?i)adopted|approved|proposed|recommended")
_NAME = re.compile(r"(?i)(?:project|item|description)(?: (?:name|title|description))?|title|name")


@dataclass(frozen=True)
class Cell:
    text: str
    left: float
    right: float
    figure: Decimal | None = None

    def overlaps(self, other: "Cell") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(frozen=True)
class Header:
    columns: list[Cell]
    years: dict[int, Cell]  # The column that holds each year's plan.
    name: Cell | None
    first_year: int  # For a plan whose title names none.
    last_row: int

    def amounts(self, figures: Sequence[Cell]) -> dict[int, Decimal]:
        """Blank cells leave no trace, so figures are placed by where they stand."""
        placed = {min(self.columns, key=lambda column: _distance(one, column)): one.figure for one in figures}
        return {year: figure for year, column in sorted(self.years.items()) if (figure := placed.get(column))}


def cells_of(words: Sequence[Word]) -> list[Cell]:
    runs: list[list[Word]] = []
    for word in (word for word in words if word.text.strip("$.…")):
        if runs and word.left - runs[-1][-1].right < CELL_GAP * word.height:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [cell for run in runs for cell in _run_cells(run)]


def _run_cells(run: list[Word]) -> list[Cell]:
    """A number inside a name, as in "Station 12", is no figure. One with a comma, before or after a name, is."""
    end = len(run)
    if end > 1 and _figure(run[0].text) is not None and run[0].text.count(",") and not run[1].text.islower():
        return _run_cells(run[:1]) + _run_cells(run[1:]) if end <= _LONGEST_RUN else []
    if all(_figure(word.text) is not None for word in run) and not any(find_years(_joined(run))):
        end = 0
    while end and _figure(run[end - 1].text) is not None and re.search(r"[$,]", run[end - 1].text):
        end -= 1
    words = [Cell(_joined(run[:end]), run[0].left, run[end - 1].right)] if end else []
    return words + [Cell(word.text, word.left, word.right, _figure(word.text)) for word in run[end:]]


def _joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _figure(text: str) -> Decimal | None:
    if found := _FIGURE.fullmatch(text):
        return Decimal(found["number"].replace(",", "")) * (-1 if found["minus"] else 1)
    return Decimal(0) if _NOTHING.fullmatch(text) else None


def header_at(rows: Sequence[list[Cell]], at: int) -> Header | None:
    """The header whose years stand in this row, with the words stacked above and below them."""
    if not _has_no_figures(rows[at]):
        return None
    columns = [part for cell in rows[at] for part in _by_year(cell)]
    dated = [cell for cell in columns if _is_year_label(cell.text)]
    if not dated or len(columns) < 2 or dated == columns[:1]:
        return None
    if len(dated) == 1 and _DAY.search(dated[0].text):
        return None  # A running head.
    last_row = at
    for step in (-1, 1):
        for near in range(at + step, at + step * (HEADER_ROWS + 1), step):
            if not 0 <= near < len(rows) or not _is_stacked(rows[near], dated):
                break
            columns, last_row = _stack(columns, rows[near]), max(last_row, near)
    years: dict[int, Cell] = {}
    for column in sorted(columns, key=lambda cell: (bool(_ADOPTED.search(cell.text)), cell.left)):
        named = list(find_years(column.text))
        if len(named) == 1 and not named[0].is_range and not _NO_PLAN.search(column.text):
            years[named[0].first] = column
    planned = [year for year, column in years.items() if _PLANNED.search(column.text)]
    first = max(planned) if 0 < len(planned) <= 2 else min(years, default=0)
    name = next((column for column in columns if _NAME.fullmatch(column.text)), None)
    return Header(columns, years, name, first, last_row)


def _has_no_figures(row: list[Cell]) -> bool:
    return all(cell.figure is None for cell in row)


def _is_year_label(text: str) -> bool:
    years = next(find_years(text), None)
    return bool(years and len((text[: years.start] + text[years.end :]).split()) <= HEADER_WORDS)


def _is_stacked(row: list[Cell], dated: list[Cell]) -> bool:
    """A section's heading stands alone, left of the figures."""
    is_short = all(len(cell.text.split()) <= HEADER_WORDS + 1 for cell in row)
    return _has_no_figures(row) and is_short and row[-1].right > dated[0].left


def _by_year(cell: Cell) -> list[Cell]:
    """Narrow columns run their years together."""
    years = list(find_years(cell.text))
    if len(years) < 3 or len(cell.text) > 2 * sum(one.end - one.start for one in years):
        return [cell]
    width = (cell.right - cell.left) / len(cell.text)
    spans = [(0, years[0].start), *((one.start, one.end) for one in years), (years[-1].end, len(cell.text))]
    parts = [
        Cell(cell.text[start:end].strip(), cell.left + start * width, cell.left + end * width) for start, end in spans
    ]
    return [part for part in parts if part.text]


def _stack(columns: list[Cell], row: list[Cell]) -> list[Cell]:
    """Words that span several columns belong to none."""
    columns = list(columns)
    for cell in row:
        under = [place for place, column in enumerate(columns) if column.overlaps(cell)]
        if not under:
            columns.append(cell)
        elif len(under) == 1:
            columns[under[0]] = replace(columns[under[0]], text=f"{columns[under[0]].text} {cell.text}")
    return columns


def _distance(figure: Cell, column: Cell) -> float:
    """Figures are set flush right, so a short one stands to the right of a centred heading."""
    if figure.overlaps(column):
        return max(figure.left, column.left) - min(figure.right, column.right)
    return figure.left - column.right if figure.left >= column.right else 3 * (column.left - figure.right)
