"""One raw notice to a record: cleaned and redacted."""

from datetime import UTC, datetime

from intel_pipeline.days import in_zone, is_far_ahead
from intel_pipeline.extraction.junk import is_bare_reference, is_junk_title
from intel_pipeline.extraction.text import html_tables, strip_chrome, to_line, to_plain_text, web_url
from intel_pipeline.facts.record import Record
from intel_pipeline.governments.lookup import NO_REGISTRY, Registry
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.awardees import without_address
from intel_pipeline.signals.buyer_facts import locate
from intel_pipeline.signals.known_names import KnownNames
from intel_pipeline.signals.redact import Redactor, redact_vendor
from intel_pipeline.signals.zones import zone_for
from intel_pipeline.sources.hashing import digest, map_strings
from intel_pipeline.store.erasure import Eraser

MAX_TITLE = 1000
MAX_TEXT = 100_000  # The rest of a longer description stays in the raw body.
_USABLE_WORDS = 3
_STAND_IN_WORDS = 16
_AS_GIVEN = "signal_type stage state country level currency codes language published_at deadline contract_end".split()


class Junk(Exception):
    """The record says nothing of what is wanted."""


def content_hash(notice: RawNotice, source: Source) -> str:
    """Of all that decides a version, so that unchanged content needs no cleaning. A new stamp alone is no change."""
    facts = notice.model_dump(exclude={"updated_at", "contacts", "id_traits", "revision"}, exclude_defaults=True)
    facts = {name: value.astimezone(UTC) if isinstance(value, datetime) else value for name, value in facts.items()}
    words = {name: " ".join(value.split()) for name, value in facts.items() if isinstance(value, str)}
    return digest(facts | words, source.buyer, source.state, source.country, source.level)[:32]


def clean(
    notice: RawNotice, source: Source, eraser: Eraser, known: KnownNames | None = None, registry: Registry = NO_REGISTRY
) -> Record:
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
    tables = html_tables(notice.text)
    record = Record(
        source,
        title,
        text,
        url=redactor.json(web_url(notice.url)),
        buyer=written_buyer,
        vendor=vendor,
        amount=notice.amount and Redactor().addresses(notice.amount),
        notice_type=to_line(notice.notice_type or "")[:MAX_TITLE] or None,
        solicitation_number=to_line(notice.solicitation_number or "")[:MAX_TITLE] or None,
        **{name: getattr(notice, name) for name in _AS_GIVEN},
    )
    record.extra = redactor.json(
        notice.extra | _dates_in_extra(notice, record, registry) | ({"tables": tables} if tables else {})
    )
    return record


def zone_of(record: Record, registry: Registry) -> str:
    buyer, place = locate(record, registry)
    return zone_for(record, buyer.timezone if buyer else None, place)


def with_buyers_dates(notice: RawNotice, source: Source, registry: Registry = NO_REGISTRY) -> RawNotice:
    """For a preview: the notice with its dates as they would be stored."""
    given = {name: getattr(notice, name) for name in _AS_GIVEN}
    zone = zone_of(Record(source, notice.title, url=web_url(notice.url), buyer=notice.buyer, **given), registry)
    dates = {name: in_zone(value, zone) for name, value in notice if isinstance(value, datetime)}
    is_slip = notice.published_at and is_far_ahead(notice.published_at)
    return notice.model_copy(update=dates | ({"published_at": None} if is_slip else {}))


def _dates_in_extra(notice: RawNotice, record: Record, registry: Registry) -> dict[str, str]:
    """A meeting's time gets its offset, and a publication date that cannot be true is shown beside the notice."""
    if not (published_at := notice.published_at):
        return {}
    shown = {
        "meeting_at": notice.extra.get("meeting_at") == published_at.isoformat(),
        "published_as_written": is_far_ahead(published_at),
    }
    names = [name for name, is_shown in shown.items() if is_shown]
    return {name: in_zone(published_at, zone_of(record, registry)).isoformat() for name in names}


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


def _other_facts(notice: RawNotice, vendor: str | None) -> str:
    """A winner or a product code describes a purchase too."""
    return f"awarded to {vendor}" if vendor else f"code {notice.codes[0].rpartition(':')[2]}" if notice.codes else ""
