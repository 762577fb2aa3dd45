"""One raw notice to the columns of a version: cleaned, redacted and tagged."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from intel_pipeline.extraction.junk import is_bare_reference, is_junk_title
from intel_pipeline.extraction.money import parse_money
from intel_pipeline.extraction.money_in_text import agenda_amount, is_ceiling
from intel_pipeline.extraction.text import html_tables, strip_chrome, to_line, to_plain_text, web_url
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.awardees import without_address
from intel_pipeline.signals.buyers import Buyer, Setting, resolve_buyer
from intel_pipeline.signals.entities import rule_entities
from intel_pipeline.signals.intent import infer_intent
from intel_pipeline.signals.known_names import KnownNames
from intel_pipeline.signals.places import country_code, state_code
from intel_pipeline.signals.redact import Redactor, redact_vendor
from intel_pipeline.signals.stage import infer_signal_type, infer_stage
from intel_pipeline.signals.tags import tags_for
from intel_pipeline.signals.zones import localised, zone_for
from intel_pipeline.sources.hashing import digest, map_strings
from intel_pipeline.store.erasure import Eraser

MAX_TITLE = 1000
MAX_TEXT = 100_000  # The rest of a longer description stays in the raw body.
_USABLE_WORDS = 3
_STAND_IN_WORDS = 16
_STATE_HOST = re.compile(r"\.([a-z]{2})\.(?:us|gov)$")


class Junk(Exception):
    """The record says nothing of what is wanted."""


@dataclass(frozen=True)
class Cleaned:
    columns: dict[str, Any]
    buyer: Buyer | None
    dated: RawNotice  # With its dates in the buyer's zone.


def content_hash(notice: RawNotice, source: Source) -> str:
    """Of all that decides a version, so that unchanged content needs no cleaning. A new stamp alone is no change."""
    facts = notice.model_dump(exclude={"updated_at", "contacts", "id_traits", "revision"}, exclude_defaults=True)
    facts = {name: value.astimezone(UTC) if isinstance(value, datetime) else value for name, value in facts.items()}
    words = {name: " ".join(value.split()) for name, value in facts.items() if isinstance(value, str)}
    return digest(facts | words, source.buyer, source.state, source.country, source.level)[:32]


def clean(notice: RawNotice, source: Source, eraser: Eraser, known: KnownNames | None = None) -> Cleaned:
    if eraser:
        named = {"title", "text", "url", "buyer", "vendor", "notice_type", "extra"}
        notice = notice.model_copy(update=map_strings(notice.model_dump(include=named), eraser.text))
    vendor = redact_vendor(without_address(to_line(notice.vendor or "")[:MAX_TITLE])) or None
    written_buyer = Redactor().addresses(to_line(notice.buyer or source.buyer or "")[:MAX_TITLE]) or None
    title = eraser.text(to_line(notice.title)[:MAX_TITLE])
    text = eraser.text(strip_chrome(to_plain_text(notice.text)[:MAX_TEXT]))
    redactor = Redactor(notice.contacts, [vendor, written_buyer], known, title, text)
    text = redactor.text(text)
    title = usable_title(redactor.text(title), written_buyer, text, _other_facts(notice, vendor))
    plain = notice.model_copy(update={"title": title, "text": text})
    signal_type = infer_signal_type(plain, source.side)

    url = web_url(notice.url)
    setting = _setting(notice, source, url)
    buyer = resolve_buyer(written_buyer, setting) if source.side in ("demand", "internal") else None
    state = (buyer and buyer.state) or setting.state
    zone = zone_for(notice, source, buyer, setting)
    notice = localised(notice, zone)
    amount, words = _amount_columns(notice, signal_type, title, text), f"{title}. {text}"
    tables = html_tables(notice.text)
    columns = {
        **notice.model_dump(include={"published_at", "deadline", "contract_end", "codes", "language"}),
        "timezone": zone,
        "title": title,
        "text": text,
        "url": redactor.json(url),
        "buyer": written_buyer,
        "buyer_id": buyer and buyer.id,
        **amount,
        "notice_type": to_line(notice.notice_type or "")[:MAX_TITLE] or None,
        "signal_type": signal_type,
        "stage": infer_stage(plain, signal_type),
        "intent": infer_intent(title, text, notice.notice_type) if source.side in ("demand", "internal") else "unknown",
        "solicitation_number": to_line(notice.solicitation_number or "")[:MAX_TITLE] or None,
        "vendor": vendor,
        "state": state,
        "country": setting.country or (buyer and buyer.country),
        "level": (buyer and buyer.level) or setting.level,
        "tags": tags_for(words, buyer, state, amount["amount_usd"], notice.published_at, notice.deadline),
        "entities": rule_entities(words, vendor),
        "extra": redactor.json(notice.extra | ({"tables": tables} if tables else {})),
    }
    return Cleaned(columns, buyer, notice)


def with_buyers_dates(notice: RawNotice, source: Source) -> RawNotice:
    """For a preview: the notice with its dates as they would be stored."""
    setting = _setting(notice, source, web_url(notice.url))
    return localised(notice, zone_for(notice, source, resolve_buyer(notice.buyer, setting), setting))


def usable_title(title: str, buyer: str | None, text: str, facts: str = "") -> str:
    """A junk title gets a stand-in that says it is one, if there is a buyer and a description to make it from."""
    if not is_junk_title(title):
        return title
    words = text.split(maxsplit=_STAND_IN_WORDS)
    is_described = sum(word.isalpha() for word in words) >= _USABLE_WORDS and not is_junk_title(text)
    if buyer and facts and not is_described and is_bare_reference(title):
        return f"Untitled notice {title} from {buyer} ({facts})"
    if not (buyer and is_described):
        raise Junk(f"the title {title[:60]!r} says nothing, and no buyer and description stand in for it")
    return f"{' '.join(words[:_STAND_IN_WORDS])}{'…' * (len(words) > _STAND_IN_WORDS)} (untitled notice from {buyer})"


def _amount_columns(notice: RawNotice, signal_type: str, title: str, text: str) -> dict[str, Any]:
    """From the amount field. An agenda item has none, and says its amount in words."""
    if signal_type == "agenda_item" and not notice.amount and (stated := agenda_amount(title, text)):
        return {
            "amount_usd": stated.usd,
            "amount_max_usd": None,
            "amount_original": stated.written,
            "is_ceiling": stated.is_ceiling,
        }
    written, day = notice.amount or "", notice.published_at.date() if notice.published_at else None
    money = parse_money(written, notice.currency, day)
    return {
        "amount_usd": money and money.usd,
        "amount_max_usd": money and money.max_usd,
        "amount_original": Redactor().addresses(f"{written} {notice.currency or ''}".strip()) if written else None,
        "is_ceiling": bool(money and is_ceiling(money.usd, written, notice.notice_type or "", f"{title}. {text}", day)),
    }


def _other_facts(notice: RawNotice, vendor: str | None) -> str:
    """A winner or a product code describes a purchase too."""
    return f"awarded to {vendor}" if vendor else f"code {notice.codes[0].rpartition(':')[2]}" if notice.codes else ""


def _setting(notice: RawNotice, source: Source, url: str | None) -> Setting:
    level, country = notice.level or source.level, country_code(notice.country or source.country)
    state = state_code(notice.state)
    if level != "federal":
        host = _STATE_HOST.search(urlsplit(url).hostname or "") if url else None
        # va.gov is the Department of Veterans Affairs.
        state = state or state_code(source.state) or (state_code(host[1]) if host and host[0] != ".va.gov" else None)
    at_home = country in (None, "US")
    return Setting(source.slug, source.buyer, level, state if at_home else None, "US" if state and at_home else country)
