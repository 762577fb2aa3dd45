"""Guesses the page after a bad one from the usual names of paging fields, for a connector that does not say."""

import re
from dataclasses import replace
from typing import Any

from intel_pipeline.sources.messages import Request

_PAGE = re.compile(r"(?i)p|pg|paged?|page_?(no|num|number|index)|current_?page|page\[number\]")
_OFFSET = re.compile(r"(?i)\$?(offset|skip)|result_?offset|page\[offset\]|from|start(_?(at|index|row|record_?num))?")
_SIZE = re.compile(r"(?i)\$?(limit|top)|rows|size|count|take|per_?page|page_?size|resultRecordCount|page\[limit\]")
# A name and its number in an address or a form: page=2, /page/2 or /page-2.
_IN_TEXT = re.compile(r"(?<![^?&/])([$A-Za-z_]+)[=/-]([0-9]{1,9})(?![^&/.#])")


def guess_page_after(unread: Request, before: Request | None) -> Request | None:
    """`before` is the same query's previous page, if there was one."""
    numbers, earlier = _numbers(unread), _numbers(before) if before else {}
    names = _paging_names(numbers)
    names = [name for name in names if earlier.get(name) != numbers[name]]
    if unread.detail or len(names) != 1 or (before and _has_cursor(unread, before, names[0])):
        return None
    (name,) = names
    if name in earlier:
        stride = numbers[name] - earlier[name]
    elif _PAGE.fullmatch(name):
        stride = 1
    else:
        sizes = (value for other, value in numbers.items() if _SIZE.fullmatch(other))
        stride = next(sizes, numbers[name] if before else 0)
    return _with_number(unread, name, numbers[name] + stride) if stride > 0 else None


def page_name(request: Request) -> str:
    """Short enough for a line of output, and exact enough to find the page."""
    numbers = _numbers(request)
    places = [f"{name}={numbers[name]}" for name in _paging_names(numbers) if name in request.fields]
    return f"{request.url} ({', '.join(places)})" if places else request.full_url[:300]


def _paging_names(numbers: dict[str, int]) -> list[str]:
    return [name for name in numbers if _PAGE.fullmatch(name) or _OFFSET.fullmatch(name)]


def _numbers(request: Request) -> dict[str, int]:
    named = dict(_IN_TEXT.findall(f"{request.url}&{request.data or ''}")) | request.fields
    return {name: int(value) for name, value in named.items() if re.fullmatch("[0-9]{1,9}", str(value))}


def _has_cursor(request: Request, before: Request, paging_name: str) -> bool:
    earlier = before.fields
    return any(earlier.get(name) != value for name, value in request.fields.items() if name != paging_name)


def _with_number(request: Request, name: str, number: int) -> Request:
    def in_text(text: str) -> str:
        return _IN_TEXT.sub(
            lambda found: f"{found[0][: len(name) + 1]}{number}" if found[1] == name else found[0], text
        )

    def in_fields(fields: Any) -> Any:
        return fields | {name: type(fields[name])(number)} if isinstance(fields, dict) and name in fields else fields

    counted = request.context.get("page")  # A connector's own count of its pages.
    return replace(
        request,
        url=in_text(request.url),
        data=request.data and in_text(request.data),
        params=in_fields(request.params),
        json=in_fields(request.json),
        context=request.context | ({"page": counted + 1} if isinstance(counted, int) else {}),
        new_query=False,
    )
