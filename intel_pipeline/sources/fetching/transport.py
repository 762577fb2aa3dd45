"""One request and its reply on the wire, within the caps on size and time."""

import socket
from contextvars import ContextVar
from typing import IO, Any

import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from intel_pipeline import __version__
from intel_pipeline.settings.collection import CollectionSettings
from intel_pipeline.sources.fetching.addresses import Site, require_public
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.fetching.failures import Barred, Dropped, FetchError, TooLarge, TooSlow, Unreachable
from intel_pipeline.sources.fetching.robots import PRODUCT
from intel_pipeline.sources.messages import Reply, Request
from intel_pipeline.sources.raw import temporary_body

CONNECT_SECONDS = 10
MEGABYTE = 1_000_000
_CHUNK_BYTES = 1 << 16
_FILE_SILENCES = 60  # A full file may take this many times the longest silence.
_deadline: ContextVar[Deadline] = ContextVar("deadline")  # That of the request which this thread is sending.


class Transport:
    def __init__(self, settings: CollectionSettings, full_file: bool) -> None:
        self.user_agent = f"{PRODUCT}/{__version__}" + (f" (+{settings.contact})" if settings.contact else "")
        self.cookies = requests.cookies.RequestsCookieJar()
        self._timeout = settings.timeout_seconds
        self._max_seconds = self._timeout * _FILE_SILENCES if full_file else settings.request_seconds
        self._max_sent = (settings.max_body_mb, "INTEL_MAX_BODY_MB")
        self._max_plain = (settings.max_decompressed_mb, "INTEL_MAX_DECOMPRESSED_MB")
        if full_file:
            self._max_sent = self._max_plain = (settings.max_file_mb, "INTEL_MAX_FILE_MB")
        self._own_host = HTTPAdapter()
        self._own_host.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TlsPool}
        self._elsewhere = HTTPAdapter()
        self._elsewhere.poolmanager.pool_classes_by_scheme = {"http": _PublicPool, "https": _PublicTlsPool}

    def close(self) -> None:
        self._own_host.close()
        self._elsewhere.close()

    def send(self, request: Request, site: Site, own_host: bool, seconds_left: float) -> Reply:
        """Follows no redirect, and uses no proxy or credentials from the environment."""
        try:
            with Deadline(min(self._max_seconds, seconds_left)) as deadline:
                _deadline.set(deadline)
                return self._exchange(request, site, own_host, deadline)
        except TimeoutError:
            raise TooSlow(f"{site.host} took more than {deadline.seconds:g} seconds over one reply") from None

    def _exchange(self, request: Request, site: Site, own_host: bool, deadline: Deadline) -> Reply:
        # The libraries' errors are never chained: they quote the address, which may hold a key.
        try:
            prepared = self._prepare(request)
            adapter = self._own_host if own_host else self._elsewhere
            timeout = (min(CONNECT_SECONDS, self._timeout, deadline.seconds), self._timeout)
            with adapter.send(prepared, stream=True, timeout=timeout) as response:
                requests.cookies.extract_cookies_to_jar(self.cookies, prepared, response.raw)
                body = self._read(response.raw)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise self._failure(error, site) from None
        headers = {name.lower(): value for name, value in response.headers.items()}
        return Reply(request, body, request.url, response.status_code, headers.get("content-type", ""), headers)

    def _prepare(self, request: Request) -> requests.PreparedRequest:
        headers = requests.structures.CaseInsensitiveDict(
            {"User-Agent": self.user_agent, "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
        )
        headers.update(request.headers)
        data = request.data.encode() if request.data else None
        return requests.Request(
            request.method,
            request.url,
            headers,
            data=data,
            params=request.params,
            json=request.json,
            cookies=self.cookies,
        ).prepare()

    def _read(self, wire: urllib3.HTTPResponse) -> IO[bytes]:
        body = temporary_body()
        _require_within(wire.length_remaining or 0, *self._max_sent)
        while chunk := wire.read1(_CHUNK_BYTES, decode_content=True):
            body.write(chunk)
            _require_within(wire.tell(), *self._max_sent)
            _require_within(body.tell(), *self._max_plain)
        body.seek(0)
        return body

    def _failure(self, error: Exception, site: Site) -> FetchError:
        cause = getattr(error.args[0], "reason", None) if error.args else None
        if isinstance(error, requests.exceptions.SSLError):
            return Unreachable(f"{site.host} is unreachable: the TLS handshake or its certificate failed")
        if isinstance(cause, urllib3.exceptions.ConnectTimeoutError):
            why = getattr(cause.__cause__, "strerror", None) or "no answer"
            return Unreachable(f"{site.host} is unreachable: {why.lower()}")
        if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
            return TooSlow(f"{site.host} was silent for {self._timeout:g} seconds")
        if isinstance(error, ValueError):
            return FetchError(f"the address or a header of the request to {site.host} is malformed")
        return Dropped(f"{site.host} broke off or garbled its reply")


def _require_within(size_bytes: int, limit_mb: float, setting: str) -> None:
    if size_bytes > limit_mb * MEGABYTE:
        raise TooLarge(f"the reply is larger than the limit of {limit_mb:g} MB ({setting})")


class _Connection(HTTPConnection):
    """Hands its socket to the request's deadline: a new one before the TLS handshake, a kept one before it is used."""

    def _new_conn(self) -> socket.socket:
        connected = super()._new_conn()
        _deadline.get().watch(connected)
        return connected

    def request(self, *arguments: Any, **options: Any) -> None:
        if self.sock:
            _deadline.get().watch(self.sock)
        super().request(*arguments, **options)


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls: Any = _Connection


class _TlsPool(urllib3.HTTPSConnectionPool):
    ConnectionCls: Any = _TlsConnection


class _PublicConnection(_Connection):
    """Checks the peer before a byte is sent, because a name may resolve differently the second time."""

    def _new_conn(self) -> socket.socket:
        connected = super()._new_conn()
        try:
            require_public(self.host, [connected.getpeername()[0]])
        except Barred:
            connected.close()
            raise
        return connected


class _PublicTlsConnection(_PublicConnection, HTTPSConnection):
    pass


class _PublicPool(urllib3.HTTPConnectionPool):
    ConnectionCls: Any = _PublicConnection


class _PublicTlsPool(urllib3.HTTPSConnectionPool):
    ConnectionCls: Any = _PublicTlsConnection
