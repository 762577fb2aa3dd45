"""Reads a mailbox over IMAP, and changes nothing in it."""

import imaplib
import io
import json
import socket
import ssl
from datetime import date
from urllib.parse import unquote, urlsplit

from intel_pipeline.settings.collection import CollectionSettings
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.fetching.failures import FetchError, TooSlow, Unreachable
from intel_pipeline.sources.messages import Reply, Request

SCHEMES = ("imap://", "imaps://")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def read_mailbox(request: Request, settings: CollectionSettings, seconds_left: float) -> Reply:
    """With `uid`, that message. Otherwise the ids of the messages from `since` to `before`, as JSON."""
    address, deadline = urlsplit(request.url), Deadline(min(settings.request_seconds, seconds_left))
    try:
        with deadline, _connect(request.url, settings, deadline) as server:
            password = settings.imap_password.get_secret_value() if settings.imap_password else ""
            server.login(settings.imap_username or "", password)
            folder = unquote(address.path.strip("/")).replace('"', "") or "INBOX"
            if server.select(f'"{folder}"', readonly=True)[0] != "OK":
                raise FetchError(f"the mailbox has no folder {folder}")
            if "uid" in request.params:
                return Reply(
                    request,
                    io.BytesIO(_message(server, request.params["uid"], settings)),
                    request.url,
                    content_type="message/rfc822",
                )
            since, before = (f"{date.fromisoformat(request.params[name]):%d-%b-%Y}" for name in ("since", "before"))
            found = server.uid("SEARCH", "SINCE", since, "BEFORE", before)[1][0] or b""
            listed = {
                "validity": str(server.response("UIDVALIDITY")[1][0]),
                "uids": [int(uid) for uid in found.split()],
            }
            return Reply(request, io.BytesIO(json.dumps(listed).encode()), request.url, content_type="text/plain")
    except (imaplib.IMAP4.error, ValueError) as error:
        raise FetchError(f"{address.hostname} refused: {error}") from None
    except TimeoutError as error:
        raise TooSlow(f"{address.hostname} was too slow: {error}") from None
    except OSError as error:
        raise Unreachable(f"{address.hostname} cannot be reached: {error}") from None


class _Server(imaplib.IMAP4):
    """A connection that its deadline watches from before the TLS handshake and the greeting."""

    def __init__(self, host: str, port: int, timeout: float, deadline: Deadline, tls: bool) -> None:
        self._deadline, self._tls = deadline, tls
        super().__init__(host, port, timeout)

    def _create_socket(self, timeout: float) -> socket.socket:
        connected = socket.create_connection((self.host, self.port), timeout)
        self._deadline.watch(connected)
        if self._tls:
            return ssl.create_default_context().wrap_socket(connected, server_hostname=self.host)
        return connected


def _connect(url: str, settings: CollectionSettings, deadline: Deadline) -> imaplib.IMAP4:
    """The password travels only over TLS, or within this machine."""
    address, timeout = urlsplit(url), min(settings.timeout_seconds, deadline.seconds)
    host, tls = address.hostname or "", address.scheme == "imaps"
    server = _Server(host, address.port or (993 if tls else 143), timeout, deadline, tls)
    if not tls and host not in _LOOPBACK:
        server.starttls(ssl.create_default_context())
    return server


def _message(server: imaplib.IMAP4, uid: int, settings: CollectionSettings) -> bytes:
    limit = int(settings.max_body_mb * 2**20)
    parts = server.uid("FETCH", str(uid), f"(BODY.PEEK[]<0.{limit + 1}>)")[1]
    content = next((part[1] for part in parts if isinstance(part, tuple)), None)
    if content is None or len(content) > limit:
        raise FetchError(f"message {uid} is gone, or larger than INTEL_MAX_BODY_MB")
    return bytes(content)
