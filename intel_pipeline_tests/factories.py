"""Invented rows, written straight to the store, for tests of what comes after the write path."""

import hashlib
import re
import uuid
from datetime import UTC, datetime

from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.store.readings import refresh_readings
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import buyers, notice_versions, notices, signals
from intel_pipeline.store.tables.sources import sources

PUBLISHED = datetime(2026, 3, 2, 15, tzinfo=UTC)


def add_source(db, slug, **fields):
    with db.begin() as conn:
        conn.execute(insert(sources).values({"slug": slug, "connector": "file", **fields}).on_conflict_do_nothing())


def add_signal(
    db,
    title,
    *,
    source="bids",
    side="demand",
    buyer="City of Alder Falls",
    published_at=PUBLISHED,
    relevant=True,
    categories=("permitting-licensing",),
    confidence=0.9,
    needs=(),
    keywords=(),
    labelled=True,
    embedded=False,
    via_keyword=None,
    signal_id=None,
    procurement_key=None,
    **version_fields,
):
    """Returns the signal's id. `version_fields` are record or facts; `embedded` calls the real model."""
    add_source(db, source, side=side)
    signal_id = signal_id or uuid.uuid4().hex[:16]
    buyer_id = re.sub(r"\W+", "-", buyer.lower()) if buyer and side in ("demand", "internal") else None
    version = {
        "content_hash": signal_id,
        "day": (published_at or PUBLISHED).date(),
        "effective_at": published_at,
        "published_at": published_at,
        "title": title,
        "url": f"https://bids.example.org/{signal_id}",
        "buyer": buyer,
        "buyer_id": buyer_id,
        "signal_type": "rfp",
        "stage": "open",
        "intent": "new_capability",
        "state": "OR",
        "country": "US",
        "level": "city",
        **version_fields,
    }
    text = f"{title}. {version.get('text', '')}".strip()
    text_hash = _embed(db, text) if embedded else hashlib.sha256(text.encode()).hexdigest()
    with db.begin() as conn:
        if version["buyer_id"]:
            place = {name: version[name] for name in ("state", "country", "level")}
            conn.execute(insert(buyers).values(id=version["buyer_id"], name=buyer, **place).on_conflict_do_nothing())
        conn.execute(insert(signals).values(id=signal_id, side=side))
        notice = insert(notices).values(
            source=source,
            native_id=signal_id,
            signal_id=signal_id,
            via_keyword=via_keyword,
            procurement_key=procurement_key,
        )
        version["notice_id"] = conn.scalar(notice.returning(notices.c.id))
        derived = {name: version.pop(name) for name in list(version) if name in facts.c}
        version_id = conn.scalar(insert(notice_versions).values(version).returning(notice_versions.c.id))
        conn.execute(insert(facts).values(version_id=version_id, **derived))
        if labelled:
            label = {
                "version_id": version_id,
                "text_hash": text_hash,
                "relevant": relevant,
                "categories": list(categories) if relevant else [],
                "confidence": confidence,
                "unfit": relevant and confidence < 0.65,
                "needs": list(needs),
                "keywords": list(keywords),
            }
            conn.execute(insert(labels).values(label))
        refresh_readings(conn, [signal_id])
    return signal_id


def _embed(db, text):
    from intel_pipeline.categorize.embeddings import embed_stored, text_hash

    embed_stored(db, [text])
    return text_hash(text)
