"""Buyers, signals, their notices, and each notice's versions."""

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Computed,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    func,
    literal_column,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, TSVECTOR

from intel_pipeline.store.full_text import stored_words
from intel_pipeline.store.tables.base import Instant, Words, metadata

_WORDS = f"setweight({stored_words('title')}, 'A') || {stored_words('left(text, 4000)')}"

buyers = Table(
    "buyers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("level", Text),
    Column("state", Text),
    Column("country", Text),
    Column("population", Integer),
    Column(
        "government", Text, nullable=False, server_default="", index=True
    ),  # Empty for a department of an unknown one.
    Column("basis", Text),  # The version of the rules that named it.
    Column("kind", Text),
    Column("parent_id", Text),
    Column("website", Text),
    Column("timezone", Text),
    Column("census_id", Text),
    Column("nces_id", Text),
)

signals = Table(
    "signals",
    metadata,
    Column("id", Text, primary_key=True),
    Column("side", Text, nullable=False),
    Column("first_seen_at", Instant, nullable=False, server_default=func.now()),
)

signal_aliases = Table(
    "signal_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("signal_id", Text, ForeignKey("signals.id"), nullable=False, index=True),
)

notices = Table(
    "notices",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False),
    Column("native_id", Text, nullable=False),
    Column("signal_id", Text, ForeignKey("signals.id"), nullable=False, index=True),
    Column("via_keyword", Text),  # Set while only a keyword search has found it.
    Column("procurement_key", Text, index=True),  # Buyer and bid number: a solicitation shares it with its awards.
    UniqueConstraint("source", "native_id"),
)

# The record: what the source said, cleaned and redacted. Only erasure and `signals reclean` ever change that.
notice_versions = Table(
    "notice_versions",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("notice_id", BigInteger, ForeignKey("notices.id"), nullable=False),
    Column("content_hash", Text, nullable=False),
    Column("day", Date, nullable=False, index=True),  # The partition that collected it.
    Column("observed_at", Instant, nullable=False, server_default=func.now()),
    Column("stamped_at", Instant),  # The source's own stamp, which orders a notice's versions.
    Column("raw_hash", Text),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False, server_default=""),
    Column("url", Text),
    Column("buyer", Text),
    Column("notice_type", Text),
    Column("solicitation_number", Text),
    Column("codes", Words, nullable=False, server_default="{}"),
    Column("language", Text),
    Column("extra", JSONB, nullable=False, server_default="{}"),
    Column("stated", JSONB, nullable=False, server_default="{}"),  # The other fields of `facts.record.Record`.
    Column("words", TSVECTOR, Computed(_WORDS, persisted=True)),
    Column("read_by", ARRAY(Integer), nullable=False, server_default="{}"),  # Versions of the source's rules.
    Column("set_aside_at", Instant),  # While all of those are withdrawn. It then has no facts and no label.
    Index(None, "notice_id"),
    Index(None, "words", postgresql_using="gin"),
)
STANDS = notice_versions.c.set_aside_at.is_(None)
Index("ix_notice_versions_set_aside", notice_versions.c.notice_id, postgresql_where=~STANDS)


def _extra(key: str) -> ColumnElement[str]:
    """The key is written into the statement, because an index is used only for the same expression."""
    return notice_versions.c.extra.op("->>", return_type=Text)(literal_column(f"'{key}'"))


# Of an agenda item. Versions stored under schema 0001 have `matter_file` alone.
MATTER = func.coalesce(_extra("matter"), _extra("matter_file"))
MATTER_ID = _extra("matter_id")
AGENDA = _extra("agenda")
LINKS = notice_versions.c.extra.op("->", return_type=JSONB)(literal_column("'attachments'"))
Index("ix_notice_versions_attachments", LINKS, postgresql_using="gin")
Index("ix_notice_versions_matter", MATTER, postgresql_using="hash")
Index("ix_notice_versions_matter_id", MATTER_ID, postgresql_using="hash")
Index("ix_notice_versions_agenda", AGENDA, postgresql_using="hash")

# Notices that share a key are compared, so that merging never looks at all pairs.
merge_keys = Table(
    "merge_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("government", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("notice_id", BigInteger, ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
)

# Pairs that a person separated, in both orders. They never share a signal again.
kept_apart = Table(
    "kept_apart",
    metadata,
    Column("notice_id", BigInteger, ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
    Column("other_id", BigInteger, ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
    Column("decided_by", Text, nullable=False),
    Column("decided_at", Instant, nullable=False, server_default=func.now()),
)

# Each sentence that a source has used, with the first few titles it appeared under. All are hashes.
source_sentences = Table(
    "source_sentences",
    metadata,
    Column("source", Text, ForeignKey("sources.slug"), primary_key=True),
    Column("sentence_hash", BigInteger, primary_key=True),
    Column("title_hashes", ARRAY(BigInteger), nullable=False),
)

# Details erased on request. Only a salted hash of each word is kept.
erasures = Table(
    "erasures",
    metadata,
    Column("word_hashes", Words, primary_key=True),
    Column("erased_at", Instant, nullable=False, server_default=func.now()),
)
