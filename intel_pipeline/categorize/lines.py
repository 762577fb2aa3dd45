"""Reads the JSON lines that `intel classify` takes."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, BinaryIO

from intel_pipeline.categorize.model import Document
from intel_pipeline.errors import UserError

MAX_LINE_BYTES = 5_000_000


@dataclass(frozen=True)
class Record:
    id: Any
    document: Document


@dataclass(frozen=True)
class BadLine:
    number: int
    reason: str


def read_lines(stream: BinaryIO) -> Iterator[Record | BadLine]:
    """A record with no id gets its line's number. Blank lines are passed over."""
    for number in count(1):
        line = stream.readline(MAX_LINE_BYTES + 1)
        if not line:
            return
        if len(line) > MAX_LINE_BYTES:
            raise UserError(f"Line {number} is over the limit of {MAX_LINE_BYTES:,} bytes. Give one record a line.")
        if line.strip():
            try:
                yield _record(line, number)
            except ValueError as error:
                yield BadLine(number, str(error))


def _record(line: bytes, number: int) -> Record:
    try:
        loaded = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg} at column {error.colno})") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(loaded, dict):
        raise ValueError('it is not one object, such as {"id": "1", "title": "Permit software"}')
    fields = {name.strip().lower(): value for name, value in loaded.items()}
    fields.setdefault("text", fields.get("description"))
    if "title" not in fields and fields["text"] is None:
        raise ValueError("it has no `title` and no `text`")
    title, text, buyer, language = (_text(fields.get(name), name) for name in ("title", "text", "buyer", "language"))
    return Record(fields.get("id", number), Document(title, text, buyer, _codes(fields.get("codes")), language))


def _text(value: Any, name: str) -> str:
    if isinstance(value, dict | list | bool):
        raise ValueError(f"its `{name}` is not text")
    # JSON can spell half of a surrogate pair, which no tokenizer accepts.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _codes(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{scheme}:{code}" for scheme, listed in value.items() for code in _split(listed)]
    return _split(value)


def _split(value: Any) -> list[str]:
    written = ",".join(_text(item, "codes") for item in (value if isinstance(value, list) else [value]))
    return [code.strip() for code in re.split(r"[,;|]", written) if code.strip()]
