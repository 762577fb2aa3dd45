"""What a home has learned: approved categories and needs, and the corrections of its live refit.

The database holds the truth. A copy in the home lets `intel classify` work while no server runs.
"""

import logging
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, Select, func, select
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline.categorize.cache import write_atomically
from intel_pipeline.categorize.model import Category, Correction, Document, Need
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.labels import added_categories, corrections, refits
from intel_pipeline.store.tables.review import review_items
from intel_pipeline.store.tables.signals import notice_versions, notices, signals

logger = logging.getLogger(__name__)

COPY_NAME = "learned.json"
MAX_CORRECTIONS = 3000  # The newest train the classifier. Older ones still hold for their own signals.
TEXT_CHARACTERS = 1500


@dataclass(frozen=True)
class Learned:
    categories: list[Category] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)


_AS_JSON = TypeAdapter(Learned)


def settings_in(home: Connection | Settings) -> Settings:
    return settings_of(home) if isinstance(home, Connection) else home


def load_learned(conn: Connection | Settings) -> Learned:
    """With settings in place of a connection, it comes from the home's copy."""
    path = settings_in(conn).home / COPY_NAME
    saved = path.read_bytes() if path.exists() else _AS_JSON.dump_json(Learned())
    if not isinstance(conn, Connection):
        try:
            return _AS_JSON.validate_json(saved)
        except ValidationError:
            logger.warning("%s is damaged and was ignored. The next labelling run writes it again.", path)
            return Learned()
    taught = list(corrections_up_to(conn, live_correction_id(conn)).values())
    learned = Learned(_added_categories(conn), taught, _added_needs(conn))
    if (content := _AS_JSON.dump_json(learned)) != saved:
        write_atomically(path, content)
    return learned


def live_correction_id(conn: Connection) -> int:
    """The newest correction that the live classifier has learned from; 0 before the first refit."""
    return conn.scalar(select(func.max(refits.c.last_correction_id)).where(refits.c.live)) or 0


def latest_corrections() -> Select:
    """The last word on each corrected signal."""
    return (
        select(notices.c.signal_id, corrections.c.id, corrections.c.version_id, corrections.c.category)
        .select_from(corrections.join(notice_versions).join(notices))
        .ext(distinct_on(notices.c.signal_id))
        .order_by(notices.c.signal_id, corrections.c.id.desc())
    )


def corrections_up_to(conn: Connection, last_id: int) -> dict[str, Correction]:
    """Training data by signal id, newest first."""
    latest = latest_corrections().where(corrections.c.id <= last_id).subquery()
    version = notice_versions.c
    text = func.left(version.text, TEXT_CHARACTERS).label("text")
    query = (
        select(latest, version.title, text, version.buyer, version.codes, version.language, signals.c.side)
        .join_from(latest, notice_versions, version.id == latest.c.version_id)
        .join(signals, signals.c.id == latest.c.signal_id)
        .order_by(latest.c.id.desc())
        .limit(MAX_CORRECTIONS)
    )
    return {
        row.signal_id: Correction(
            Document(row.title, row.text, row.buyer, row.codes, row.language), row.category, row.side == "internal"
        )
        for row in conn.execute(query)
    }


def _added_categories(conn: Connection) -> list[Category]:
    rows = conn.execute(select(added_categories).order_by(added_categories.c.added_at, added_categories.c.slug))
    categories = []
    for row in rows:
        # It was proposed as one dense topic, so that topic is its first need.
        need = Need(row.slug, row.name, row.slug, tuple(row.terms))
        categories.append(Category(row.slug, row.name, row.description, row.examples, row.terms, needs=[need]))
    return categories


def _added_needs(conn: Connection) -> list[Need]:
    approved = select(review_items.c.payload).filter_by(kind="need", status="approved").order_by(review_items.c.id)
    return [TypeAdapter(Need).validate_python(payload["need"]) for payload in conn.scalars(approved)]
