"""What a source is known to list, for the gate to compare new rows with."""

from sqlalchemy import Connection, select

from intel_pipeline.extraction.learner import Earlier
from intel_pipeline.extraction.rules import Record
from intel_pipeline.healing import pages, queries
from intel_pipeline.healing.reading import page_of, records_on
from intel_pipeline.records import Source
from intel_pipeline.sources.rule_options import with_options
from intel_pipeline.store.probation import signals_on_probation
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.tables.sources import fetches
from intel_pipeline.store.views import current_signals

ENOUGH_RECORDS = 10


def known_records(conn: Connection, source: Source, only_trusted: bool = False) -> Earlier | None:
    """Those of the last page that was read well, and the newest stored ones where that page is short or has expired.

    Rules on probation count only where no others ever read the source, so that one wrong repair vouches for no other.
    """
    standing = [one for one in queries.rule_versions(conn, source.slug) if not one.withdrawn_at]
    trusted = next((one for one in standing if one.standing == "trusted"), None)
    saved = pages.saved_pages(source.slug).where(fetches.c.outcome.in_(pages.READ_WELL))
    if standing and not trusted and only_trusted:
        return None
    if trusted and trusted != standing[0]:
        successor = standing[standing.index(trusted) - 1]
        source, saved = with_options(source, trusted.options), saved.where(fetches.c.id <= (successor.fetch_id or 0))
    records, page = list[Record](), None
    for _, reply in pages.replies(conn, saved):
        if records := records_on(source, reply):
            page = page_of(source, reply)
            break
    titles = {record.title for record in records}
    more = [record for record in _stored(conn, source.slug) if record.title not in titles]
    records += more[: max(ENOUGH_RECORDS - len(records), 0)]
    return Earlier(records, page) if records else None


def _stored(conn: Connection, slug: str) -> list[Record]:
    signal = current_signals()
    query = select(signal).where(signal.c.id.in_(select(notices.c.signal_id).where(notices.c.source == slug)))
    query = query.where(signal.c.id.not_in(signals_on_probation())).order_by(signal.c.version_id.desc())
    return [
        Record(title=row.title, text=row.text, url=row.url, deadline=row.due_on, published=row.published_on)
        for row in conn.execute(query.limit(2 * ENOUGH_RECORDS))
    ]
