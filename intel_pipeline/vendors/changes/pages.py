"""Compares each new fetch of a watched page with the one before it."""

import logging
from collections.abc import Iterator
from datetime import date

from sqlalchemy import Connection, Engine, Row, and_, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import UserError
from intel_pipeline.signals.redact import redact
from intel_pipeline.sources.connectors.vendor_site import read_page
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.sources import fetches
from intel_pipeline.store.tables.vendors import vendor_pages
from intel_pipeline.vendors.changes.compare import page_changes
from intel_pipeline.vendors.changes.record import Sighting
from intel_pipeline.vendors.changes.snapshot import Statement, statements
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.registry import get_vendor, update_vendor

log = logging.getLogger(__name__)

# A page that shrank to less is an error or maintenance page, and no snapshot of the vendor.
_LEAST_SHARE = 0.25
_DESCRIPTION_CHARACTERS = 400


def page_sightings(db: Engine, slug: str, vendor_id: str, until: date) -> Iterator[list[Sighting]]:
    """The changes of each new fetch. A fetch counts as compared once the caller asks for the next."""
    with db.connect() as conn:
        waiting = _new_fetches(conn, slug, vendor_id, until)
    for fetch in waiting:
        this_page = (vendor_pages.c.vendor_id == vendor_id) & (vendor_pages.c.url == fetch.url)
        kind = fetch.request.get("context", {}).get("page", "home")
        with db.begin() as conn:
            before = _snapshot(conn, conn.scalar(select(vendor_pages.c.fetch_id).where(this_page)))
            after = _snapshot(conn, fetch.id)
            vendor = get_vendor(conn, vendor_id)
            if kind == "home" and after and not vendor.capabilities:
                _describe(conn, vendor, after)
        if not after or len(after) < _LEAST_SHARE * len(before):
            continue
        changes = page_changes(before, after, kind, settings_of(db).embedding_model) if before else []
        yield [Sighting(vendor, change, fetch.url, fetch.fetched_at) for change in changes]
        with db.begin() as conn:
            newest = insert(vendor_pages).values(vendor_id=vendor_id, url=fetch.url, fetch_id=fetch.id)
            conn.execute(newest.on_conflict_do_update(index_elements=["vendor_id", "url"], set_={"fetch_id": fetch.id}))


def _new_fetches(conn: Connection, slug: str, vendor_id: str, until: date) -> list[Row]:
    compared = and_(vendor_pages.c.vendor_id == vendor_id, vendor_pages.c.url == fetches.c.url)
    query = (
        select(*fetches.c["id", "url", "request", "fetched_at"])
        .outerjoin_from(fetches, vendor_pages, compared)
        .where(fetches.c.source == slug, fetches.c.outcome.in_(("parsed", "unchanged")))
        .where(fetches.c.id > func.coalesce(vendor_pages.c.fetch_id, 0), fetches.c.day <= until)
    )
    return list(conn.execute(query.order_by(fetches.c.id)))


def _snapshot(conn: Connection, fetch_id: int | None) -> list[Statement]:
    """Empty once the saved page has expired: the next fetch is then a first one."""
    reply = saved_reply(conn, fetch_id) if fetch_id else None
    if reply is None:
        return []
    try:
        with reply.body:
            return statements(read_page(reply))
    except UserError as error:
        log.warning("%s was not compared: %s", reply.url, error)
        return []


def _describe(conn: Connection, vendor: Vendor, home: list[Statement]) -> None:
    """A name and a website are enough: the home page says what the vendor does."""
    prose = (item.text.rstrip(".") for item in home if not item.is_aside and len(item.text.split()) > 3)
    update_vendor(conn, vendor, capabilities=redact(". ".join(prose)[:_DESCRIPTION_CHARACTERS]))
