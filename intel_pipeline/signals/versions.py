"""Decides whether a record is a new version of its notice, and when that version appeared."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import Connection, select

from intel_pipeline import clock
from intel_pipeline.days import in_zone, is_far_ahead
from intel_pipeline.facts.record import stated_time
from intel_pipeline.records import RawNotice
from intel_pipeline.store.tables.signals import STANDS, notice_versions, notices


@dataclass(frozen=True)
class Version:
    """Its times are as the source stated them."""

    content_hash: str
    day: date
    raw_hash: str | None
    published_at: datetime | None
    effective_at: datetime | None
    stamped_at: datetime | None


@dataclass(frozen=True)
class Arrival:
    """A staged record."""

    notice: RawNotice
    content_hash: str
    day: date
    raw_hash: str | None
    via_keyword: str | None
    staged_at: datetime
    imported: bool
    read_by: int | None = None  # The version of its source's rules.

    def is_known(self, earlier: list[Version], hashes_arriving: Collection[str]) -> bool:
        """Content seen before is a version again only if the source, on a later day, has gone back to it."""
        if all(version.content_hash != self.content_hash for version in earlier):
            return False
        last = earlier[-1]
        if self.notice.updated_at and last.stamped_at and self.notice.updated_at != last.stamped_at:
            stamps = [version.stamped_at for version in earlier if version.stamped_at]
            return last.content_hash == self.content_hash or self.notice.updated_at <= max(stamps)
        return self.imported or self.day <= last.day or last.content_hash in hashes_arriving

    def as_version(self, earlier: list[Version], zone: str) -> Version:
        """`zone` is the buyer's."""
        notice, last = self.notice, earlier[-1] if earlier else None
        seen_at = min(self.staged_at, clock.day_end(self.day) - timedelta(seconds=1))
        # A page that gives no date was published when we first saw it. An undated row of a file is history,
        # and so is one whose date cannot be true.
        is_history = self.imported or notice.published_at is not None
        dated = notice.published_at if notice.published_at and not is_far_ahead(notice.published_at) else None
        published_at = dated or (last.published_at if last else None if is_history else seen_at)
        if notice.signal_type == "agenda_item" and published_at:
            # Its date may be its meeting's, but it was public when we first saw it.
            first_seen = last.published_at if last else seen_at if in_zone(published_at, zone) > clock.now() else None
            published_at = min(published_at, first_seen or published_at, key=lambda time: in_zone(time, zone))
        if last is None:
            effective_at = published_at
        elif notice.updated_at and notice.updated_at != last.stamped_at:
            effective_at = notice.updated_at
        elif published_at != last.published_at:
            effective_at = published_at
        else:
            effective_at = last.effective_at if self.raw_hash and self.raw_hash == last.raw_hash else seen_at
        return Version(self.content_hash, self.day, self.raw_hash, published_at, effective_at, notice.updated_at)


def stored_versions(conn: Connection, source: str, native_ids: Collection[str]) -> dict[str, list[Version]]:
    """By native id, in the order they were stored."""
    query = select(notices.c.native_id, *notice_versions.c["content_hash", "day", "raw_hash", "stated", "stamped_at"])
    query = query.join_from(notices, notice_versions).where(
        notices.c.source == source, notices.c.native_id.in_(native_ids), STANDS
    )
    found = defaultdict(list)
    for native_id, content_hash, day, raw_hash, stated, stamped_at in conn.execute(
        query.order_by(notice_versions.c.id)
    ):
        times = stated_time(stated, "public_at"), stated_time(stated, "effective_at")
        found[native_id].append(Version(content_hash, day, raw_hash, *times, stamped_at))
    return found
