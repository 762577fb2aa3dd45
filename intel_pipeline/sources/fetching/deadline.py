"""A limit on a whole exchange. A socket's timeout limits silence, and a server that drips is never silent."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self


class Deadline:
    """An instant some seconds away. As a context, it ends what it watches at that instant, and raises TimeoutError."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._at = time.monotonic() + seconds
        self._lock = threading.Lock()
        self._endings: list[Callable[[], object]] = []
        self._struck = False
        self._closing = ExitStack()

    @property
    def remaining(self) -> float:
        return max(0, self._at - time.monotonic())

    def watch(self, connected: socket.socket) -> None:
        """Shut the connection at the deadline, which wakes whoever reads or writes it, through TLS too."""
        # A copy, because TLS takes over the socket that it wraps.
        copy = self._closing.enter_context(socket.fromfd(connected.fileno(), connected.family, connected.type))
        self.on_expiry(lambda: copy.shutdown(socket.SHUT_RDWR))

    def on_expiry(self, end: Callable[[], object]) -> None:
        """`end` is called from another thread."""
        with self._lock:
            self._endings.append(end)
        if not self.remaining:
            self._strike()

    def __enter__(self) -> Self:
        timer = threading.Timer(self.remaining, self._strike)
        timer.daemon = True
        timer.start()
        self._closing.callback(timer.cancel)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        with self._lock:
            self._endings.clear()
            struck = self._struck
        self._closing.close()
        # Even with no error: a reply that was cut off can look as if it had ended.
        if struck and (error is None or isinstance(error, Exception)):
            raise TimeoutError(f"not finished within {self.seconds:g} seconds") from None

    def _strike(self) -> None:
        with self._lock:
            self._struck = True
            while self._endings:
                with suppress(OSError):  # It has ended by itself.
                    self._endings.pop()()
