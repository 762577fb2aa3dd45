"""Today's contracts. The next analysis fills the table."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE contracts (
            id text, buyer_id text NOT NULL, department text, pursuit_id text, vendor_id text, vendor text,
            maker_id text, maker text, vendor_keys text[] NOT NULL, product text, title text NOT NULL, url text,
            needs text[] NOT NULL, categories text[] NOT NULL, amount_usd numeric(18, 2), yearly_usd numeric(18, 2),
            latest_usd numeric(18, 2), is_ceiling boolean NOT NULL,
            awarded_on date, signed_on date, starts_on date, ends_on date, route text,
            cooperative text, replaced_by text, replaced_on date, signal_ids text[] NOT NULL,
            buyer_name text NOT NULL, state text, level text, population integer,
            CONSTRAINT pk_contracts PRIMARY KEY (id)
        );
        CREATE INDEX ix_contracts_buyer_id ON contracts (buyer_id);
        CREATE INDEX ix_contracts_ends_on ON contracts (ends_on)"""
    )
