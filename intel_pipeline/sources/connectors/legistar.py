"""Legistar's Web API."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from intel_pipeline.extraction.dates import parse_clock, parse_instant
from intel_pipeline.extraction.procedure import buys_something
from intel_pipeline.extraction.text import to_plain_text
from intel_pipeline.extraction.withdrawal import ends_matter, item_is_withdrawn
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import (
    Agenda,
    Meeting,
    MeetingConnector,
    listed,
    meeting_range,
    motion_outcome,
)
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape
from intel_pipeline.text.words import Phrases, stems

JSON = {"Accept": "application/json"}  # Without it the API may answer in XML.
STAMP_LOOKBACK = timedelta(hours=72)
EVENT_STAMPS = ("EventLastModifiedUtc", "EventAgendaLastPublishedUTC", "EventMinutesLastPublishedUTC")
EVENT_REMARKS = ("EventBodyName", "EventComment", "EventTime", "EventLocation")  # Clerks type "Cancelled" in any.
EVENT_FIELDS = (
    "EventId",
    "EventDate",
    "EventAgendaLastPublishedUTC",
    "EventInSiteURL",
    "EventAgendaStatusName",
    *EVENT_REMARKS,
)
SEARCHED = ("MatterTitle", "MatterName")
ID_FIELDS = ("EventItemId", "EventId", "MatterId")


class Legistar(OffsetPaged, MeetingConnector):
    """Agenda items and new matters from a city's Legistar API."""

    name = "legistar"
    option_names = ()
    page_field, size_field = "$skip", "$top"
    tried_on_recorded_replies = True
    page_size = 1000  # The API cuts off any longer reply.

    @property
    def base_url(self) -> str:
        return re.sub(r"(?i)/(events|matters)$", "", super().base_url)

    def first_requests(self, window: Window) -> Iterable[Request]:
        if window.keyword:
            words = window.keyword.replace("'", "''")
            holds = " or ".join(f"substringof('{words}',{field})" for field in SEARCHED)
            test = f"({holds}) and {_between('MatterIntroDate', window.start, window.end)}"
            return [replace(self._first_page("matters", "MatterId", [test]), context={"keyword": window.keyword})]
        changed = [_between(stamp, window.start - STAMP_LOOKBACK, window.end) for stamp in EVENT_STAMPS]
        return [self._first_page("events", "EventId", [_between("EventDate", *meeting_range(window)), *changed])]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        request = reply.request
        if "event" in request.context:
            return
        records = listed(reply)
        is_events = request.params["$orderby"] == "EventId"
        days = set(request.context.get("meeting_days", []))
        if is_events:
            days.update(str(event.get("EventDate"))[:10] for event in records)
            yield from (self._items_request(event) for event in records if "EventId" in event and not _items(event))
        if len(records) >= self.page_size:
            last_id = records[-1].get(request.params["$orderby"])
            if last_id == request.context.get("last_id"):
                raise WrongShape("the API sent the same page twice")
            params = {**request.params, "$skip": request.params["$skip"] + len(records)}
            context = request.context | {"meeting_days": sorted(days), "last_id": last_id}
            yield replace(request, params=params, context=context)
        elif is_events:
            since = window.start - STAMP_LOOKBACK
            tests = [_between(field, since, window.end) for field in ("MatterIntroDate", "MatterLastModifiedUtc")]
            page = self._first_page("matters", "MatterId", tests)
            yield replace(page, detail=True, context={"meeting_days": sorted(days)})

    def rows(self, reply: Reply) -> Iterator[Row]:
        context = reply.request.context
        records = listed(reply)
        if records and not any(field in record for record in records for field in ID_FIELDS):
            found = "a list of committees" if "BodyId" in records[0] else "other records"
            raise WrongShape(f"expected meetings, agenda items or matters, and found {found}")
        for record in records:
            if items := _items(record):
                yield from ({**item, "event": _event_facts(record)} for item in items)
            elif "event" in context:
                yield {**record, "event": context["event"]}
            elif "keyword" in context:
                # The API finds letters, so "erp" is also in "enterprise".
                if any(Phrases([context["keyword"]]).find(stems(record.get(field) or "")) for field in SEARCHED):
                    yield record
            elif "MatterId" in record:
                # A matter on the agenda of a meeting just read has come in as that meeting's item.
                was_read = str(record.get("MatterAgendaDate") or "none")[:10] in context.get("meeting_days", [])
                if not was_read or ends_matter(record.get("MatterStatusName") or ""):
                    yield record
            elif not reply.url:  # An imported file accounts for every record, though no request can follow.
                yield record

    def calendar(self, reply: Reply) -> Iterable[Row]:
        return (_meeting(event) for event in listed(reply) if "EventId" in event)

    def agendas(self, reply: Reply) -> Iterator[Agenda]:
        events, item_ids = {}, defaultdict(set)
        if (asked := reply.request.context.get("event")) and self._is_off(asked):  # Its items may now be hidden.
            events[asked["EventId"]] = asked
        for row in self.rows(reply):
            if "event" in row:
                events[row["event"]["EventId"]] = row["event"]
                item_ids[row["event"]["EventId"]].add(str(row.get("EventItemId")))
        return (Agenda(str(key), frozenset(item_ids[key]), self._is_off(event)) for key, event in events.items())

    def to_notice(self, row: Row) -> RawNotice | None:
        if "EventItemId" in row:
            return self._item_notice(row)
        if "EventId" in row:
            raise ValueError("a meeting without its agenda items, which Legistar serves apart as eventitems")
        return self._matter_notice(row)

    def searches_history(self) -> bool:
        return True

    def attachment_list(self, native_id: str) -> Request | None:
        matter = re.fullmatch(r"matter-(\d+)", native_id)
        return Request(f"{self.base_url}/matters/{matter[1]}/attachments", headers=JSON) if matter else None

    def attachment_links(self, reply: Reply) -> list[str]:
        return _links(listed(reply))

    def authorize(self, request: Request) -> Request:
        token = self._token()
        return replace(request, params={**request.params, "token": token}) if token else request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[") and bool(
            re.search(rb'"(EventItem(Guid|Title)|Event(Guid|BodyName)|Matter(Guid|Title)|BodyGuid)"\s*:', head)
        )

    def check_reply(self, reply: Reply) -> None:
        if reply.status == 500 and b"LegistarConnectionString" in reply.content():
            raise WrongShape("Legistar knows no such client: check the last part of the URL")

    def has_keys(self) -> bool:
        return self._token() is not None

    def _token(self) -> str | None:
        client = urlsplit(self.base_url).path.rpartition("/")[2]
        return self.settings.source_token(self.source.slug) or self.settings.legistar_token(client)

    def _first_page(self, path: str, order: str, tests: list[str]) -> Request:
        params = {"$filter": " or ".join(tests), "$orderby": order, "$top": self.page_size, "$skip": 0}
        return Request(f"{self.base_url}/{path}", params=params, headers=JSON)

    def _items_request(self, event: Row) -> Request:
        return Request(
            f"{self.base_url}/events/{event['EventId']}/eventitems",
            params={"AgendaNote": 1, "MinutesNote": 1, "Attachments": 1},
            headers=JSON,
            detail=True,
            context={"event": _event_facts(event), "meeting": _meeting(event)},
        )

    def _is_off(self, event: Row) -> bool:
        remarks = (event.get(field) for field in EVENT_REMARKS)
        return self.is_off(event.get("EventDate"), event.get("EventAgendaStatusName"), *remarks)

    def _item_notice(self, row: Row) -> RawNotice | None:
        title = row.get("EventItemTitle") or row.get("EventItemMatterName") or ""
        # Headings and boilerplate have no matter, but in some cities neither has ordinary business.
        numbered = re.fullmatch(r"[\w.()-]+", (row.get("EventItemAgendaNumber") or "").strip())
        is_short = len(title.split()) < (3 if numbered else 12)
        if not row.get("EventItemMatterId") and is_short and not buys_something(title):
            return None
        event = row.get("event", {})
        starts_at = self.local(event.get("EventDate"))
        if starts_at and (typed_time := parse_clock(event.get("EventTime"))):
            starts_at = datetime.combine(starts_at.date(), typed_time, starts_at.tzinfo)
        posted_at = parse_instant(event.get("EventAgendaLastPublishedUTC"))
        changed_at = parse_instant(row.get("EventItemLastModifiedUtc"))
        meeting = Meeting(event.get("EventBodyName"), starts_at, posted_at or changed_at, event.get("EventInSiteURL"))
        agenda_id = str(event["EventId"]) if event else None
        action = motion_outcome(row.get("EventItemActionName"), row.get("EventItemPassedFlagName") == "Fail")
        # The matter's status is today's: one that says "Deferred" may be why the item is on this agenda.
        status = row.get("EventItemMatterStatus") or ""
        notice = self.item_notice(
            replace(meeting, agenda_id=agenda_id, is_off=self._is_off(event)),
            str(row["EventItemId"]),
            title,
            _plain(row, "EventItemAgendaNote", "EventItemActionText", "EventItemMinutesNote"),
            matter_id=row.get("EventItemMatterId"),
            matter_file=row.get("EventItemMatterFile"),
            matter_type=row.get("EventItemMatterType"),
            action=row.get("EventItemActionName"),
            outcome=status if ends_matter(status) else action,
            attachments=_links(row.get("EventItemMatterAttachments") or []),
        )
        return notice and notice.model_copy(update={"updated_at": changed_at})

    def _matter_notice(self, row: Row) -> RawNotice | None:
        changed_at = parse_instant(row.get("MatterLastModifiedUtc"))
        introduced_at = self.local(row.get("MatterIntroDate")) or changed_at
        status = row.get("MatterStatusName") or ""
        due_at = None if item_is_withdrawn("", outcome=status) else self.local(row.get("MatterAgendaDate"))
        meeting = Meeting(row.get("MatterBodyName"), due_at, introduced_at)
        notice = self.item_notice(
            replace(meeting, url=self._matter_link(row["MatterId"])),
            f"matter-{row['MatterId']}",
            row.get("MatterTitle") or row.get("MatterName"),
            _plain(row, "MatterName", "MatterNotes"),
            matter_id=row["MatterId"],
            matter_file=row.get("MatterFile"),
            matter_type=row.get("MatterTypeName"),
            status=status,
            outcome=status,
            is_matter_record=True,
        )
        return notice and notice.model_copy(update={"updated_at": changed_at})

    def _matter_link(self, matter_id: int) -> str | None:
        if hosted := re.fullmatch(r"https://webapi\.legistar\.com/v1/([\w-]+)", self.base_url):
            return f"https://{hosted[1]}.legistar.com/gateway.aspx?m=l&id={matter_id}"
        return f"{self.base_url}/matters/{matter_id}" if self.base_url else None


