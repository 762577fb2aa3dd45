"""Supply and news signals that a weekly reader has not read yet."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from sqlalchemy import Connection, Row, exists, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.store.tables.sources import sources
from intel_pipeline.store.tables.vendors import vendor_readings
from intel_pipeline.store.views import current_signals

Reader = Literal["entrants", "news"]


def unread_signals(conn: Connection, reader: Reader, until: date) -> Sequence[Row]:
    """Those published by that day, and undated ones."""
    signal = current_signals()
    read = exists().where(vendor_readings.c.reader == reader, vendor_readings.c.version_id == signal.c.version_id)
    return conn.execute(
        select(signal, sources.c.connector, sources.c.url.label("source_url"), sources.c.config.label("source_config"))
        .join(sources, sources.c.slug == signal.c.source)
        .where(signal.c.side.in_(("supply", "news")), ~read)
        .where(signal.c.published_on.is_(None) | (signal.c.published_on <= until))
        .order_by(signal.c.version_id)
    ).all()


def mark_read(conn: Connection, reader: Reader, signals: Sequence[Row]) -> None:
    if signals:
        rows = [{"reader": reader, "version_id": signal.version_id} for signal in signals]
        conn.execute(insert(vendor_readings).on_conflict_do_nothing(), rows)
