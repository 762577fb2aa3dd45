"""Finds signals by any id that they have had, and the signals linked to them."""

from sqlalchemy import Connection, select

from intel_pipeline.errors import NotFound
from intel_pipeline.store.tables.signals import notices, signal_aliases, signals


def resolve_signal_id(conn: Connection, id_or_alias: str) -> str:
    wanted = id_or_alias.strip().replace("\x00", "")
    by_id = select(signals.c.id).where(signals.c.id == wanted)
    by_alias = select(signal_aliases.c.signal_id).where(signal_aliases.c.alias == wanted)
    signal_id = conn.scalar(by_id.union_all(by_alias))
    if signal_id is None:
        raise unknown_signal(wanted)
    return signal_id


def unknown_signal(wanted: str) -> NotFound:
    return NotFound(f"There is no signal {wanted!r}. `intel export signals` lists their ids.")


def linked_signal_ids(conn: Connection, signal_id: str) -> list[str]:
    """The other signals of the same procurement: a solicitation's awards, or an award's solicitation."""
    own_keys = select(notices.c.procurement_key).where(notices.c.signal_id == signal_id)
    linked = select(notices.c.signal_id).where(
        notices.c.procurement_key.in_(own_keys), notices.c.signal_id != signal_id
    )
    return list(conn.scalars(linked.distinct().order_by(notices.c.signal_id)))
