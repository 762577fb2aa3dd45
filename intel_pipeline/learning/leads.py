"""Places that might be worth collecting: from links and buyers in signals, the catalogue, and the language model."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import urlsplit

from pydantic import BaseModel
from sqlalchemy import Connection, Engine, func, select

from intel_pipeline import clock
from intel_pipeline.extraction.text import web_url
from intel_pipeline.governments.resolve import resolve_owner
from intel_pipeline.llm.gateway import ask
from intel_pipeline.records import Source
from intel_pipeline.sources.catalogue import further_sources
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.sources import sources
from intel_pipeline.store.views import current_signals

RECENT = timedelta(days=30)
BUYERS_ASKED_ABOUT = 5
_LINK = re.compile(r"https?://[^\s<>\"')\]]{4,300}")
# A connector, the links that show its platform, and the source's address.
_PLATFORMS = [
    ("legistar", r"https?://webapi\.legistar\.com/v1/([\w-]+).*", r"https://webapi.legistar.com/v1/\1"),
    ("legistar", r"https?://(?!www\.)([\w-]+)\.legistar\.com\b.*", r"https://webapi.legistar.com/v1/\1"),
    ("civicclerk", r"https?://([\w-]+)\.(?:portal|api)\.civicclerk\.com\b.*", r"https://\1.api.civicclerk.com"),
    ("escribe", r"(https?://[\w-]+\.escribemeetings\.com)\b.*", r"\1"),
    ("agendacenter", r"(https?://[^/]+/AgendaCenter)\b.*", r"\1"),
    ("socrata", r"(https?://[^/]+/resource/\w{4}-\w{4})\b.*", r"\1.json"),
    ("rss", r"(https?://[^?#]+(?:/feed/?|/rss/?|\.rss|(?:rss|feed)\.xml))", r"\1"),
    (
        "listing",
        r"(https?://[^/]+/(?:[\w-]+/){0,3}[\w-]*(?:bids|rfps?|solicitations|tenders|opportunities|procurement|purchasing)"
        r"(?:\.\w{3,4})?)(?:[/?#].*)?",
        r"\1",
    ),
]
_INSTRUCTIONS = "For each government that you are sure of, give the address of its public page of open bids."


@dataclass(frozen=True)
class Lead:
    source: Source
    why: str
    found_on: str = ""  # The address of the source whose text held the link.


class _Page(BaseModel):
    government: str
    url: str


class _Pages(BaseModel):
    pages: list[_Page]


def find_leads(db: Engine, known: list[Source]) -> Iterator[Lead]:
    """Best first. The language model is asked only if the others do not fill the week."""
    with db.connect() as conn:
        linked, buyers = _from_signals(conn)
    yield from linked
    further = [(source, buyers[_buyer_name(source)]) for source in further_sources(settings_of(db))]
    for source, seen in sorted(further, key=lambda pair: -pair[1]):
        yield Lead(source, f"its government appears in {seen} recent signals" if seen else "it is in the catalogue")
    covered = {_buyer_name(source) for source in known}
    uncovered = [name for name, _ in buyers.most_common() if name not in covered][:BUYERS_ASKED_ABOUT]
    answer = ask(db, _Pages, _INSTRUCTIONS, {"governments": uncovered}, module="learning") if uncovered else None
    for page in answer.pages if answer else ():
        if page.government in uncovered and (url := web_url(page.url)):
            source = source_at(url) or Source(_slug(url), "listing", url)
            yield Lead(replace(source, buyer=page.government), f"the language model names it for {page.government}")


def source_at(link: str) -> Source | None:
    for connector, pattern, address in _PLATFORMS:
        if match := re.fullmatch(pattern, link.rstrip(".,;"), re.IGNORECASE):
            url = match.expand(address)
            return Source(_slug(url), connector, url, side=connector_classes()[connector].side)
    return None


def _from_signals(conn: Connection) -> tuple[list[Lead], Counter[str]]:
    signal = current_signals()
    query = select(
        func.concat_ws(" ", signal.c.url, signal.c.text).label("words"),
        *signal.c["buyer_name", "state", "level"],
        sources.c.url,
    )
    query = query.join(sources, sources.c.slug == signal.c.source).where(signal.c.relevant, signal.c.side != "internal")
    leads: dict[str, Lead] = {}
    seen, buyers = Counter[str](), Counter[str]()
    for row in conn.execute(query.where(signal.c.observed_at > clock.now() - RECENT).order_by(signal.c.id)):
        is_local = row.level in ("city", "county", "district")
        buyers[row.buyer_name] += is_local
        for source in {
            one.url: one for one in map(source_at, _LINK.findall(row.words)) if one and web_url(one.url)
        }.values():
            if urlsplit(source.url).netloc != urlsplit(row.url).netloc or not row.url.startswith(source.url):
                owner = {"buyer": row.buyer_name, "state": row.state} if is_local else {}
                leads.setdefault(source.url, Lead(replace(source, **owner), "", row.url))
                seen[source.url] += 1
    return [
        replace(leads[url], why=f"relevant signals that link to it: {count}") for url, count in seen.most_common()
    ], +buyers


def _buyer_name(source: Source) -> str:
    buyer = resolve_owner(source)
    return buyer.name if buyer else ""


def _slug(url: str) -> str:
    words = re.findall(r"[a-z0-9]+", url.lower())
    return "-".join(word for word in words if word not in ("http", "https", "www", "webapi", "v1", "com", "json"))[:80]
