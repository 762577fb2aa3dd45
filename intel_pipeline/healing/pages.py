"""A source's saved pages: the newest, the last that were read well, and the ids that those gave."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import islice

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select, update

from intel_pipeline import clock
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors.listing import KNOWN_IDS, Listing, read_page
from intel_pipeline.sources.messages import Reply, WrongShape
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.store.tables.health import incident_sources, incidents
from intel_pipeline.store.tables.sources import collections, fetches

READ_WELL = ("parsed", "unchanged")
MAX_KNOWN_MARKS = 6000
_MAX_PAGES = 50

IS_LIST_PAGE = func.coalesce(fetches.c.request["detail"].as_boolean(), False).is_(False)


def saved_pages(slug: str | ColumnElement[str]) -> Select:
    """Newest first, without detail pages."""
    return (
        select(fetches)
        .where(fetches.c.source == slug, fetches.c.raw_hash.is_not(None), IS_LIST_PAGE)
        .where(fetches.c.outcome.in_((*READ_WELL, "wrong_shape")))
        .order_by(fetches.c.id.desc())
    )


def broken_since(conn: Connection, slug: str) -> date:
    """The last day that was read well before the trouble began: it may hold an unread page too."""
    open_incident = select(func.min(incidents.c.opened_on)).join(incident_sources)
    opened = conn.scalar(open_incident.where(incident_sources.c.source == slug, incident_sources.c.closed_on.is_(None)))
    whole = (collections.c.source == slug) & (collections.c.status == "complete")
    last_good = conn.scalar(select(func.max(collections.c.day)).where(whole))
    first = conn.scalar(select(func.min(collections.c.day)).where(collections.c.source == slug))
    return min(last_good or first or date.max, opened or date.max, clock.today())


def mark_repaired(conn: Connection, slug: str, days: Sequence[date]) -> None:
    """Pages that gave records on a second reading are no longer unparsable."""
    read_again = (fetches.c.source == slug) & fetches.c.day.in_(days) & (fetches.c.records > 0)
    conn.execute(update(fetches).where(read_again, fetches.c.outcome == "wrong_shape").values(outcome="parsed"))


def replies(conn: Connection, pages: Select) -> Iterator[tuple[Row, Reply]]:
    """Each different body that has not expired."""
    seen = set()
    for fetch in conn.execute(pages.limit(20 * _MAX_PAGES)).all():
        if fetch.raw_hash not in seen and (reply := saved_reply(conn, fetch.id)):
            seen.add(fetch.raw_hash)
            with reply.body:
                yield fetch, reply


def known_ids(conn: Connection, old: Source, new: Source) -> dict[str, str]:
    """From each mark of a recently listed record to its id, so that it keeps that id under the new rules."""
    pages = [read_page(reply) for _, reply in islice(replies(conn, saved_pages(old.slug)), _MAX_PAGES)]
    known = _ids_by_mark(Listing(old), pages)
    known |= {mark: native_id for mark, native_id in old.config.get(KNOWN_IDS, {}).items() if mark not in known}
    known = dict(islice(known.items(), MAX_KNOWN_MARKS))
    # A record's new link or number takes over, because its title or date may be amended later.
    relearned = Listing(replace(new, config=new.config | {KNOWN_IDS: known}))
    old_ids = set(known.values())
    return {mark: one for mark, one in _ids_by_mark(relearned, pages).items() if one in old_ids} | known


def _ids_by_mark(connector: Listing, pages: Sequence[HtmlPage]) -> dict[str, str]:
    ids: dict[str, str] = {}
    for page in pages:
        with suppress(WrongShape):
            for row in connector.listed_rows(page):
                for mark in row["marks"]:
                    ids.setdefault(mark, row["native_id"])
    return ids
