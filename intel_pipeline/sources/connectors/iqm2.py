"""IQM2's calendar and its meetings' outlines."""

import re
from collections import Counter
from collections.abc import Iterable

from bs4 import Tag

from intel_pipeline.extraction.procedure import buys_something
from intel_pipeline.extraction.text import to_plain_text
from intel_pipeline.extraction.withdrawal import without_struck
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meeting_pages import MeetingPages, Page, id_by_title, parameter
from intel_pipeline.sources.connectors.meetings import meeting_range
from intel_pipeline.sources.connectors.webforms import form_address, posts_to, words
from intel_pipeline.sources.messages import Request, Window

AGENDA_FILE, PACKET_FILE = (rf"FileOpen\.aspx\?Type={kind}&" for kind in (14, 1))
ATTACHMENT = r"FileOpen\.aspx\?Type=(?!1[25]&)"  # 12 and 15 are an earlier meeting's minutes.
# Such as "26-O-1012 : An ordinance" and "CMA 2025 #14 : A report".
MATTER_NUMBER = re.compile(r"((?:[A-Za-z.]+[ -]){0,3}#?\d{2,4}(?:-| #)[\w-]*\d|[A-Z]+-\d{3,}) ?[:/] ")
HEADING_WORDS = 6


class Iqm2(MeetingPages):
    """Agenda items from a city's IQM2 site."""

    name = "iqm2"
    option_names = ()
    id_in_link = re.compile(r"(?i)Detail_Meeting\.aspx\?ID=(\d+)")
    delay_seconds = 60  # As its robots.txt is reported to ask: docs/site-rules.md.

    @property
    def base_url(self) -> str:
        return re.sub(r"(?i)/*(?:/Citizens\b.*|/\w+\.aspx.*|[?#].*)?$", "", self.source.url) + "/Citizens"

    def first_requests(self, window: Window) -> Iterable[Request]:
        start, end = (f"{day.month}/{day.day}/{day.year}" for day in meeting_range(window))
        return [Request(f"{self.base_url}/Calendar.aspx", params={"View": "List", "From": start, "To": end})]

    def meetings(self, page: Page) -> list[Row] | None:
        rows = page.html.select(".MeetingRow")
        if not rows and "calendar.aspx" not in form_address(page.html).lower():
            return None
        links = ((row, row.select_one("a[href*='Detail_Meeting.aspx' i]")) for row in rows)
        return [self._listed(page, row, link) for row, link in links if link]

    def _listed(self, page: Page, row: Tag, link: Tag) -> Row:
        said = dict(re.findall(r"(Board|Status):\t([^\r\n]*)", str(link.get("title"))))
        starts_at, name = words(link), words(row.select_one(".RowDetails"))
        status = words(row.select_one(".MeetingCancelled")) or said.get("Status")
        # A meeting is listed months before its agenda, and each request costs a minute.
        has_agenda = row.select_one(".MeetingLinks a[href*='.aspx' i]:not(.HiddenDocumentLink)")
        return {
            "id": parameter(link["href"], "id"),
            "body": said.get("Board", "").strip() or name,
            "starts_at": starts_at,
            "page": page.address(link["href"]) if has_agenda else None,
            "pdf": page.link(row, AGENDA_FILE) or page.link(row, PACKET_FILE),
            "off": self.is_off(starts_at, status, name),
        }

    def stated_meeting(self, page: Page) -> Row | None:
        body, kind, starts_at, status = (
            words(page.html.select_one(f"[id$=lblMeeting{name}]")) for name in ("Group", "Type", "Date", "Status")
        )
        if not starts_at:
            return None
        return {
            "id": parameter(form_address(page.html), "id"),
            "body": body,
            "starts_at": starts_at,
            "url": page.address(form_address(page.html)),
            "off": self.is_off(starts_at, status, kind),
        }

    def items(self, page: Page, meeting: Row) -> Iterable[Row]:
        """An item's comments and files are the rows below it."""
        items: dict[str, Row] = {}
        seen: Counter[str] = Counter()
        item: Row = {}
        for cell in page.html.select("#MeetingDetail td.Title, #MeetingDetail td.Comments"):
            is_comment = "Comments" in cell["class"]
            link = cell.select_one("a[href*='Detail_' i]")
            if is_comment or (not link and cell.select_one("a[href*='FileOpen.aspx' i]")):
                if item:
                    item["facts"]["attachments"] += page.links(cell, ATTACHMENT)
                if item and is_comment:
                    item["text"] = f"{item['text']}\n\n{to_plain_text(without_struck(str(cell)))}".strip()
                    item["is_heading"] = item["is_heading"] and not buys_something(item["text"])
            elif words(cell):
                item = _item(cell, link)
                own_id = link and parameter(link["href"], "id")
                kind = "file" if item["facts"]["matter_id"] else "note"  # Each kind counts from 1.
                item["id"] = f"{meeting['id']}-{kind}{own_id}" if own_id else id_by_title(meeting, words(cell), seen)
                item = items.setdefault(item["id"], item)
        return items.values()

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'id="HeadMain"' in head and posts_to(head, "Calendar|Detail_Meeting")


def _item(cell: Tag, link: Tag | None) -> Row:
    title = words(cell)
    number = MATTER_NUMBER.match(title)
    is_matter = link and "legifile" in str(link["href"]).lower()
    is_label = words(cell.find("strong")) == title or len(title.split()) < HEADING_WORDS
    facts: Row = {
        "item_number": words(cell.find_previous_sibling(class_="Num")).rstrip("."),
        "matter_id": parameter(link["href"], "id") if link and is_matter else None,
        "matter_file": number and number[1],
        "attachments": [],
    }
    is_heading = not link and is_label and not buys_something(title)
    return {"title": cell.decode_contents(), "text": "", "is_heading": is_heading, "facts": facts}
