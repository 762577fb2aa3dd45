"""The stored registry, and the directories that it was built from."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.governments.building import build_with_listings
from intel_pipeline.governments.listings import Listing
from intel_pipeline.governments.model import Government
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.governments import government_directories, governments

_VERSION = "registry_version"
_LISTED = [field.name for field in fields(Listing)]


def registry_version(conn: Connection) -> str:
    """Changes when any entry does. Empty while there is no registry."""
    return str(get_state(conn, _VERSION, ""))


def read_state(conn: Connection, state: str) -> list[Government]:
    return list_governments(conn, state)


def list_governments(conn: Connection, state: str | None = None, kind: str | None = None) -> list[Government]:
    query = select(governments).order_by(governments.c.state, governments.c.name, governments.c.id)
    if state:
        query = query.where(governments.c.state == state)
    if kind:
        query = query.where(governments.c.kind == kind)
    return [_government(row) for row in conn.execute(query)]


def read_government(conn: Connection, government_id: str) -> Government | None:
    row = conn.execute(select(governments).where(governments.c.id == government_id)).first()
    return _government(row) if row else None


def read_domains(conn: Connection) -> dict[str, tuple[str, str]]:
    """The state and id of each domain's owner."""
    rows = conn.execute(select(func.unnest(governments.c.domains), governments.c.state, governments.c.id))
    return {domain: (state, owner) for domain, state, owner in rows}


def directory_sizes(conn: Connection) -> dict[str, int]:
    sizes = select(government_directories.c.name, func.jsonb_array_length(government_directories.c.listings))
    return dict(list(conn.execute(sizes)))


def store_directories(conn: Connection, listed: Mapping[str, Sequence[Listing]]) -> int:
    """Replaces these directories, keeps the others, and builds the registry again. Returns its size."""
    lock_transaction(conn, "governments")
    kept = select(government_directories).where(government_directories.c.name.not_in(list(listed)))
    everything = {row.name: list(map(_listing, row.listings)) for row in conn.execute(kept)} | dict(listed)
    built = build_with_listings(everything)
    meant = {listing: government.id for government, listings in built for _, listing in listings}
    for name, listings in everything.items():
        values: dict[str, Any] = {"listings": [_stored(listing, meant.get(listing)) for listing in listings]}
        values |= {"read_at": func.now()} if name in listed else {}
        statement = insert(government_directories).values(name=name, **values)
        conn.execute(statement.on_conflict_do_update(index_elements=["name"], set_=values))
    store_registry(conn, [government for government, _ in built])
    return len(built)


def store_registry(conn: Connection, entries: Sequence[Government]) -> None:
    version = hashlib.sha256(repr(entries).encode()).hexdigest()[:16] if entries else ""
    if version == registry_version(conn):
        return
    conn.execute(delete(governments))
    if entries:
        lists = ("domains", "aliases", "directories")
        conn.execute(insert(governments), [vars(one) | {key: list(vars(one)[key]) for key in lists} for one in entries])
    set_state(conn, _VERSION, version)


def _government(row: Row[Any]) -> Government:
    values: dict[str, Any] = {key: tuple(one) if isinstance(one, list) else one for key, one in row._asdict().items()}
    return Government(**values)


def _stored(listing: Listing, government_id: str | None) -> dict[str, Any]:
    values = {name: getattr(listing, name) for name in _LISTED} | {"government_id": government_id}
    return {name: value for name, value in values.items() if value is not None}


def _listing(stored: dict[str, Any]) -> Listing:
    return Listing(**{name: stored[name] for name in _LISTED if name in stored})
