"""Which attachments a version has, and what was read in them."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ColumnElement, CompoundSelect, Connection, Row, any_, func, literal, select, union

from intel_pipeline.store.tables.attachments import attachments
from intel_pipeline.store.tables.base import Words
from intel_pipeline.store.tables.signals import LINKS, notice_versions, notices

MOST_READ = 5  # Of one item's attachments. The staff report is usually among the first.

_lists = attachments.alias("lists")
# The addresses of a version's attachments: those that its source stated, else those of its notice's list.
VERSION_LINKS = func.coalesce(
    LINKS,
    select(func.to_jsonb(_lists.c.links))
    .where(_lists.c.notice_id == notice_versions.c.notice_id, _lists.c.links.is_not(None))
    .limit(1)
    .scalar_subquery(),
    type_=LINKS.type,
)


def as_links(stored: object) -> list[str]:
    """An imported row may hold anything under the name `attachments`."""
    return list(dict.fromkeys(link for link in stored if isinstance(link, str))) if isinstance(stored, list) else []


def tried(conn: Connection, urls: Iterable[str], *more: ColumnElement[Any]) -> dict[str, Row]:
    query = select(*attachments.c["url", "status", "reason", "attempts", "tried_at"], *more)
    return {row.url: row for row in conn.execute(query.where(attachments.c.url == any_(literal(list(urls), Words))))}


def openings_of(conn: Connection, version_ids: Collection[int], characters: int) -> dict[int, dict[str, str]]:
    """By version and address, how each attachment that was read begins."""
    query = select(notice_versions.c.id, VERSION_LINKS).where(notice_versions.c.id.in_(version_ids))
    links = {version_id: as_links(stored) for version_id, stored in conn.execute(query) if stored}
    opening = func.left(attachments.c.text, characters).label("opening")
    files = tried(conn, (url for urls in links.values() for url in urls), opening) if links else {}
    return {
        version_id: {url: files[url].opening for url in urls if url in files and files[url].opening}
        for version_id, urls in links.items()
    }


def versions_with(which: ColumnElement[bool]) -> CompoundSelect:
    """The ids of the versions that have one of these attachments."""
    urls = func.array(select(attachments.c.url).where(which).scalar_subquery())
    listing = select(_lists.c.notice_id).where(_lists.c.links.op("&&")(urls))
    version = select(notice_versions.c.id).correlate(None)
    return union(version.where(LINKS.op("?|")(urls)), version.where(notice_versions.c.notice_id.in_(listing)))


def attachments_of(conn: Connection, signal_id: str) -> list[dict[str, Any]]:
    """Those of all of a signal's versions, the newest version's first. `reason` says why one was not read."""
    query = select(VERSION_LINKS).select_from(notice_versions.join(notices)).where(notices.c.signal_id == signal_id)
    reasons: dict[str, str] = {}
    for stored in conn.scalars(query.order_by(notice_versions.c.id.desc())):
        for place, url in enumerate(as_links(stored)):
            why = "only relevant and watched items of collected sources are read, once an hour"
            reasons.setdefault(url, why if place < MOST_READ else f"only an item's first {MOST_READ} files are read")
    files = tried(conn, reasons, attachments.c.text)
    return [
        {"url": url, "text": files[url].text, "reason": files[url].reason}
        if url in files
        else {"url": url, "text": None, "reason": why}
        for url, why in reasons.items()
    ]
