"""Saved searches, and the notifications that they feed."""

from datetime import timedelta

from sqlalchemy import Connection, Engine, Row, delete, exists, func, insert, select

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.exports.search import SEARCH_AS_JSON, Search
from intel_pipeline.notify import inbox
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.access import saved_searches
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.views import current_signals

MOST_SEARCHES = 50
LOOKED_BACK = timedelta(days=7)


def save_search(conn: Connection, owner: str, name: str, search: Search) -> None:
    """Without a name it is called by its words."""
    if not (name := name.strip() or search.words):
        raise UserError("Type the words to search for, or give the search a name.")
    if conn.execute(select(func.count()).where(saved_searches.c.owner == owner)).scalar_one() >= MOST_SEARCHES:
        raise UserError(f"You have {MOST_SEARCHES} saved searches, which is the limit. Delete one first.")
    conn.execute(
        insert(saved_searches).values(
            owner=owner, name=name[:100], search=SEARCH_AS_JSON.dump_python(search, mode="json")
        )
    )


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
