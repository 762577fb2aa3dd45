"""CivicClerk's OData API."""

import re
from collections.abc import Iterable, Iterator

from intel_pipeline.extraction.agenda import leading_file_number
from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.procedure import buys_something
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meeting_pages import saved_list_rows
from intel_pipeline.sources.connectors.meetings import (
    MeetingConnector,
    agenda_is_due,
    listed,
    minutes_are_due,
    motion_outcome,
    pdf_in,
    pdf_item_rows,
    range_with_minutes,
)
from intel_pipeline.sources.connectors.reading import is_json_with
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape


class CivicClerk(MeetingConnector):
    """Agenda items from a city's CivicClerk API, or from its PDFs where it lists none."""

    name = "civicclerk"
    option_names = ()
    tried_on_recorded_replies = True

    @property
    def base_url(self) -> str:
        if tenant := re.match(r"(?i)https?://([\w-]+)\.(?:portal\.|api\.)?civicclerk\.com\b", self.source.url):
            return f"https://{tenant[1]}.api.civicclerk.com/v1"
        return re.sub(r"(?i)(/v1(/events)?)?$", "", super().base_url) + "/v1"

    def first_requests(self, window: Window) -> Iterable[Request]:
        start, end = (f"{instant:%Y-%m-%dT%H:%M:%SZ}" for instant in range_with_minutes(window))
        params = {"$filter": f"startDateTime gt {start} and startDateTime lt {end}", "$orderby": "startDateTime asc"}
        return [Request(f"{self.base_url}/Events", params=params)]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        context = reply.request.context
        if "meeting" not in context:
            for event in listed(reply, "value"):
                yield from self._event_requests(window, event)
            if link := reply.json().get("@odata.nextLink"):
                if link == reply.request.url:
                    raise WrongShape("the API sent the same page twice")
                yield Request(link)
        elif context.get("agenda_file") and not listed(reply, "items"):
            yield self._file_request(context["agenda_file"], context["meeting"])

    def rows(self, reply: Reply) -> Iterable[Row]:
        meeting = reply.request.context.get("meeting")
        if meeting is None and not reply.url and "items" in reply.json():  # A saved agenda names no meeting.
            meeting = {}
        if meeting is None:
            meetings = list(self.calendar(reply))
            return () if reply.url else saved_list_rows(meetings)
        if "GetMeetingFileStream" in reply.request.url:
            return pdf_item_rows(pdf_in(reply), meeting)
        return self._item_rows(listed(reply, "items"), meeting)

    def calendar(self, reply: Reply) -> Iterable[Row]:
        saved = {} if reply.url else reply.json()
        if "items" in saved:
            return ()
        return map(self._meeting, [saved] if "eventName" in saved else listed(reply, "value"))

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        is_events = is_json_with(head, "eventName", "startDateTime", "agendaId")
        return is_events or is_json_with(head, "items", "agendaObjectItemName")

    def _meeting(self, event: Row) -> Row:
        starts_at = str(event.get("startDateTime")).removesuffix("Z")  # Local, despite the Z.
        remarks = [event.get(field) for field in ("eventName", "agendaName", "eventNotice", "eventDescription")]
        if "Agenda" not in _files(event):  # Beside an agenda, a notice may be that of the move to this day.
            remarks.append(_files(event).get("Notice", {}).get("name"))
        portal = self.base_url.removesuffix("/v1").replace(".api.", ".portal.")
        name = event.get("eventName") or ""
        names_one_meeting = not name or any(find_dates(name))
        return {
            "id": event.get("id"),
            "body": (names_one_meeting and event.get("categoryName")) or name,
            "starts_at": starts_at,
            "posted_at": str(_agenda_file(event).get("publishOn")).removesuffix("Z"),
            "url": f"{portal}/event/{event.get('id')}/files" if portal else None,
            "off": bool(event.get("isDeleted")) or self.is_off(starts_at, None, *remarks),
        }

    def _event_requests(self, window: Window, event: Row) -> Iterator[Request]:
        files, meeting = _files(event), self._meeting(event)
        if meeting["off"]:
            return
        agenda_file = _agenda_file(event).get("fileId")
        starts_at = self.local(meeting["starts_at"])
        has_items = event.get("agendaId") and event.get("hasAgenda", True)
        if agenda_is_due(window, starts_at) and has_items:
            context = {"meeting": meeting, "agenda_file": agenda_file}
            yield Request(f"{self.base_url}/Meetings/{event['agendaId']}", detail=True, context=context)
        elif agenda_is_due(window, starts_at) and agenda_file:
            yield self._file_request(agenda_file, meeting)
        # Beside listed items, the minutes' own would count each of them twice.
        if not has_items and "Minutes" in files and minutes_are_due(window, starts_at):
            yield self._file_request(files["Minutes"].get("fileId"), meeting | {"minutes": True})

    def _file_request(self, file_id: object, meeting: Row) -> Request:
        url = f"{self.base_url}/Meetings/GetMeetingFileStream(fileId={file_id},plainText=false)"
        return Request(url, detail=True, context={"meeting": meeting})

    def _item_rows(self, items: list[Row], meeting: Row) -> Iterator[Row]:
        for item in items:
            children, text = item.get("childItems") or [], item.get("agendaObjectItemDescription")
            title = item.get("agendaObjectItemName") or ""
            is_heading = item.get("isSection") or (children and not text and not item.get("attachmentsList"))
            row = {"title": title, "text": text, "facts": self._facts(item), "meeting": meeting}
            row["is_heading"] = bool(is_heading and (children or not buys_something(title)))
            yield row | ({"id": item["id"]} if item.get("id") else {})
            yield from self._item_rows(children, meeting)

    def _facts(self, item: Row) -> Row:
        vote = (item.get("minutesItemVotes") or [{}])[-1]
        files = [file for file in item.get("attachmentsList") or [] if file.get("id") and file.get("isPublished", True)]
        return {
            "matter_file": leading_file_number(str(item.get("agendaObjectItemNumber"))),
            "outcome": motion_outcome(vote.get("motionName"), vote.get("passFail") == 0),
            # The reply's own links are signed anew each time, and expire in a week.
            "attachments": [f"{self.base_url}/Meetings/GetAttachmentFile(fileId={file['id']})" for file in files],
        }


def _agenda_file(event: Row) -> Row:
    return _files(event).get("Agenda") or _files(event).get("Agenda Packet", {})


def _files(event: Row) -> dict[str, Row]:
    return {file.get("type"): file for file in event.get("publishedFiles") or []}
