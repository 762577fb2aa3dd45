"""Pydantic's findings, as one says them beside a field."""

from collections.abc import Mapping
from typing import Any

_BY_KIND = {
    "missing": "Fill this in.",
    "date": "Write a date, such as 2026-03-31.",
    "int": "Write a whole number.",
    "float": "Write a number.",
    "decimal": "Write a number.",
    "literal": "Choose one of those offered.",
    "bool": "Choose one of those offered.",
}


def in_plain_words(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "string_too_long":
        return f"Write at most {problem['ctx']['max_length']:,} characters."
    said = problem["msg"].removeprefix("Value error, ").removesuffix(".")
    return _BY_KIND.get(problem["type"].partition("_")[0], f"{said[:1].upper()}{said[1:]}.")
