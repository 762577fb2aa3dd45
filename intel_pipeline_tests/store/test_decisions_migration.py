from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine

from intel_pipeline.insights.outcomes import answer_follow_up
from intel_pipeline.insights.weights import DEFAULT_WEIGHTS
from intel_pipeline.settings import Settings
from intel_pipeline.signals.history import decisions_about
from intel_pipeline.store import schema

# Invented, as the first schema held them: a rejected card with its correction, and a follow-up that paid off.
OLD_ROWS = """
INSERT INTO sources (slug, connector) VALUES ('bids', 'file');
INSERT INTO signals (id, side, version_id) VALUES ('salt', 'demand', 1);
INSERT INTO notices (id, source, native_id, signal_id) VALUES (1, 'bids', '1', 'salt');
INSERT INTO notice_versions (id, notice_id, content_hash, day, title, signal_type)
    VALUES (1, 1, '', '2026-01-06', 'Salt', 'rfp');
INSERT INTO corrections (id, version_id, corrected_by) VALUES (4, 1, 'ana');
INSERT INTO review_items (id, kind, key, title, evidence, payload, priority, status, decided_by)
    VALUES (9, 'signal', 'salt', 'Salt', '{}', '{}', 0, 'rejected', 'ana');
INSERT INTO outcomes (id, insight_id, status, title, parts, decided_by)
    VALUES (1, 'o', 'acted_on', 'Salt', '{}', 'ana');
INSERT INTO follow_ups VALUES (1, 1, 60, '2026-03-07', 'paid_off', NULL, 'ana', now()), (2, 1, 90, '2026-04-06',
    NULL, NULL, NULL, NULL);
INSERT INTO weight_changes (before, after, reason, changed_by) VALUES (
    '{"urgency": 1, "frequency": 1, "fit": 1, "feasibility": 1}',
    '{"urgency": 1.04, "frequency": 0.96, "fit": 1, "feasibility": 1}', '60-day follow-up of “Salt”: paid off', 'ana')
"""


def test_decisions_from_the_first_schema_can_be_taken_back(postgres):
    db = create_engine(postgres.new_database("template0"), poolclass=NullPool).execution_options(settings=Settings())
    with db.begin() as conn:
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(schema.MIGRATIONS))
        command.upgrade(config, "0001")
        conn.exec_driver_sql(OLD_ROWS)
    schema.migrate(db)
    with db.connect() as conn:
        (made,) = decisions_about(conn, ["salt"])
    assert (made.value, made.decided_by, made.row_ids, made.review_item_id) == ("not relevant", "ana", [4], 9)
    assert answer_follow_up(db, 1, "too_early", "ben").after == DEFAULT_WEIGHTS
