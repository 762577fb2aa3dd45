"""Writes a report from the store, and tells when one must be written again."""

from calendar import SUNDAY
from datetime import date

from sqlalchemy import Engine, func, select

from intel_pipeline.clock import days_between
from intel_pipeline.reports.citations import evidence_url
from intel_pipeline.reports.context import gather
from intel_pipeline.reports.counts import COUNTS, insight_copy, insight_mark
from intel_pipeline.reports.daily import write_daily
from intel_pipeline.reports.history import read_history
from intel_pipeline.reports.model import Kind, Report, linked
from intel_pipeline.reports.monthly import write_monthly
from intel_pipeline.reports.probation import with_probation_marks
from intel_pipeline.reports.store import load_report, reports_between, was_published
from intel_pipeline.reports.weekly import write_weekly
from intel_pipeline.store.analysis_requests import analysis_owed_since
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.facts import fact_corrections
from intel_pipeline.store.tables.insights import analyses, outcomes, weight_changes
from intel_pipeline.store.tables.labels import corrections, labels
from intel_pipeline.store.tables.pursuits import pursuit_decisions
from intel_pipeline.store.tables.vendors import vendor_changes, vendors


def write_report(db: Engine, kind: Kind, as_of: date, to_send: bool = False) -> Report:
    """One that is or was sent takes up from the last one sent; any other, from the last one built."""
    with db.connect() as conn:
        context = gather(conn, kind, as_of, sent_only=to_send or was_published(conn, kind, as_of))
        if kind == "monthly":
            report = write_monthly(db, context)
        else:
            report = write_daily(context) if kind == "daily" else write_weekly(context)
        report = with_probation_marks(conn, report)
    report.facts.update(context.claims, follows=context.history.follows)
    links = " ".join(span.url or "" for item in report.items for spans in item.lines for span in spans)
    cited = (insight for insight in context.insights if evidence_url(insight) in links)
    report.facts[COUNTS] = context.counts | {insight_mark(insight): insight_copy(insight) for insight in cited}
    return linked(report, settings_of(db))


def needs_writing(db: Engine, kind: Kind, as_of: date) -> bool:
    """Whether no stored report takes up from the last one sent, with the newest analysis and people's decisions."""
    analysed = select(func.max(analyses.c.analyzed_at)).where(analyses.c.day <= as_of)
    decisions = corrections.c.corrected_at, fact_corrections.c.corrected_at, outcomes.c.decided_at
    stamps = [analysed, *(select(func.max(stamp)) for stamp in decisions)]
    with db.connect() as conn:
        stored, told = load_report(conn, kind, as_of), read_history(conn, kind, as_of, sent_only=True)
        changed_at = conn.scalar(select(func.greatest(*(stamp.scalar_subquery() for stamp in stamps))))
    return (
        stored is None
        or stored.as_of != as_of
        or (stored.facts.get("follows"), stored.facts.get("replaces")) != (told.follows, told.refused)
        or (changed_at is not None and changed_at > stored.built_at)
    )


def needs_analysis(db: Engine, day: date) -> bool:
    """Whether the day has no analysis, or one from before its newest label, correction or vendor."""
    stamps = (
        labels.c.labelled_at,
        corrections.c.corrected_at,
        pursuit_decisions.c.decided_at,
        vendors.c.added_at,
        vendor_changes.c.observed_at,
        weight_changes.c.changed_at,
    )
    newest = func.greatest(*(select(func.max(stamp)).scalar_subquery() for stamp in stamps))
    is_fresh = analyses.c.analyzed_at >= func.coalesce(newest, analyses.c.analyzed_at)
    with db.connect() as conn:
        return not conn.scalar(select(is_fresh).where(analyses.c.day == day)) or bool(analysis_owed_since(conn, day))


def weeks_to_write(db: Engine, as_of: date) -> list[date]:
    """The month's Sundays up to `as_of` that have no weekly synthesis."""
    first_day = as_of.replace(day=1)
    with db.connect() as conn:
        written = {report.as_of for report in reports_between(conn, "weekly", first_day, as_of)}
    return [day for day in days_between(first_day, as_of) if day.weekday() == SUNDAY and day not in written]
