"""CivicPlus AgendaCenter, which lists meetings in HTML and gives their items only as PDFs."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag

from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.fallback import FixedMeetings
from intel_pipeline.sources.connectors.meeting_pages import saved_list_rows
from intel_pipeline.sources.connectors.meetings import (
    agenda_is_due,
    minutes_are_due,
    pdf_in,
    pdf_item_rows,
    range_with_minutes,
)
from intel_pipeline.sources.connectors.webforms import words
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

# Without a query it is the PDF: `?html=true` and `?packet=true` are other forms of the same agenda.
FILE_LINK = re.compile(r"(?i)[^?#]*/ViewFile/(?P<kind>Agenda|Minutes)/_(?P<day>\d{8})-(?P<id>\d+)")
POSTED = re.compile(r"(?:Posted|Amended) (\w+\.? \d\d?, \d{4}(?: \d\d?:\d\d [AP]M)?)")


class AgendaCenter(FixedMeetings):
    """Agenda items and minutes from the PDFs of a CivicPlus AgendaCenter."""

    name = "agendacenter"
    option_names = ()
    tried_on_recorded_replies = True
    delay_seconds = 8  # It blocks eager clients.
    id_in_link = re.compile(r"(?i)/ViewFile/\w+/_\d{8}-(\d+)")

    @property
    def base_url(self) -> str:
        return re.sub(r"(?i)/AgendaCenter\b.*", "", super().base_url) + "/AgendaCenter"

    def first_requests(self, window: Window) -> Iterable[Request]:
        start, end = (f"{instant:%m/%d/%Y}" for instant in range_with_minutes(window))
        params = {"term": "", "CIDs": "all", "startDate": start, "endDate": end, "dateRange": "", "dateSelector": ""}
        return [Request(f"{self.base_url}/Search/", params=params)]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        for meeting in [] if "meeting" in reply.request.context else self.calendar(reply):
            is_due = minutes_are_due if meeting["minutes"] else agenda_is_due
            if meeting["url"] and not meeting["off"] and is_due(window, self.local(meeting["starts_at"])):
                yield Request(meeting["url"], detail=True, context={"meeting": meeting})

    def own_list(self, reply: Reply) -> list[Row]:
        return list(self._meetings(reply))

    def from_learned(self, row: Row) -> Row:
        meeting, file = super().from_learned(row), FILE_LINK.match(row["url"] or "")
        return meeting | {"url": file[0] if file else row["url"], "minutes": meeting["page"] != row["url"]}

    def _meetings(self, reply: Reply) -> Iterator[Row]:
        """A meeting comes once for its agenda and once for its minutes."""
        for row in _meeting_rows(reply):
            names = [link.get_text() for link in row.select("a[href]")]
            posted = POSTED.search(" ".join(row.get_text().split()))
            links = (FILE_LINK.match(str(link["href"])) for link in row.select("a[href]"))
            for file in {found["kind"].lower(): found for found in links if found}.values():
                starts_at = f"{file['day'][4:]}-{file['day'][:2]}-{file['day'][2:4]}"
                yield {
                    "id": file["id"],
                    "body": _body(row),
                    "starts_at": starts_at,
                    "posted_at": posted[1] if posted else None,
                    "url": urljoin(reply.url or self.base_url, file[0]),
                    "minutes": file["kind"].lower() == "minutes",
                    "off": self.is_off(starts_at, None, *names),
                }

    def rows(self, reply: Reply) -> Iterable[Row]:
        if meeting := reply.request.context.get("meeting"):
            return pdf_item_rows(pdf_in(reply), meeting)
        meetings = [one for one in self.calendar(reply) if not one["minutes"]]
        return () if reply.url else saved_list_rows(meetings)

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return bool(re.search(rb'<tr\b[^<>]{0,200}class="catAgendaRow|id="AgendaCenterContent"', head))


def _body(row: Tag) -> str | None:
    """Bodies may be grouped under wider headings. One year's list, which the page loads apart, has no heading."""
    category = row.find_parent(class_="category")
    if heading := (category and category.find("h3", recursive=False)) or row.find_previous("h2"):
        return words(heading).strip("▼► ")
    year = row.find_previous("a", href=re.compile("changeYear"))
    return re.sub(r" \d{4}$", "", str(year.get("aria-label", ""))) if year else None


def _meeting_rows(reply: Reply) -> list[Tag]:
    page = BeautifulSoup(reply.content(), "lxml")
    rows = list(page.select("tr.catAgendaRow"))
    if not rows and (not page.select("#AgendaCenterContent") or page.find("a", href=FILE_LINK)):
        raise WrongShape("expected AgendaCenter's list of meetings")
    return rows
