"""Connector bases, one for each way of paging. The paging fields are in the JSON body, or else in the query."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, ClassVar

from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import with_params
from intel_pipeline.sources.messages import Reply, Request, Window


class CursorPaged(Connector):
    """Only a reply says where the next page starts, so nothing can be read past a bad page."""

    @abstractmethod
    def next_page(self, window: Window, reply: Reply) -> dict[str, Any] | None:
        """The fields that change for the next page, or None on the last."""

    def further_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        """What else a page leads to, such as its records' own pages."""
        return ()

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if not reply.request.detail:
            yield from self.further_requests(window, reply)
            if changes := self.next_page(window, reply):
                yield _changed(reply.request, changes)

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        return None


class NumberPaged(CursorPaged):
    """`page_field` counts pages, and `size_field` says how many rows each has."""

    page_field: ClassVar[str] = "page"
    size_field: ClassVar[str] = "limit"

    def listed(self, reply: Reply) -> list[Row]:
        """Everything on a page, with what `rows` leaves out."""
        return list(self.rows(reply))

    def has_more(self, window: Window, reply: Reply) -> bool:
        return len(self.listed(reply)) >= int(reply.request.fields[self.size_field])

    def next_page(self, window: Window, reply: Reply) -> dict[str, Any] | None:
        return {self.page_field: self.next_place(reply)} if self.has_more(window, reply) else None

    def next_place(self, reply: Reply) -> int:
        return int(reply.request.fields[self.page_field]) + 1

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        return _changed(unread, {self.page_field: unread.fields[self.page_field] + 1})


class OffsetPaged(NumberPaged):
    """`page_field` counts the rows to skip."""

    page_field = "offset"

    def next_place(self, reply: Reply) -> int:
        return int(reply.request.fields[self.page_field]) + len(self.listed(reply))

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        # A service may send fewer rows than were asked for, so the last stride is the better measure.
        offset = unread.fields[self.page_field]
        stride = offset - before.fields[self.page_field] if before else unread.fields.get(self.size_field)
        return _changed(unread, {self.page_field: offset + stride}) if stride else None


def _changed(request: Request, changes: dict[str, Any]) -> Request:
    if request.json is None:
        return with_params(request, changes)
    return replace(request, json=request.json | changes, new_query=False)
