"""The interface of a connector: it knows addresses and field meanings, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from intel_pipeline.records import RawNotice, Side, Source
from intel_pipeline.sources.messages import Reply, Request, Window

Row = dict[str, Any]


class Connector(ABC):
    """One platform. Its docstring's first line is its entry in the docs."""

    name: ClassVar[str]
    side: ClassVar[Side] = "demand"
    default_timezone: ClassVar[str] = "UTC"
    searches_by_keyword: ClassVar[bool] = False
    only_shows_now: ClassVar[bool] = False
    full_file: ClassVar[bool] = False
    tried_on_recorded_replies: ClassVar[bool] = False

    def __init__(self, source: Source) -> None:
        self.source = source

    @abstractmethod
    def first_requests(self, window: Window) -> Iterable[Request]:
        """Where collecting this window starts."""

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        """The next page, and the detail pages that this reply leads to."""
        return ()

    @abstractmethod
    def rows(self, reply: Reply) -> Iterable[Row]:
        """The records in a reply, as JSON. Raises WrongShape if it is not what the service sends."""

    @abstractmethod
    def to_notice(self, row: Row) -> RawNotice | None:
        """None for a row that is no record, such as a heading. An exception sets this one row aside."""

    def authorize(self, request: Request) -> Request:
        """Add keys at the moment of sending, so that they are never stored."""
        return request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        """Whether a file that starts with these bytes (up to 64 kB) is this platform's own format."""
        return False
