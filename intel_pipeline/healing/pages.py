"""A source's saved pages: the newest, the last that were read well, and the ids that those gave."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import islice

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select, update

from intel_pipeline import clock
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.healing.reading import own_records, page_of
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.connectors.listed import to_rows
from intel_pipeline.sources.connectors.listing import KNOWN_IDS, Listing
from intel_pipeline.sources.crawl import requests_after, rows_until_cut
from intel_pipeline.sources.messages import Reply, Window, WrongShape
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.tables.health import incident_sources, incidents
from intel_pipeline.store.tables.sources import collections, fetches, sources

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


def newest_page(conn: Connection, slug: str) -> Row | None:
    return conn.execute(saved_pages(slug).limit(1)).first()


def broken_since(conn: Connection, slug: str) -> date:
    """The last day that was read well before the trouble began: it may hold an unread page too."""
    open_incident = select(func.min(incidents.c.opened_on)).join(incident_sources)
    opened = conn.scalar(open_incident.where(incident_sources.c.source == slug, incident_sources.c.closed_on.is_(None)))
    whole = (collections.c.source == slug) & (collections.c.status == "complete")
    last_good = conn.scalar(select(func.max(collections.c.day)).where(whole))
    first = conn.scalar(select(func.min(collections.c.day)).where(collections.c.source == slug))
    return min(last_good or first or date.max, opened or date.max, clock.today())


def mark_repaired(conn: Connection, slug: str, days: Sequence[date]) -> None:
    """Pages that the present rules read are no longer unparsable, and their days have no longer failed.

    `days` are those that gave records. A list that only leads to other pages gives none, and counts too.
    """
    connector = connector_for(get_source(conn, slug))
    misread = saved_pages(slug).where(
        fetches.c.outcome == "wrong_shape", fetches.c.day >= min([broken_since(conn, slug), *days])
    )
    leads_on: dict[date, bool] = {}
    for fetch in conn.execute(misread).all():
        if (more := _leads_on(conn, connector, fetch)) is not None:
            conn.execute(update(fetches).where(fetches.c.id == fetch.id).values(outcome="parsed"))
            leads_on[fetch.day] = leads_on.get(fetch.day, False) or more
    for day, more in leads_on.items():
        _mark_day_read(conn, slug, day, more)
    if leads_on:
        conn.execute(update(sources).where(sources.c.slug == slug).values(last_error=None))


def _leads_on(conn: Connection, connector: Connector, fetch: Row) -> bool | None:
    """Whether the page leads to further requests. None if it still cannot be read."""
    if not fetch.period or (reply := saved_reply(conn, fetch.id)) is None:
        return None
    window, gaps = Window.from_json(fetch.period), list[str]()
    with reply.body, suppress(WrongShape):
        rows = list(rows_until_cut(connector, window, reply, gaps))
        following = requests_after(connector, window, reply, gaps)
        # Rows that gave no record were all set aside.
        return None if rows and not fetch.records else bool(following or gaps)
    return None


def _mark_day_read(conn: Connection, slug: str, day: date, leads_on: bool) -> None:
    of_the_day = select(fetches).where(fetches.c.source == slug, fetches.c.day == day, IS_LIST_PAGE)
    newest = {fetch.request_key: fetch for fetch in conn.execute(of_the_day.order_by(fetches.c.id))}.values()
    is_whole = not leads_on and all(fetch.outcome in READ_WELL for fetch in newest)
    detail = "read again after a repair" + ("" if is_whole else ", without the further pages that it leads to")
    failed = (collections.c.source == slug) & (collections.c.day == day) & (collections.c.status == "failed")
    values = {"status": "complete" if is_whole else "incomplete", "detail": detail, "finished_at": clock.now()}
    conn.execute(update(collections).where(failed).values(records=sum(fetch.records for fetch in newest), **values))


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
    pages, own = list[HtmlPage](), dict[str, str]()
    for _, reply in islice(replies(conn, saved_pages(old.slug)), _MAX_PAGES):
        with suppress(WrongShape):
            pages.append(page_of(old, reply))
        records = own_records(old, reply) or {}
        for native_id, row in zip(records, to_rows(list(records.values()), {}), strict=True):
            own |= {mark: native_id for mark in row["marks"] if mark not in own}
    known = own | {mark: one for mark, one in _ids_by_mark(Listing(old), pages).items() if mark not in own}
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
