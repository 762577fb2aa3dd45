"""A form that is sent twice from one view of a page takes effect once, and both clicks get the same answer."""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from fastapi import Request, Response

from intel_pipeline.web.access import SESSION_COOKIE, is_too_large

VIEW_FIELD = "_view"  # Random for each view of a page, so that the same change can be made again on purpose.
REMEMBERED_SECONDS = 60


@dataclass
class _Submission:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    answer: Response | None = None
    answered_at: float = 0.0


class AnswerOnce:
    """Middleware. The console is one process, so it remembers in memory."""

    def __init__(self) -> None:
        self._recent: dict[bytes, _Submission] = {}

    async def __call__(self, request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        key = await _fingerprint(request)
        if key is None:
            return await proceed(request)
        self._forget_old()
        submission = self._recent.setdefault(key, _Submission())
        async with submission.turn:
            if submission.answer:
                return _with_body(submission.answer, bytes(submission.answer.body))
            response = await proceed(request)
            body = b"".join([chunk async for chunk in response.body_iterator])  # type: ignore[attr-defined]
            # A stranger's request is not worth memory, and one that met an outage may be tried again.
            if response.status_code < 500 and response.status_code not in (401, 403):
                submission.answer, submission.answered_at = _with_body(response, body), time.monotonic()
            return _with_body(response, body)

    def _forget_old(self) -> None:
        oldest = time.monotonic() - REMEMBERED_SECONDS
        self._recent = {key: one for key, one in self._recent.items() if one.turn.locked() or one.answered_at > oldest}


async def _fingerprint(request: Request) -> bytes | None:
    """The same for both clicks. None for what is not a form of ours."""
    content_type = request.headers.get("content-type", "")
    if request.method != "POST" or "form" not in content_type or is_too_large(request):
        return None
    boundary = content_type.partition("boundary=")[2].encode()  # A browser draws a new one for each click.
    sent = request.scope["query_string"] + (await request.body()).replace(boundary, b"")
    if VIEW_FIELD.encode() not in sent:
        return None
    sender = request.cookies.get(SESSION_COOKIE), request.headers.get("authorization")
    return hashlib.sha256(repr((sender, request.scope["path"])).encode() + sent).digest()


def _with_body(response: Response, body: bytes) -> Response:
    copy = Response(body, response.status_code)
    copy.raw_headers = list(response.raw_headers)
    return copy
