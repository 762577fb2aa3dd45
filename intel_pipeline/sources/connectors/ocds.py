"""The Open Contracting Data Standard."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urljoin

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import dig, is_json_with, required, rows_at, text, texts
from intel_pipeline.sources.messages import CutShort, Reply, Request, SlowDown, Window

_SHORTEST_SPAN = timedelta(minutes=1)
_STAGES: dict[str, Stage] = {"cancellation": "cancelled", "award": "awarded", "contract": "awarded", "planning": "rfi"}


class Ocds(Connector):
    """Release packages of any OCDS publisher, such as Find a Tender and Contracts Finder.

    Options: `date_parameters` (the two that bound a window; `[]` for a fixed file), `window_hours`, `link` (an
    address with `{id}`), `wait_after_403` (seconds, where 403 means "slow down"), `page_size`.
    """

    name = "ocds"
    tried_on_recorded_replies = True
    first_lookback_days = 3

    def shows_past_days(self) -> bool:
        return bool(self._date_parameters())

    def first_requests(self, window: Window) -> Iterator[Request]:
        if not self._date_parameters():
            yield Request(self.source.url)
            return
        # Long windows lose releases.
        start, step = window.start, timedelta(hours=max(self.source.config.get("window_hours", 6), 1))
        while start < min(window.end, clock.now()):
            yield self._span(Window(start, min(start + step, window.end)))
            start += step

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        request, releases = reply.request, self.rows(reply)
        if releases and (following := dig(reply.json(), "links", "next")):
            yield Request(urljoin(reply.url, following), context=request.context)
        elif len(releases) >= self.source.config.get("page_size", 100) and "span" in request.context:
            # A full page with no link may have lost its link.
            span = Window.from_json(request.context["span"])
            if span.end - span.start <= _SHORTEST_SPAN:
                raise CutShort(f"a full page at {span.start:%Y-%m-%d %H:%M} has no link to the next")
            middle = (span.start + (span.end - span.start) / 2).replace(microsecond=0)
            yield from (self._span(replace(span, end=middle)), self._span(replace(span, start=middle)))

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "releases")

    def to_notice(self, row: Row) -> RawNotice:
        tender, awards, contracts = row.get("tender") or {}, row.get("awards") or [], row.get("contracts") or []
        parties, tags = row.get("parties") or [], row.get("tag") or []
        parts = [*contracts, *awards, tender]
        value: Row = next((part["value"] for part in parts if part.get("value")), {})
        stage = next((stage for word, stage in _STAGES.items() if word in " ".join(tags).lower()), None)
        ends = (
            parse_instant(dig(part, "period", "endDate") or dig(part, "contractPeriod", "endDate"))
            for part in [*contracts, *awards]
        )
        countries = texts(
            dig(party, "address", part)
            for party in parties
            if "buyer" in party.get("roles", ())
            for part in ("country", "countryName")
        )
        return RawNotice(
            native_id=required(row, "id"),
            title=next(iter(texts(part.get("title") for part in reversed(parts))), ""),
            text=tender.get("description") or "",
            url=self._link(row, parts),
            buyer=text(dig(row, "buyer", "name")),
            published_at=parse_instant(row.get("date")),
            deadline=parse_instant(dig(tender, "tenderPeriod", "endDate"), end_of_day=True),
            contract_end=max(filter(None, ends), default=None),
            amount=text(value.get("amount") or value.get("amountGross")),
            currency=text(value.get("currency")),
            notice_type=", ".join(tags) or None,
            signal_type="award" if stage == "awarded" else "rfp",
            stage=stage,
            solicitation_number=text(row.get("ocid")),
            codes=_codes(tender, awards),
            vendor=next(iter(texts(one.get("name") for award in awards for one in award.get("suppliers", ()))), None),
            country=self.source.country or next(iter(countries), None),
            level=self.source.level or "international",
            language=text(row.get("language")),
            contacts=texts(
                dig(party, "contactPoint", part) for party in parties for part in ("name", "email", "telephone")
            ),
        )

    def check_reply(self, reply: Reply) -> None:
        if reply.status == 403 and (seconds := self.source.config.get("wait_after_403")):
            raise SlowDown(seconds)

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "releases", "ocid")

    def _date_parameters(self) -> list[str]:
        return list(self.source.config.get("date_parameters", ["updatedFrom", "updatedTo"]))

    def _span(self, span: Window) -> Request:
        bounds = (f"{instant:%Y-%m-%dT%H:%M:%SZ}" for instant in (span.start, span.end))
        query = dict(zip(self._date_parameters(), bounds, strict=True)) | {
            "limit": self.source.config.get("page_size", 100)
        }
        return Request(self.source.url, params=query, context={"span": span.to_json()}, new_query=True)

    def _link(self, row: Row, parts: list[Row]) -> str | None:
        if link := self.source.config.get("link"):
            return str(link).replace("{id}", str(row["id"]))
        documents = (document for part in [*parts, row.get("planning") or {}] for document in part.get("documents", ()))
        return next(iter(texts(document.get("url") for document in documents)), None)


def _codes(tender: Row, awards: list[Row]) -> list[str]:
    items = [tender, *(item for part in [tender, *awards] for item in part.get("items", ()))]
    classes = [
        one for item in items for one in [item.get("classification"), *item.get("additionalClassifications", ())]
    ]
    return texts(f"{one.get('scheme', 'cpv').lower()}:{one['id']}" for one in classes if one and one.get("id"))
