"""The Chicago City Clerk's eLMS API."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote, urlsplit

from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import MeetingConnector, listed, meeting_range
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

MEETING_PAGE = "https://chicityclerkelms.chicago.gov/Meeting/?meetingId="


class Chicago(MeetingConnector):
    """Agenda items from the Chicago City Clerk's API."""

    name = "chicago"
    default_timezone = "America/Chicago"
    page_size = 500

    @property
    def base_url(self) -> str:
        """The path has been renamed before, so one in the source's URL is kept."""
        return super().base_url + ("" if urlsplit(super().base_url).path else "/meeting-agenda")

    def first_requests(self, window: Window) -> Iterable[Request]:
        start, end = (f"{instant:%Y-%m-%dT%H:%M:%SZ}" for instant in meeting_range(window))
        params = {"filter": f"date ge {start} and date lt {end}", "sort": "date asc", "top": self.page_size, "skip": 0}
        return [Request(self.base_url, params=params)]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        request = reply.request
        if "meeting" in request.context:
            return
        events = listed(reply, "data")
        ids = [quote(str(event.get("meetingId")), safe="") for event in events]
        if ids and ids[-1] == request.context.get("last_id"):
            raise WrongShape("the API sent the same page twice")
        for meeting_id, event in zip(ids, events, strict=True):
            meeting = {"body": event.get("body"), "starts_at": event.get("date"), "url": MEETING_PAGE + meeting_id}
            if "cancel" not in str(event.get("status")).lower():
                yield Request(f"{self.base_url}/{meeting_id}", detail=True, context={"meeting": meeting})
        read = request.params["skip"] + len(events)
        total = (reply.json().get("meta") or {}).get("count")
        if (read < total) if isinstance(total, int) else len(events) >= self.page_size:
            if not events:
                raise WrongShape(f"the API counts {total} meetings and sent {read}")
            yield replace(request, params=request.params | {"skip": read}, context={"last_id": ids[-1]})

    def rows(self, reply: Reply) -> Iterator[Row]:
        meeting = reply.request.context.get("meeting")
        if meeting is None:
            listed(reply, "data")
            return
        detail = reply.json()
        if not isinstance(detail, dict) or not {"agenda", "meetingId"} & set(detail):
            raise WrongShape("expected a meeting with its agenda")
        for group in (detail.get("agenda") or {}).get("groups") or []:
            for item in group.get("items") or []:
                if item.get("matterId"):  # Comment lines have none. A matter is one notice, at however many meetings.
                    facts = {"matter_file": item.get("recordNumber"), "matter_type": item.get("matterType")}
                    yield {"id": item["matterId"], "title": item.get("matterTitle"), "facts": facts, "meeting": meeting}
