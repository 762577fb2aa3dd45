"""The EU's Tenders Electronic Daily."""

from collections.abc import Iterable
from typing import Any

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import (
    coded,
    dig,
    is_json_with,
    last_instant,
    required,
    rows_at,
    text,
    texts,
    with_json,
)
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window

_FIELDS = (
    "publication-number publication-date notice-title description-lot buyer-name buyer-country classification-cpv "
    "form-type notice-type deadline-receipt-tender-date-lot total-value total-value-cur estimated-value-lot "
    "estimated-value-cur-lot links"
).split()


class Ted(Connector):
    """EU tenders and awards. Option: `query`, by default the CPV codes of software and IT services."""

    name = "ted"
    tried_on_recorded_replies = True
    lookback_days = 3
    first_lookback_days = 3

    def first_requests(self, window: Window) -> Iterable[Request]:
        subject = self.source.config.get("query", "classification-cpv IN (72* 48*)")
        # Any other spelling of a date is accepted too, and finds nothing.
        dates = f"publication-date>={window.start:%Y%m%d} AND publication-date<={last_instant(window):%Y%m%d}"
        body = {"query": f"{subject} AND {dates}", "fields": _FIELDS, "scope": "ALL", "paginationMode": "ITERATION"}
        return [Request(self.source.url, "POST", json=body | {"limit": self.source.config.get("page_size", 250)})]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        body = reply.json()
        if body["notices"] and body.get("iterationNextToken"):
            yield with_json(reply.request, {"iterationNextToken": body["iterationNextToken"]})
        if body.get("timedOut"):
            raise CutShort("TED's search timed out")

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "notices")

    def to_notice(self, row: Row) -> RawNotice:
        titles, descriptions = row["notice-title"], row.get("description-lot") or {}
        language = "eng" if "eng" in descriptions else next(iter(descriptions or row.get("buyer-name") or titles))
        deadlines = [parse_instant(day, end_of_day=True) for day in row.get("deadline-receipt-tender-date-lot", ())]
        total = text(row.get("total-value"))
        return RawNotice(
            native_id=required(row, "publication-number"),
            title=titles.get("eng") or next(iter(titles.values())),
            text="\n".join(texts(descriptions.get(language, ()))),
            url=dig(row, "links", "html", "ENG")
            or f"https://ted.europa.eu/en/notice/-/detail/{row['publication-number']}",
            buyer=_first(next(iter(row.get("buyer-name", {}).values()), None)),
            published_at=parse_instant(str(row.get("publication-date"))[:10]),
            deadline=min(filter(None, deadlines), default=None),
            amount=total or _first(row.get("estimated-value-lot")),
            currency=_first(row.get("total-value-cur" if total else "estimated-value-cur-lot")) or "unknown",
            notice_type=text(row.get("form-type")),
            codes=coded("cpv", *row.get("classification-cpv", ())),
            country=_first(row.get("buyer-country")) or "EU",
            level="international",
            language=language,
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "notices", "publication-number")


def _first(values: Any) -> str | None:
    return next(iter(texts(values if isinstance(values, list) else [values])), None)
