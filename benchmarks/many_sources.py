"""The queries and seconds of all that reads every source, at 500 sources and at 5,000. It asks no site.

The sources belong to the registry's real cities and counties. They, and their 30 nights, are invented rows.
"""

import random
import time
from datetime import timedelta

from sqlalchemy import event, insert, text
from support import SHARED, new_home, report

from intel_pipeline import clock
from intel_pipeline.coverage.reading import read_coverage
from intel_pipeline.governments.directories import read_folder
from intel_pipeline.governments.registry import list_governments, store_directories
from intel_pipeline.healing.audit import audit_day
from intel_pipeline.operations import metrics
from intel_pipeline.operations.status import last_night
from intel_pipeline.reports.context import gather
from intel_pipeline.reports.coverage import missing_sources
from intel_pipeline.settings import Settings
from intel_pipeline.signals.rederive import is_stale
from intel_pipeline.store.database import open_database
from intel_pipeline.store.tables.sources import sources

CONNECTORS = ["legistar", "civicclerk", "agendacenter", "agendacenter", "escribe"]
NIGHTS = """WITH nights AS (
    INSERT INTO collections (source, day, status, records)
    SELECT slug, current_date - n, CASE WHEN failures > n THEN 'failed' ELSE 'complete' END, 20 * (n % 14 = 0)::int
    FROM sources, generate_series(0, 29) n ON CONFLICT DO NOTHING RETURNING *)
INSERT INTO fetches (source, day, url, outcome, http_status, raw_hash)
SELECT source, day, 'http://127.0.0.1:9', replace(status, 'complete', 'parsed'), 200, source FROM nights"""
READERS = {
    "status": last_night,
    "metrics": metrics.take_reading,
    "stale_facts": is_stale,
    "missing_sources": lambda conn: missing_sources(gather(conn, "daily", clock.today()), clock.today()),
    "coverage": read_coverage,
    "audit": lambda conn: audit_day(conn.engine, clock.today()),
}


def add_sources(db, governments):
    rows = [
        {
            "slug": one.id[:80],
            "connector": CONNECTORS[n % len(CONNECTORS)],
            "url": f"http://127.0.0.1:9/{n}",
            "buyer": one.name,
            "state": one.state,
            "last_success_at": clock.now(),
            "failures": 0,
            "failing_since": None,
            "last_error": None,
        }
        | (
            {"failures": 2, "failing_since": clock.now() - timedelta(1), "last_error": "HTTP 503"}
            if n % 51 == 0
            else {}
        )
        for n, one in enumerate(governments)
    ]
    with db.begin() as conn:
        conn.execute(insert(sources), rows)
        conn.execute(text(NIGHTS))
        conn.execute(text("ANALYZE"))


def measure(db):
    with db.begin() as conn:
        store_directories(conn, read_folder(SHARED / "governments")[0])
        local = [one for one in list_governments(conn) if one.kind in ("city", "county")]
    chosen, statements = random.Random(0).sample(local, 5000), []
    event.listen(db, "before_cursor_execute", lambda *_: statements.append(1))
    for first, size in ((0, 500), (500, 5000)):
        add_sources(db, chosen[first:size])
        for name, read in READERS.items():
            started, before = time.perf_counter(), len(statements)
            with db.begin() as conn:
                read(conn)
            seconds = round(time.perf_counter() - started, 2)
            report(sources=size, reader=name, queries=len(statements) - before, seconds=seconds)


if __name__ == "__main__":
    with new_home():
        measure(open_database(Settings()))
