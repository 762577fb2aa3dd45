"""What is derived from each version's record, and what the language model and people said of it."""

from sqlalchemy import BigInteger, Boolean, Column, Computed, Date, Float, ForeignKey, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.sql.base import WriteableColumnCollection

from intel_pipeline.store.tables.base import Instant, Money, metadata
from intel_pipeline.store.tables.signals import notice_versions

_LOCAL_DAYS = {
    "published_on": "published_at",
    "effective_on": "effective_at",
    "due_on": "deadline",
    "ends_on": "contract_end",
}

facts = Table(
    "facts",
    metadata,
    Column("version_id", BigInteger, ForeignKey("notice_versions.id", ondelete="CASCADE"), primary_key=True),
    Column("buyer_id", Text, ForeignKey("buyers.id"), index=True),
    Column("department", Text),
    Column("state", Text),
    Column("country", Text),
    Column("level", Text),
    Column("timezone", Text, nullable=False, server_default="UTC"),  # The one in which its buyer counts days.
    Column("published_at", Instant),
    Column("effective_at", Instant),  # When the source says this version appeared; null for undated history.
    Column("deadline", Instant),
    Column("contract_end", Instant),
    *(
        Column(day, Date, Computed(f"timezone(timezone, {at})::date", persisted=True))
        for day, at in _LOCAL_DAYS.items()
    ),
    Column("signal_type", Text, nullable=False),
    Column("stage", Text),
    Column("intent", Text, nullable=False, server_default="unknown"),
    Column("vendor", Text),
    Column("amount_usd", Money),
    Column("amount_max_usd", Money),
    Column("amount_original", Text),
    Column("is_ceiling", Boolean, nullable=False, server_default="false"),
    Column("action", Text),
    Column("opening", Boolean),
    Column("opening_chance", Float),
    Column("vendors", JSONB(none_as_null=True)),  # All who are paid, as written. `vendor` is the first.
    Column("product", Text),
    Column("starts_on", Date),
    Column("term_months", Integer),  # The base term, without its options.
    Column("route", Text),
    Column("cooperative", Text),
    Column("funding", Text),
    Column("outcome", Text),
    Column("tags", JSONB, nullable=False, server_default="{}"),
    Column("entities", JSONB, nullable=False, server_default="{}"),
    Column("origins", JSONB, nullable=False, server_default="{}"),  # Field: its origin, confidence and passage.
    Column("derived_by", JSONB, nullable=False, server_default="{}"),  # Deriver: the version of it that ran.
    Column("basis", Text, index=True),  # All those versions in one value. Null for a row that is never derived again.
)

llm_answers = Table(
    "llm_answers",
    metadata,
    Column("version_id", BigInteger, ForeignKey("notice_versions.id", ondelete="CASCADE"), primary_key=True),
    Column("answer", JSONB, nullable=False),
    Column("answered_at", Instant, nullable=False, server_default=func.now()),
)

# A correction holds for every version of the signal that its notice is in.
fact_corrections = Table(
    "fact_corrections",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("notice_id", BigInteger, ForeignKey("notices.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("field", Text, nullable=False),
    Column("value", JSONB),
    Column("corrected_by", Text, nullable=False),
    Column("corrected_at", Instant, nullable=False, server_default=func.now()),
)

FACT_COLUMNS = [column for column in facts.c if column.name not in ("version_id", "derived_by", "basis")]
versions = notice_versions.join(facts)
# A version's record and facts, by name.
VERSION = WriteableColumnCollection([(column.name, column) for column in (*notice_versions.c, *FACT_COLUMNS)])
