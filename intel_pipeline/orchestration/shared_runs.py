"""What the two collecting assets do for a shared partition. Dagster hears of the sums, and of no single source."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.healing.first_rules import learn_and_collect
from intel_pipeline.logs import log_context, progress
from intel_pipeline.orchestration.metadata import counts_and_preview, fault_check, share_check
from intel_pipeline.orchestration.partitions import source_day
from intel_pipeline.orchestration.sharing import members, registered
from intel_pipeline.records import Source
from intel_pipeline.signals.write import WriteResult, normalize_staged
from intel_pipeline.sources.collect import CollectionFailed, CollectResult
from intel_pipeline.sources.connectors import is_fetched
from intel_pipeline.sources.due import scheduled_partitions, unfinished_partitions
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.platforms import SHIFT
from intel_pipeline.sources.registry import get_source, list_sources
from intel_pipeline.sources.together import collect_together
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.outage import is_outage
from intel_pipeline.vendors.listed import listed_names

log = logging.getLogger(__name__)

NOT_ASKED = "nothing was asked for: the rows were staged by an import"


@dataclass
class Outcome:
    """Of one source in a shared run."""

    raw: CollectResult = field(default_factory=lambda: CollectResult("skipped", NOT_ASKED))
    stored: WriteResult = field(default_factory=WriteResult)
    error: str | None = None
    failed_the_run: bool = False  # The run's failure is this source's error, and says nothing of the others.


_heard: ContextVar[defaultdict[str, Outcome]] = ContextVar("heard")


@contextmanager
def hearing_outcomes() -> Iterator[defaultdict[str, Outcome]]:
    """Each source's outcome, by slug, for a command that executes the run in its own process."""
    token = _heard.set(defaultdict(Outcome))
    try:
        yield _heard.get()
    finally:
        _heard.reset(token)


def collect_shared(
    context: dg.AssetExecutionContext, db: Engine, slugs: Sequence[str], fetch: bool, patient: bool, due: bool
) -> dg.MaterializeResult:
    """A backfill fails if every source did. An hourly run does not: by day it holds only the failing ones."""
    day, started = source_day(context)[1], perf_counter()
    sources = _to_collect(context, db, slugs, due) if fetch else []
    shift = Deadline(SHIFT.total_seconds()) if due and not slugs else None
    outcomes, sums = _heard.get(defaultdict(Outcome)), Counter[str]()
    faults: dict[str, str] = {}
    ended = collect_together(db, sources, day, context.run.run_id, patient, due, shift, learn_and_collect)
    for slug, result in progress(ended, f"Collecting for {day}", len(sources)):
        sums["sources"] += 1
        if isinstance(result, CollectionFailed):
            sums["failed"] += 1
            faults[slug] = outcomes[slug].error = settings_of(db).scrub(str(result))
            continue
        result.preview = []
        outcomes[slug].raw = result
        sums.update(_counts(result))
        if result.status not in ("complete", "skipped"):
            faults[slug] = f"{slug}: {result.status}: {result.detail}"
    if not due and sums["failed"] == len(sources) > 0:
        with db.connect() as conn:
            staged = {slug for slug, _ in unfinished_partitions(conn)}
        if staged.isdisjoint(faults):  # A failed step would hold back the pages that were read before each failure.
            first = next(iter(faults))
            outcomes[first].failed_the_run = True
            raise dg.Failure(f"Every source failed. {faults[first]}", allow_retries=False)
    figures = {"failed": 0, **sums, "left_for_later": len(sources) - sums["sources"]}
    return dg.MaterializeResult(
        metadata=counts_and_preview(figures | {"preview": [{"fault": fault} for fault in faults.values()]}, started),
        check_results=[
            fault_check("crawl_complete", faults.values(), is_error=True),
            share_check("rows_readable", sums["set_aside"], sums["records"] + sums["set_aside"], at_most=0.05),
        ],
    )


def normalize_shared(context: dg.AssetExecutionContext, db: Engine, slugs: Sequence[str]) -> dg.MaterializeResult:
    """Only sources that staged something cost anything. One that cannot be stored fails the step, after the others."""
    (partition, day), started = source_day(context), perf_counter()
    with db.connect() as conn:
        staged = {slug for slug, staged_on in unfinished_partitions(conn) if staged_on <= day}
        if not slugs:
            slugs = [one.slug for one in members(partition, list_sources(conn), registered(context.instance))]
    waiting = [slug for slug in slugs if slug in staged]
    spared = listed_names(settings_of(db)) if waiting else []
    outcomes, sums = _heard.get(defaultdict(Outcome)), Counter[str](sources=len(waiting))
    faults: list[str] = []
    preview: list[dict[str, Any]] = []
    for slug in progress(waiting, "Normalising sources", len(waiting)):
        try:
            with log_context(source=slug):
                outcomes[slug].stored = result = normalize_staged(db, slug, day, spared)
        except Exception as error:
            if is_outage(error):
                raise
            log.exception("%s could not be stored", slug)
            faults.append(f"{slug}: its records could not be stored ({type(error).__name__})")
            outcomes[slug].error, outcomes[slug].failed_the_run = faults[-1], True
        else:
            sums.update(_counts(result))
            preview = preview or result.preview
    if faults:
        raise dg.Failure(faults[0], metadata={"failed": len(faults)}, allow_retries=False)
    return dg.MaterializeResult(
        metadata=counts_and_preview({**sums, "preview": preview}, started),
        check_results=[share_check("records_usable", sums["junk"], sums["seen"], at_most=0.5)],
    )


def _to_collect(context: dg.AssetExecutionContext, db: Engine, slugs: Sequence[str], due: bool) -> list[Source]:
    """What is due is asked here and not at the tick, so a run that is started again repeats no source."""
    partition, day = source_day(context)
    with db.connect() as conn:
        if slugs:
            known = {source.slug: source for source in list_sources(conn)}
            return [known.get(slug) or get_source(conn, slug) for slug in dict.fromkeys(slugs)]
        if due:
            sources = [source for source, due_on in scheduled_partitions(conn, clock.now()) if due_on == day]
        else:
            sources = [source for source in list_sources(conn, "active") if is_fetched(source)]
    return members(partition, sources, registered(context.instance))


def _counts(result: CollectResult | WriteResult) -> dict[str, int]:
    return {name: value for name, value in vars(result).items() if isinstance(value, int)}
