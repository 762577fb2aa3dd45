"""Who is followed, who waits for a search, and the sources that a search adds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import chain, count
from typing import Any, Literal
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, func, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.following.model import Find, Search
from intel_pipeline.following.platforms import Role, Tenant, tenant_at
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.resolve import Buyer, Setting, resolve_buyer
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.healing.first_rules import take_first_rules
from intel_pipeline.healing.requests import AUTOMATIC
from intel_pipeline.learning import watchlist
from intel_pipeline.records import Source
from intel_pipeline.signals.buyer_decisions import find_buyer
from intel_pipeline.sources import registry
from intel_pipeline.sources.connectors import connector_classes, connector_for
from intel_pipeline.sources.fetching.addresses import site_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.following import followings
from intel_pipeline.store.tables.health import incident_events, incidents
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.tables.sources import sources

Cause = Literal["person", "bulk", "lost_source"]

HISTORY_DAYS = 365
BULK_HISTORY_DAYS = 90  # Thousands of first collections share each platform's pace.
SEARCHED_AGAIN_AFTER = timedelta(days=30)
DEAD_AFTER = timedelta(days=7)
SILENT_AFTER = timedelta(days=60)

_ours = followings.c


def typed_website(typed: str | None) -> str | None:
    if not (url := (typed or "").strip()):
        return None
    url = url if "://" in url else f"https://{url}"
    if not site_of(url) or " " in url or "@" in url:
        raise UserError("The website must be a web address, such as https://www.example.gov.")
    return url


def government_named(conn: Connection, typed: str, has_website: bool) -> Buyer:
    """With a website, the registry need not list it."""
    try:
        return find_buyer(conn, typed)
    except NotFound:
        if has_website and (unlisted := resolve_buyer(typed, Setting(""), stored_registry(conn))):
            return unlisted
        raise NotFound(
            f'No government is known as {typed!r}. Give its name and state, such as "Salem, OR", and its --website '
            "if the registry lacks it. `intel governments update` fills the registry."
        ) from None


def following_of(conn: Connection, government_id: str) -> Row[Any] | None:
    return conn.execute(select(followings).where(_ours.government_id == government_id)).first()


def list_followings(conn: Connection, state: str | None = None) -> list[Row[Any]]:
    query = select(followings).order_by(_ours.state, _ours.name, _ours.government_id)
    return list(conn.execute(query.where(_ours.state == state) if state else query))


def request(conn: Connection, government: Buyer, by: str, website: str | None = None) -> None:
    """A person's request goes before those in bulk."""
    values = {"requested_by": by, "waiting_since": clock.now(), "cause": "person"}
    _put(conn, government, by, values | ({"website": website} if website else {}))


def not_searched_lately(conn: Connection, governments: Iterable[Government]) -> list[Government]:
    """Those whose website could not be read count as not searched."""
    is_settled = (_ours.searched_at > clock.now() - SEARCHED_AGAIN_AFTER) & (_ours.status != "unreachable")
    settled = set(conn.scalars(select(_ours.government_id).where(is_settled)))
    return [government for government in governments if government.id not in settled]


def request_many(conn: Connection, governments: Sequence[Government], by: str) -> None:
    values = {"requested_by": by, "waiting_since": clock.now(), "cause": "bulk"}
    rows = [{"government_id": one.id, "name": one.name, "state": one.state, **values} for one in governments]
    if rows:
        is_idle = _ours.waiting_since.is_(None)
        conn.execute(insert(followings).on_conflict_do_update("pk_followings", set_=values, where=is_idle), rows)


def withdraw_many(conn: Connection, governments: Iterable[Government]) -> None:
    """Ends the waits that were asked for in bulk. What an earlier search found stays."""
    waits = _ours.government_id.in_([one.id for one in governments]) & (_ours.cause == "bulk")
    conn.execute(delete(followings).where(waits, _ours.searched_at.is_(None)))
    conn.execute(update(followings).where(waits).values(waiting_since=None, cause=None))


def waiting(conn: Connection, limit: int) -> list[Row[Any]]:
    order = (_ours.cause != "person", _ours.cause == "bulk", _ours.waiting_since, _ours.government_id)
    return list(conn.execute(select(followings).where(_ours.waiting_since.is_not(None)).order_by(*order).limit(limit)))


def count_waiting(conn: Connection) -> int:
    return conn.scalar(select(func.count()).where(_ours.waiting_since.is_not(None))) or 0


def lost_sources(conn: Connection, slugs: Sequence[str]) -> dict[str, str]:
    """Those that are dead, silent or have moved, each with which."""
    rows = conn.execute(select(sources.c.slug, _is_dead()).where(sources.c.slug.in_(slugs), _is_lost()))
    silence = f"it has brought nothing new for {SILENT_AFTER.days} days"
    lost = {slug: "it no longer answers" if is_dead else silence for slug, is_dead in rows}
    return lost | {move.source: "its list has moved" for move in _open_moves(conn, slugs)}


def moved_to(conn: Connection, slugs: Sequence[str]) -> list[Tenant]:
    """The platforms that the pages of moved sources point to."""
    return [tenant for move in _open_moves(conn, slugs) for lead in move.sample if (tenant := tenant_at(lead["url"]))]


