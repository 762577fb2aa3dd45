"""Why a request gave no reply that a connector can read."""

from datetime import datetime

from intel_pipeline.sources.messages import Reply


class FetchError(Exception):
    """Its message is one line; the client removes keys. `reply` is the server's answer, if there was one."""

    redirected_to: str | None = None  # The address that failed, where it is not the one that was asked for.

    def __init__(self, message: str, reply: Reply | None = None) -> None:
        super().__init__(" ".join(message.split()))
        self.reply = reply
        self.status = reply.status if reply else None


class Stopped(FetchError):
    """A switch or a pause forbids the request."""


class OutOfTime(Stopped):
    """The run has reached its deadline."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"stopped at the deadline of {seconds:g} seconds (INTEL_MAX_RUN_SECONDS)")


class TooSlow(FetchError):
    """The server fell silent, or its reply had not ended at the request's deadline."""


class TooLarge(FetchError):
    """The reply passes a cap on size."""


class Refused(FetchError):
    """The service will not serve this source, whichever page is asked for."""


class NeedsContact(Refused):
    """The service's terms demand a contact address, and none is set."""


class Barred(FetchError):
    """robots.txt or the address guard forbids the request."""


class Unreachable(FetchError):
    """No connection could be made."""


class Dropped(FetchError):
    """The connection broke before the reply's end, so another try may work."""


class Throttled(FetchError):
    """The host wants a longer pause than a run should sit out."""

    def __init__(self, host: str, until: datetime) -> None:
        super().__init__(f"{host} wants no requests until {until:%Y-%m-%d %H:%M:%S} UTC")
        self.until = until
