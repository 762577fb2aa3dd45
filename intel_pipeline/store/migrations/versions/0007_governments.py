"""The registry of governments, people's decisions about buyers, and the department beside a buyer."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE government_directories (
            name text, listings jsonb NOT NULL, read_at timestamptz NOT NULL DEFAULT now(),
            CONSTRAINT pk_government_directories PRIMARY KEY (name)
        );
        CREATE TABLE governments (
            id text, name text NOT NULL, kind text NOT NULL, level text, state text, country text, parent_id text,
            population integer, timezone text, website text, domains text[] NOT NULL DEFAULT '{}',
            aliases text[] NOT NULL DEFAULT '{}', census_id text, nces_id text,
            directories text[] NOT NULL DEFAULT '{}',
            CONSTRAINT pk_governments PRIMARY KEY (id)
        );
        CREATE INDEX ix_governments_state ON governments (state);
        CREATE TABLE buyer_decisions (
            id bigserial, action text NOT NULL, buyer_id text NOT NULL, other_id text, written text, state text,
            source text, "values" jsonb NOT NULL DEFAULT '{}', decided_by text NOT NULL,
            decided_at timestamptz NOT NULL DEFAULT now(), undone_at timestamptz,
            CONSTRAINT pk_buyer_decisions PRIMARY KEY (id)
        );
        CREATE TABLE buyer_aliases (
            alias text, buyer_id text NOT NULL,
            CONSTRAINT pk_buyer_aliases PRIMARY KEY (alias)
        );
        CREATE INDEX ix_buyer_aliases_buyer_id ON buyer_aliases (buyer_id);
        ALTER TABLE buyers ADD COLUMN kind text, ADD COLUMN parent_id text, ADD COLUMN website text,
            ADD COLUMN timezone text, ADD COLUMN census_id text, ADD COLUMN nces_id text;
        ALTER TABLE facts ADD COLUMN department text;
        ALTER TABLE readings ADD COLUMN department text"""
    )
