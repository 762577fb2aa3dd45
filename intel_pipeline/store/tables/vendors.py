"""Who sells what, and what they changed."""

from sqlalchemy import BigInteger, Boolean, Column, Float, ForeignKey, Integer, Table, Text, UniqueConstraint, func

from intel_pipeline.store.tables.base import Instant, Money, Words, metadata

vendors = Table(
    "vendors",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("aliases", Words, nullable=False, server_default="{}"),
    Column("website", Text),
    Column("kind", Text, nullable=False),  # competitor, adjacent, startup or incumbent
    Column("depth", Text, nullable=False, server_default="light"),
    Column("status", Text, nullable=False, server_default="active"),
    Column("portfolio", Boolean, nullable=False, server_default="false"),
    Column("capabilities", Text, nullable=False, server_default=""),
    Column("categories", Words, nullable=False, server_default="{}"),
    Column("text_hash", Text),  # Its vector's key in `embeddings`.
    Column("funding_usd", Money),
    Column("head_count", Integer),
    Column("added_at", Instant, nullable=False, server_default=func.now()),
)

# The merged vendor keeps its row, so that the merge can be undone.
vendor_merges = Table(
    "vendor_merges",
    metadata,
    Column("vendor_id", Text, ForeignKey("vendors.id", ondelete="CASCADE"), primary_key=True),
    Column("into_id", Text, ForeignKey("vendors.id", ondelete="CASCADE"), nullable=False),
    Column("decided_by", Text, nullable=False),
    Column("decided_at", Instant, nullable=False, server_default=func.now()),
)

# A portfolio vendor with no row here is a startup all the same, with no more than its name and what it sells.
startups = Table(
    "startups",
    metadata,
    Column("id", Text, ForeignKey("vendors.id"), primary_key=True),
    Column("does_not_sell", Text, nullable=False, server_default=""),
    Column("territory", Words, nullable=False, server_default="{}"),
    Column("kinds", Words, nullable=False, server_default="{}"),
    Column("population_min", Integer),
    Column("population_max", Integer),
    Column("deal_min_usd", Money),
    Column("deal_max_usd", Money),
    Column("rivals", Words, nullable=False, server_default="{}"),
    Column("customers", Words, nullable=False, server_default="{}"),
    Column("cooperatives", Words, nullable=False, server_default="{}"),
    Column("founder_email", Text),
)

vendor_changes = Table(
    "vendor_changes",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("vendor_id", Text, ForeignKey("vendors.id"), nullable=False),
    Column("key", Text, nullable=False),  # The same change, found again, is not stored again.
    Column("type", Text, nullable=False),
    Column("subject", Text, nullable=False, server_default=""),  # The plan, customer or role that changed.
    Column("summary", Text, nullable=False),
    Column("before", Text),
    Column("after", Text),
    Column("url", Text),
    Column("signal_id", Text),
    Column("relevance", Float, nullable=False),
    Column("flags", Words, nullable=False, server_default="{}"),  # Why it matters to us, each a short phrase.
    Column("status", Text, nullable=False, server_default="open"),  # open, confirmed or rejected
    Column("observed_at", Instant, nullable=False, index=True),
    UniqueConstraint("vendor_id", "key"),
)

# The fetch of each watched page that the next one is compared with.
vendor_pages = Table(
    "vendor_pages",
    metadata,
    Column("vendor_id", Text, ForeignKey("vendors.id"), primary_key=True),
    Column("url", Text, primary_key=True),
    Column("fetch_id", BigInteger, nullable=False),
)

# Government signals that name a vendor. `awarded` tells a winner from a mention.
vendor_mentions = Table(
    "vendor_mentions",
    metadata,
    Column("vendor_id", Text, ForeignKey("vendors.id"), primary_key=True),
    Column("version_id", BigInteger, ForeignKey("notice_versions.id", ondelete="CASCADE"), primary_key=True),
    Column("awarded", Boolean, nullable=False),
)

# What each weekly reader (`entrants`, `news`) has already read, so that a rerun judges nothing twice.
vendor_readings = Table(
    "vendor_readings",
    metadata,
    Column("reader", Text, primary_key=True),
    Column("version_id", BigInteger, ForeignKey("notice_versions.id", ondelete="CASCADE"), primary_key=True),
)
