"""A short walk of a government's website, along the links that speak of agendas or bids."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import unescape
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from sqlalchemy import Engine

from intel_pipeline.errors import UserError
from intel_pipeline.extraction import moved
from intel_pipeline.extraction.markup import HtmlPage, parse_page, text_of
from intel_pipeline.extraction.rules import decode_page
from intel_pipeline.extraction.text import to_line
from intel_pipeline.following.platforms import Role, Tenant, host_of, page_key, tenant_at, tenant_shown_by
from intel_pipeline.records import Source
from intel_pipeline.sources.client import FetchError, PoliteClient, Stopped
from intel_pipeline.sources.connectors.agendacenter import AgendaCenter
from intel_pipeline.sources.fetching.addresses import site_of
from intel_pipeline.sources.messages import Request
from intel_pipeline.store.database import settings_of

MOST_PAGES = 12
DEEPEST = 3
SUBJECTS: dict[Role, re.Pattern[str]] = {"agendas": moved.SUBJECTS["agendas"], "bids": moved.SUBJECTS["bids"]}
_ON_THE_WAY = re.compile(
    r"(?i)\b(?:council|clerk|board|commissioners|supervisors|government|business|finance|departments|vendors?)\b"
)
_PAST = re.compile(r"(?i)\b(?:archived?s?|closed|past|awarded|results|tabulations?)\b")
_FILE = re.compile(r"(?i)\.(?:pdf|docx?|xlsx?|zip|jpe?g|png|mp[34]|ics)$|/DocumentCenter/View/")
_TITLE = re.compile(r"(?i)<title[^<>]*>([^<]*)")
_FRAME = re.compile(r"""(?i)<iframe[^<>]*?\ssrc=["']([^"'<>]+)""")
_CIVICPLUS = re.compile(r"(?i)civicplus\.com/referral|CivicEngage")


@dataclass(frozen=True)
class Visited:
    url: str
    markup: str
    page: HtmlPage
    label: str = ""  # The words of the link that led here.

    @property
    def title(self) -> str:
        found = _TITLE.search(self.markup)
        return to_line(unescape(found[1]))[:200] if found else ""

    def links(self) -> Iterator[tuple[str, str]]:
        """Each address with its words. A framed page goes by the words of the link to its frame."""
        found = [(self.page.link_of(anchor), text_of(anchor)) for anchor in self.page.root.iter("a")]
        for address in _FRAME.findall(self.markup):
            with suppress(ValueError):
                found.append((urljoin(self.url, unescape(address)), self.label))
        return ((urldefrag(url).url, words[:200]) for url, words in found if url and site_of(url))

    def is_about(self, role: Role) -> bool:
        return bool(SUBJECTS[role].search(f"{_words(self.url, self.label)} {self.title}"))

    @property
    def is_of_the_past(self) -> bool:
        return bool(_PAST.search(_words(self.url, self.label)))


@dataclass
class Website:
    domains: set[str]
    pages: list[Visited]  # The first is the home page.
    tenants: dict[tuple[str, str], Tenant] = field(default_factory=dict)
    guessed: list[Tenant] = field(default_factory=list)  # Usual on such a site, though no link shows them.
    unread: dict[str, tuple[Role | None, str]] = field(default_factory=dict)  # Each page's subject and fault.


def is_under(url: str, domains: set[str]) -> bool:
    return any(f".{host_of(url)}".endswith(f".{domain}") for domain in domains)


def read(db: Engine, url: str) -> Visited:
    with PoliteClient(db, Source("", "listing", url), patient=False) as client:
        return _visit(client, url, "")


def walk(db: Engine, home: Visited, domains: set[str], silent: Sequence[str] = ()) -> Website:
    """The likeliest links first. Links on other sites are not followed, and `silent` hosts are not asked."""
    site = Website(domains | {host_of(home.url)}, [home])
    source = Source("", "listing", home.url)
    if _CIVICPLUS.search(home.markup):  # Scripts draw its menus.
        site.guessed = [one for path in ("/AgendaCenter", "/Bids.aspx") if (one := tenant_at(urljoin(home.url, path)))]
        if settings_of(db).host_delay_seconds:
            source = replace(source, config={"delay_seconds": AgendaCenter.delay_seconds})
    seen, waiting = {page_key(home.url)}, list[tuple[int, int, int, str, str]]()
    turns = Counter[tuple[Role | None, int, int]]()

    def take(visited: Visited, depth: int) -> None:
        if tenant := tenant_at(visited.url) or tenant_shown_by(visited.markup, visited.url):
            site.tenants.setdefault(tenant.key, tenant)
        for url, label in visited.links() if is_under(visited.url, site.domains) else ():
            if tenant := tenant_at(url):
                site.tenants.setdefault(tenant.key, tenant)
                continue
            promise = _promise(url, label, is_under(url, site.domains)) if depth < DEEPEST else 0
            if promise and page_key(url) not in seen and host_of(url) not in silent:
                seen.add(page_key(url))
                # The subjects take turns, so that a long menu of meetings leaves room for bids.
                turns[kind := (_subject(url, label), promise, depth)] += 1
                heapq.heappush(waiting, (turns[kind] - 3 * promise, depth + 1, len(seen), url, label))

    take(home, 0)
    with PoliteClient(db, source, patient=False) as client:
        for _ in range(MOST_PAGES - 1):
            if not waiting:
                break
            _, depth, _, url, label = heapq.heappop(waiting)
            try:
                site.pages.append(_visit(client, url, label))
            except Stopped:
                raise
            except FetchError as error:
                site.unread[url] = _subject(url, label), str(error)
                continue
            take(site.pages[-1], depth)
    return site


def _visit(client: PoliteClient, url: str, label: str) -> Visited:
    reply = client.fetch(Request(url))
    with reply.body:
        if "html" not in reply.content_type:
            raise FetchError("it is no web page")
        markup = decode_page(reply.content(), reply.content_type)
    try:
        return Visited(reply.url or url, markup, parse_page(markup, reply.url or url), label)
    except UserError as error:
        raise FetchError(str(error)) from None


def _words(url: str, label: str) -> str:
    return f"{label} {unquote(urlsplit(url).path).replace('_', ' ')}"


def _subject(url: str, label: str) -> Role | None:
    return next((role for role, words in SUBJECTS.items() if words.search(_words(url, label))), None)


def _promise(url: str, label: str, is_own: bool) -> int:
    """0 for a link that is not worth a request. A menu's labels are short, and a headline's are not."""
    if _FILE.search(urlsplit(url).path):
        return 0
    is_short = len(label.split()) <= 6
    if is_short and _subject("", label):
        return 3 - bool(_PAST.search(label)) - (not is_own)
    if not is_own:
        return 0
    return 2 if _subject(url, label) else int(is_short and bool(_ON_THE_WAY.search(label)))
