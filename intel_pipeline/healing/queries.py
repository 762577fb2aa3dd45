"""What the console, the reports and the command line read about health and repairs."""

from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from intel_pipeline.clock import day_end, today
from intel_pipeline.healing.findings import ALARMING, DIMENSIONS, Finding, Verdict, severity, worst
from intel_pipeline.store.tables import health as tables
from intel_pipeline.store.tables.health import incident_sources, incidents, source_health
from intel_pipeline.store.tables.sources import collections

PROBATION = "probation"  # Who withdrew rules that later collections did not bear out.


@dataclass(frozen=True)
class Health:
    """One source's audited day. `fetch_id` is the saved page to look at."""

    source: str
    day: date
    findings: dict[str, Finding]
    fetch_id: int | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(self.findings.values()).verdict

    @property
    def summary(self) -> str:
        """What is not GREEN, worst first."""
        ranked = sorted(self.findings.values(), key=lambda finding: -severity(finding.verdict))
        return " ".join(finding.detail for finding in ranked if finding.verdict != "GREEN")


@dataclass(frozen=True)
class Incident:
    """`verdict`, `summary` and `fetch_id` are those of its worst source."""

    id: int
    scope: str
    sources: list[str]
    opened_on: date
    closed_on: date | None
    verdict: Verdict
    summary: str
    fetch_id: int | None

    @property
    def is_shared(self) -> bool:
        return not self.scope.startswith("source:")


@dataclass(frozen=True)
class RuleVersion:
    version: int
    options: dict[str, Any]
    origin: str
    created_by: str
    confidence: float | None
    sample: list[dict[str, Any]]
    fetch_id: int | None
    created_at: datetime
    standing: str
    reason: str | None
    withdrawn_at: datetime | None
    withdrawn_by: str | None

    @property
    def state(self) -> str:
        return "withdrawn" if self.withdrawn_at else "on probation" if self.standing == "probation" else "trusted"


def latest_health(conn: Connection, slug: str) -> Health | None:
    return next(iter(health_history(conn, slug, limit=1)), None)


def health_history(conn: Connection, slug: str, before: date = date.max, limit: int = 60) -> list[Health]:
    """Newest first."""
    return _read_health(conn, (source_health.c.source == slug) & (source_health.c.day < before), limit)


def last_day_to_audit(conn: Connection, slug: str | None = None) -> date:
    """The last day collected. A source that is read by date has only part of today, so yesterday comes first."""
    asked = select(func.max(collections.c.day)).where(collections.c.status != "skipped")
    asked = asked.where(collections.c.source == slug) if slug else asked
    is_whole_or_failed = (collections.c.day < today()) | (collections.c.status == "failed")
    return conn.scalar(asked.where(is_whole_or_failed)) or today()


def health_on(conn: Connection, day: date) -> list[Health]:
    return _read_health(conn, source_health.c.day == day)


def _read_health(conn: Connection, which: ColumnElement[bool], limit: int | None = None) -> list[Health]:
    query = select(source_health).where(which).order_by(source_health.c.day.desc(), source_health.c.source)
    return [
        Health(row.source, row.day, {name: Finding(**row.findings[name]) for name in DIMENSIONS}, row.fetch_id)
        for row in conn.execute(query.limit(limit))
    ]


def list_incidents(
    conn: Connection, slug: str | None = None, only_open: bool = False, ids: list[int] | None = None
) -> list[Incident]:
    """Newest first."""
    members = incident_sources.c
    query = select(incidents, members.source, members.verdict, members.summary, members.fetch_id).join(incident_sources)
    if slug:
        query = query.where(incidents.c.id.in_(select(members.incident_id).where(members.source == slug)))
    if ids is not None:
        query = query.where(incidents.c.id.in_(ids))
    if only_open:
        query = query.where(incidents.c.closed_on.is_(None))
    grouped = defaultdict(list)
    for row in conn.execute(query.order_by(incidents.c.id.desc(), members.source)):
        grouped[row.id].append(row)
    found = []
    for rows in grouped.values():
        row = max(rows, key=lambda member: severity(member.verdict))
        slugs = [member.source for member in rows]
        found.append(
            Incident(row.id, row.scope, slugs, row.opened_on, row.closed_on, row.verdict, row.summary, row.fetch_id)
        )
    return found


def rule_versions(conn: Connection, slug: str) -> list[RuleVersion]:
    """Newest first. The first that is not withdrawn is live."""
    table = tables.rule_versions
    query = select(*(table.c[field.name] for field in fields(RuleVersion))).where(table.c.source == slug)
    return [RuleVersion(*row) for row in conn.execute(query.order_by(table.c.version.desc()))]


def missing_days(conn: Connection) -> dict[str, set[date]]:
    """Days on which a source was stale or unreadable, and that have not been made good. They are not zero demand."""
    query = select(source_health, collections.c.records, collections.c.finished_at).outerjoin(
        collections, (collections.c.source == source_health.c.source) & (collections.c.day == source_health.c.day)
    )
    missing = defaultdict(set)
    for row in conn.execute(query.where(source_health.c.verdict.in_(ALARMING))):
        lost_records = row.verdict == "RED" or any(
            row.findings[name]["verdict"] in ALARMING for name in ("fetch_success", "record_count", "usable_pages")
        )
        made_good = row.records and row.finished_at and row.finished_at > max(row.audited_at, day_end(row.day))
        if lost_records and not made_good:
            missing[row.source].add(row.day)
    return dict(missing)
