"""NovusAgenda's public list of meetings and its online agendas."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from bs4 import Tag

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meeting_pages import MeetingPages, Page, parameter, saved_list_rows, start_of
from intel_pipeline.sources.connectors.meetings import meeting_range
from intel_pipeline.sources.connectors.webforms import (
    form_address,
    grid_rows,
    next_grid_page,
    postback,
    posts_to,
    words,
)
from intel_pipeline.sources.messages import Reply, Request, Window

MEETINGS, ITEMS = "table.rgMasterTable[id*=radGridMeetings]", "table.rgMasterTable[id*=radGridItems]"
ITEM_NUMBER = re.compile(r"\(?(\w{1,3}(?:[.-]\w{1,3}){0,2})[.)](?: |$)|(\d\w{0,2})$")
OPENING_CHARACTERS = 1500


class NovusAgenda(MeetingPages):
    """Agenda items from a city's NovusAgenda site."""

    name = "novusagenda"
    option_names = ()
    id_in_link = re.compile(r"(?i)(?:MeetingView\.aspx|DisplayAgendaPDF\.ashx)\?MeetingID=(\d+)")

    @property
    def base_url(self) -> str:
        return re.sub(r"(?i)/*(?:/agendapublic\b.*|[?#].*)?$", "", self.source.url) + "/agendapublic"

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(f"{self.base_url}/")]

    def further_lists(self, window: Window, page: Page, request: Request) -> Iterator[Request]:
        """The list opens on a period of the clerk's choice. If that falls short, ours is searched for."""
        start, end = (instant.date() for instant in meeting_range(window))
        shown = [str(one.get("value")) for one in page.html.select("[name$=radCalendarFrom], [name$=radCalendarTo]")]
        is_covered = len(shown) == 2 and shown[0] <= str(start) and str(end) <= shown[1]
        period = page.html.select_one("select[name$=ddlDateRange]")
        if request.method == "GET" and period and not is_covered:
            prefix = str(period["name"]).removesuffix("ddlDateRange")
            fields = {f"{prefix}ddlDateRange": "cus"} | {f"{prefix}imageButtonSearch.{axis}": "1" for axis in "xy"}
            fields |= _picked(f"{prefix}radCalendarFrom", start) | _picked(f"{prefix}radCalendarTo", end)
            yield replace(postback(page.html, page.url, fields), new_query=True)
        elif (grid := page.html.select_one(MEETINGS)) and not self.reaches_back(window, page):
            yield from filter(None, [next_grid_page(page.html, grid, page.url)])

    def meetings(self, page: Page) -> list[Row] | None:
        grid = page.html.select_one(MEETINGS)
        return [one for row, cells in grid_rows(grid) if (one := self._listed(page, row, cells))] if grid else None

    def _listed(self, page: Page, row: Tag, cells: dict[str, Tag]) -> Row | None:
        said = {header.removeprefix("meeting "): words(cell) for header, cell in cells.items()}
        view = _opened(row, r"MeetingView\.aspx\?(?![^'\"]*doctype=Minutes)")
        pdf = _opened(row, r"DisplayAgendaPDF\.ashx\?MeetingID")
        starts_at = start_of(said.get("date", ""), said.get("time", ""))
        meeting = {
            "id": parameter(view or pdf or _opened(row, r"Coversheet\.aspx"), "meetingid"),
            "body": said.get("type"),
            "starts_at": starts_at,
            "page": page.address(view),
            "pdf": page.address(pdf),
            "off": self.is_off(starts_at, None, said.get("type"), said.get("location"), said.get("time")),
        }
        return meeting if meeting["id"] else None

    def stated_meeting(self, page: Page) -> Row | None:
        """Each tenant writes its own heading, so only the day is taken from it."""
        address = form_address(page.html) or page.url
        if "meetingview.aspx" not in address.lower():
            return None
        day = next((found.day for found in find_dates(words(page.html.body)[:OPENING_CHARACTERS])), None)
        return {"id": parameter(address, "meetingid"), "starts_at": day and str(day), "url": page.address(address)}

    def items(self, page: Page, meeting: Row) -> Iterable[Row]:
        """An item links to its cover sheet, from its title, its number or an icon."""
        items: dict[str, Row] = {}
        for link in page.html.select("a"):
            if item_id := parameter(_opened(link, r"Coversheet\.aspx"), "itemid"):
                line = link.find_parent("tr")
                is_alone = line and len(set(re.findall(r"(?i)\?ItemID=(\d+)", str(line)))) == 1
                whole = words(line if is_alone else link)
                number = ITEM_NUMBER.match(whole)
                whole = whole[number.end() :] if number else whole
                title = words(link) if len(words(link).split()) > 2 and words(link) in whole else whole
                facts = {"item_number": number and (number[1] or number[2])}
                item = {"title": title, "text": whole.replace(title, "", 1).strip(), "facts": facts}
                items.setdefault(item_id, item | {"id": f"{meeting['id']}-{item_id}"})
        return items.values()

    def rows(self, reply: Reply) -> Iterable[Row]:
        """A saved list also holds the first page of its meetings' items."""
        if reply.url or not (grid := self.page(reply).html.select_one(ITEMS)):
            return super().rows(reply)
        page, items = self.page(reply), []
        for row, cells in grid_rows(grid):
            if meeting := self._listed(page, row, cells):
                sheet = _opened(row, r"Coversheet\.aspx")
                item = {"id": f"{meeting['id']}-{parameter(sheet, 'itemid')}", "title": words(cells.get("title"))}
                items.append(item | {"meeting": meeting | {"url": page.address(sheet)}})
        return [*items, *saved_list_rows(self.calendar(reply))]

    def attachment_list(self, native_id: str) -> Request | None:
        ids = re.fullmatch(r"(\d+)-(\d{1,9})", native_id)
        return Request(f"{self.base_url}/CoverSheet.aspx?ItemID={ids[2]}&MeetingID={ids[1]}") if ids else None

    def attachment_links(self, reply: Reply) -> list[str]:
        page = self.page(reply)
        return page.links(page.html, r"AttachmentViewer\.ashx")

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return bool(re.search(rb"<title>\s*NovusAGENDA", head)) or posts_to(head, "MeetingView")


def _opened(part: Tag, pattern: str) -> str | None:
    """The address that a link leads to, or that its script opens."""
    links = [part] if part.name == "a" else part.select("a")
    targets = " ' ".join(f"{link.get('href', '')} ' {link.get('onclick', '')}" for link in links)
    found = re.search(rf"(?i){pattern}[^'\"\s]*", targets)
    return found[0] if found else None


def _picked(name: str, day: date) -> dict[str, str]:
    typed, stamp = f"{day.month}/{day.day}/{day.year}", f"{day}-00-00-00"
    state = {"enabled": True, "validationText": stamp, "valueAsString": stamp, "lastSetTextBoxValue": typed}
    state |= {"emptyMessage": "", "minDateStr": "1970-01-01-00-00-00", "maxDateStr": "2099-12-31-00-00-00"}
    state_name = f"{name.replace('$', '_')}_dateInput_ClientState"
    return {name: str(day), f"{name}$dateInput": typed, state_name: json.dumps(state)}
