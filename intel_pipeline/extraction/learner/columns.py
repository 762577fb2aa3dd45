"""Cut rows into columns: every place where most rows hold a value, with what the page calls it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner.paths import class_steps, position_path
from intel_pipeline.extraction.learner.regions import names_of
from intel_pipeline.extraction.markup import HEADINGS, lines_of, text_of
from intel_pipeline.extraction.rules import Field
from intel_pipeline.extraction.table_headers import cells_of, table_headers

MAX_COLUMNS = 90
_MAX_ELEMENTS_A_ROW = 80
_LABEL = re.compile(r"([^\W\d][^:\d]{1,30}):(?!//)")

Place = tuple[str, int | None, str | None]


@dataclass(frozen=True)
class Cell:
    element: HtmlElement | None
    lines: list[str]
    text: str
    row_text: str


@dataclass(frozen=True)
class Column:
    """`label` is what a reader sees it called; `names` are its class names. `cells` omits empty rows."""

    field: Field
    cells: list[Cell]
    coverage: float
    label: str
    names: str

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell.text)) for cell in self.cells) / len(self.cells)

    @property
    def variety(self) -> float:
        return len({cell.text for cell in self.cells}) / len(self.cells)


def find_columns(rows: list[HtmlElement], language: str) -> list[Column]:
    places = Counter(place for row in rows for place in dict.fromkeys(_places(row, language)))
    row_texts = [text_of(row) for row in rows]
    middle = rows[len(rows) // 2]
    headers = table_headers(middle) if len(cells_of(middle)) > 1 else []
    columns = []
    for (selector, line, after), count in places.most_common(MAX_COLUMNS):
        if count < 0.3 * len(rows):
            break
        field = Field(selector=selector, line=line, after=after)
        cells = []
        for row, row_text in zip(rows, row_texts, strict=True):
            element, lines = field.read(row)
            if lines:
                cells.append(Cell(element, lines, " ".join(lines), row_text))
        if cells:
            typical = cells[len(cells) // 2]
            header = "" if selector == "." else header_of(typical.element, selector, headers)
            if header and header in headers and not after:
                field = field.model_copy(update={"header": header})
            label = after or header
            columns.append(Column(field, cells, len(cells) / len(rows), label, _names(typical)))
    return columns


def _places(row: HtmlElement, language: str) -> Iterator[Place]:
    """Every way to point at a value in this row. Ways that outlast a change of order come first."""
    elements = [e for e in islice(row.iter(), _MAX_ELEMENTS_A_ROW) if text_of(e)]
    for element in elements[1:]:
        if element.tag in HEADINGS or element.tag in ("strong", "b", "time"):
            yield f".//{element.tag}", None, None
        if element.tag == "a":
            yield ".//a[@href]", None, None
        if element.tag == "time" and element.get("datetime"):
            yield ".//time/@datetime", None, None
        for step in class_steps(element):
            yield f".//{step}", None, None
    for element in elements:
        path = position_path(element, row)
        yield path, None, None
        if element.tag == "td" and element.xpath(".//a[@href]"):
            yield f"{path}//a[@href]", None, None
        line_count = len(lines_of(element))
        has_lines = element is row or element.tag == "td" or element.find("br") is not None
        # Counted across cells, lines would shift with every empty cell.
        if line_count > 1 and has_lines and len(cells_of(element)) < 2:
            yield from ((path, line, None) for line in range(min(line_count, 3)))
        if len(element) and element.xpath("text()[normalize-space()]"):
            yield f"{path}/text()[normalize-space()]", None, None
    for line in lines_of(row)[:_MAX_ELEMENTS_A_ROW]:
        yield from ((".", None, label) for label in _labels(line[:400], language))


def _labels(line: str, language: str) -> Iterator[str]:
    """Words that introduce a value: "Agency:" at the start of a line, or "Closes" before a date."""
    if match := _LABEL.match(line):
        yield match[0]
    for found in find_dates(line, language=language):
        if match := re.search(r"(?:[^\W\d]+ )?[^\W\d]{2,}(?=:? ?$)", line[: found.start]):
            yield match[0]


def header_of(element: HtmlElement | None, selector: str, headers: list[str]) -> str:
    if element is not None:
        for box in [element, *element.iterancestors()]:
            if box.tag in ("td", "th"):
                position = sum(1 for _ in box.itersiblings("td", "th", preceding=True))
                return headers[position] if position < len(headers) else box.get("data-label", "")
    elif (match := re.match(r"\./td\[(\d+)]", selector)) and int(match[1]) <= len(headers):
        return headers[int(match[1]) - 1]
    return ""


def _names(cell: Cell) -> str:
    """The class names of a value's element and of the wrappers that hold nothing else."""
    if cell.element is None:
        return ""
    boxes = [cell.element, *islice(cell.element.iterancestors(), 3)]
    return " ".join(names_of(box) for box in boxes if text_of(box) == cell.text)
