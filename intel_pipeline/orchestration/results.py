"""What the first three assets tell Dagster of their work, be it done in a run or by a small import."""

from dataclasses import asdict
from datetime import date

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.categorize.stage import LabelResult
from intel_pipeline.orchestration.metadata import counts_and_preview, fault_check, share_check
from intel_pipeline.signals.write import WriteResult
from intel_pipeline.sources.checkpoint import Checkpoint
from intel_pipeline.sources.collect import CollectResult


def collected(db: Engine, slug: str, day: date, result: CollectResult, started: float) -> dg.MaterializeResult:
    with db.connect() as conn:
        stored = Checkpoint(slug, day).stored(conn)
    # The stored crawl is judged, so a run that fetched nothing cannot hide an earlier gap.
    was_cut_short = stored is not None and stored.status not in ("complete", "skipped")
    unfinished = [f"{stored.status}: {stored.detail or 'it did not end'}"] if stored and was_cut_short else []
    # Titles are not yet redacted.
    result.preview = [{name: row[name] for name in ("native_id", "published_at")} for row in result.preview]
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[
            fault_check("crawl_complete", unfinished, is_error=True),
            share_check("rows_readable", result.set_aside, result.records + result.set_aside, at_most=0.05),
        ],
    )


def normalized(result: WriteResult, started: float) -> dg.MaterializeResult:
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[share_check("records_usable", result.junk, result.seen, at_most=0.5)],
    )


def categorized(result: LabelResult, started: float) -> dg.MaterializeResult:
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[share_check("most_are_categorised", result.unfit, result.relevant, at_most=2 / 3)],
    )
