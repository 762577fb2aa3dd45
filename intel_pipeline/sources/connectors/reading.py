"""Small steps that the connectors of JSON services share."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any

from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_MOST_DIGITS = 20


def dig(value: Any, *path: str) -> Any:
    """What lies under these nested keys, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def rows_at(reply: Reply, *path: str) -> list[Row]:
    """The list under these nested keys. A reply without it is of the wrong shape."""
    rows = dig(reply.json(), *path)
    if not isinstance(rows, list):
        raise WrongShape(f"expected a list of records{' under ' if path else ''}{'.'.join(path)}")
    return rows


def text(value: Any) -> str | None:
    """A cell as text. Services write a missing value as null or as an empty string."""
    return (str(value).strip() or None) if value is not None else None


def required(row: Row, key: str) -> str:
    if found := text(row.get(key)):
        return found
    raise KeyError(key)


def texts(values: Iterable[Any]) -> list[str]:
    """The values that are present, each once."""
    return list(dict.fromkeys(filter(None, map(text, values))))


def coded(scheme: str, *values: Any) -> list[str]:
    return [f"{scheme}:{value}" for value in texts(values)]


def present(**facts: Any) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value not in (None, "", [])}


def number(value: Any) -> Decimal | None:
    """A figure that a service sends as a number or as text, with its sign: "-1500.5", "$1,500" or "(1,500)"."""
    try:
        figure = Decimal(str(value).replace("(", "-").translate(str.maketrans("", "", "$,) ")))
    except InvalidOperation:
        return None
    return figure if figure.is_finite() and figure.adjusted() < _MOST_DIGITS else None


def total(values: Iterable[Any]) -> str | None:
    """The sum of those values that are figures."""
    figures = [figure for figure in map(number, values) if figure is not None]
    return f"{sum(figures):f}" if figures else None


def last_instant(window: Window) -> datetime:
    """For services whose ranges include their end."""
    return window.end - timedelta(seconds=1)


def with_params(request: Request, changes: dict[str, Any]) -> Request:
    return replace(request, params=request.params | changes, new_query=False)


def is_json_with(head: bytes, *keys: str) -> bool:
    starts_as_json = head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    return starts_as_json and all(f'"{key}"'.encode() in head for key in keys)
