"""One page of a list, with the list's total. The macro `paging` of parts.html shows it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, func, select

PAGE_SIZE = 50


@dataclass(frozen=True)
class Listed:
    rows: list[Any]
    total: int
    page: int = 1
    size: int = PAGE_SIZE

    @property
    def skipped(self) -> int:
        return (self.page - 1) * self.size

    @property
    def has_next(self) -> bool:
        return self.page * self.size < self.total


def fetch_page(fetch: Callable[[int, int], Iterable[Any]], total: int, page: int = 1, size: int = PAGE_SIZE) -> Listed:
    """`fetch` takes a limit and an offset. A page past the end is the last one, as a list may have shrunk."""
    page = min(page, max(1, -(-total // size)))
    return Listed(list(fetch(size, (page - 1) * size)), total, page, size)


def page_of(everything: Sequence[Any], page: int = 1, size: int = PAGE_SIZE) -> Listed:
    return fetch_page(lambda limit, offset: everything[offset : offset + limit], len(everything), page, size)


def query_page(conn: Connection, query: Select, page: int = 1, size: int = PAGE_SIZE) -> Listed:
    total = count_rows(conn, query)
    return fetch_page(lambda limit, offset: conn.execute(query.limit(limit).offset(offset)), total, page, size)


def count_rows(conn: Connection, query: Select) -> int:
    return conn.execute(select(func.count()).select_from(query.order_by(None).subquery())).scalar_one()
