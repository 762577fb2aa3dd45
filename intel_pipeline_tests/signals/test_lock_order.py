"""A writer that held a row while it waited for the write lock would deadlock with the lock's holder."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from intel_pipeline.categorize.stage import relabel
from intel_pipeline.signals.reclean import reclean
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK
from intel_pipeline_tests.loopback import notice, write

WAITS = text("SELECT count(*) FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))")
WRITERS = {
    "reclean": lambda db: reclean(db, ["bids"]),
    "relabel": lambda db: relabel(db, [1]),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_writer_changes_nothing_before_it_has_the_write_lock(db, writer):
    write(db, "bids", notice(1, "Permit software", text="We need software for building permits."))
    with db.begin() as conn:
        conn.execute(text("UPDATE notice_versions SET text = text || ' Write to ana@example.com.'"))
    with ThreadPoolExecutor(1) as pool, db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        running = pool.submit(WRITERS[writer], db)
        while not conn.scalar(WAITS):
            assert not running.done(), running.result()
            time.sleep(0.02)
        conn.execute(text("LOCK notice_versions, facts, labels IN SHARE MODE NOWAIT"))
    running.result()
