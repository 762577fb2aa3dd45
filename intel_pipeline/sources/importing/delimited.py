"""Text tables with any usual separator, including exports that never quote."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import median

from intel_pipeline.errors import UserError
from intel_pipeline.sources.importing.grid import HEADER_SEARCH_ROWS, HeaderTest, Line, Table, find_header, to_table

SEPARATORS = ",;\t|"
MAX_CELL_LENGTH = 10_000_000
MAX_LINES_IN_A_ROW = 500
MAX_REREADINGS = 20
PROSE_LENGTH = 60


def read_delimited(text: str, is_header: HeaderTest) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    physical = io.StringIO(text, newline="").readlines()
    separator = max(SEPARATORS, key=lambda candidate: _fit(physical, candidate, is_header))
    lines = list(_split(physical, separator))
    filled = [line for line in lines if _is_filled(line)]
    if not filled:
        return Table([], [])
    header = filled[find_header(filled, is_header)[0]]
    body = [line for line in lines if line.number > header.number]
    return to_table(header, _rejoin(body, len(header.cells)), "line")


def _is_filled(line: Line) -> bool:
    return any(cell.strip() for cell in line.cells)


def _fit(physical: list[str], separator: str, is_header: HeaderTest) -> tuple[int, int, int]:
    """How well a separator explains the top of the file: by the header it gives, then by rows of that width."""
    lines = list(islice(filter(_is_filled, _split(physical, separator)), HEADER_SEARCH_ROWS))
    if not lines:
        return 0, 0, 0
    position, score = find_header(lines, is_header)
    width = len(lines[position].cells)
    return score, (width > 1) * sum(len(line.cells) == width for line in lines[position:]), width


def _split(physical: list[str], separator: str) -> Iterator[Line]:
    """CSV records. A stray quote spoils only its own line, where a lenient reader would swallow the rows after it."""
    start = wasted = 0
    while start < len(physical):
        rest = (physical[position] for position in range(start, len(physical)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                yield Line(start + done + 1, cells)
                done = reader.line_num
            return
        except csv.Error:
            wasted += reader.line_num - done
            if wasted > MAX_REREADINGS * len(physical):
                raise UserError(
                    f"From line {start + done + 1}, quotes keep opening and never close. Save it again as CSV."
                ) from None
            start += done + 1
            yield _split_leniently(start, physical[start - 1].rstrip("\r\n"), separator)


def _split_leniently(number: int, text: str, separator: str) -> Line:
    if len(text) > MAX_CELL_LENGTH:
        return Line(number, [text[:200]], f"a cell of more than {MAX_CELL_LENGTH:,} characters")
    cells: list[str] = []
    opened = None  # The piece whose opening quote still waits for its closing one.
    for piece in text.split(separator):
        cells.append(piece)
        if piece.lstrip().startswith('"') and (piece.strip() != '"' or opened is None):
            opened = len(cells) - 1
        if opened is not None and piece.rstrip().endswith('"') and cells[opened:] != ['"']:
            cells[opened:] = [separator.join(cells[opened:]).strip()[1:-1].replace('""', '"')]
            opened = None
    return Line(number, [cell.lstrip().removeprefix('"') for cell in cells])


def _shape(line: Line) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d", "9", line.cells[0][:100].strip())) if line.cells else ""


def _rejoin(lines: list[Line], width: int) -> Iterator[Line]:
    """Put together the rows that unquoted line breaks have cut up."""
    whole = [line for line in lines if len(line.cells) == width]
    # Where rows start with an id or a date, a line that starts the same way is a new row.
    shapes = Counter(map(_shape, whole or lines[:1]))
    starts = {shape for shape, count in shapes.items() if "9" in shape and count * 20 >= len(whole)}
    ends_in_prose = width > 1 and bool(whole) and median(len(line.cells[-1]) for line in whole) > PROSE_LENGTH
    position = 0
    while position < len(lines):
        line, end = lines[position], position + 1
        if _is_filled(line) and len(line.cells) < width:
            end = _end_of_row(lines, position, width, starts) or end
        if ends_in_prose and starts and _width(lines[position:end]) == width:
            while end < len(lines) and len(lines[end].cells) <= 1 and _shape(lines[end]) not in starts:
                end += 1
        yield line if end == position + 1 else _joined(lines[position:end])
        position = end


def _width(pieces: list[Line]) -> int:
    return 1 + sum(max(len(piece.cells) - 1, 0) for piece in pieces)


def _end_of_row(lines: list[Line], first: int, width: int, starts: set[str]) -> int | None:
    """Where a short line's pieces end, if they make up exactly one row."""
    cells = len(lines[first].cells)
    if cells == 1 and starts:
        return None
    for position in range(first + 1, min(first + MAX_LINES_IN_A_ROW, len(lines))):
        piece = lines[position]
        cells += max(len(piece.cells) - 1, 0)
        if cells > width or len(piece.cells) >= width or (len(piece.cells) > 1 and _shape(piece) in starts):
            return None
        if cells == width:
            return position + 1
    return None


def _joined(pieces: list[Line]) -> Line:
    parts = [[cell] for cell in pieces[0].cells]
    for piece in pieces[1:]:
        continued, *others = piece.cells or [""]
        parts[-1].append(continued)
        parts.extend([cell] for cell in others)
    return Line(pieces[0].number, ["\n".join(cell) for cell in parts], pieces[0].problem)
