"""Runs the real assets and jobs in this process, on this home's instance, so that the runs show in the UI."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, TextIO, cast

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.categorize.stage import days_with_unlabelled
from intel_pipeline.clock import today
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.following.moves import follow_moves
from intel_pipeline.healing.requests import outcome_of, waiting_requests
from intel_pipeline.healing.response import request_relearning_of_misread
from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.healing import relearn_config, relearn_job
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.orchestration.partitions import (
    FIRST_ANALYSIS_DAY,
    first_source_day,
    register_sources,
    source_day_key,
)
from intel_pipeline.orchestration.runs import fail_abandoned_runs
from intel_pipeline.orchestration.scheduling import COLLECT_JOB, collect_config
from intel_pipeline.orchestration.shared_runs import hearing_outcomes
from intel_pipeline.orchestration.sharing import PlannedRun, is_shared, plan_runs, wanted_partitions
from intel_pipeline.orchestration.small_imports import report_small_imports
from intel_pipeline.records import Source
from intel_pipeline.sources.catalogue import install_catalogue
from intel_pipeline.sources.due import unfinished_partitions
from intel_pipeline.sources.registry import get_source, list_sources
from intel_pipeline.store.database import settings_of
from intel_pipeline.vendors.registry import install_vendors

log = logging.getLogger(__name__)

# Dagster's events are stored for its UI; on a terminal they would drown our own progress lines.
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

Figures = dict[str, dict[str, Any]]


class RunFailed(UserError):
    """A run failed. The message is its first error, in one line."""


@dataclass(frozen=True)
class Collected:
    slug: str
    day: date
    figures: Figures
    error: str | None = None


def prepare_home(db: Engine) -> list[Source]:
    """Give the home its bundled sources and their partitions. Returns every source."""
    first_source_day(db)
    with db.begin() as conn:
        install_catalogue(conn)
        install_vendors(conn)
        sources = list_sources(conn)
    instance = open_instance(db)
    register_sources(instance, wanted_partitions(instance, sources, settings_of(db)))
    report_small_imports(db, instance)
    return sources


def materialize(
    db: Engine, asset_names: Sequence[str], partition_key: str, run_config: Mapping[str, Any] | None = None
) -> Figures:
    """Returns each asset's metadata."""
    require_partition(date.fromisoformat(partition_key))
    job = _definitions(db).resolve_implicit_global_asset_job_def()
    return _execute(db, job, partition_key, run_config, asset_selection=[dg.AssetKey(name) for name in asset_names])


def run_job(
    db: Engine,
    name: str,
    partition_key: str | None = None,
    run_config: Mapping[str, Any] | None = None,
    tags: Mapping[str, str] | None = None,
) -> Figures:
    return _execute(db, _definitions(db).resolve_job_def(name), partition_key, run_config, tags=tags)


def collect_partitions(
    db: Engine, partitions: Sequence[tuple[str, date]], fetch: bool = True, due: bool = False
) -> Iterator[Collected]:
    """Collect and normalise each (source, day). Governments share a run a day, and one failure stops no other.

    `due` says that they are asked in their turn, and so only for what has changed.
    """
    if not partitions:
        return
    for day in {day for _, day in partitions}:
        require_partition(day)
    first_source_day(db, at_latest=min(day for _, day in partitions))
    with db.connect() as conn:
        known = {source.slug: source for source in list_sources(conn)}
        wanted = [(known.get(slug) or get_source(conn, slug), day) for slug, day in partitions]
    for run in plan_runs(open_instance(db), wanted, known.values(), settings_of(db)):
        key = source_day_key(run.partition, run.day)
        if is_shared(run.partition):
            yield from _collect_shared(db, run, fetch, due)
            continue
        try:
            yield Collected(run.partition, run.day, run_job(db, COLLECT_JOB, key, collect_config(fetch, due)))
        except RunFailed as failure:
            yield Collected(run.partition, run.day, {}, str(failure))


def _collect_shared(db: Engine, run: PlannedRun, fetch: bool, due: bool) -> Iterator[Collected]:
    slugs, run_error = [source.slug for source in run.sources], None
    with hearing_outcomes() as outcomes:
        try:
            run_job(db, COLLECT_JOB, source_day_key(run.partition, run.day), collect_config(fetch, due, slugs))
        except RunFailed as failure:
            run_error = None if any(one.failed_the_run for one in outcomes.values()) else str(failure)
    for slug in slugs:
        outcome = outcomes[slug]
        error = outcome.error or run_error
        figures = {"raw_scrapes": vars(outcome.raw), "normalized_signals": vars(outcome.stored)}
        yield Collected(slug, run.day, {} if error else figures, error)


