"""Relates a batch of staged records to the notices that are stored, before any is compared as a version."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.identity import Columns, as_stated, settle_ids
from intel_pipeline.signals.known_names import KnownNames
from intel_pipeline.signals.normalise import Junk, clean, content_hash
from intel_pipeline.signals.revisions import add_up_revisions, follow_procedures
from intel_pipeline.signals.versions import Arrival
from intel_pipeline.sources.staging import SHAPE_ERRORS
from intel_pipeline.store.erasure import load_eraser


def in_continuity(conn: Connection, source: Source, arrivals: Sequence[Arrival], known: KnownNames) -> list[Arrival]:
    """The arrivals under their own notices' ids and made whole, without the revisions that add nothing."""
    eraser, records = load_eraser(conn), [arrival.notice for arrival in arrivals]
    registry = stored_registry(conn)

    def as_stored(notice: RawNotice) -> Columns | None:
        try:
            return as_stated(clean(notice, source, eraser, known, registry).as_row(imported=False))
        except (Junk, *SHAPE_ERRORS):
            return None

    settle_ids(conn, source.slug, arrivals, as_stored)
    follow_procedures(conn, source.slug, records)
    stale = set(map(id, add_up_revisions(conn, source, records)))
    return [
        replace(one, content_hash=content_hash(one.notice, source))
        if one.notice.id_traits or one.notice.revision is not None
        else one
        for one in arrivals
        if id(one.notice) not in stale
    ]
