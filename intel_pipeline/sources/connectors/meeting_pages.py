"""What the platforms share that list meetings on one web page, and give each meeting's items on another."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, urljoin, urlsplit

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.dates import parse_clock, parse_instant
from intel_pipeline.extraction.fit import ENOUGH_TO_JUDGE
from intel_pipeline.extraction.pdf import is_pdf
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.fallback import FixedMeetings
from intel_pipeline.sources.connectors.meetings import (
    Agenda,
    agenda_is_due,
    pdf_in,
    pdf_item_rows,
    range_with_minutes,
)
from intel_pipeline.sources.connectors.webforms import form_address
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape


@dataclass(frozen=True)
class Page:
    html: BeautifulSoup
    url: str  # Empty for a saved page that names no host.

    def address(self, href: object) -> str | None:
        url = urljoin(self.url, str(href).strip()) if href else ""
        return url if url.startswith(("http://", "https://")) else None

    def links(self, part: Tag | None, pattern: str) -> list[str]:
        found = (self.address(link["href"]) for link in part.select("a[href]")) if part else ()
        return list(dict.fromkeys(url for url in found if url and re.search(pattern, url, re.IGNORECASE)))

    def link(self, part: Tag | None, pattern: str) -> str | None:
        return next(iter(self.links(part, pattern)), None)


class MeetingPages(FixedMeetings):
    """A listed meeting may also have `page` and `pdf`, the addresses of its agenda. The PDF is the second choice."""

    tried_on_recorded_replies = True

    @abstractmethod
    def meetings(self, page: Page) -> list[Row] | None:
        """None if the page is no list of meetings."""

    @abstractmethod
    def stated_meeting(self, page: Page) -> Row | None:
        """What a meeting's own page says of it. None if it is no such page."""

    @abstractmethod
    def items(self, page: Page, meeting: Row) -> Iterable[Row]:
        """The rows on a meeting's own page, without their `meeting`."""

    def further_lists(self, window: Window, page: Page, request: Request) -> Iterable[Request]:
        return ()

    def is_whole(self, page: Page) -> bool:
        """Whether a meeting's page holds all its items."""
        return True

    def page(self, reply: Reply) -> Page:
        html = _parsed(reply.content())
        return Page(html, reply.url or urljoin(f"{self.base_url}/", form_address(html)))

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if "meeting" in reply.request.context:
            if not _is_document(reply) and not self._meeting_on(reply).get("off") and not any(self.rows(reply)):
                yield from self.instead_of(reply.request)
            return
        start, end = range_with_minutes(window)
        for meeting in self.calendar(reply):
            starts_at = self.local(meeting["starts_at"])
            if starts_at and start <= starts_at <= end and not meeting["off"]:
                yield from self.meeting_requests(window, meeting)
        yield from self.further_lists(window, self.page(reply), reply.request)

    def meeting_requests(self, window: Window, meeting: Row) -> Iterator[Request]:
        url = meeting.get("page") or meeting.get("pdf")
        if url and agenda_is_due(window, self.local(meeting["starts_at"])):
            yield Request(url, detail=True, context={"meeting": meeting | {"url": url}})

    def instead_of(self, request: Request) -> list[Request]:
        """The PDF of an agenda whose page is barred, or gives no items."""
        meeting = request.context["meeting"]
        if not meeting.get("pdf") or request.url == meeting["pdf"]:
            return []
        return [Request(meeting["pdf"], detail=True, context={"meeting": meeting | {"url": meeting["pdf"]}})]

    def reaches_back(self, window: Window, page: Page) -> bool:
        """Whether a list that runs from new to old has passed the window, so that later pages are of no use."""
        starts = [start for one in self.meetings(page) or [] if (start := self.local(one["starts_at"]))]
        days = [start.date() for start in starts]
        return bool(days) and days == sorted(days, reverse=True) and starts[-1] < range_with_minutes(window)[0]

    def own_list(self, reply: Reply) -> list[Row]:
        page = self.page(reply)
        meetings = self.meetings(page)
        if meetings is None or (not meetings and self._links_to_meetings(page)):
            raise WrongShape("expected a list of meetings")
        return meetings

    def _links_to_meetings(self, page: Page) -> bool:
        """Then a list that seems empty has changed its markup."""
        return bool(self.id_in_link and len(set(self.id_in_link.findall(str(page.html)))) >= ENOUGH_TO_JUDGE)

    def calendar(self, reply: Reply) -> list[Row]:
        if reply.url and "meeting" not in reply.request.context:
            return self.read_list(reply)
        return self.meetings(self.page(reply)) or []

    def rows(self, reply: Reply) -> Iterable[Row]:
        known = reply.request.context.get("meeting")
        if known and (_is_document(reply) or reply.request.url == known.get("pdf")):
            return pdf_item_rows(pdf_in(reply), known)
        page = self.page(reply)
        if not known and reply.url:
            self.read_list(reply)  # Raises WrongShape if it is no list of meetings.
            return ()
        if not known and (meetings := self.meetings(page)) is not None:
            return saved_list_rows(meetings)
        meeting = self._meeting_on(reply)
        return [row | {"meeting": meeting} for row in self.items(page, meeting)]

    def agendas(self, reply: Reply) -> Iterator[Agenda]:
        if _is_document(reply):
            yield from super().agendas(reply)
        elif "meeting" not in reply.request.context and (meetings := self.meetings(self.page(reply))) is not None:
            yield from (Agenda(str(one["id"]), is_off=True) for one in meetings if one["off"])
        elif self.stated_meeting(self.page(reply)) is not None:
            meeting = self._meeting_on(reply)
            item_ids = frozenset(row["id"] for row in self.rows(reply))
            if meeting.get("off") or (item_ids and self.is_whole(self.page(reply))):
                yield Agenda(str(meeting["id"]), item_ids, bool(meeting.get("off")))

    def _meeting_on(self, reply: Reply) -> Row:
        stated = self.stated_meeting(self.page(reply))
        if stated is None:
            raise WrongShape("expected a meeting's page")
        known = reply.request.context.get("meeting", {})
        meeting: Row = stated | {name: value for name, value in known.items() if value}
        return meeting


def saved_list_rows(meetings: Iterable[Row]) -> Iterator[Row]:
    """An imported list accounts for every meeting, though no request can follow."""
    for one in meetings:
        reason = "a meeting that is called off" if one["off"] else "a meeting without its items: import its agenda"
        yield {"unread": reason, **one}


def start_of(day: str, typed_time: str = "") -> str | None:
    """The day, with the time where a clerk typed one."""
    start, clock = parse_instant(day), parse_clock(typed_time)
    if start is None:
        return None
    return f"{start:%Y-%m-%d}T{clock}" if clock else f"{start:%Y-%m-%d}"


def parameter(url: object, name: str) -> str | None:
    """A parameter of an address, whatever its letter case."""
    return next((value.strip() for key, value in parse_qsl(urlsplit(str(url)).query) if key.lower() == name), None)


def id_by_title(meeting: Row, title: str, seen: Counter[str]) -> str:
    """For an item with no id. An amended agenda numbers its items anew."""
    seen[title.casefold()] += 1
    return f"{meeting['id']}-{digest(title.casefold(), seen[title.casefold()])[:10]}"


def _is_document(reply: Reply) -> bool:
    return is_pdf(reply.stream().read(1024))


@lru_cache(maxsize=4)
def _parsed(content: bytes) -> BeautifulSoup:
    """A reply is read for its rows, its agenda and its links."""
    return BeautifulSoup(content, "lxml")
