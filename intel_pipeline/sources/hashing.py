"""Stable names and storable forms for JSON values."""

import hashlib
import json
import math
from collections.abc import Callable
from typing import Any


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()


def storable(value: Any) -> Any:
    """The value without what PostgreSQL refuses in text and JSON: NUL, lone surrogates, NaN."""
    if isinstance(value, dict):
        return {storable(str(key)): storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    return str(value).replace("\0", "").encode(errors="replace").decode()


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """Nested JSON data with `change` applied to every string, keys included."""
    if isinstance(value, dict):
        return {change(key): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
