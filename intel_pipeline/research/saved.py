"""Saved searches, and the notifications that they feed."""

from datetime import timedelta

from sqlalchemy import Connection, Engine, Row, delete, exists, insert, select, update

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.exports.search import SEARCH_AS_JSON, Search
from intel_pipeline.notify import inbox
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.access import saved_searches
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.views import current_signals

MOST_SEARCHES = 50
LOOKED_BACK = timedelta(days=7)


def save_search(conn: Connection, owner: str, name: str, search: Search) -> None:
    """Without a name it is called by its words. Saving it twice keeps one."""
    values = _stored(name, search)
    lock_transaction(conn, f"searches of {owner}")
    others = searches_of(conn, owner)
    if any({"name": one.name, "search": one.search} == values for one in others):
        return
    if len(others) >= MOST_SEARCHES:
        raise UserError(f"You have {MOST_SEARCHES} saved searches, which is the limit. Delete one first.")
    conn.execute(insert(saved_searches).values(owner=owner, **values))


def change_search(conn: Connection, owner: str, search_id: int, name: str, search: Search) -> None:
    """With other words or filters, it tells of what arrives from now on."""
    before = next((one for one in searches_of(conn, owner) if one.id == search_id), None)
    if before is None:
        raise NotFound("You have no such saved search. It may have been deleted.")
    values = _stored(name, search)
    if values["search"] != before.search:
        values["created_at"] = clock.now()
    conn.execute(update(saved_searches).where(saved_searches.c.id == search_id).values(values))


def _stored(name: str, search: Search) -> dict[str, object]:
    if not (name := name.strip() or search.words):
        raise UserError("Type the words to search for, or give the search a name.")
    return {"name": name[:100], "search": SEARCH_AS_JSON.dump_python(search, mode="json")}


def searches_of(conn: Connection, owner: str) -> list[Row]:
    return list(
        conn.execute(select(saved_searches).where(saved_searches.c.owner == owner).order_by(saved_searches.c.id))
    )


def delete_search(conn: Connection, owner: str, search_id: int) -> None:
    conn.execute(delete(saved_searches).where(saved_searches.c.owner == owner, saved_searches.c.id == search_id))


def notify_matches(db: Engine) -> int:
    """Each owner hears once of a signal that arrived after the search was saved."""
    signal, told = current_signals(), 0
    with db.begin() as conn:
        for saved in conn.execute(select(saved_searches)).all():
            is_new = signal.c.first_seen_at > max(saved.created_at, clock.now() - LOOKED_BACK)
            is_told = exists().where(
                notifications.c.key == "search:" + signal.c.id, notifications.c.recipient == saved.owner
            )
            query = SEARCH_AS_JSON.validate_python(saved.search).matching(
                conn, signal, select(signal.c.id, signal.c.title).where(is_new, ~is_told)
            )
            for signal_id, title in conn.execute(query).all():
                link = settings_of(db).console_link(f"/signals/{signal_id}")
                told += inbox.notify(
                    conn, f"search:{signal_id}", title, link, f"New for your search “{saved.name}”.", saved.owner
                )
    return told
