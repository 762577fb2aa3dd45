"""Logs and progress, on stderr. JSON lines carry the run, source and partition, and never a secret."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, TextIO, TypeVar

import structlog
from structlog.typing import EventDict

from intel_pipeline.settings import Settings

Item = TypeVar("Item")

log = logging.getLogger(__name__)
log_context = structlog.contextvars.bound_contextvars

_PROGRESS_EVERY_SECONDS = 5


class _CurrentStderr(logging.StreamHandler[TextIO]):
    """Dagster swaps `sys.stderr` to capture each step's output."""

    def emit(self, record: logging.LogRecord) -> None:
        self.stream = sys.stderr
        super().emit(record)


def configure_logging(settings: Settings) -> None:
    def scrub_event(_logger: Any, _method: str, event: EventDict) -> EventDict:
        return {key: settings.scrub(value) if isinstance(value, str) else value for key, value in event.items()}

    as_json = settings.log_format == "json"
    handler = _CurrentStderr()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[
                structlog.contextvars.merge_contextvars,
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info,
            ],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                scrub_event,
                structlog.processors.JSONRenderer() if as_json else _plain_line,
            ],
        )
    )
    ours = logging.getLogger("intel_pipeline")
    ours.handlers = [handler]
    ours.propagate = False
    ours.setLevel(settings.log_level.upper())


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, saying every few seconds how far the work is. Quick work says nothing."""
    last_said = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last_said >= _PROGRESS_EVERY_SECONDS:
            log.info("%s: %s%s", doing, f"{done:,}", f" of {total:,}" if total else "")
            last_said = time.monotonic()
        yield item


def _plain_line(_logger: Any, _method: str, event: EventDict) -> str:
    return "\n".join(str(event[part]) for part in ("event", "exception") if part in event)
