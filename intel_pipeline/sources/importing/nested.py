"""JSON and JSON Lines as a table, with dotted names for nested fields."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from intel_pipeline.errors import UserError
from intel_pipeline.sources.importing.grid import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    HeaderTest,
    Line,
    Table,
    TableRow,
    cell_text,
    find_header,
    to_table,
)

MAX_DEPTH = 32
MAX_WRAPPERS = 5
LIST_SEPARATOR = "; "
TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep, which is the limit."


def read_json(text: str, is_header: HeaderTest) -> Table:
    try:
        document = json.loads(text, strict=False)
    except RecursionError as error:
        raise UserError(TOO_DEEP) from error
    except ValueError as error:
        lines = [_json_line(number, line) for number, line in enumerate(_lines(text), 1) if line.strip()]
        if sum(not row.problem for row in lines) * 2 < len(lines) or text.lstrip().startswith("["):
            raise UserError(
                f"The file is not valid JSON: {error}. Comments and trailing commas are not allowed."
            ) from error
        return _table(lines)
    if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
        grid = [Line(number, [cell_text(cell) for cell in row]) for number, row in enumerate(document, 1)]
        position = find_header(grid, is_header)[0]
        return to_table(grid[position], grid[position + 1 :], "record")
    records = max(_candidates(document), key=lambda found: _fit(found, is_header), default=[])
    return _table([_row(f"record {number}", record) for number, record in enumerate(records, 1)])


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")  # splitlines() also cuts inside strings.


def _json_line(number: int, line: str) -> TableRow:
    try:
        return _row(f"line {number}", json.loads(line.rstrip(", "), strict=False))
    except RecursionError as error:
        raise UserError(TOO_DEEP) from error
    except ValueError:
        return TableRow(f"line {number}", {"(line)": cell_text(line)}, "not valid JSON")


def _candidates(value: Any, wrappers: int = 0) -> Iterator[list[Any]]:
    """Where the records may be: a list, a list in a wrapper, an object keyed by id, or the one object itself."""
    if isinstance(value, list) and (wrappers == 0 or any(isinstance(item, dict) for item in value)):
        yield value
    elif isinstance(value, dict) and wrappers < MAX_WRAPPERS:
        for inner in value.values():
            yield from _candidates(inner, wrappers + 1)
        if value and all(isinstance(inner, dict) and any(map(str.isdigit, key)) for key, inner in value.items()):
            yield list(value.values())
        elif wrappers == 0:
            yield [value]


def _fit(records: list[Any], is_header: HeaderTest) -> tuple[int, int]:
    names = {name: None for record in records[:HEADER_SEARCH_ROWS] for name in _row("", _without_lists(record)).cells}
    return int(is_header(list(names)[:MAX_COLUMNS])), len(records)


def _without_lists(value: Any, depth: int = 0) -> Any:
    """So that a wrapper does not score with the fields of the records inside it."""
    if not isinstance(value, dict) or depth > MAX_WRAPPERS:
        return value
    return {key: _without_lists(inner, depth + 1) for key, inner in value.items() if not isinstance(inner, list)}


def _row(place: str, record: Any) -> TableRow:
    found: dict[str, list[str]] = defaultdict(list)
    for name, value in _leaves(record, "", 0):
        found[name or "(value)"].append(value)
    cells = {name: values[0] if len(values) == 1 else LIST_SEPARATOR.join(values) for name, values in found.items()}
    return TableRow(place, cells, None if isinstance(record, dict) else "not a JSON object")


def _leaves(value: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > MAX_DEPTH:
        raise UserError(TOO_DEEP)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{name}.{cell_text(key)}" if name else cell_text(key), depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, name, depth + 1)
    elif text := cell_text(value):
        yield name, text


def _table(rows: list[TableRow]) -> Table:
    headers = list({name: None for row in rows if not row.problem for name in row.cells})
    if len(headers) > MAX_COLUMNS * 10:
        raise UserError(f"The records have {len(headers):,} different fields; the limit is {MAX_COLUMNS * 10:,}.")
    return Table(headers, rows)
