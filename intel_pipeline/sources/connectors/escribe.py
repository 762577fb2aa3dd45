"""eScribe's meeting calendar and HTML agendas."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlencode

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.text import to_line, to_plain_text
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
            text = to_plain_text(_own(item, TEXT_PARTS))
            is_heading = number and next_number.startswith(f"{number}.") and not text
            if not is_heading:
                item_id = next(found[1] for name in item["class"] if (found := ITEM_CLASS.match(name)))
                yield {
                    "id": f"{meeting['id']}-{item_id}",  # Item ids are not known to be unique across meetings.
                    "title": to_line(_own(item, ".AgendaItemTitle")),
                    "text": text,
                    "facts": {"item_number": number},
                    "meeting": meeting,
                }

    def _page_request(self, event: Row, view: str) -> Request:
        url = f"{self.base_url}/Meeting.aspx?{urlencode({'Id': event.get('ID'), 'Agenda': view, 'lang': 'English'})}"
        meeting = {"id": event.get("ID"), "body": event.get("MeetingName"), "starts_at": event.get("StartDate")}
        return Request(url, detail=True, context={"meeting": meeting | {"url": url, "minutes": view != "Agenda"}})


def _own(item: Tag, selector: str) -> str:
    """An item's parts, without those of the items inside it."""
    parts = (part for part in item.select(selector) if part.find_parent(class_=ITEM_CLASS) is item)
    return "".join(map(str, parts))
