"""Writing invented rows that share one title, buyer and bid number, against as many that differ."""

import time

from support import new_home, report

from intel_pipeline import clock
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.settings import Settings
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.registry import FILE_CONNECTOR, add_if_new
from intel_pipeline.sources.staging import stage_notices
from intel_pipeline.store.database import open_database

SIZES = (240, 2400)
ROUNDS = 3


def seconds_to_write(db, slug, numbers):
    """Each source has a buyer of its own, so that no round meets another's rows."""
    bid = {"title": "Online Permitting Software", "buyer": f"City of {slug}", "published_at": clock.now()}
    rows = [RawNotice(native_id=str(row), solicitation_number=f"26-{own}", **bid) for row, own in enumerate(numbers)]
    with db.begin() as conn:
        add_if_new(conn, Source(slug, FILE_CONNECTOR))
        stage_notices(conn, slug, clock.today(), rows)
    started = time.perf_counter()
    normalize_staged(db, slug, clock.today())
    return time.perf_counter() - started


if __name__ == "__main__":
    with new_home():
        db = open_database(Settings())
        for size in SIZES:
            different, same = (
                min(seconds_to_write(db, f"{kind}{size}x{attempt}", numbers) for attempt in range(ROUNDS))
                for kind, numbers in (("different", range(100, 100 + size)), ("same", [114] * size))
            )
            report(rows=size, different_seconds=round(different, 2), ratio=round(same / different, 2))
