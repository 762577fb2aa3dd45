"""eScribe's meeting calendar and HTML agendas."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.procedure import buys_something
from intel_pipeline.extraction.text import to_line, to_plain_text
from intel_pipeline.extraction.withdrawal import without_struck
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import (
    MeetingConnector,
    agenda_is_due,
    listed,
    minutes_are_due,
    range_with_minutes,
)
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

ITEM_CLASS = re.compile(r"^AgendaItem(\d+)$")
TEXT_PARTS = ".AgendaItemDescription, .MotionText, .AgendaItemMinutes"


class Escribe(MeetingConnector):
    """Agenda items and minutes from a city's eScribe site."""

    name = "escribe"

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
        if meeting is None:
            listed(reply, "d")
            return
        items = BeautifulSoup(reply.content(), "lxml").find_all(class_=ITEM_CLASS)
        if not items:
            raise WrongShape("expected a page of agenda items")
        numbers = [to_line(_own(item, ".AgendaItemCounter")).rstrip(".") for item in items]
        for item, number, next_number in zip(items, numbers, [*numbers[1:], ""], strict=True):
            title, text = _own(item, ".AgendaItemTitle"), to_plain_text(without_struck(_own(item, TEXT_PARTS)))
            has_parts = (number and next_number.startswith(f"{number}.")) or item.find(class_=ITEM_CLASS)
            item_id = next(found[1] for name in item["class"] if (found := ITEM_CLASS.match(name)))
            links = [urljoin(reply.url, str(link["href"])) for link in _parts(item, ".AgendaItemAttachment a[href]")]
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
        return map(self._meeting, listed(reply, "d"))

    def _meeting(self, event: Row) -> Row:
        name, starts_at = event.get("MeetingName"), event.get("StartDate")
        files = (link.get("Title") for link in event.get("MeetingDocumentLink") or [])
        is_off = self.is_off(starts_at, None, name, event.get("Description"), event.get("Location"), *files)
        return {"id": event.get("ID"), "body": name, "starts_at": starts_at, "off": is_off}

    def _page_request(self, event: Row, view: str) -> Request:
        url = f"{self.base_url}/Meeting.aspx?{urlencode({'Id': event.get('ID'), 'Agenda': view, 'lang': 'English'})}"
        meeting = self._meeting(event) | {"url": url, "minutes": view != "Agenda"}
        return Request(url, detail=True, context={"meeting": meeting})


def _parts(item: Tag, selector: str) -> list[Tag]:
    """An item's parts, without those of the items inside it."""
    return [part for part in item.select(selector) if part.find_parent(class_=ITEM_CLASS) is item]


def _own(item: Tag, selector: str) -> str:
    return "".join(map(str, _parts(item, selector)))
