"""Legistar's own site, for clients whose API is closed or broken."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bs4 import Tag

from intel_pipeline import clock
from intel_pipeline.extraction.procedure import buys_something
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meeting_pages import MeetingPages, Page, id_by_title, parameter, start_of
from intel_pipeline.sources.connectors.meetings import minutes_are_due, motion_outcome, range_with_minutes
from intel_pipeline.sources.connectors.webforms import (
    form_address,
    grid_rows,
    next_grid_page,
    postback,
    posts_to,
    words,
)
from intel_pipeline.sources.messages import Reply, Request, Window

CALENDAR, ITEMS = "table[id*=gridCalendar]", "table[id*=gridMain]"
ID, NAME = "ctl00_ContentPlaceHolder1_", "ctl00$ContentPlaceHolder1$"
HEADING_WORDS = 12


class LegistarSite(MeetingPages):
    """Agenda items from a city's Legistar site, for clients with no API."""

    name = "legistar_site"
    option_names = ()
    id_in_link = re.compile(r"(?i)(?:MeetingDetail\.aspx\?|View\.ashx\?M=A&)ID=(\d+)")

    @property
    def base_url(self) -> str:
        return re.sub(r"(?i)/*(?:/\w+\.as[ph]x.*|[?#].*)?$", "", self.source.url)

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(f"{self.base_url}/Calendar.aspx")]

    def further_lists(self, window: Window, page: Page, request: Request) -> Iterator[Request]:
        """The calendar opens on a period and a body of the clerk's choice, so each year is asked for."""
        if request.method == "GET":
            start, end = range_with_minutes(window)
            names = {clock.today().year: "This Year", clock.today().year + 1: "Next Year"}
            years = {names.get(year, str(year)) for year in range(start.year, end.year + 1)}
            shown = _chosen(page, "lstYears")
            bodies = _choices(page, "lstBodies")[:1]
            has_all_bodies = bodies in ([], [_chosen(page, "lstBodies")])
            covered = (years if shown == "All Years" else years & {shown}) if has_all_bodies else set()
            for year in sorted(years & set(_choices(page, "lstYears")) - covered):
                fields = _choosing("lstYears", year, year) | {"__EVENTTARGET": f"{NAME}lstYears"}
                fields |= {} if has_all_bodies else _choosing("lstBodies", "All", bodies[0])
                yield replace(postback(page.html, page.url, fields), new_query=True)
            if not covered:
                return
        grid = page.html.select_one(CALENDAR)
        if grid and not self.reaches_back(window, page) and (following := next_grid_page(page.html, grid, page.url)):
            yield following

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        yield from super().next_requests(window, reply)
        meeting = reply.request.context.get("meeting")
        if meeting and reply.request.url != meeting.get("pdf"):
            page = self.page(reply)
            if (grid := page.html.select_one(ITEMS)) and (following := next_grid_page(page.html, grid, page.url)):
                yield replace(following, detail=True, context=reply.request.context)

    def meeting_requests(self, window: Window, meeting: Row) -> Iterator[Request]:
        """A meeting's page gains the council's actions with the minutes."""
        if meeting["page"] and minutes_are_due(window, self.local(meeting["starts_at"])):
            yield Request(meeting["page"], detail=True, context={"meeting": meeting | {"url": meeting["page"]}})
        else:
            yield from super().meeting_requests(window, meeting)

    def meetings(self, page: Page) -> list[Row] | None:
        grids = page.html.select("table[id*=gridUpcomingMeetings].rgMasterTable, " + CALENDAR + ".rgMasterTable")
        found = (self._listed(page, row, cells) for grid in grids for row, cells in grid_rows(grid))
        return list({meeting["id"]: meeting for meeting in found if meeting["id"]}.values()) if grids else None

    def _listed(self, page: Page, row: Tag, cells: dict[str, Tag]) -> Row:
        body = words(row.select_one("[id$=hypBody]") or cells.get("name"))
        typed_time = words(row.select_one("[id$=lblTime]") or _cell(cells, "time"))
        starts_at = start_of(words(_cell(cells, "date")), typed_time)
        own = row.select_one("a[href*='MeetingDetail.aspx' i], a[href*='View.ashx' i]")
        remarks = [words(part) for part in row.select("em")]
        return {
            "id": own and parameter(own["href"], "id"),
            "body": body,
            "starts_at": starts_at,
            "page": page.link(row, r"MeetingDetail\.aspx"),
            "pdf": page.link(row, r"View\.ashx\?M=A&"),
            "off": self.is_off(starts_at, None, body, typed_time, words(_cell(cells, "location")), *remarks),
        }

    def stated_meeting(self, page: Page) -> Row | None:
        said = {
            name: words(page.html.find(id=ID + name))
            for name in ("hypName", "lblDate", "lblTime", "lblAgendaStatus", "lblLocation")
        }
        if not said["lblDate"]:
            return None
        starts_at = start_of(said["lblDate"], said["lblTime"])
        remarks = (said["hypName"], said["lblTime"], said["lblLocation"])
        return {
            "id": parameter(form_address(page.html), "id"),
            "body": said["hypName"],
            "starts_at": starts_at,
            "url": page.address(form_address(page.html)),
            "off": self.is_off(starts_at, said["lblAgendaStatus"], *remarks),
        }

    def is_whole(self, page: Page) -> bool:
        return len(page.html.select(f"{ITEMS} .rgNumPart a")) <= 1

    def items(self, page: Page, meeting: Row) -> Iterable[Row]:
        """An item has a row for each motion. The last that decides something stands."""
        items: dict[str, Row] = {}
        seen: Counter[str] = Counter()
        for row, cells in (one for grid in page.html.select(ITEMS)[:1] for one in grid_rows(grid)):
            item, matter = _item(row, cells)
            native_id = f"{meeting['id']}-{matter}" if matter else id_by_title(meeting, item["title"], seen)
            action = words(cells.get("action"))
            outcome = motion_outcome(action, words(cells.get("result")).casefold().startswith("fail"))
            item = items.setdefault(native_id, item | {"id": native_id})
            item["facts"] |= {"action": action, "outcome": outcome} if outcome else {}
        return items.values()

    def rows(self, reply: Reply) -> Iterable[Row]:
        if not reply.url and posts_to(reply.content(), "Legislation"):
            return self._matter_rows(self.page(reply))
        return super().rows(reply)

    def _matter_rows(self, page: Page) -> Iterator[Row]:
        """A saved search of legislation."""
        for row, cells in (one for grid in page.html.select(ITEMS)[:1] for one in grid_rows(grid)):
            item, matter = _item(row, cells)
            status = words(cells.get("status"))
            item["facts"] |= {"status": status, "outcome": status, "is_matter_record": True}
            meeting = {
                "body": words(cells.get("committee") or cells.get("in control")),
                "posted_at": words(_cell(cells, "created") or _cell(cells, "intro")),
                "url": page.link(row, r"LegislationDetail\.aspx"),
            }
            yield item | {"meeting": meeting} | ({"id": f"matter-{matter}"} if matter else {})

    def attachment_list(self, native_id: str) -> Request | None:
        matter = re.fullmatch(r"\w+-(\d+)-([0-9A-Fa-f-]{36})", native_id)
        return Request(f"{self.base_url}/LegislationDetail.aspx?ID={matter[1]}&GUID={matter[2]}") if matter else None

    def attachment_links(self, reply: Reply) -> list[str]:
        page = self.page(reply)
        return page.links(page.html, r"View\.ashx\?M=F&")

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b"Skins/" in head and b"Granicus" in head and posts_to(head, "Calendar|MeetingDetail|Legislation")


