"""The governments that someone asked to follow, and what the search of each found."""

from sqlalchemy import Column, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

followings = Table(
    "followings",
    metadata,
    Column("government_id", Text, primary_key=True),  # As in `buyers`. The registry need not list it.
    Column("name", Text, nullable=False),
    Column("state", Text),
    Column("website", Text),
    # Null before the first search. Then watched, barred, unsupported, nothing_found, unreachable or no_website.
    Column("status", Text),
    Column("reason", Text),  # Why it is not watched.
    Column("sources", Words, nullable=False, server_default="{}"),
    # Each has `role`, `platform`, `url`, `outcome`, `detail` and `source`, and no text of a record.
    Column("finds", JSONB, nullable=False, server_default="[]"),
    Column("searched_at", Instant),
    Column("requested_by", Text, nullable=False),
    Column("waiting_since", Instant, index=True),  # Null unless a search waits.
    Column("cause", Text),  # Of the waiting search: person, bulk or lost_source.
)
