"""Agenda items' attachments, and the searches of sources' history."""

from alembic import op

revision = "0011"
down_revision = "0010"

_TRIES = "status text NOT NULL, reason text, attempts integer NOT NULL, tried_at timestamptz NOT NULL"


def upgrade() -> None:
    op.execute(
        f"""CREATE TABLE attachments (
            id bigserial CONSTRAINT pk_attachments PRIMARY KEY, url text NOT NULL, {_TRIES}, text text, links text[],
            notice_id bigint CONSTRAINT fk_attachments_notice_id REFERENCES notices (id) ON DELETE CASCADE,
            words tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)"""
    )
    op.execute("CREATE INDEX ix_attachments_url ON attachments USING hash (url)")
    op.execute("CREATE INDEX ix_attachments_notice_id ON attachments (notice_id)")
    op.execute("CREATE INDEX ix_attachments_words ON attachments USING gin (words)")
    op.execute("CREATE INDEX ix_notice_versions_attachments ON notice_versions USING gin ((extra -> 'attachments'))")
    op.execute(
        f"""CREATE TABLE history_searches (
            id bigserial CONSTRAINT pk_history_searches PRIMARY KEY, keyword text NOT NULL, {_TRIES},
            source text NOT NULL CONSTRAINT fk_history_searches_source REFERENCES sources (slug))"""
    )
    op.execute("CREATE INDEX ix_history_searches_source ON history_searches (source)")
