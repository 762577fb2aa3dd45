"""Notices that a source's list has moved, tells the operator, and has its government searched."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, Engine, Row, exists, func, select

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.following import store
from intel_pipeline.following.platforms import PLATFORMS, Role, key_of, tenant_at
from intel_pipeline.following.signposts import Signpost, read_signpost
from intel_pipeline.following.walk import SUBJECTS
from intel_pipeline.healing import pages
from intel_pipeline.healing.events import record_and_alert
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_classes, declared_by
from intel_pipeline.sources.connectors.listing import Listing, read_page
from intel_pipeline.sources.messages import WrongShape
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.health import incident_events
from intel_pipeline.store.tables.sources import fetches, sources

RECENT = timedelta(days=1)
_READ_UNTIL = "moves_read_until"
_UNREAD = ("wrong_shape", "failed")


@dataclass(frozen=True)
class Move:
    source: Source
    role: Role | None
    signpost: Signpost


def unseen_pages(conn: Connection, after_id: int = 0, limit: int | None = None) -> list[Row]:
    """Oldest first: each source's newest list page, if it could not be read or is a listing's."""
    after_id = max(after_id, get_state(conn, _READ_UNTIL, 0))
    recent = pages.IS_LIST_PAGE & (fetches.c.id > after_id) & (fetches.c.fetched_at > clock.now() - RECENT)
    newest = select(func.max(fetches.c.id)).where(recent).group_by(fetches.c.source)
    listings = [name for name, connector in connector_classes().items() if connector.learns_selectors]
    may_have_moved = fetches.c.outcome.in_(_UNREAD) | (
        sources.c.connector.in_(listings) & (fetches.c.outcome == "parsed")
    )
    query = select(fetches).join(sources).where(fetches.c.id.in_(newest), sources.c.side == "demand", may_have_moved)
    return list(conn.execute(query.order_by(fetches.c.id).limit(limit)))


def moves_on(conn: Connection, unseen: list[Row]) -> Iterator[Move]:
    """Those that no incident tells of yet."""
    event = incident_events.c
    for fetch in unseen:
        source = get_source(conn, fetch.source)
        role = _role_of(source)
        if signpost := _redirect(source, fetch) or _signpost(conn, fetch, role):
            is_known = exists().where(event.source == source.slug, event.kind == "moved", event.detail == signpost.said)
            if not conn.scalar(select(is_known)):
                yield Move(source, role, signpost)


def follow_moves(db: Engine) -> list[str]:
    """Returns the slugs of the sources that have moved. The searches wait for their job."""
    with advisory_lock(db, "follow moves"):
        with db.connect() as conn:
            unseen = unseen_pages(conn)
            moves = list(moves_on(conn, unseen))
        for move in moves:
            _follow(db, move)
        if unseen:
            with db.begin() as conn:
                set_state(conn, _READ_UNTIL, unseen[-1].id)
    return [move.source.slug for move in moves]


def _follow(db: Engine, move: Move) -> None:
    source, tenants = move.source, move.signpost.tenants
    role = move.role or (tenants[0].platform.role if tenants else "bids")
    try:
        with db.begin() as conn:
            name = store.request_for_move(conn, source, role)
        step = f"none yet. {name} is being searched for its new platform; see `intel governments following`."
    except UserError as error:
        step = f"run `intel governments follow NAME --website URL`. No search could start: {error}"
    leads = [{"title": tenant.platform.title, "url": tenant.url, "date": None} for tenant in tenants]
    title = f"The list of {source.slug} has moved"
    record_and_alert(db, source.slug, "moved", title, move.signpost.said, step, sample=leads)


def _role_of(source: Source) -> Role | None:
    if platform := next((one for one in PLATFORMS if one.connector == source.connector), None):
        return platform.role
    rules = Listing(source).rules if declared_by(source).learns_selectors else None
    if rules and rules.deadline:
        return "bids"
    named = [role for role, subject in SUBJECTS.items() if subject.search(f"{source.slug} {source.url}")]
    return named[0] if len(named) == 1 else None


def _redirect(source: Source, fetch: Row) -> Signpost | None:
    reached, asked = tenant_at(fetch.url), tenant_at(fetch.request.get("url", source.url))
    if reached is None or fetch.records or reached.key in (key_of(source), asked and asked.key):
        return None
    return Signpost(f"Its address now leads to {reached.platform.title}.", (reached,))


def _signpost(conn: Connection, fetch: Row, role: Role | None) -> Signpost | None:
    page = _html_of(conn, fetch)
    if page is None:
        return None
    had_a_list = pages.saved_pages(fetch.source).where(
        fetches.c.id < fetch.id, fetches.c.outcome.in_(pages.READ_WELL), fetches.c.error.is_(None)
    )
    earlier = conn.execute(had_a_list.where(fetches.c.request_key == fetch.request_key).limit(1)).first()
    earlier = earlier or conn.execute(had_a_list.limit(1)).first()
    if fetch.records and (earlier is None or earlier.raw_hash == fetch.raw_hash):
        return None
    return read_signpost(page, _html_of(conn, earlier) if earlier else None, role, bool(fetch.records))


def _html_of(conn: Connection, fetch: Row) -> HtmlPage | None:
    if "html" in (fetch.content_type or "") and (reply := saved_reply(conn, fetch.id)):
        with reply.body, suppress(WrongShape):
            return read_page(reply)
    return None
