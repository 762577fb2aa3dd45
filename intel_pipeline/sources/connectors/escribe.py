"""eScribe's meeting calendar and HTML agendas."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.procedure import buys_something
from intel_pipeline.extraction.text import to_line, to_plain_text
from intel_pipeline.extraction.withdrawal import without_struck
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meeting_pages import Page, parameter, saved_list_rows
from intel_pipeline.sources.connectors.meetings import (
    MeetingConnector,
    agenda_is_due,
    listed,
    minutes_are_due,
    pdf_in,
    pdf_item_rows,
    range_with_minutes,
)
from intel_pipeline.sources.connectors.reading import is_json_with
from intel_pipeline.sources.connectors.webforms import form_address, posts_to, words
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

ITEM_CLASS = re.compile(r"^AgendaItem(\d+)$")
TEXT_PARTS = ".AgendaItemDescription, .MotionText, .AgendaItemMinutes"


class Escribe(MeetingConnector):
    """Agenda items and minutes from a city's eScribe site."""

    name = "escribe"
    option_names = ()
    tried_on_recorded_replies = True

    @property
    def base_url(self) -> str:
        return re.sub(r"(?i)/*(?:/\w+\.as[ph]x.*|[?#].*)?$", "", self.source.url)

    def first_requests(self, window: Window) -> Iterable[Request]:
        start, end = range_with_minutes(window)
        days = {"calendarStartDate": f"{start:%Y-%m-%d}", "calendarEndDate": f"{end:%Y-%m-%d}"}
        return [Request(f"{self.base_url}/MeetingsCalendarView.aspx/GetCalendarMeetings", "POST", json=days)]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        for event in [] if "meeting" in reply.request.context else listed(reply, "d"):
            if self._meeting(event)["off"]:
                continue
            starts_at = self.local(event.get("StartDate"))
            has_minutes = any(link.get("Type") == "PostMinutes" for link in event.get("MeetingDocumentLink") or [])
            if event.get("HasAgenda") and agenda_is_due(window, starts_at):
                yield self._page_request(event, "Agenda")
            if has_minutes and minutes_are_due(window, starts_at):
                yield self._page_request(event, "PostMinutes")

    def rows(self, reply: Reply) -> Iterator[Row]:
        meeting = reply.request.context.get("meeting")
        if meeting is None and not _is_saved_page(reply):
            meetings = list(self.calendar(reply))
            yield from () if reply.url else saved_list_rows(meetings)
        elif meeting and meeting.get("is_pdf"):
            yield from pdf_item_rows(pdf_in(reply), meeting)
        else:
            html = BeautifulSoup(reply.content(), "lxml")
            page = Page(html, reply.url or urljoin(self.source.url, form_address(html)))
            yield from self._item_rows(page, meeting or self._stated_meeting(page))

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        is_meeting = posts_to(head, "Meeting") and re.search(rb"(?i)Meeting\.aspx\?Id=[0-9a-f-]{36}", head)
        return bool(is_meeting) or is_json_with(head, "d", "MeetingName", "StartDate")

    def _stated_meeting(self, page: Page) -> Row:
        start = page.html.select_one(".AgendaMeetingTimeStart time[datetime]")
        starts_at, address = start and start["datetime"], form_address(page.html)
        name = words(page.html.title).rsplit(" - ", 1)[0]
        return {
            "id": parameter(address, "id"),
            "body": name,
            "starts_at": starts_at,
            "url": page.address(address),
            "minutes": parameter(address, "agenda") == "PostMinutes",
            "off": self.is_off(starts_at, None, name, words(page.html.select_one(".AgendaHeaderTitle"))),
        }

    def _item_rows(self, page: Page, meeting: Row) -> Iterator[Row]:
        items = page.html.find_all(class_=ITEM_CLASS)
        if not items:
            raise WrongShape("expected a page of agenda items")
        numbers = [_number(item) for item in items]
        for item, number, next_number in zip(items, numbers, [*numbers[1:], ""], strict=True):
            title, text = _own(item, ".AgendaItemTitle"), to_plain_text(without_struck(_own(item, TEXT_PARTS)))
            has_parts = (number and next_number.startswith(f"{number}.")) or item.find(class_=ITEM_CLASS)
            item_id = next(found[1] for name in item["class"] if (found := ITEM_CLASS.match(name)))
            links = filter(None, (page.address(link["href"]) for link in _parts(item, ".AgendaItemAttachment a[href]")))
            outcome = " ".join(to_line(str(part)) for part in _parts(item, ".MotionResult")[-1:])
            yield {
                "id": f"{meeting['id']}-{item_id}",  # Item ids are not known to be unique across meetings.
                "title": f"<s>{title}</s>" if "line-through" in str(item.get("style")) else title,
                "text": text,
                "is_heading": bool(has_parts and not text and not buys_something(to_line(title))),
                "facts": {"item_number": number, "outcome": outcome, "attachments": list(dict.fromkeys(links))},
                "meeting": meeting,
            }

    def calendar(self, reply: Reply) -> Iterable[Row]:
        return () if _is_saved_page(reply) else map(self._meeting, listed(reply, "d"))

    def _meeting(self, event: Row) -> Row:
        name, starts_at = event.get("MeetingName"), event.get("StartDate")
        files = (link.get("Title") for link in event.get("MeetingDocumentLink") or [])
        is_off = self.is_off(starts_at, None, name, event.get("Description"), event.get("Location"), *files)
        return {"id": event.get("ID"), "body": name, "starts_at": starts_at, "off": is_off}

    def _page_request(self, event: Row, view: str) -> Request:
        url = f"{self.base_url}/Meeting.aspx?{urlencode({'Id': event.get('ID'), 'Agenda': view, 'lang': 'English'})}"
        meeting = self._meeting(event) | {"url": url, "minutes": view != "Agenda"}
        files = [link for link in event.get("MeetingDocumentLink") or [] if link.get("Type") == view]
        if files and all(link.get("Format") == ".pdf" and link.get("Url") for link in files):  # It has no page.
            url = urljoin(f"{self.base_url}/", files[0]["Url"])
            meeting |= {"url": url, "is_pdf": True}
        return Request(url, detail=True, context={"meeting": meeting})


def _is_saved_page(reply: Reply) -> bool:
    return not reply.url and posts_to(reply.content(), "Meeting")


def _number(item: Tag) -> str:
    """Some tenants count an item in full, as "5.1", and others only within the item above, as "a"."""
    number = to_line(_own(item, ".AgendaItemCounter")).rstrip(".")
    containers = item.find_parents(class_="AgendaItemContainer", limit=2)
    above = containers[1].find(class_=ITEM_CLASS) if len(containers) == 2 else None
    start = _number(above) if above and above is not item and number and "." not in number else ""
    return f"{start}.{number}" if start and not (number.startswith(start) and number != start) else number


def _parts(item: Tag, selector: str) -> list[Tag]:
    """An item's parts, without those of the items inside it."""
    return [part for part in item.select(selector) if part.find_parent(class_=ITEM_CLASS) is item]


def _own(item: Tag, selector: str) -> str:
    return "".join(map(str, _parts(item, selector)))
