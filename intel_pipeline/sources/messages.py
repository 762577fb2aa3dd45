"""What a connector asks for and what it gets back."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Any


class WrongShape(Exception):
    """A reply is not what the service should send. This is a failure, never zero rows."""


@dataclass(frozen=True)
class Window:
    """The period to collect, `start <= t < end`, and the keyword to search for, if any."""

    start: datetime
    end: datetime
    keyword: str | None = None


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


@dataclass
class Reply:
    """A fetched page, a saved one or an imported file. `body` is seekable and may be too large for memory."""

    request: Request
    body: IO[bytes]
    url: str = ""  # After redirects; empty for an imported file.
    status: int = 200
    content_type: str = ""

    def stream(self) -> IO[bytes]:
        self.body.seek(0)
        return self.body

    def content(self) -> bytes:
        return self.stream().read()

    def json(self) -> Any:
        try:
            return json.loads(self.content().decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError) as error:
            raise WrongShape(f"expected JSON, got {self.content_type or 'something else'}") from error
