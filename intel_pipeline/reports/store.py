"""Keeps reports as they were built, one for each kind and period."""

from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, Engine, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.clock import week_start
from intel_pipeline.reports.model import Report, plain_text
from intel_pipeline.reports.render.blocks import to_blocks
from intel_pipeline.reports.render.html import to_html
from intel_pipeline.reports.render.markdown import to_markdown
from intel_pipeline.settings.core import CoreSettings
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
    published: dict[str, str] | None


def period_start(kind: str, day: date) -> date:
    """The day that a report is filed under."""
    return {"weekly": week_start(day), "monthly": day.replace(day=1)}.get(kind, day)


def report_key(kind: str, day: date) -> str:
    return f"report:{kind}:{period_start(kind, day)}"


def report_link(kind: str, day: date) -> str:
    return CoreSettings().console_link(f"/reports/{kind}/{period_start(kind, day)}")


def save_report(db: Engine, report: Report) -> StoredReport:
    content = {
        "as_of": report.as_of,
        "title": report.title,
        "markdown": to_markdown(report),
        "html": to_html(report),
        "blocks": to_blocks(report),
        "charts": [vars(section.chart) for section in report.sections if section.chart],
        "shown": report.shown,
        "facts": {**report.facts, "summary": plain_text(report.summary)},
        "built_at": func.now(),
    }
    statement = insert(reports).values(kind=report.kind, day=period_start(report.kind, report.as_of), **content)
    upsert = statement.on_conflict_do_update(index_elements=["kind", "day"], set_=content)
    with db.begin() as conn:
        return StoredReport(**conn.execute(upsert.returning(reports)).mappings().one())


def load_report(conn: Connection, kind: str, day: date) -> StoredReport | None:
    """The report for the period that holds `day`."""
    query = select(reports).where(reports.c.kind == kind, reports.c.day == period_start(kind, day))
    row = conn.execute(query).mappings().first()
    return StoredReport(**row) if row else None


def reports_between(conn: Connection, kind: str, first: date, last: date) -> list[StoredReport]:
    """Those made as of a day from `first` to `last`, oldest first."""
    query = select(reports).where(reports.c.kind == kind, reports.c.as_of.between(first, last)).order_by(reports.c.day)
    return [StoredReport(**row) for row in conn.execute(query).mappings()]


def list_reports(conn: Connection, kind: str | None = None, limit: int | None = 200) -> list[ReportEntry]:
    """Newest first."""
    query = select(*(reports.c[field.name] for field in fields(ReportEntry)))
    if kind:
        query = query.where(reports.c.kind == kind)
    query = query.order_by(reports.c.as_of.desc(), reports.c.kind).limit(limit)
    return [ReportEntry(*row) for row in conn.execute(query)]


def mark_published(conn: Connection, report: StoredReport) -> None:
    this_report = update(reports).where(reports.c.kind == report.kind, reports.c.day == report.day)
    conn.execute(this_report.values(published=report.shown))
