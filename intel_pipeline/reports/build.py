"""Writes a report from the store, and keeps it."""

from calendar import SUNDAY
from datetime import date

from sqlalchemy import Engine, func, select

from intel_pipeline.clock import days_between
from intel_pipeline.reports.context import gather
from intel_pipeline.reports.daily import write_daily
from intel_pipeline.reports.model import Kind, Report
from intel_pipeline.reports.monthly import write_monthly
from intel_pipeline.reports.store import reports_between, was_published
from intel_pipeline.reports.weekly import write_weekly
from intel_pipeline.store.tables.insights import analyses, weight_changes
from intel_pipeline.store.tables.labels import corrections, labels
from intel_pipeline.store.tables.vendors import vendor_changes, vendors


def write_report(db: Engine, kind: Kind, as_of: date, to_send: bool = False) -> Report:
    """One that is or was sent takes up from the last one sent; any other, from the last one built."""
    with db.connect() as conn:
        context = gather(conn, kind, as_of, sent_only=to_send or was_published(conn, kind, as_of))
        if kind == "monthly":
            return write_monthly(db, context)
        return write_daily(context) if kind == "daily" else write_weekly(context)


def needs_analysis(db: Engine, day: date) -> bool:
    """Whether the day has no analysis, or one from before its newest label, correction or vendor."""
    stamps = (
        labels.c.labelled_at,
        corrections.c.corrected_at,
        vendors.c.added_at,
        vendor_changes.c.observed_at,
        weight_changes.c.changed_at,
    )
    newest = func.greatest(*(select(func.max(stamp)).scalar_subquery() for stamp in stamps))
    is_fresh = analyses.c.analyzed_at >= func.coalesce(newest, analyses.c.analyzed_at)
    with db.connect() as conn:
        return not conn.scalar(select(is_fresh).where(analyses.c.day == day))


def weeks_to_write(db: Engine, as_of: date) -> list[date]:
    """The month's Sundays up to `as_of` that have no weekly synthesis."""
    first_day = as_of.replace(day=1)
    with db.connect() as conn:
        written = {report.as_of for report in reports_between(conn, "weekly", first_day, as_of)}
    return [day for day in days_between(first_day, as_of) if day.weekday() == SUNDAY and day not in written]
