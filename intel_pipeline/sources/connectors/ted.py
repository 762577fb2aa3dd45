"""The EU's Tenders Electronic Daily."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import CursorPaged
from intel_pipeline.sources.connectors.reading import (
    coded,
    dig,
    is_json_with,
    last_instant,
    required,
    rows_at,
    text,
    texts,
    total,
)
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window

_FIELDS = (
    "publication-number publication-date notice-title description-lot buyer-name buyer-country classification-cpv "
    "form-type notice-type deadline-receipt-tender-date-lot total-value total-value-cur estimated-value-lot "
    "estimated-value-cur-lot links procedure-identifier change-reason-code winner-selection-status winner-name "
    "deadline-receipt-tender-time-lot"
).split()


class Ted(CursorPaged):
    """EU tenders and awards. Option: `query`, by default the CPV codes of software and IT services."""

    name = "ted"
    option_names = ("query",)
    tried_on_recorded_replies = True
    lookback_days = 3
    first_lookback_days = 3

    def first_requests(self, window: Window) -> Iterable[Request]:
        subject = self.source.config.get("query", "classification-cpv IN (72* 48*)")
        # Any other spelling of a date is accepted too, and finds nothing.
        dates = f"publication-date>={window.start:%Y%m%d} AND publication-date<={last_instant(window):%Y%m%d}"
        body = {"query": f"{subject} AND {dates}", "fields": _FIELDS, "scope": "ALL", "paginationMode": "ITERATION"}
        return [Request(self.source.url, "POST", json=body | {"limit": self.source.config.get("page_size", 250)})]

    def next_page(self, window: Window, reply: Reply) -> Row | None:
        token = reply.json().get("iterationNextToken")
        return {"iterationNextToken": token} if token and self.rows(reply) else None

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        yield from super().next_requests(window, reply)
        if reply.json().get("timedOut"):
            raise CutShort("TED's search timed out")

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "notices")

    def to_notice(self, row: Row) -> RawNotice:
        titles, descriptions = row["notice-title"], row.get("description-lot") or {}
        language = "eng" if "eng" in descriptions else next(iter(descriptions or row.get("buyer-name") or titles))
        amount, currency = _value(row)
        no_winner = set(_each(row.get("winner-selection-status"))) == {"clos-nw"}
        is_call = no_winner or row.get("form-type") in ("competition", "planning", "change")
        stage: Stage | None = "rfi" if row.get("form-type") == "planning" else None
        if no_winner or _first(row.get("change-reason-code")) == "cancel":
            stage = "cancelled"
        return RawNotice(
            native_id=required(row, "publication-number"),
            title=titles.get("eng") or next(iter(titles.values())),
            text="\n".join(texts(descriptions.get(language, ()))),
            url=dig(row, "links", "html", "ENG")
            or f"https://ted.europa.eu/en/notice/-/detail/{row['publication-number']}",
            buyer=_first(next(iter(row.get("buyer-name", {}).values()), None)),
            published_at=parse_instant(str(row.get("publication-date"))[:10]),
            updated_at=parse_instant(_first(row.get("publication-date"))),
            deadline=min(filter(None, _deadlines(row)), default=None),
            amount=amount,
            currency=currency or "unknown",
            id_traits=["per_update"] if is_call else [],
            signal_type="rfp" if no_winner else None,
            stage=stage,
            solicitation_number=_first(row.get("procedure-identifier")),
            vendor=_first(row.get("winner-name")),
            notice_type=text(row.get("form-type")),
            codes=coded("cpv", *row.get("classification-cpv", ())),
            country=_first(row.get("buyer-country")) or "EU",
            level="international",
            language=language,
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "notices", "publication-number")


def _value(row: Row) -> tuple[str | None, str | None]:
    """The notice's own total, else the sum of its lots."""
    if row.get("total-value"):
        return text(row["total-value"]), _first(row.get("total-value-cur"))
    currencies = texts(_each(row.get("estimated-value-cur-lot")))
    return total(_each(row.get("estimated-value-lot"))), currencies[0] if len(currencies) == 1 else None


def _deadlines(row: Row) -> list[datetime | None]:
    """Each lot's day, with its time where the two lists pair up."""
    days, times = (_each(row.get(f"deadline-receipt-tender-{part}-lot")) for part in ("date", "time"))
    if len(days) == len(times):
        days = [f"{day[:10]}T{time}" for day, time in zip(days, times, strict=True)]
    return [parse_instant(day, end_of_day=True) for day in days]


def _each(values: Any) -> list[Any]:
    """A field is one value, a list by lot, or such lists by language."""
    if isinstance(values, dict):
        values = next(iter(values.values()), None)
    return values if isinstance(values, list) else [] if values is None else [values]


def _first(values: Any) -> str | None:
    return next(iter(texts(_each(values))), None)
