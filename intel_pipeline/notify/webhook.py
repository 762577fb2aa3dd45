"""Posts an event to a startup's webhook, signed as Standard Webhooks (standardwebhooks.com) lays down."""

import base64
import hmac
import json
import secrets
import socket
from contextlib import closing

import urllib3

from intel_pipeline import __version__, clock
from intel_pipeline.addresses import Site, is_public, site_of
from intel_pipeline.notify.outcomes import TURNED_AWAY, Payload, Receipt, Rejected, TryLater, retry_after
from intel_pipeline.settings.delivery import DeliverySettings

_SECRET_PREFIX = "whsec_"


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def post_event(settings: DeliverySettings, payload: Payload) -> Receipt:
    """Every try carries the same id, by which the receiver drops a repeat. So a lost answer is safe to try again."""
    webhook = payload["webhook"]
    if webhook is None or (site := site_of(webhook.url)) is None:
        raise Rejected("This startup has no webhook now.")
    addresses = addresses_of(site, webhook.may_be_private)
    body = json.dumps(payload["event"]).encode()
    headers = {
        "Host": site.host,
        "Content-Type": "application/json",
        "User-Agent": f"intel-pipeline/{__version__}",
        **_signed(webhook.secret, payload["id"], body),
    }
    target = urllib3.util.parse_url(webhook.url).request_uri
    timeout = urllib3.Timeout(total=settings.send_timeout_seconds / len(addresses))
    for address in addresses:
        try:
            with closing(_pool(site, address)) as pool:
                # No redirect is followed and no body is read: either could lead anywhere.
                options = {"retries": False, "redirect": False, "preload_content": False, "timeout": timeout}
                with pool.urlopen("POST", target, body, headers, **options) as reply:  # type: ignore[arg-type]
                    return _receipt(reply)
        except urllib3.exceptions.HTTPError as error:  # Its message quotes the address, which may hold a key.
            failure = type(error).__name__
    raise TryLater(f"The webhook at {site.host} gave no answer ({failure}).")


def addresses_of(site: Site, may_be_private: bool) -> list[str]:
    try:
        found = socket.getaddrinfo(site.hostname, site.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise TryLater(f"The name {site.hostname} was not found.") from None
    addresses = list(dict.fromkeys(str(one[4][0]) for one in found))
    if not (may_be_private or all(map(is_public, addresses))):
        raise Rejected(f"{site.hostname} is a private address. A webhook must be on the public internet.")
    return addresses[:2]


def _signed(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(clock.now().timestamp()))
    key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": timestamp, "webhook-signature": f"v1,{signature}"}


def _pool(site: Site, address: str) -> urllib3.HTTPConnectionPool:
    """It connects to the address that was checked, because the name may resolve differently the second time."""
    if site.scheme == "http":
        return urllib3.HTTPConnectionPool(address, site.port)
    return urllib3.HTTPSConnectionPool(address, site.port, server_hostname=site.hostname, assert_hostname=site.hostname)


def _receipt(reply: urllib3.BaseHTTPResponse) -> Receipt:
    if 200 <= reply.status < 300:
        return {"status": reply.status}
    reason = f"The webhook answered {reply.status}."
    if reply.status in TURNED_AWAY or reply.status >= 500:
        raise TryLater(reason, retry_after(reply.headers))
    raise Rejected(reason)
