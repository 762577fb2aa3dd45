"""The Open Contracting Data Standard."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import urljoin

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import dig, is_json_with, required, rows_at, text, texts, total
from intel_pipeline.sources.messages import CutShort, Reply, Request, SlowDown, Window

_SHORTEST_SPAN = timedelta(minutes=1)
_CALLED_OFF = ("cancelled", "unsuccessful", "withdrawn")


class Ocds(Connector):
    """Release and record packages of any OCDS publisher, such as Find a Tender and Contracts Finder.

    Options: `date_parameters` (the two that bound a window; `[]` for a fixed file), `window_hours`, `link` (an
    address with `{id}`), `wait_after_403` (seconds, where 403 means "slow down"), `page_size`.
    """

    name = "ocds"
    option_names = ("window_hours", "wait_after_403", "date_parameters", "link")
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
            yield from map(self._span, span.halves())

    def rows(self, reply: Reply) -> list[Row]:
        if dig(reply.json(), "records") is None:
            return rows_at(reply, "releases")
        # A record holds its releases in full or as links, and may hold their sum.
        return [
            release
            for record in rows_at(reply, "records")
            for release in ([record["compiledRelease"]] if "compiledRelease" in record else record["releases"])
        ]

    def to_notice(self, row: Row) -> RawNotice:
        tender, parties, tags = row.get("tender") or {}, row.get("parties") or [], row.get("tag") or []
        awards, contracts = _standing(row)
        parts = [*contracts, *awards, tender]
        stage = _stage(row, is_awarded=bool(awards or contracts))
        is_award = stage == "awarded" or _only_award_is_cancelled(row)
        amount, currency = _value(tender, awards, contracts)
        titles = texts(part.get("title") for part in [tender, *reversed(parts), *(row.get("awards") or ())])
        published_at = parse_instant(row.get("date"))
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
            # A release's id is unique only within its procedure, and an update may leave out what has not changed.
            id_traits=["repeats"] if is_award else ["repeats", "per_update"],
            title=next(iter(titles), text(row.get("ocid")) or ""),
            text=tender.get("description") or "",
            url=self._link(row, parts),
            buyer=text(dig(row, "buyer", "name")),
            published_at=published_at,
            updated_at=published_at,
            deadline=parse_instant(dig(tender, "tenderPeriod", "endDate"), end_of_day=True),
            contract_end=max(filter(None, ends), default=None),
            amount=amount,
            currency=currency,
            notice_type=", ".join(tags) or None,
            signal_type="award" if is_award else "rfp",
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
        return is_json_with(head, "releases", "ocid") or is_json_with(head, "compiledRelease", "ocid")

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


def _standing(release: Row) -> tuple[list[Row], list[Row]]:
    """The awards and contracts that were not called off."""
    awards, contracts = release.get("awards") or [], release.get("contracts") or []
    lost = {award.get("id") for award in awards if award.get("status") in _CALLED_OFF} - {None}
    return (
        [award for award in awards if award.get("status") not in _CALLED_OFF],
        [one for one in contracts if one.get("status") not in _CALLED_OFF and one.get("awardID") not in lost],
    )


def _stage(release: Row, is_awarded: bool) -> Stage | None:
    """Statuses outrank tags: an "award" release also reports that nobody won."""
    tags, status = " ".join(release.get("tag") or ()).lower(), dig(release, "tender", "status")
    lots = dig(release, "tender", "lots") or []
    # Find a Tender also calls lots cancelled that it awards.
    no_lot_is_left = bool(lots) and not is_awarded and all(lot.get("status") in _CALLED_OFF for lot in lots)
    if status in _CALLED_OFF or no_lot_is_left:
        return "cancelled"
    if is_awarded and ("tender" not in tags or "award" in tags or status == "complete"):
        return "awarded"
    if status == "active" and any(lot.get("status") == "active" for lot in lots) and not is_awarded:
        return None  # Whatever became of one lot, another is still open.
    if "cancellation" in tags or (not is_awarded and (release.get("awards") or release.get("contracts"))):
        return "cancelled"
    if "award" in tags or "contract" in tags:
        return "awarded"
    if "planning" in tags or status in ("planning", "planned"):
        return "rfi"
    return "closed" if status == "complete" else None


def _only_award_is_cancelled(release: Row) -> bool:
    tags = set(release.get("tag") or ())
    return "awardCancellation" in tags and dig(release, "tender", "status") not in _CALLED_OFF


def _value(tender: Row, awards: list[Row], contracts: list[Row]) -> tuple[str | None, str | None]:
    """What was signed, else what was awarded, else the estimate of the whole or of its lots."""
    signed = defaultdict(list)
    for contract in filter(_amount, contracts):
        signed[contract.get("awardID")].append(contract)
    won = [part for award in awards for part in signed.pop(award.get("id"), [award])]
    won += [contract for rest in signed.values() for contract in rest]
    if dig(tender, "techniques", "hasFrameworkAgreement"):
        # Each supplier on a framework's lot is listed with the lot's whole value.
        lots_of = {award.get("id"): award.get("relatedLots") for award in awards}
        won = list({str((_amount(one), lots_of.get(one.get("awardID", one.get("id"))))): one for one in won}.values())
    lots = [lot for lot in tender.get("lots") or () if lot.get("status") not in _CALLED_OFF]
    for parts in (won, [tender], lots):
        valued = list(filter(_amount, parts))
        currencies = texts(dig(part, "value", "currency") for part in valued)
        if valued and len(currencies) <= 1:
            return total(map(_amount, valued)), next(iter(currencies), None)
    return None, None


def _amount(part: Row) -> object:
    return dig(part, "value", "amount") or dig(part, "value", "amountGross")


def _codes(tender: Row, awards: list[Row]) -> list[str]:
    items = [tender, *(item for part in [tender, *awards] for item in part.get("items", ()))]
    classes = [
        one for item in items for one in [item.get("classification"), *item.get("additionalClassifications", ())]
    ]
    return texts(f"{one.get('scheme', 'cpv').lower()}:{one['id']}" for one in classes if one and one.get("id"))