def _item(row: Tag, cells: dict[str, Tag]) -> tuple[Row, str | None]:
    """A row of a grid, and its matter's id with the GUID that the matter's page demands."""
    link = row.select_one("a[href*='LegislationDetail.aspx' i]")
    matter = link and f"{parameter(link['href'], 'id')}-{parameter(link['href'], 'guid')}"
    title, name = words(cells.get("title")), words(cells.get("name"))
    number = words(link or _cell(cells, "file #") or _cell(cells, "record #"))
    facts = {
        "matter_file": number,
        "matter_type": words(cells.get("type")),
        "item_number": words(cells.get("agenda #")).rstrip("."),
    }
    is_heading = not number and len((title or name).split()) < HEADING_WORDS and not buys_something(title or name)
    item = {"title": title or name, "text": name if title and name != title else "", "is_heading": is_heading}
    return item | {"facts": facts}, matter or None


def _cell(cells: dict[str, Tag], word: str) -> Tag | None:
    return next((cell for header, cell in cells.items() if word in header), None)


def _chosen(page: Page, box: str) -> str:
    return next((str(field.get("value", "")) for field in page.html.select(f"#{ID}{box}_Input")), "")


def _choices(page: Page, box: str) -> list[str]:
    return [words(choice) for choice in page.html.select(f"#{ID}{box}_DropDown li")]


def _choosing(box: str, value: str, text: str) -> dict[str, str]:
    return {NAME + box: text, f"{ID}{box}_ClientState": json.dumps({"value": value, "text": text})}
