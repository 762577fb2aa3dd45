import gzip
import json
from datetime import UTC, datetime

from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine, select

from intel_pipeline.settings import Settings
from intel_pipeline.signals.rederive import derive_stale
from intel_pipeline.store import schema
from intel_pipeline.store.tables.facts import VERSION, versions

FILLED = json.dumps({"filled_by_llm": ["amount_usd", "intent"]})
# Invented: the title, stage, intent, deadline in UTC, amount and `extra` as the first schema held them.
OLD_ROWS = [
    ("Salt - CANCELLED", "cancelled", "unknown", "2026-01-29 14:00", "1200.50 EUR", "{}"),
    ("Cancellation insurance", "cancelled", "unknown", "2026-01-29 22:00", None, "{}"),
    ("Gravel", "open", "replacement", "2026-01-29 23:59:59", "$40,000", FILLED),
]
FILE = b"title,due\nSalt,2026-01-29 14:00\nCancellation insurance,2026-01-29T14:00:00-08:00\nGravel,2026-01-29\n"


def test_the_migration_tells_what_was_stated_from_what_was_inferred(postgres):
    db = create_engine(postgres.new_database("template0"), poolclass=NullPool).execution_options(settings=Settings())
    with db.begin() as conn:
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(schema.MIGRATIONS))
        command.upgrade(config, "0001")
        conn.exec_driver_sql("INSERT INTO sources (slug, connector, state) VALUES ('bids', 'file', 'OR')")
        conn.exec_driver_sql("INSERT INTO raw_bodies VALUES ('file', %s, 1)", (gzip.compress(FILE),))
        conn.exec_driver_sql("INSERT INTO raw_bodies VALUES ('sam', %s, 1)", (gzip.compress(b"NoticeId,Title,Sol#"),))
        for number, (title, stage, intent, due, amount, extra) in enumerate(OLD_ROWS):
            conn.exec_driver_sql(
                """INSERT INTO signals (id, side, version_id) VALUES (%(title)s, 'demand', %(n)s);
                INSERT INTO notices (id, source, native_id, signal_id) VALUES (%(n)s, 'bids', %(title)s, %(title)s);
                INSERT INTO notice_versions (id, notice_id, content_hash, day, raw_hash, title, signal_type, state,
                    stage, intent, deadline, amount_original, extra)
                VALUES (%(n)s, %(n)s, '', '2026-01-06', 'file', %(title)s, 'rfp', 'OR',
                    %(stage)s, %(intent)s, %(due)s, %(amount)s, %(extra)s)""",
                {"n": number, "title": title, "stage": stage, "intent": intent, "amount": amount, "extra": extra}
                | {"due": datetime.fromisoformat(due).replace(tzinfo=UTC)},
            )
        conn.exec_driver_sql(
            """INSERT INTO notice_versions
                (id, notice_id, content_hash, day, raw_hash, title, signal_type, buyer, level)
            VALUES (9, 0, '', '2026-01-07', 'sam', 'Salt', 'rfp', 'FOREST SERVICE', 'federal')"""
        )
    schema.migrate(db)
    assert derive_stale(db) == 4
    with db.connect() as conn:
        salt, insurance, gravel, of_sam = conn.execute(select(*VERSION).select_from(versions).order_by(VERSION.id))

    assert [row.origins["stage"]["origin"] for row in (salt, insurance)] == ["rule", "source"]
    assert salt.deadline == insurance.deadline == datetime(2026, 1, 29, 22, tzinfo=UTC)
    assert gravel.deadline == datetime(2026, 1, 30, 7, 59, 59, tzinfo=UTC)
    assert (salt.stated["amount"], salt.stated["currency"], salt.amount_original) == ("1200.50", "EUR", "1200.50 EUR")
    assert (gravel.amount_usd, gravel.intent, gravel.extra) == (40_000, "replacement", {})
    assert (gravel.origins["intent"]["origin"], gravel.stated.get("amount")) == ("llm", None)
    assert (of_sam.level, of_sam.timezone) == ("federal", "America/New_York")
