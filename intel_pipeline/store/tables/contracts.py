"""Today's contracts, as `market.model.Contract` describes them."""

from sqlalchemy import Boolean, Column, Date, Integer, Table, Text

from intel_pipeline.store.tables.base import Money, Words, metadata

contracts = Table(
    "contracts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("buyer_id", Text, nullable=False, index=True),
    Column("buyer_name", Text, nullable=False),
    Column("state", Text),
    Column("level", Text),
    Column("population", Integer),
    Column("department", Text),
    Column("pursuit_id", Text),
    Column("vendor_id", Text),
    Column("vendor", Text),
    Column("maker_id", Text),
    Column("maker", Text),
    Column("vendor_keys", Words, nullable=False),  # Of every name that its vendor and maker go by, for filters.
    Column("product", Text),
    Column("title", Text, nullable=False),
    Column("url", Text),
    Column("needs", Words, nullable=False),
    Column("categories", Words, nullable=False),
    Column("amount_usd", Money),
    Column("yearly_usd", Money),
    Column("latest_usd", Money),
    Column("is_ceiling", Boolean, nullable=False),
    Column("awarded_on", Date),
    Column("signed_on", Date),
    Column("starts_on", Date),
    Column("ends_on", Date, index=True),
    Column("route", Text),
    Column("cooperative", Text),
    Column("replaced_by", Text),
    Column("replaced_on", Date),
    Column("signal_ids", Words, nullable=False),
)
