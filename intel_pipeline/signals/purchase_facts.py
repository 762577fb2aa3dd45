"""The facts of a relevant record's purchase. What the source states wins, then the rules, then the language model."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from intel_pipeline.days import in_zone, local_day
from intel_pipeline.extraction.dates import END_OF_DAY
from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.facts.deriver import ASSUMED, READ, Deriver, Draft, Fact, Found, one_by_one, stated
from intel_pipeline.purchases.outcomes import read_outcome
from intel_pipeline.purchases.particulars import read_funding, read_product
from intel_pipeline.purchases.payees import read_vendors
from intel_pipeline.purchases.routes import read_route
from intel_pipeline.purchases.said import Said, wording
from intel_pipeline.purchases.terms import months_between, months_in, read_term
from intel_pipeline.store.agenda_items import MEETING_OFF


def _derive(draft: Draft) -> Found:
    record, kind = draft.record, draft.facts["signal_type"]
    found: dict[str, Fact | None] = {}
    if draft.relevant and kind in ("agenda_item", "award", "rfp"):
        words = wording(record.title, record.text)
        found = _route(draft, words) | _term(draft, words)
        found["funding"] = _read(read_funding(words)) or _quoted(draft, "funding")
        if kind == "agenda_item":
            found |= {"vendors": _read(read_vendors(words)), "outcome": _outcome(draft, words)}
        if kind != "rfp":
            vendors = found.get("vendors")
            product = read_product(words, vendors.value if vendors else []) if kind == "agenda_item" else None
            found["product"] = _read(product) or _quoted(draft, "product")
    if record.contract_end:
        found["contract_end"] = stated(in_zone(record.contract_end, draft.facts["timezone"]))
    if vendors := _vendors(draft, found.get("vendors")):
        found |= {"vendors": vendors, "vendor": vendors._replace(value=vendors.value[0])}
    else:
        found["vendors"] = None
    return found


def _read(found: Said | None, confidence: float = READ) -> Fact | None:
    return Fact(found.value, "rule", confidence, found.passage) if found else None


def _quoted(draft: Draft, name: str, value_of: Callable[[str], Any] = str) -> Fact | None:
    quote = draft.answer.get(name)
    return draft.by_llm(value, quote) if quote and (value := value_of(quote)) else None


def _following(value: Any, field: str) -> Fact:
    """What follows from a person's correction of another field."""
    return Fact(value, "rule", 1.0, f"From the corrected {field}")


def _vendors(draft: Draft, read: Fact | None) -> Fact | None:
    for field in ("vendors", "vendor"):
        if field in draft.corrections:
            names = draft.corrections[field]
            return _following([names] if field == "vendor" else names, field) if names else None
    if draft.record.vendor:
        return stated([draft.record.vendor])
    may_pay = draft.facts["signal_type"] in ("award", "agenda_item")
    return read or (_quoted(draft, "vendor", lambda name: [name]) if may_pay else None)


def _route(draft: Draft, words: str) -> dict[str, Fact | None]:
    record = draft.record
    routed = read_route(wording(f"{record.notice_type or ''}; {record.extra.get('method') or ''}".strip("; ")))
    # A bid's text often lets others use the contract, or names the schedules that bidders may hold.
    if not routed or routed.route.value == "competitive":
        in_words = read_route(words)
        if in_words and in_words.route.value == "cooperative" and draft.facts["signal_type"] == "rfp":
            in_words = read_route(wording(record.title))
        routed = in_words or routed
    if not routed:
        return {"route": _quoted(draft, "route_words", lambda _: draft.answer.get("route"))}
    is_cooperative = draft.corrections.get("route", "cooperative") == "cooperative"
    return {"route": _read(routed.route), "cooperative": _read(routed.cooperative) if is_cooperative else None}


def _term(draft: Draft, words: str) -> dict[str, Fact | None]:
    record, zone, corrected = draft.record, draft.facts["timezone"], draft.corrections
    day = _day_in(str(record.extra.get("meeting_at", "")))
    day = day or (record.published_at and local_day(record.published_at, zone))
    term = read_term(words, day)
    if term.is_one_of_several and not corrected.keys() & {"starts_on", "term_months"}:
        return {"starts_on": None, "term_months": None, "contract_end": None}
    start, months = _read(term.start), _read(term.months) or _quoted(draft, "term", months_in)
    if begins := _day_in(str(record.extra.get("contract_start", ""))):
        start = stated(begins)
        if record.contract_end and not months:
            last = local_day(record.contract_end, zone)
            months = Fact(months_between(begins, last), passage=f"{begins} to {last}")
    found = {"starts_on": start, "term_months": months}
    if draft.facts["signal_type"] == "rfp":  # Nothing is signed yet, so nothing ends.
        return found
    end = _read(term.end) if term.is_end_written else _quoted(draft, "end", _day_in)
    first = corrected.get("starts_on", start and start.value)
    if "term_months" in corrected:
        months = _following(corrected["term_months"], "term")
    if not end and months and months.value and (counted_from := first or day):
        confidence = min(months.confidence, READ if first else ASSUMED)
        end = months._replace(value=counted_from + relativedelta(months=months.value), confidence=confidence)
    return found | {"contract_end": end and end._replace(value=datetime.combine(end.value, END_OF_DAY, ZoneInfo(zone)))}


def _day_in(words: str) -> date | None:
    return next((found.day for found in reversed(find_dates(words))), None)


def _outcome(draft: Draft, words: str) -> Fact | None:
    extra = draft.record.extra
    action, why = str(extra.get("outcome") or ""), extra.get("withdrawn")
    if why and not action:
        return Fact("deferred" if why == MEETING_OFF else "withdrawn", passage=str(why))
    return _read(read_outcome(action, words, draft.facts["stage"] == "cancelled"))


PURCHASE = Deriver(
    "purchase",
    one_by_one(_derive),
    writes=(
        *("vendor", "vendors", "product", "starts_on", "term_months", "contract_end"),
        *("route", "cooperative", "funding", "outcome"),
    ),
    reads=("signal_type", "stage", "timezone"),
)
