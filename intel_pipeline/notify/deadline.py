"""A deadline for a whole exchange. A client's own timeout restarts with each byte, so a dripping server escapes it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")

GRACE_SECONDS = 1  # The client's own timeout comes first where it can: it knows whether the request had left.


def finish_within(seconds: float, exchange: Callable[[], Result]) -> Result:
    """The exchange's result, or TimeoutError. One that is given up may still reach the server."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(exchange())
        except BaseException as error:
            outcome.set_exception(error)

    # Not an executor: its threads are awaited when the process ends.
    threading.Thread(target=run, daemon=True).start()
    return outcome.result(seconds + GRACE_SECONDS)
