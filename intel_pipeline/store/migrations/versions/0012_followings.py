"""The governments that are followed."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE followings (
            government_id text CONSTRAINT pk_followings PRIMARY KEY, name text NOT NULL, state text, website text,
            status text, reason text, sources text[] NOT NULL DEFAULT '{}', finds jsonb NOT NULL DEFAULT '[]',
            searched_at timestamptz, requested_by text NOT NULL, waiting_since timestamptz, cause text)"""
    )
    op.execute("CREATE INDEX ix_followings_waiting_since ON followings (waiting_since)")
