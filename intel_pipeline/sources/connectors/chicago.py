"""The Chicago City Clerk's eLMS API."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, urlsplit

from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import MeetingConnector, listed, meeting_range, pdf_in, pdf_item_rows
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape
from intel_pipeline.text.words import WORD

MEETING_PAGE = "https://chicityclerkelms.chicago.gov/Meeting/?meetingId="
MATTER_PAGE = "https://chicityclerkelms.chicago.gov/Matter/?matterId="
RECORD_NUMBER = re.compile(r"\b[A-Z][A-Za-z]{0,2}20\d\d-\d{4,7}\b")


class Chicago(OffsetPaged, MeetingConnector):
    """Agenda items from the Chicago City Clerk's API, or from a meeting's PDF where it lists none."""

    name = "chicago"
    option_names = ()
    page_field, size_field = "skip", "top"
    default_timezone = "America/Chicago"
    page_size = 500

    @property
    def base_url(self) -> str:
        """The path has been renamed before, so one in the source's URL is kept."""
        return super().base_url + ("" if urlsplit(super().base_url).path else "/meeting-agenda")

    def first_requests(self, window: Window) -> Iterable[Request]:
        if window.keyword:
            return [self._search(window, window.keyword)]
        start, end = (f"{instant:%Y-%m-%dT%H:%M:%SZ}" for instant in meeting_range(window))
        params = {"filter": f"date ge {start} and date lt {end}", "sort": "date asc", "top": self.page_size, "skip": 0}
        return [Request(self.base_url, params=params)]

    def searches_history(self) -> bool:
        return True

    def _search(self, window: Window, keyword: str) -> Request:
        start, end = (f"{instant:%Y-%m-%dT%H:%M:%SZ}" for instant in (window.start, window.end))
        params: dict[str, Any] = {
            "search": '"{}"'.format(" ".join(WORD.findall(keyword))),  # A phrase, with none of the search's operators.
            "filter": f"introductionDate ge {start} and introductionDate lt {end}",
            "sort": "introductionDate desc",
        }
        params |= {"top": self.page_size, "skip": 0}
        return Request(f"{self.base_url.rpartition('/')[0]}/matter", params=params)

    def listed(self, reply: Reply) -> list[Row]:
        return listed(reply, "data")

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if "meeting" in reply.request.context and not reply.request.context.get("is_file"):
            yield from _file_requests(reply)
        yield from super().next_requests(window, reply)

    def further_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        for meeting in () if window.keyword else self.calendar(reply):
            if not meeting["off"]:
                yield Request(f"{self.base_url}/{meeting['id']}", detail=True, context={"meeting": meeting})

    def has_more(self, window: Window, reply: Reply) -> bool:
        total, read = (reply.json().get("meta") or {}).get("count"), self.next_place(reply)
        if not isinstance(total, int):
            return super().has_more(window, reply)
        if read < total and not self.listed(reply):
            raise WrongShape(f"the API counts {total} records and sent {read}")
        return read < total

    def rows(self, reply: Reply) -> Iterator[Row]:
        meeting = reply.request.context.get("meeting")
        if meeting is None:
            records = listed(reply, "data")
            yield from map(_matter_row, records if "search" in reply.request.params else ())
            return
        if reply.request.context.get("is_file"):
            yield from map(_with_record_number, pdf_item_rows(pdf_in(reply), meeting))
            return
        meeting = _with_posting(reply)
        for item in _items(reply):
            facts = {"matter_file": item.get("recordNumber"), "matter_type": item.get("matterType")}
            yield {
                "id": item.get("matterId"),  # A matter is one notice, at however many meetings.
                "title": item.get("matterTitle") or item.get("comment"),
                "text": item.get("agendaItemDescription"),
                "is_heading": not item.get("matterId"),  # A comment line.
                "facts": facts | {"outcome": item.get("actionName")},
                "meeting": meeting,
            }

    def calendar(self, reply: Reply) -> Iterator[Row]:
        for event in listed(reply, "data"):
            meeting_id = quote(str(event.get("meetingId")), safe="")
            yield {
                "id": meeting_id,
                "body": event.get("body"),
                "starts_at": event.get("date"),
                "url": MEETING_PAGE + meeting_id,
                "off": self.is_off(event.get("date"), event.get("status"), event.get("comment")),
            }


def _matter_row(matter: Row) -> Row:
    """It is a notice apart from the matter's agenda item, so that it never takes that one's place."""
    link = MATTER_PAGE + quote(str(matter.get("matterId")), safe="")
    facts = {"matter_file": matter.get("recordNumber"), "matter_type": matter.get("type"), "is_matter_record": True}
    return {
        **({"id": f"matter-{matter['matterId']}"} if matter.get("matterId") else {}),
        "title": matter.get("title"),
        "facts": facts | {"outcome": matter.get("subStatus")},
        "meeting": {"body": matter.get("controllingBody"), "posted_at": matter.get("introductionDate"), "url": link},
    }


def _items(reply: Reply) -> list[Row]:
    detail = reply.json()
    if not isinstance(detail, dict) or not {"agenda", "meetingId"} & set(detail):
        raise WrongShape("expected a meeting with its agenda")
    return [item for group in (detail.get("agenda") or {}).get("groups") or [] for item in group.get("items") or []]


def _with_posting(reply: Reply) -> Row:
    stamps = [
        step.get("timestamp") for step in reply.json().get("timeline") or [] if step.get("eventName") == "PostedOn"
    ]
    return {**reply.request.context["meeting"], "posted_at": min(filter(None, stamps), default=None)}


def _file_requests(reply: Reply) -> list[Request]:
    """Most committees list no matters and attach their agenda. Of several, the last is the revised one."""
    if any(item.get("matterId") for item in _items(reply)):
        return []
    paths = [file["path"] for file in reply.json().get("files") or [] if file.get("attachmentType") == "Agenda"]
    return [
        Request(path, detail=True, context={"meeting": _with_posting(reply), "is_file": True}) for path in paths[-1:]
    ]


def _with_record_number(row: Row) -> Row:
    numbers = set(RECORD_NUMBER.findall(f"{row.get('title')} {row.get('text')}"))
    return row | {"facts": row["facts"] | {"matter_file": numbers.pop()}} if len(numbers) == 1 else row
