"""Keeps reports as they were built, one for each kind and period."""

from calendar import monthrange
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Engine, Select, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.clock import now, week_start
from intel_pipeline.reports.counts import COUNTS
from intel_pipeline.reports.model import ConsolePath, Report, plain_text
from intel_pipeline.reports.render.blocks import to_blocks
from intel_pipeline.reports.render.html import to_html
from intel_pipeline.reports.render.markdown import to_markdown
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.tables.reports import reports


@dataclass(frozen=True)
class ReportEntry:
    kind: str
    day: date
    as_of: date
    title: str
    built_at: datetime


@dataclass(frozen=True)
class StoredReport(ReportEntry):
    markdown: str
    html: str
    blocks: list[dict[str, Any]]
    charts: list[dict[str, Any]]
    shown: dict[str, str]
    facts: dict[str, Any]


def period_start(kind: str, day: date) -> date:
    """The day that a report is filed under."""
    return {"weekly": week_start(day), "monthly": day.replace(day=1)}.get(kind, day)


def period_end(kind: str, day: date) -> date:
    last_of_month = day.replace(day=monthrange(day.year, day.month)[1])
    return {"weekly": week_start(day) + timedelta(days=6), "monthly": last_of_month}.get(kind, day)


def report_key(kind: str, as_of: date) -> str:
    """Its name in the ledger. A report sent in mid-period does not stand in for the one at the period's end."""
    return f"report:{kind}:{as_of}"


def report_link(kind: str, day: date) -> str:
    return ConsolePath(f"/reports/{kind}/{period_start(kind, day)}")


def save_report(db: Engine, report: Report) -> StoredReport:
    """Returns it rendered. It replaces its period's report, unless that was sent and reaches a later day."""
    stored = StoredReport(
        kind=report.kind,
        day=period_start(report.kind, report.as_of),
        as_of=report.as_of,
        title=report.title,
        built_at=now(),
        markdown=to_markdown(report),
        html=to_html(report),
        blocks=to_blocks(report),
        charts=[vars(section.chart) for section in report.sections if section.chart],
        shown=report.shown,
        facts={
            **report.facts,
            "summary": plain_text(report.summary),
            "findings": [list(item.shown) for item in report.items if item.shown],  # Each one's subject comes first.
        },
    )
    may_replace = reports.c.published.is_(None) | (reports.c.as_of <= report.as_of)
    with db.begin() as conn:
        sent = select(reports.c.facts[COUNTS]).filter_by(kind=stored.kind, day=stored.day)
        # Messages that were sent still link to what the replaced report counted.
        if kept := conn.scalar(sent.where(reports.c.published.is_not(None))):
            stored.facts[COUNTS] = kept | stored.facts.get(COUNTS, {})
        upsert = insert(reports).values(vars(stored))
        conn.execute(upsert.on_conflict_do_update(index_elements=["kind", "day"], set_=vars(stored), where=may_replace))
    return stored


def load_report(conn: Connection, kind: str, day: date) -> StoredReport | None:
    """The report for the period that holds `day`."""
    query = _select(StoredReport).where(reports.c.kind == kind, reports.c.day == period_start(kind, day))
    row = conn.execute(query).mappings().first()
    return StoredReport(**row) if row else None


def reports_between(conn: Connection, kind: str, first: date, last: date) -> list[StoredReport]:
    """Those made as of a day from `first` to `last`, oldest first."""
    query = (
        _select(StoredReport)
        .where(reports.c.kind == kind, reports.c.as_of.between(first, last))
        .order_by(reports.c.day)
    )
    return [StoredReport(**row) for row in conn.execute(query).mappings()]


def list_reports(conn: Connection, kind: str | None = None, limit: int | None = 200) -> list[ReportEntry]:
    """Newest first."""
    query = _select(ReportEntry)
    if kind:
        query = query.where(reports.c.kind == kind)
    query = query.order_by(reports.c.as_of.desc(), reports.c.kind).limit(limit)
    return [ReportEntry(*row) for row in conn.execute(query)]


def mark_published(conn: Connection, report: StoredReport) -> None:
    this_report = update(reports).where(reports.c.kind == report.kind, reports.c.day == report.day)
    conn.execute(this_report.values(published=report.shown))


def was_published(conn: Connection, kind: str, as_of: date) -> bool:
    """Whether this report has been handed to its readers, whatever became of each message."""
    return conn.scalar(select(notifications.c.id).where(notifications.c.key == report_key(kind, as_of))) is not None


def _select(record: type[ReportEntry]) -> Select:
    return select(*(reports.c[field.name] for field in fields(record)))
