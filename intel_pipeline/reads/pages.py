"""Pages with their totals, and the citations of what is on them."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Engine, select

from intel_pipeline.store.database import settings_of
from intel_pipeline.store.views import visible_signals
from intel_pipeline.text.wording import shortened

Record = dict[str, Any]

MOST_CITATIONS = 3
_LONGEST_TITLE = 200  # An agenda item's title may run to a page.


def page(items: Sequence[Record], total: int, offset: int) -> Record:
    end = offset + len(items)
    return {"total": total, "next_offset": end if items and end < total else None, "items": list(items)}


def cited(conn: Connection, records: Iterable[Record]) -> list[Record]:
    """Contracts or pursuits, each with citations of its newest signals. Both are made of public records alone."""
    records, signal = list(records), visible_signals(sees_internal=False)
    ids = {one for record in records for one in record["signal_ids"]}
    query = select(*signal.c["id", "title", "buyer_name", "published_on", "url"]).where(signal.c.id.in_(ids))
    newest_first = [
        {
            "signal_id": id,
            "title": shortened(title, _LONGEST_TITLE),
            "buyer": buyer,
            "day": day,
            "url": source_link(conn, id, url),
        }
        for id, title, buyer, day, url in conn.execute(query.order_by(signal.c.published_on.desc().nulls_last(), "id"))
    ]

    def of(signal_ids: set[str]) -> list[Record]:
        return [one for one in newest_first if one["signal_id"] in signal_ids][:MOST_CITATIONS]

    return [record | {"citations": of(set(record["signal_ids"]))} for record in records]


def source_link(handle: Connection | Engine, signal_id: str, url: str | None) -> str:
    """The original page, or else our copy of it."""
    is_web = url and url.lower().startswith(("http://", "https://"))
    return url if url and is_web else settings_of(handle).console_link(f"/signals/{signal_id}")
