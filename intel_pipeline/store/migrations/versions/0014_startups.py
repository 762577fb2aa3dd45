"""What a portfolio startup sells to whom, and the founders tied to it."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE startups (
            id text CONSTRAINT pk_startups PRIMARY KEY CONSTRAINT fk_startups_id REFERENCES vendors (id),
            does_not_sell text NOT NULL DEFAULT '', territory text[] NOT NULL DEFAULT '{}',
            kinds text[] NOT NULL DEFAULT '{}', population_min integer, population_max integer,
            deal_min_usd numeric(18, 2), deal_max_usd numeric(18, 2), rivals text[] NOT NULL DEFAULT '{}',
            customers text[] NOT NULL DEFAULT '{}', cooperatives text[] NOT NULL DEFAULT '{}', founder_email text)"""
    )
    for table in ("users", "credentials"):
        op.execute(f"ALTER TABLE {table} ADD startup_id text CONSTRAINT fk_{table}_startup_id REFERENCES vendors (id)")
    op.execute("ALTER TABLE llm_calls ADD startup_id text")