def heal(db: Engine) -> dict[str, str]:
    """Relearn what waits, as the sensor does. Returns what was done for each source whose rules were swapped."""
    with db.begin() as conn:
        request_relearning_of_misread(conn)
        waiting = waiting_requests(conn, include_automatic=settings_of(db).self_healing_enabled)
    if settings_of(db).self_healing_enabled:
        follow_moves(db)
    swapped = {}
    for request_id in waiting:
        run_job(db, relearn_job.name, run_config=relearn_config(request_id))
        with db.connect() as conn:
            request = outcome_of(conn, request_id)
        if request.outcome == "swapped":
            swapped[request.source] = request.detail
        else:
            log.info("%s", request.detail)
    return swapped


def categorize_waiting(db: Engine) -> None:
    """Also stores what a killed run had staged."""
    with db.connect() as conn:
        unfinished = unfinished_partitions(conn)
    for done in collect_partitions(db, unfinished, fetch=False):
        log.info("%s %s: %s", done.slug, done.day, done.error or "stored the rows that an earlier run left")
    with db.connect() as conn:
        days = sorted(days_with_unlabelled(conn))
    for day in days:
        figures = materialize(db, ["categorized_signals"], day.isoformat())["categorized_signals"]
        log.info("Categorised %s from %s: %s relevant", f"{figures['labelled']:,}", day, f"{figures['relevant']:,}")


def ingest_staged(db: Engine, slug: str, day: date | None = None) -> Figures:
    """Take rows that are already staged through the first three assets, with no request."""
    day = day or today()
    (collected,) = collect_partitions(db, [(slug, day)], fetch=False)
    if collected.error:
        raise RunFailed(collected.error)
    return collected.figures | materialize(db, ["categorized_signals"], day.isoformat())


def analyze(db: Engine, day: date) -> Figures:
    """Label whatever waits, on any day, and then build the day's concepts, pursuits, insights and leads."""
    require_partition(day)
    categorize_waiting(db)
    return materialize(db, ["keyword_clusters", "pursuits", "market_insights", "startup_leads"], day.isoformat())


def require_partition(day: date) -> None:
    if not FIRST_ANALYSIS_DAY <= day <= today():
        raise UserError(f"{day} is outside the days that exist: {FIRST_ANALYSIS_DAY} to today ({today()}, UTC).")


def _definitions(db: Engine) -> dg.Definitions:
    return _built(db, first_source_day(db))


@lru_cache(maxsize=2)
def _built(db: Engine, first_day: date) -> dg.Definitions:
    return build_definitions(settings_of(db), first_day)


def _execute(
    db: Engine, job: dg.JobDefinition, partition_key: str | None, run_config: Mapping[str, Any] | None, **options: Any
) -> Figures:
    instance = open_instance(db)
    fail_abandoned_runs(instance, settings_of(db).heartbeat_seconds)
    report_small_imports(db, instance)  # First, so that the history keeps its order.
    # The daemon cannot start a command's run again, and the user sees its failure.
    options["tags"] = {"dagster/max_retries": "0", **(options.get("tags") or {})}
    with _without_storage_complaints():
        result = job.execute_in_process(
            {**_QUIET, **(run_config or {})}, instance, partition_key, raise_on_error=False, **options
        )
    errors = [event.step_failure_data.error for event in result.get_step_failure_events()]
    if errors and all(error and error.cls_name == "DagsterAssetCheckFailedError" for error in errors):
        # The report is stored and may be read. Delivery refuses it.
        for check in result.get_asset_check_evaluations():
            if not check.passed:
                log.warning("The check %s failed: %s", check.check_name, check.description)
    elif not result.success:
        raise RunFailed(settings_of(db).scrub(_first_error(result)))
    stored = [event.step_materialization_data.materialization for event in result.get_asset_materialization_events()]
    return {item.asset_key.path[-1]: {name: entry.value for name, entry in item.metadata.items()} for item in stored}


class _SiftedStream:
    """Dagster writes a line straight to stderr for each event that it cannot store."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        is_complaint = text.startswith("Exception while writing logger call to event log")
        return len(text) if is_complaint else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _without_storage_complaints() -> Iterator[None]:
    """If the database goes away, the error that ends the run says so once."""
    with redirect_stderr(cast(TextIO, _SiftedStream(sys.stderr))):
        yield


def _first_error(result: dg.ExecuteInProcessResult) -> str:
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if failure.user_failure_data and failure.user_failure_data.description:
            return failure.user_failure_data.description
        if failure.error:
            error = failure.error.cause or failure.error
            message = error.message.strip().splitlines()[0]
            if error.cls_name in (UserError.__name__, NotFound.__name__):
                return message.split(": ", 1)[-1]
            if error.cls_name == dg.DagsterExecutionInterruptedError.__name__:
                raise KeyboardInterrupt
            return f"{event.step_key} failed: {message} (run {result.run_id} in Dagster has the details)"
    return f"Run {result.run_id} failed; Dagster has the details."