def _between(field: str, start: datetime, end: datetime) -> str:
    return f"({field} ge datetime'{start:%Y-%m-%dT%H:%M:%S}' and {field} lt datetime'{end:%Y-%m-%dT%H:%M:%S}')"


def _items(event: Row) -> list[Row]:
    """The items that an event holds: under `EventItems`, or any key that a merged file gave them."""
    lists = [value for value in event.values() if isinstance(value, list)] if "EventId" in event else []
    return [item for items in lists for item in items if isinstance(item, dict) and "EventItemId" in item]


def _links(files: list[Row]) -> list[str]:
    shown = (file for file in files if file.get("MatterAttachmentShowOnInternetPage", True))
    return [link for file in shown if (link := file.get("MatterAttachmentHyperlink"))]


def _meeting(event: Row) -> Row:
    """By its stamps a later night knows whether the agenda has changed."""
    stamps = [event.get(stamp) for stamp in EVENT_STAMPS]
    return {
        "starts_at": event.get("EventDate"),
        "posted_at": max(filter(None, stamps), default=None, key=str),
        "stamps": stamps,
    }


def _event_facts(event: Row) -> Row:
    return {field: event.get(field) for field in EVENT_FIELDS}


def _plain(row: Row, *fields: str) -> str:
    return "\n\n".join(to_plain_text(row[field]) for field in fields if row.get(field))
