"""How each signal read over time, and the daily counts of those readings. `store.readings` writes both."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Index, Integer, Table, Text, Uuid

from intel_pipeline.store.tables.base import Instant, Words, metadata
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions, notices

# The columns of a version's notice, record, label and facts, by name.
VERSION_COLUMNS = {column.name: column for table in (notices, notice_versions, labels, facts) for column in table.c}

# Taken from the version that speaks for the signal.
SPOKEN = (
    *("source", "native_id", "via_keyword", "procurement_key"),
    *("notice_type", "signal_type", "stage", "timezone", "outcome"),
    *("text_hash", "relevant", "categories", "needs", "confidence", "unfit", "keywords", "method"),
)
# They must agree, so all come from one version that has an action or was judged as an opening.
JUDGED = ("action", "opening", "opening_chance", "intent")
# Each group is taken whole, from the best-placed version that has its first field.
COMBINED = (
    ("url",),
    ("buyer_id", "buyer", "department", "level", "country"),
    ("state",),
    ("deadline", "due_on"),
    ("contract_end", "ends_on"),
    ("amount_usd", "amount_max_usd", "amount_original", "is_ceiling"),
    ("vendor", "vendors"),
    JUDGED,
    ("product",),
    ("starts_on",),
    ("term_months",),
    ("route", "cooperative"),
    ("funding",),
    ("solicitation_number",),
)

# One row for each span of the buyer's days in which a signal read the same.
readings = Table(
    "readings",
    metadata,
    Column("id", Text, primary_key=True),  # The signal's.
    Column("known_from", Date, primary_key=True),  # For undated history, the first day of the calendar.
    Column("known_until", Date),  # The first day of the next span; null for the reading of today.
    Column("side", Text, nullable=False),
    Column("first_seen_at", Instant, nullable=False),
    Column("version_id", BigInteger, nullable=False),  # The version that speaks.
    Column("text_version_id", BigInteger, nullable=False),  # The version whose description is shown.
    Column("published_at", Instant),  # The earliest of its notices: an amendment is not new.
    Column("published_on", Date, index=True),
    Column("awarded_on", Date),  # When the award of this solicitation became known.
    Column("found_by", Words, nullable=False),
    Column("surely_relevant", Boolean, nullable=False),
    Column("is_demand", Boolean, nullable=False),
    *(Column(name, VERSION_COLUMNS[name].type) for group in (SPOKEN, *COMBINED) for name in group),
    Index(None, "buyer_id"),
)
Index("ix_readings_newest", readings.c.published_at.desc().nulls_last(), readings.c.id)
Index("ix_readings_ends_on", readings.c.ends_on, postgresql_where=readings.c.ends_on.is_not(None))

# Like public notices of one day and stream. Only demand has a buyer and topics: the rest shows that a stream was alive.
daily_counts = Table(
    "daily_counts",
    metadata,
    Column("key", Uuid, primary_key=True),  # A hash of every column but the count.
    Column("day", Date, nullable=False, index=True),
    Column("known_from", Date, nullable=False),
    Column("known_until", Date),
    Column("source", Text, nullable=False),
    Column("notice_type", Text, nullable=False),
    Column("via_keyword", Text, nullable=False),
    Column("buyer_id", Text),
    Column("categories", Words),
    Column("needs", Words),
    Column("keywords", Words),
    Column("signals", Integer, nullable=False),
)
