"""Works through the governments that wait for a search. Each is kept as it ends, so a stop loses none."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import Engine, Row

from intel_pipeline.errors import NotFound
from intel_pipeline.following import store
from intel_pipeline.following.model import Search
from intel_pipeline.following.search import CollectionStopped, search
from intel_pipeline.governments.resolve import Buyer
from intel_pipeline.notify.alerts import alert
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock

log = logging.getLogger(__name__)

AT_ONCE = 4
BATCH = 3 * AT_ONCE


def search_waiting(db: Engine, seconds: float = float("inf")) -> Iterator[str]:
    """Yields each government's status. No batch starts after `seconds`."""
    stop_at = time.monotonic() + seconds
    with advisory_lock(db, "search waiting governments"), ThreadPoolExecutor(AT_ONCE) as pool:
        while time.monotonic() < stop_at:
            with db.connect() as conn:
                batch = store.waiting(conn, BATCH)
            if not batch:
                return
            yield from pool.map(partial(_search_one, db), batch)


def _search_one(db: Engine, row: Row[Any]) -> str:
    try:
        found = search(db, _government(db, row))
        with db.begin() as conn:
            kept = store.keep(conn, found, row.requested_by, in_bulk=row.cause == "bulk")
    except CollectionStopped:
        raise
    except Exception as error:  # One strange site must not hold the rest back.
        log.exception("The search of %s broke off", row.government_id)
        with db.begin() as conn:
            store.give_up(conn, row.government_id, f"its search broke off ({type(error).__name__}); see the log")
        return "unreachable"
    if row.cause == "lost_source":
        _tell_of_move(db, kept)
    return kept.verdict()[0]


def _government(db: Engine, row: Row[Any]) -> Buyer:
    """Under the id that it waits by, though it may have been merged or renamed since."""
    with db.begin() as conn:
        try:
            government = store.government_named(conn, row.government_id, has_website=False)
        except NotFound:
            government = store.government_named(conn, ", ".join(filter(None, [row.name, row.state])), has_website=True)
    return replace(government, id=row.government_id)


def _tell_of_move(db: Engine, kept: Search) -> None:
    for old in kept.finds:
        new = [one for one in kept.finds if one.role == old.role and one.outcome in ("added", "barred")]
        if old.outcome != "stopped" or not (old.source and new):
            continue
        now = min(new, key=lambda one: one.source is None)
        then = f"It is collected as {now.source.slug}." if now.source else f"It is barred: {now.detail}"
        body = f"{old.source.slug}: {old.detail}\nFound now: {now.platform}, {now.url}\n{then}"
        link = settings_of(db).console_link(f"/sources/{(now.source or old.source).slug}")
        title = f"{kept.government.name} has moved its {old.role}"
        alert(db, f"moved:{old.source.slug}:{now.platform}", title, body, link=link)
