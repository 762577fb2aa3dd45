"""How a send can go wrong. The ledger's promise rests on telling these apart."""

from collections.abc import Mapping
from typing import Any

Payload = dict[str, Any]
Receipt = dict[str, Any]

# These say that the request was turned away. Any other server error may come after the work was done.
TURNED_AWAY = (408, 429, 503)


class Rejected(Exception):
    """Nothing was delivered, and the same message would fail again until something is mended."""


class TryLater(Exception):
    """Nothing was delivered: the service is busy, down or out of reach."""

    def __init__(self, reason: str, wait_seconds: float | None = None) -> None:
        super().__init__(reason)
        self.wait_seconds = wait_seconds


class OutcomeUnknown(Exception):
    """The message left and no clear answer came, so it may have been delivered."""


def http_failure(service: str, status: int, said: str, headers: Mapping[str, Any]) -> Exception:
    reason = f"{service} answered {status}: {' '.join(said.split())[:200].rstrip('.') or 'no reason given'}."
    if status in TURNED_AWAY:
        return TryLater(reason, retry_after(headers))
    return OutcomeUnknown(reason) if status >= 500 else Rejected(reason)


def retry_after(headers: Mapping[str, Any]) -> float | None:
    asked = next((str(value) for name, value in headers.items() if name.lower() == "retry-after"), "")
    return float(asked) if asked.isdecimal() else None
