"""Municode Meetings: a tenant's own site or a published list, and their agendas as HTML or PDF."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, urljoin, urlsplit

from bs4 import Tag

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.text import to_plain_text
from intel_pipeline.extraction.withdrawal import without_struck
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meeting_pages import MeetingPages, Page, id_by_title, parameter, start_of
from intel_pipeline.sources.connectors.meetings import minutes_are_due
from intel_pipeline.sources.connectors.webforms import words
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Request, Window

LISTS = "table.views-table, table.div-table"
MEETING_ID = re.compile(r"(?i)(?:MEET-\w+-|[?&]me=)([0-9a-f]{32})")
DAY_IN_NAME = re.compile(r"[A-Z][a-z]{2,8}\.? \d\d?, \d{4}")
OPENING_CHARACTERS = 1500


class Municode(MeetingPages):
    """Agenda items and minutes from a city's Municode Meetings site, or its list on meetings.municode.com."""

    name = "municode"
    option_names = ()
    id_in_link = MEETING_ID
    delay_seconds = 15  # As its robots.txt is reported to ask: docs/site-rules.md.

    def first_requests(self, window: Window) -> Iterable[Request]:
        is_published_list = "/publishpage" in urlsplit(self.source.url).path.lower()
        return [Request(self.source.url if is_published_list else urljoin(self.source.url, "/meetings3"))]

    def further_lists(self, window: Window, page: Page, request: Request) -> Iterator[Request]:
        link = page.html.select_one(".pager-next a[href], .pager__item--next a[href], .pagination .next a[href]")
        if link and not self.reaches_back(window, page) and (url := page.address(link["href"])):
            yield Request(url)

    def meeting_requests(self, window: Window, meeting: Row) -> Iterator[Request]:
        yield from super().meeting_requests(window, meeting)
        # Beside an HTML agenda's items, the minutes' own would count each of them twice.
        url = None if meeting["page"] else meeting.get("minutes_pdf")
        if url and minutes_are_due(window, self.local(meeting["starts_at"])):
            yield Request(url, detail=True, context={"meeting": meeting | {"url": url, "pdf": url, "minutes": True}})

    def meetings(self, page: Page) -> list[Row] | None:
        tables = page.html.select(LISTS)
        if not tables:
            return [] if page.html.select_one("select[name=field_microsite_tid_selective], .view-empty") else None
        meetings = []
        for table in tables:
            headers = [words(header).casefold() for header in table.select("thead th")]
            for row in table.select("tr:has(> td)"):
                meetings.append(self._listed(page, row, dict(zip(headers, row.select("td"), strict=False))))
        return meetings

    def _listed(self, page: Page, row: Tag, cells: dict[str, Tag]) -> Row:
        name = words(cells.get("meeting") or row.select_one(".views-field-title"))
        when = words(row.select_one(".date-display-single") or cells.get("date"))
        links = page.links(row, "")
        # A published list may have no column of dates. Its files' names have one.
        day = next((found.day for text in (when, name, *map(unquote, links)) for found in find_dates(text)), None)
        starts_at = start_of(str(day), words(cells.get("time")) or when)
        agendas = [url for header, cell in cells.items() if "minutes" not in header for url in page.links(cell, "")]
        own_id = next((found[1] for url in [*agendas, *links] if (found := MEETING_ID.search(url))), None)
        pages = [url for url in agendas if "adahtmldocument" in url.lower()]
        return {
            "id": own_id or digest(name, starts_at)[:12],
            "body": DAY_IN_NAME.sub("", name).strip(" ,-–"),
            "starts_at": starts_at,
            # The packet's page is the agenda's with the attachments.
            "page": max(pages, key=lambda url: "ip=true" in url.lower(), default=None),
            "pdf": _pdf(page, cells.get("agenda")) or _pdf(page, cells.get("packet") or cells.get("agenda packet")),
            "minutes_pdf": _pdf(page, cells.get("minutes")),
            "off": self.is_off(starts_at, None, name, words(cells.get("venue")), words(cells.get("agenda"))),
        }

    def stated_meeting(self, page: Page) -> Row | None:
        if not page.html.select_one(".agenda-section") and "adahtmldocument" not in page.url.lower():
            return None
        opening = words(page.html.body)[:OPENING_CHARACTERS]
        day = next((found.day for found in find_dates(opening)), None)
        return {"id": parameter(page.url, "me") or digest(opening[:200])[:12], "starts_at": day and str(day)}

    def items(self, page: Page, meeting: Row) -> Iterator[Row]:
        seen: Counter[str] = Counter()
        for entry in page.html.select("ul.agenda-items > li"):
            number = words(entry.find("num"))
            paragraphs = [part for part in entry.select("p") if words(part) not in ("", number)] or [entry]
            title = re.sub(r"(?s)<num\b.*?</num>", "", str(paragraphs[0]))
            after = entry.find_next_sibling()
            files = after if after and after.name == "ul" else entry.select_one(".agenda_item_attachments")
            yield {
                "id": id_by_title(meeting, words(paragraphs[0]).removeprefix(number).strip(), seen),
                "title": title,
                "text": to_plain_text(without_struck("".join(map(str, paragraphs[1:])))),
                "facts": {"item_number": number.rstrip("."), "attachments": page.links(files, "")},
            }

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        is_list = b"mccmeetings" in head and re.search(rb'<table class="(?:views|div)-table', head)
        return bool(is_list or (b'class="agenda-section"' in head and b'class="agenda-items"' in head))


def _pdf(page: Page, cell: Tag | None) -> str | None:
    """A published list wraps the file's address in one that names the download."""
    url = page.link(cell, r"\.pdf\b")
    return url and (page.address(parameter(url, "u")) or url)
