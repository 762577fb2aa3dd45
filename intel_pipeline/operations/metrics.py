"""Readings of the pipeline's health, kept in PostgreSQL and served for Prometheus."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from sqlalchemy import Connection, func, insert, select, text

from intel_pipeline import clock
from intel_pipeline.llm.costs import spend
from intel_pipeline.sources.overview import CONDITIONS, standings, summarise
from intel_pipeline.store.tables.deliveries import deliveries
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.metrics import metric_readings
from intel_pipeline.store.tables.research import research_jobs
from intel_pipeline.store.tables.review import review_items
from intel_pipeline.store.tables.signals import STANDS, notice_versions
from intel_pipeline.store.tables.sources import collections, sources, staged_notices

WEEK = timedelta(days=7)
FRESH_FOR = timedelta(minutes=6)

Sample = tuple[str, dict[str, str], float]

DESCRIPTIONS = {
    "source_last_success_timestamp_seconds": "When each source was last read to its end.",
    "source_success_ratio_7d": "Share of the last 7 days' collections that were complete.",
    "source_records_per_run": "Mean records of a complete collection in the last 7 days.",
    "platform_sources": "Sources by platform and condition: failing, behind, paused, well or off.",
    "queue_depth": "Items that wait at each stage.",
    "queue_oldest_seconds": "Age of the oldest item that waits at each stage.",
    "stage_latency_seconds": "Mean time that a stage took in the last 7 days.",
    "confidence_signals": "Relevant versions labelled in the last 7 days, by tenth of confidence.",
    "uncategorised_ratio": "Share of those that fit no category.",
    "llm_tokens": "Tokens this month.",
    "llm_cost_usd": "Spend this month.",
    "table_bytes": "Size of each table with its indexes.",
    "table_growth_bytes": "Its growth since the reading of a day ago.",
}


def take_reading(conn: Connection, queued_runs: int | None = None) -> list[Sample]:
    samples = [*_platforms(conn), *queues(conn), *_latency(conn), *_confidence(conn), *_llm(conn), *_tables(conn)]
    if queued_runs is not None:
        samples.append(("queue_depth", {"stage": "runs"}, queued_runs))
    conn.execute(insert(metric_readings).values(read_at=clock.now(), samples=samples))
    return samples


def for_prometheus(conn: Connection) -> bytes:
    """The newest reading, or a new one if the daemon has stored none lately. No reading stores each source's series."""
    newest = select(metric_readings.c.samples).where(metric_readings.c.read_at > clock.now() - FRESH_FOR)
    reading = conn.scalar(newest.order_by(metric_readings.c.read_at.desc()).limit(1)) or take_reading(conn)
    registry, gauges = CollectorRegistry(), {}
    for name, named, value in [*reading, *_sources(conn)]:
        if name not in gauges:
            gauges[name] = Gauge(f"intel_{name}", DESCRIPTIONS[name], list(named), registry=registry)
        (gauges[name].labels(**named) if named else gauges[name]).set(value)
    return generate_latest(registry)


def queues(conn: Connection) -> Iterator[Sample]:
    unlabelled = ~select(labels.c.version_id).where(labels.c.version_id == notice_versions.c.id).exists()
    waiting: dict[str, tuple[Any, Any]] = {
        "normalize": (staged_notices.c.staged_at, staged_notices.c.id > 0),
        "categorize": (notice_versions.c.observed_at, unlabelled & STANDS),
        "review": (review_items.c.created_at, review_items.c.status == "open"),
        "deliver": (deliveries.c.created_at, deliveries.c.status.in_(["pending", "failed", "unknown"])),
        "research": (research_jobs.c.created_at, research_jobs.c.status == "queued"),
    }
    for stage, (since, condition) in waiting.items():
        count, oldest = conn.execute(select(func.count(), func.min(since)).where(condition)).one()
        yield "queue_depth", {"stage": stage}, count
        yield "queue_oldest_seconds", {"stage": stage}, (clock.now() - oldest).total_seconds() if oldest else 0


def _platforms(conn: Connection) -> Iterator[Sample]:
    for platform, counts in summarise(standings(conn)).items():
        yield from (("platform_sources", {"platform": platform, "condition": one}, counts[one]) for one in CONDITIONS)


def _sources(conn: Connection) -> Iterator[Sample]:
    for slug, at in conn.execute(
        select(*sources.c["slug", "last_success_at"]).where(sources.c.last_success_at.is_not(None))
    ):
        yield "source_last_success_timestamp_seconds", {"source": slug}, at.timestamp()
    is_complete = collections.c.status == "complete"
    query = select(
        collections.c.source,
        func.count().filter(is_complete),
        func.count(),
        func.avg(collections.c.records).filter(is_complete),
    )
    judged = (collections.c.day > clock.today() - WEEK) & collections.c.status.in_(["complete", "incomplete", "failed"])
    for slug, complete, tried, records in conn.execute(query.where(judged).group_by(collections.c.source)):
        yield "source_success_ratio_7d", {"source": slug}, complete / tried
        yield "source_records_per_run", {"source": slug}, float(records or 0)


def _latency(conn: Connection) -> Iterator[Sample]:
    since = clock.now() - WEEK
    stages = {
        "collect": select(func.avg(collections.c.finished_at - collections.c.started_at)).where(
            collections.c.started_at > since
        ),
        "categorize": select(func.avg(labels.c.labelled_at - notice_versions.c.observed_at))
        .select_from(labels.join(notice_versions))
        .where(notice_versions.c.observed_at > since),
        "deliver": select(func.avg(deliveries.c.sent_at - deliveries.c.created_at)).where(
            deliveries.c.created_at > since
        ),
    }
    for stage, query in stages.items():
        if (mean := conn.scalar(query)) is not None:
            yield "stage_latency_seconds", {"stage": stage}, mean.total_seconds()


def _confidence(conn: Connection) -> Iterator[Sample]:
    tenth = func.least(func.floor(labels.c.confidence * 10), 9)
    recent = labels.c.relevant & (labels.c.labelled_at > clock.now() - WEEK)
    rows = conn.execute(
        select(tenth, func.count(), func.count().filter(labels.c.unfit)).where(recent).group_by(tenth)
    ).all()
    yield from (("confidence_signals", {"from": f"{low / 10:.1f}"}, count) for low, count, _ in rows)
    yield "uncategorised_ratio", {}, sum(row[2] for row in rows) / max(sum(row[1] for row in rows), 1)


def _llm(conn: Connection) -> Iterator[Sample]:
    for row in spend(conn, "module", clock.today().replace(day=1), clock.today()):
        yield "llm_tokens", {"module": str(row.key), "direction": "input"}, row.input_tokens
        yield "llm_tokens", {"module": str(row.key), "direction": "output"}, row.output_tokens
        yield "llm_cost_usd", {"module": str(row.key)}, float(row.cost_usd)


def _tables(conn: Connection) -> Iterator[Sample]:
    earlier = select(metric_readings.c.samples).where(metric_readings.c.read_at < clock.now() - timedelta(days=1))
    samples = conn.scalar(earlier.order_by(metric_readings.c.read_at.desc()).limit(1)) or []
    before = {named["table"]: value for name, named, value in samples if name == "table_bytes"}
    for table, size in conn.execute(text("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables")):
        yield "table_bytes", {"table": table}, size
        yield "table_growth_bytes", {"table": table}, size - before.get(table, size)
