"""CivicClerk's OData API."""

import re
from collections.abc import Iterable, Iterator

from intel_pipeline.extraction.text import to_line
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import (
    MeetingConnector,
    agenda_is_due,
    listed,
    minutes_are_due,
    pdf_in,
    pdf_item_rows,
    range_with_minutes,
)
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape


class CivicClerk(MeetingConnector):
    """Agenda items from a city's CivicClerk API, or from its PDFs where it lists none."""

    name = "civicclerk"

    @property
    def base_url(self) -> str:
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
        if meeting is None:
            listed(reply, "value")
            return ()
        if "GetMeetingFileStream" in reply.request.url:
            return pdf_item_rows(pdf_in(reply), meeting)
        return _item_rows(listed(reply, "items"), meeting)

    def _event_requests(self, window: Window, event: Row) -> Iterator[Request]:
        files = {file.get("type"): file for file in event.get("publishedFiles") or []}
        agenda_file = files.get("Agenda", {}).get("fileId")
        meeting = {
            "id": event.get("id"),
            "body": event.get("eventName"),
            "starts_at": str(event.get("startDateTime")).removesuffix("Z"),  # Local, despite the Z.
            "posted_at": str(files.get("Agenda", {}).get("publishOn")).removesuffix("Z"),
            "url": f"{self.base_url.removesuffix('/v1').replace('.api.', '.portal.')}/event/{event.get('id')}/files",
        }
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


def _item_rows(items: list[Row], meeting: Row) -> Iterator[Row]:
    for item in items:
        children, text = item.get("childItems") or [], item.get("agendaObjectItemDescription")
        if not item.get("isSection") and (text or item.get("attachmentsList") or not children):
            row = {"title": to_line(item.get("agendaObjectItemName") or ""), "text": text, "meeting": meeting}
            yield row | ({"id": item["id"]} if item.get("id") else {})
        yield from _item_rows(children, meeting)
