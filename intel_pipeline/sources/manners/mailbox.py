"""Reads a mailbox over IMAP, and changes nothing in it."""

import imaplib
import io
import json
import ssl
from datetime import date
from urllib.parse import unquote, urlsplit

from intel_pipeline.settings.collection import CollectionSettings
from intel_pipeline.sources.manners.failures import FetchError, Unreachable
from intel_pipeline.sources.messages import Reply, Request

SCHEMES = ("imap://", "imaps://")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def read_mailbox(request: Request, settings: CollectionSettings) -> Reply:
    """With `uid`, that message. Otherwise the ids of the messages from `since` to `before`, as JSON."""
    address = urlsplit(request.url)
    try:
        with _connect(request.url, settings) as server:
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
    except OSError as error:
        raise Unreachable(f"{address.hostname} cannot be reached: {error}") from None


def _connect(url: str, settings: CollectionSettings) -> imaplib.IMAP4:
    """The password travels only over TLS, or within this machine."""
    address, timeout = urlsplit(url), settings.timeout_seconds
    host = address.hostname or ""
    if address.scheme == "imaps":
        return imaplib.IMAP4_SSL(host, address.port or 993, ssl_context=ssl.create_default_context(), timeout=timeout)
    server = imaplib.IMAP4(host, address.port or 143, timeout)
    if host not in _LOOPBACK:
        server.starttls(ssl.create_default_context())
    return server


def _message(server: imaplib.IMAP4, uid: int, settings: CollectionSettings) -> bytes:
    limit = int(settings.max_body_mb * 2**20)
    parts = server.uid("FETCH", str(uid), f"(BODY.PEEK[]<0.{limit + 1}>)")[1]
    content = next((part[1] for part in parts if isinstance(part, tuple)), None)
    if content is None or len(content) > limit:
        raise FetchError(f"message {uid} is gone, or larger than INTEL_MAX_BODY_MB")
    return bytes(content)