def request_for_move(conn: Connection, source: Source, role: Role) -> str:
    """Has the government of a source searched, though it was added by hand. Returns the government's name."""
    lock_transaction(conn, "following")
    values = {"waiting_since": clock.now(), "cause": "lost_source"}
    its = update(followings).where(_ours.sources.contains([source.slug])).values(values)
    if name := conn.scalar(its.returning(_ours.name)):
        return str(name)
    if not source.buyer:
        raise UserError(f"{source.slug} names no government.")
    government = government_named(conn, ", ".join(filter(None, [source.buyer, source.state])), has_website=True)
    earlier = following_of(conn, government.id)
    find = _stored(Find(role, source.connector, source.url, "stopped", "its list has moved", source))
    kept = {
        "sources": [*(earlier.sources if earlier else ()), source.slug],
        "finds": [*(earlier.finds if earlier else ()), find],
    }
    # Unless it is a platform's, the old page's site stands in for a website that nobody knows.
    origin = "{}://{}".format(*urlsplit(source.url))
    needs_website = not (government.website or (earlier and earlier.website) or tenant_at(origin))
    _put(conn, government, AUTOMATIC, values | kept | ({"website": origin} if needs_website else {}))
    return government.name


def with_lost_sources(conn: Connection) -> list[str]:
    """Followed governments that may have moved platform, and have not been searched for that lately."""
    its = select(func.unnest(_ours.sources).label("slug"), followings).where(_ours.waiting_since.is_(None)).subquery()
    has_rested = its.c.searched_at < clock.now() - SEARCHED_AGAIN_AFTER
    # A death since the last search does not wait.
    has_died = _is_dead() & ~its.c.finds.contains(
        func.jsonb_build_array(func.jsonb_build_object("source", sources.c.slug, "outcome", "stopped"))
    )
    query = select(its.c.government_id).join(sources, sources.c.slug == its.c.slug).distinct()
    return list(conn.scalars(query.where(_is_lost(), has_rested | has_died)))


def request_for_lost_sources(conn: Connection) -> list[str]:
    """Has each followed government with a dead or silent source searched again. Returns their ids."""
    moved = with_lost_sources(conn)
    values = {"waiting_since": clock.now(), "cause": "lost_source"}
    conn.execute(update(followings).where(_ours.government_id.in_(moved)).values(values))
    return moved


def keep(conn: Connection, found: Search, by: str, website: str | None = None, in_bulk: bool = False) -> Search:
    """Adds the new sources and notes the result, which ends the government's wait."""
    lock_transaction(conn, "following")
    days = BULK_HISTORY_DAYS if in_bulk else HISTORY_DAYS
    kept = replace(found, finds=[_add(conn, found.government, find, days, by) for find in found.finds])
    if any(find.outcome == "added" for find in kept.finds):
        watchlist.extend_to_new_sources(conn, watchlist.Cause(by, "new_source"))
    status, reason = kept.verdict()
    slugs = [find.source.slug for find in kept.finds if find.source]
    values = {"status": status, "reason": reason, "sources": slugs, "finds": list(map(_stored, kept.finds))}
    _put(conn, found.government, by, values | _ended() | ({"website": website} if website else {}))
    return kept


def give_up(conn: Connection, government_id: str, reason: str) -> None:
    """Ends the wait of a government whose search broke off. What is watched stays so."""
    is_its = _ours.government_id == government_id
    conn.execute(update(followings).where(is_its).values(_ended()))
    is_unwatched = _ours.status.is_distinct_from("watched")
    conn.execute(update(followings).where(is_its, is_unwatched).values(status="unreachable", reason=reason))


def _ended() -> dict[str, Any]:
    return {"searched_at": clock.now(), "waiting_since": None, "cause": None}


def _put(conn: Connection, government: Buyer, by: str, values: dict[str, Any]) -> None:
    values = values | {"name": government.name, "state": government.state}
    new = insert(followings).values({"government_id": government.id, "requested_by": by} | values)
    conn.execute(new.on_conflict_do_update("pk_followings", set_=values))


def _add(conn: Connection, government: Buyer, find: Find, history_days: int, by: str) -> Find:
    if find.outcome != "new" or not (source := find.source):
        return find
    # Another search may have added it meanwhile.
    if slug := conn.scalar(select(sources.c.slug).filter_by(url=source.url, connector=source.connector)):
        return replace(find, outcome="collected", source=registry.get_source(conn, slug))
    if connector_for(source).shows_past_days():
        source = replace(source, config=source.config | {"first_lookback_days": history_days})
    stem = f"{government.id[:50]}-{find.role}"
    slugs = chain([stem, f"{stem}-{source.connector}"], (f"{stem}-{number}" for number in count(2)))
    source = replace(source, slug=next(slug for slug in slugs if not registry.find_source(conn, slug)))
    source = registry.add_source(conn, source)
    if find.learned:
        take_first_rules(conn, source, find.learned, by)
    return replace(find, outcome="added", source=registry.get_source(conn, source.slug))


def _stored(find: Find) -> dict[str, str | None]:
    said = {name: getattr(find, name) for name in ("role", "platform", "url", "outcome", "detail")}
    return said | {"source": find.source.slug if find.source else None}


def _open_moves(conn: Connection, slugs: Sequence[str]) -> list[Row[Any]]:
    event = incident_events.c
    moves = select(incident_events).join(incidents).where(event.kind == "moved", event.source.in_(slugs))
    return list(conn.execute(moves.where(incidents.c.closed_on.is_(None))))


def _is_dead() -> ColumnElement[bool]:
    is_failing = (sources.c.status == "active") & (sources.c.failing_since < clock.now() - DEAD_AFTER)
    return or_(sources.c.status == "disabled", is_failing)


def _is_lost() -> ColumnElement[bool]:
    since = clock.now() - SILENT_AFTER
    is_its = (notices.c.source == sources.c.slug) & (notice_versions.c.notice_id == notices.c.id)
    has_news = exists().where(is_its, notice_versions.c.observed_at > since)
    yearly = [name for name, connector in connector_classes().items() if connector.changes_yearly]
    is_watched = (sources.c.status == "active") & sources.c.connector.not_in(yearly)
    return _is_dead() | (is_watched & (sources.c.created_at < since) & ~has_news)
