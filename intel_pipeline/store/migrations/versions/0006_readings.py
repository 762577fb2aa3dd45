"""Signals' readings and daily counts are stored. `store.schema.migrate` fills both, with the code of its own day."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE readings (
            id text, known_from date, known_until date, side text NOT NULL, first_seen_at timestamptz NOT NULL,
            version_id bigint NOT NULL, text_version_id bigint NOT NULL, published_at timestamptz, published_on date,
            awarded_on date, found_by text[] NOT NULL, surely_relevant boolean NOT NULL, is_demand boolean NOT NULL,
            source text, native_id text, via_keyword text, procurement_key text, notice_type text, signal_type text,
            stage text, intent text, timezone text, text_hash text, relevant boolean, categories text[], needs text[],
            confidence float, unfit boolean, keywords text[], method text, url text, buyer_id text, buyer text,
            level text, country text, state text, deadline timestamptz, due_on date, contract_end timestamptz,
            ends_on date, amount_usd numeric(18, 2), amount_max_usd numeric(18, 2), amount_original text,
            is_ceiling boolean, vendor text, solicitation_number text,
            CONSTRAINT pk_readings PRIMARY KEY (id, known_from)
        );
        CREATE INDEX ix_readings_published_on ON readings (published_on);
        CREATE INDEX ix_readings_buyer_id ON readings (buyer_id);
        CREATE INDEX ix_readings_newest ON readings (published_at DESC NULLS LAST, id);
        CREATE INDEX ix_readings_ends_on ON readings (ends_on) WHERE ends_on IS NOT NULL;
        CREATE TABLE daily_counts (
            key uuid, day date NOT NULL, known_from date NOT NULL, known_until date, source text NOT NULL,
            notice_type text NOT NULL, via_keyword text NOT NULL, buyer_id text, categories text[], needs text[],
            keywords text[], signals integer NOT NULL,
            CONSTRAINT pk_daily_counts PRIMARY KEY (key)
        );
        CREATE INDEX ix_daily_counts_day ON daily_counts (day);
        ALTER TABLE signals DROP COLUMN version_id, DROP COLUMN published_at"""
    )
