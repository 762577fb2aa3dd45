"""The keywords that sources search for. Every change is recorded with its evidence, and can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, insert, select

from intel_pipeline.errors import AlreadyDone, NotFound, UserError
from intel_pipeline.records import Source
from intel_pipeline.sources import registry
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.learning import keyword_changes

Origin = Literal["hand", "review", "auto", "category", "retired", "new_source", "undo"]
Action = Literal["add", "remove"]
Writer = Callable[[str, list[str]], object]

LEARNED: tuple[Origin, ...] = ("review", "auto", "category")
LOCK = "watchlist"
MAX_CHARACTERS = 80


@dataclass(frozen=True)
class Change:
    id: int
    keyword: str
    action: Action
    origin: Origin
    sources: list[str]
    everywhere: bool
    evidence: dict[str, Any]
    changed_by: str
    changed_at: datetime
    undoes: int | None


@dataclass(frozen=True)
class Watched:
    keyword: str
    origin: Origin | Literal["source"]  # "source": it is among some sources' own keywords.
    sources: list[str]
    since: datetime | None = None


@dataclass(frozen=True)
class Cause:
    """Who makes a change and why. `write` sets a source's keywords, in place of the registry's own function."""

    by: str
    origin: Origin = "hand"
    evidence: dict[str, Any] = field(default_factory=dict)
    write: Writer | None = None


def watched(conn: Connection) -> list[Watched]:
    holders: dict[str, list[str]] = {}
    for source in searching_sources(conn):
        for keyword in source.keywords:
            holders.setdefault(_folded(keyword), []).append(source.slug)
    shared = _watched_everywhere(conn)
    entries = {keyword: Watched(keyword, "source", slugs) for keyword, slugs in holders.items()}
    for keyword, change in shared.items():
        entries[keyword] = Watched(keyword, change.origin, holders.get(keyword, []), change.changed_at)
    return [entries[keyword] for keyword in sorted(entries)]


def history(conn: Connection, keyword: str | None = None) -> list[Change]:
    """Newest first."""
    query = select(*_COLUMNS).order_by(keyword_changes.c.id.desc())
    if keyword:
        query = query.where(keyword_changes.c.keyword == _checked(keyword))
    return [Change(*row) for row in conn.execute(query)]


def add(conn: Connection, keyword: str, cause: Cause, source: str | None = None) -> Change | None:
    """For one source, or for all that search, later ones included. None if nothing had to change."""
    lock_transaction(conn, LOCK)
    everywhere = source is None and _checked(keyword) not in _watched_everywhere(conn)
    return _change(conn, _checked(keyword), "add", _chosen(conn, source), everywhere, cause)


def remove(conn: Connection, keyword: str, cause: Cause, source: str | None = None) -> Change | None:
    """None if it was not watched."""
    lock_transaction(conn, LOCK)
    everywhere = source is None and _checked(keyword) in _watched_everywhere(conn)
    return _change(conn, _checked(keyword), "remove", _chosen(conn, source), everywhere, cause)


def undo(conn: Connection, change_id: int, by: str) -> Change:
    lock_transaction(conn, LOCK)
    change = next((change for change in history(conn) if change.id == change_id), None)
    if change is None:
        raise NotFound(f"There is no change {change_id}. `intel keywords history` lists them.")
    later = [other for other in history(conn, change.keyword) if other.id > change_id]
    if undone := next((other for other in later if other.undoes == change_id), None):
        raise AlreadyDone(f"Change {change_id} was already undone, by change {undone.id} of {undone.changed_by}.")
    cancelled = {other.undoes for other in later}
    standing = [other for other in later if other.id not in cancelled and (other.undoes or 0) < change_id]
    if blocking := next((other for other in standing if other.origin != "new_source"), None):
        raise UserError(f"{change.keyword!r} was changed again since. Undo change {blocking.id} first.")
    slugs = {slug for each in (change, *standing) for slug in each.sources}
    sources = [source for source in searching_sources(conn) if source.slug in slugs]
    action: Action = "remove" if change.action == "add" else "add"
    made = _change(conn, change.keyword, action, sources, change.everywhere, Cause(by, "undo"), change_id)
    if made is None:
        raise AlreadyDone(f"The sources are already as they were before change {change_id}.")
    return made


def extend_to_new_sources(conn: Connection, cause: Cause) -> list[Change]:
    """Give the shared keywords to sources that came after them. A source that was spared one stays so."""
    lock_transaction(conn, LOCK)
    changes = []
    for keyword, added in _watched_everywhere(conn).items():
        settled = {slug for change in history(conn, keyword) if change.id >= added.id for slug in change.sources}
        newcomers = [source for source in searching_sources(conn) if source.slug not in settled]
        changes.append(_change(conn, keyword, "add", newcomers, False, cause))
    return [change for change in changes if change]


def searching_sources(conn: Connection) -> list[Source]:
    """Those that search every day, and those whose history is searched once."""
    classes = connector_classes()
    return [
        source
        for source in registry.list_sources(conn)
        if source.url
        and (kind := classes.get(source.connector))
        and (kind.searches_by_keyword or kind(source).searches_history())
    ]


def _chosen(conn: Connection, slug: str | None) -> list[Source]:
    sources = searching_sources(conn)
    if slug is None:
        return sources
    if (source := registry.get_source(conn, slug)) not in sources:
        raise UserError(f"The source {slug} does not search by keyword: it collects everything it lists.")
    return [source]


def _change(
    conn: Connection,
    keyword: str,
    action: Action,
    sources: Sequence[Source],
    everywhere: bool,
    cause: Cause,
    undoes: int | None = None,
) -> Change | None:
    affected = [source for source in sources if (keyword in map(_folded, source.keywords)) == (action == "remove")]
    if not affected and not everywhere:
        return None
    record = insert(keyword_changes).values(
        keyword=keyword,
        action=action,
        origin=cause.origin,
        sources=[source.slug for source in affected],
        everywhere=everywhere,
        evidence=cause.evidence,
        changed_by=cause.by,
        undoes=undoes,
    )
    change = Change(*conn.execute(record.returning(*_COLUMNS)).one())
    for source in affected:
        others = [other for other in source.keywords if _folded(other) != keyword]
        keywords = [*others, keyword] if action == "add" else others
        if cause.write:
            cause.write(source.slug, keywords)
        else:
            registry.update_source(conn, source.slug, keywords=keywords)
    return change


def _watched_everywhere(conn: Connection) -> dict[str, Change]:
    latest = {change.keyword: change for change in reversed(history(conn)) if change.everywhere}
    return {keyword: change for keyword, change in latest.items() if change.action == "add"}


def _folded(keyword: str) -> str:
    return " ".join(keyword.replace('"', " ").lower().split())


def _checked(keyword: str) -> str:
    folded = _folded(keyword)
    if not any(map(str.isalnum, folded)) or not folded.isprintable() or len(folded) > MAX_CHARACTERS:
        raise UserError(
            f"A keyword is a word or phrase of up to {MAX_CHARACTERS} characters, such as 'permit software'."
        )
    return folded


_COLUMNS = [keyword_changes.c[field.name] for field in fields(Change)]
