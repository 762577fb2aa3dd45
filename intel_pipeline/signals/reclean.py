"""Applies today's cleaning to what is stored: chrome, boilerplate, redaction and junk titles."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, Row, delete, select, update

from intel_pipeline.extraction.text import strip_chrome
from intel_pipeline.logs import progress
from intel_pipeline.signals.boilerplate import learn_boilerplate, strip_boilerplate
from intel_pipeline.signals.known_names import KnownNames, load_known_names
from intel_pipeline.signals.normalise import Junk, usable_title
from intel_pipeline.signals.redact import Redactor
from intel_pipeline.signals.rederive import derive_again, mark_stale
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK, refresh_versions
from intel_pipeline.store.tables.facts import llm_answers
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions, notices

BATCH_ROWS = 1000


@dataclass
class RecleanResult:
    read: int = 0
    changed: int = 0


def reclean(db: Engine, slugs: list[str], spared: Iterable[str] = ()) -> RecleanResult:
    """A version that changes has its facts derived again and loses its label. No version is added or removed."""
    result = RecleanResult()
    with db.connect() as conn:
        known = load_known_names(conn, spared)
    for slug in slugs:
        with db.connect() as conn:
            own = select(notice_versions.c.id).join(notices).where(notices.c.source == slug)
            ids = conn.scalars(own.order_by(notice_versions.c.id)).all()
        for start in progress(range(0, len(ids), BATCH_ROWS), f"Cleaning {slug}, thousands"):
            with db.begin() as conn:
                result.changed += _reclean_batch(conn, slug, list(ids[start : start + BATCH_ROWS]), known)
        result.read += len(ids)
    return result


def _reclean_batch(conn: Connection, slug: str, ids: list[int], known: KnownNames) -> int:
    lock_transaction(conn, f"normalize {slug}")
    version = notice_versions.c
    rows = conn.execute(
        select(*version["id", "title", "text", "buyer"], version.stated["vendor"].astext.label("vendor")).where(
            version.id.in_(ids)
        )
    ).all()
    boilerplate = learn_boilerplate(conn, slug, ((row.title, row.text) for row in rows))
    changed = {
        row.id: values
        for row in rows
        if (values := _cleaned(row, boilerplate, known)) != {"title": row.title, "text": row.text}
    }
    lock_transaction(conn, WRITE_LOCK)  # Before any row's, as every writer takes them.
    for version_id, values in changed.items():
        conn.execute(update(notice_versions).where(version.id == version_id).values(values))
    for table in (labels, llm_answers):
        conn.execute(delete(table).where(table.c.version_id.in_(changed)))
    mark_stale(conn, changed)
    derive_again(conn, changed)
    refresh_versions(conn, changed)
    return len(changed)


def _cleaned(row: Row, boilerplate: set[int], known: KnownNames) -> dict[str, str]:
    redactor = Redactor(keep=[row.vendor, row.buyer], known=known, title=row.title, text=row.text)
    title, text = redactor.text(row.title), redactor.text(strip_chrome(strip_boilerplate(row.text, boilerplate)))
    with suppress(Junk):
        title = usable_title(title, row.buyer, text)
    return {"title": title, "text": text}
