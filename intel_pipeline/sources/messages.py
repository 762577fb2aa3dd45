"""What a connector asks for and what it gets back."""

import io
import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import IO, Any
from urllib.parse import urlencode


class WrongShape(Exception):
    """A reply is not what the service should send. This is a failure, never zero rows."""


class CutShort(Exception):
    """The service holds more than it lets us read. The page's rows are kept, and the collection is incomplete."""


class SlowDown(Exception):
    """The service asks for a pause, in a way of its own."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"asked to wait {seconds:.0f} seconds")
        self.seconds = seconds


@dataclass(frozen=True)
class Window:
    """The period to collect, `start <= t < end`, and the keyword to search for, if any."""

    start: datetime
    end: datetime
    keyword: str | None = None

    def halves(self) -> tuple["Window", "Window"]:
        middle = (self.start + (self.end - self.start) / 2).replace(microsecond=0)
        return replace(self, end=middle), replace(self, start=middle)

    def to_json(self) -> dict[str, Any]:
        return {"start": self.start.isoformat(), "end": self.end.isoformat(), "keyword": self.keyword}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Window":
        return cls(datetime.fromisoformat(stored["start"]), datetime.fromisoformat(stored["end"]), stored["keyword"])


@dataclass(frozen=True)
class Request:
    """Plain JSON throughout, because waiting requests are stored as the checkpoint. It holds no secret."""

    url: str
    method: str = "GET"
    params: dict[str, Any] = field(default_factory=dict)
    json: Any = None
    headers: dict[str, str] = field(default_factory=dict)
    render: bool = False  # Load it in the browser.
    detail: bool = False  # One record's own page: if it fails, the rest of the crawl goes on.
    context: dict[str, Any] = field(default_factory=dict)  # The connector's notes to itself; never sent.
    data: str | None = None  # A body that is not JSON, such as an encoded form.
    new_query: bool = False  # Not the next page of the reply that led to it, so it may repeat that reply's rows.

    @property
    def fields(self) -> dict[str, Any]:
        return self.params | (self.json if isinstance(self.json, dict) else {})

    @property
    def full_url(self) -> str:
        query = urlencode({name: value for name, value in self.params.items() if value is not None}, doseq=True)
        return f"{self.url}{'&' if '?' in self.url else '?'}{query}" if query else self.url


@dataclass
class Reply:
    """A fetched page, a saved one or an imported file. `body` is seekable and may be too large for memory."""

    request: Request
    body: IO[bytes]
    url: str = ""  # After redirects; empty for an imported file.
    status: int = 200
    content_type: str = ""
    headers: dict[str, str] = field(default_factory=dict)  # Names in lower case; empty for a saved page.

    def stream(self) -> IO[bytes]:
        self.body.seek(0)
        return self.body

    def content(self) -> bytes:
        return self.stream().read()

    def in_memory(self) -> "Reply":
        return replace(self, body=io.BytesIO(self.content()))

    def json(self) -> Any:
        try:
            return json.loads(self.content().decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError) as error:
            raise WrongShape(f"expected JSON, got {self.content_type or 'something else'}") from error
