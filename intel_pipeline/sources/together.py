"""Collects many sources at once, on threads. A host's pace, or its failure, holds up only that host's sources."""

import logging
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from contextvars import copy_context
from datetime import date
from queue import SimpleQueue
from typing import TypeVar
from urllib.parse import urlsplit

from sqlalchemy import Engine

from intel_pipeline.logs import log_context
from intel_pipeline.records import Source
from intel_pipeline.sources.checkpoint import Checkpoint
from intel_pipeline.sources.collect import CollectionFailed, CollectResult, collect_day, note_failed
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.platforms import platform_of
from intel_pipeline.store.outage import is_outage

log = logging.getLogger(__name__)

THREADS = 16  # Each takes two of the database's connections.
THREADS_A_LANE = 4  # So that a platform's turns are used while a tenant is slow to answer, or waits to retry.
BROWSER = "browser"  # The lane of all pages that are rendered: each thread would start a Chromium of its own.

Item = TypeVar("Item")
Collect = Callable[[Engine, str, date, str | None, bool, bool], CollectResult]
Outcome = tuple[str, CollectResult | CollectionFailed]


def collect_together(
    db: Engine,
    sources: Iterable[Source],
    day: date,
    run_id: str | None = None,
    patient: bool = True,
    changes_only: bool = False,
    shift: Deadline | None = None,
    collect: Collect = collect_day,
) -> Iterator[Outcome]:
    """Each source's outcome, as it ends. A lane keeps the given order, and none is begun once `shift` is over."""
    turns, stopped = _turns(sources), threading.Event()
    ended = SimpleQueue[Outcome | Exception | None]()

    def work() -> None:
        try:
            for lane in _drain(turns):
                for slug in _drain(lane):
                    if stopped.is_set() or (shift and not shift.remaining):
                        return
                    ended.put((slug, _collect(collect, db, slug, day, run_id, patient, changes_only)))
        except Exception as error:
            ended.put(error)
        finally:
            ended.put(None)

    working = min(THREADS, len(turns))
    for _ in range(working):
        # Daemons, so that an interrupted run ends at once. The checkpoints allow for that.
        threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    try:
        while working:
            if (outcome := ended.get()) is None:
                working -= 1
            elif isinstance(outcome, Exception):
                raise outcome
            else:
                yield outcome
    finally:
        stopped.set()


def _turns(sources: Iterable[Source]) -> deque[deque[str]]:
    """A lane is the sources that share a pace. Every lane gets one thread before any gets a second, longest first."""
    lanes = defaultdict[str, deque[str]](deque)
    for source in sources:
        name = BROWSER if source.config.get("render") else platform_of(source) or urlsplit(source.url).netloc
        lanes[name].append(source.slug)
    longest_first = sorted(lanes.items(), key=lambda lane: -len(lane[1]))
    return deque(
        lane
        for nth in range(THREADS_A_LANE)
        for name, lane in longest_first
        if nth < (1 if name == BROWSER else len(lane))
    )


def _drain(waiting: deque[Item]) -> Iterator[Item]:
    """Several threads may drain one queue."""
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _collect(
    collect: Collect, db: Engine, slug: str, day: date, run_id: str | None, patient: bool, changes_only: bool
) -> CollectResult | CollectionFailed:
    with log_context(source=slug):
        try:
            return collect(db, slug, day, run_id, patient, changes_only)
        except CollectionFailed as failure:
            return failure
        except Exception as error:
            if is_outage(error):  # No fault of this source.
                raise
            log.exception("%s could not be collected", slug)
            return note_failed(db, Checkpoint(slug, day), error)
