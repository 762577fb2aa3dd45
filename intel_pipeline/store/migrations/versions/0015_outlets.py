"""Startups' briefs, calendar feeds and webhooks."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    def create(table: str, columns: str, key: str = "startup_id") -> None:
        op.execute(
            f"""CREATE TABLE {table} (
                startup_id text NOT NULL CONSTRAINT fk_{table}_startup_id REFERENCES vendors (id) ON DELETE CASCADE,
                {columns}, CONSTRAINT pk_{table} PRIMARY KEY ({key}))"""
        )

    created = "created_by text NOT NULL, created_at timestamptz NOT NULL DEFAULT now()"
    create(
        "startup_briefs",
        """week date NOT NULL, as_of date NOT NULL, title text NOT NULL, summary text NOT NULL, markdown text NOT NULL,
        html text NOT NULL, blocks jsonb NOT NULL, leads jsonb NOT NULL, sent_at timestamptz""",
        key="startup_id, week",
    )
    create("calendar_feeds", f"hash text NOT NULL CONSTRAINT uq_calendar_feeds_hash UNIQUE, {created}")
    create("webhooks", f"url text NOT NULL, secret text NOT NULL, may_be_private boolean NOT NULL, {created}")
