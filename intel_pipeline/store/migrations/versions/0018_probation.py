"""Each record knows the rules that read it, and each version of rules has a standing."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.execute(
        """ALTER TABLE rule_versions ADD COLUMN standing text NOT NULL DEFAULT 'trusted',
        ADD COLUMN reason text, ADD COLUMN withdrawn_at timestamptz, ADD COLUMN withdrawn_by text"""
    )
    op.execute("ALTER TABLE staged_notices ADD COLUMN read_by integer")
    op.execute(
        """ALTER TABLE notice_versions ADD COLUMN read_by integer[] NOT NULL DEFAULT '{}',
        ADD COLUMN set_aside_at timestamptz"""
    )
    op.execute(
        "CREATE INDEX ix_notice_versions_set_aside ON notice_versions (notice_id) WHERE set_aside_at IS NOT NULL"
    )
    # A stored record was read by the rules that were live when it arrived.
    op.execute(
        """UPDATE notice_versions SET read_by = ARRAY[reader.version] FROM (
            SELECT stored.id, max(rules.version) AS version
            FROM rule_versions rules JOIN notices USING (source)
            JOIN notice_versions stored ON stored.notice_id = notices.id AND stored.observed_at >= rules.created_at
            WHERE NOT EXISTS (SELECT FROM raw_bodies WHERE hash = stored.raw_hash AND keep_until IS NULL)
            GROUP BY stored.id
        ) reader WHERE reader.id = notice_versions.id"""
    )
