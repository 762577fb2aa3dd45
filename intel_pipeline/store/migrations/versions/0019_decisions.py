"""Decisions that can be taken back, and the analyses that they ask for."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE analysis_requests (
            id bigserial CONSTRAINT pk_analysis_requests PRIMARY KEY, reason text NOT NULL,
            requested_at timestamptz NOT NULL DEFAULT clock_timestamp(), status text NOT NULL DEFAULT 'waiting');
        CREATE TABLE signal_decisions (
            id bigserial CONSTRAINT pk_signal_decisions PRIMARY KEY,
            notice_id bigint NOT NULL
                CONSTRAINT fk_signal_decisions_notice_id REFERENCES notices (id) ON DELETE CASCADE,
            field text NOT NULL, was text, value text, row_ids bigint[] NOT NULL, review_item_id bigint,
            decided_by text NOT NULL, decided_at timestamptz NOT NULL DEFAULT now(),
            undone_by text, undone_at timestamptz);
        CREATE INDEX ix_signal_decisions_notice_id ON signal_decisions (notice_id);
        CREATE TABLE vendor_merges (
            vendor_id text CONSTRAINT pk_vendor_merges PRIMARY KEY
                CONSTRAINT fk_vendor_merges_vendor_id REFERENCES vendors (id) ON DELETE CASCADE,
            into_id text NOT NULL CONSTRAINT fk_vendor_merges_into_id REFERENCES vendors (id) ON DELETE CASCADE,
            decided_by text NOT NULL, decided_at timestamptz NOT NULL DEFAULT now());
        ALTER TABLE follow_ups ADD COLUMN moved jsonb"""
    )
    # What an earlier correction replaced was never stored.
    op.execute(
        """INSERT INTO signal_decisions (notice_id, field, value, row_ids, decided_by, decided_at, review_item_id)
        SELECT made.*, (
            SELECT max(item.id) FROM review_items item JOIN notices ON notices.signal_id = item.key
            WHERE notices.id = made.notice_id AND item.decided_by = made.corrected_by
                AND item.kind = CASE made.field WHEN 'category' THEN 'signal' WHEN 'opening' THEN 'opening' END
        ) FROM (
            SELECT notice_id, 'category' AS field, coalesce(category, 'not relevant'), ARRAY[corrections.id],
                corrected_by, corrected_at
            FROM corrections JOIN notice_versions ON notice_versions.id = version_id
            UNION ALL
            SELECT min(notice_id), field, coalesce(value #>> '{}', 'unknown'), array_agg(id), corrected_by, corrected_at
            FROM fact_corrections GROUP BY field, value, corrected_by, corrected_at
        ) made ORDER BY corrected_at"""
    )
    # An answer and its change of weights were stored a moment apart, and that change names the follow-up.
    op.execute(
        """UPDATE follow_ups SET moved = (
            SELECT jsonb_object_agg(part, (after ->> part)::numeric - (before ->> part)::numeric)
            FROM jsonb_object_keys(after) part
        ) FROM weight_changes, outcomes
        WHERE outcomes.id = outcome_id AND changed_by = answered_by
            AND changed_at BETWEEN answered_at AND answered_at + interval '1 minute'
            AND starts_with(reason, after_days || '-day follow-up of “' || outcomes.title || '”')"""
    )
