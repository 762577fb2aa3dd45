"""Pages that a person saved from a meeting platform that bars crawlers. They are imported, and never fetched."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.text import web_url
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import Agenda, MeetingConnector, listed
from intel_pipeline.sources.connectors.reading import is_json_with, present
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

MEETING_DATE = "meeting_date"  # The option that carries --meeting-date.
ONLY_MEETINGS = "This page names meetings, and holds none of their items. Save and import each meeting's agenda too."
NO_MEETING_DATE = "This page does not give its meeting's date. Import it again with --meeting-date YYYY-MM-DD."
OPENING_LINES = 40

_NUMBER = re.compile(r"\(?(\d{1,3}(?:\.\d{1,3})*|[A-Za-z])[.)]\s+|(\d{1,3}(?:\.\d{1,3})+)\s+")


class SavedPage(MeetingConnector):
    """An agenda gives its items. A list of meetings gives one notice for each meeting."""

    fetches = False

    def first_requests(self, window: Window) -> Iterable[Request]:
        return ()

    def items(self, page: BeautifulSoup) -> Iterator[Row]:
        """Each has `id`, `title`, `text` and `facts`."""
        yield from ()

    @abstractmethod
    def meetings(self, page: BeautifulSoup) -> Iterator[Row]:
        """Those that the page names, each with `body`, `starts_at` and `url`. An agenda's own comes first."""

    def json_meeting(self, entry: Row) -> Row:
        raise WrongShape("expected a web page")

    def rows(self, reply: Reply) -> list[Row]:
        if is_json_with(reply.stream().read(1024)):
            return [{"listed": self.json_meeting(entry)} for entry in listed(reply) if entry]
        page = BeautifulSoup(reply.content(), "lxml")
        meetings, items = list(self.meetings(page)), list(self.items(page))
        if not items and not meetings:
            raise WrongShape("it holds no agenda and no meeting. Let the page load, and save it as a complete page")
        if not items:
            return [{"listed": meeting} for meeting in meetings]
        meeting = meetings[0] if meetings else {}
        meeting["starts_at"] = self.source.config.get(MEETING_DATE) or meeting.get("starts_at")
        meeting["off"] = self.is_off(meeting["starts_at"], None, meeting.get("body"))
        meeting["id"] = digest(meeting["body"], meeting["starts_at"])[:12] if meeting.get("body") else None
        return [
            item | {"id": item["id"] or digest(meeting["id"], item["title"], item["text"])[:16], "meeting": meeting}
            for item in items
        ]

    def agendas(self, reply: Reply) -> Iterator[Agenda]:
        return (replace(agenda, may_be_another=True) for agenda in super().agendas(reply))

    def to_notice(self, row: Row) -> RawNotice | None:
        if "listed" not in row:
            return super().to_notice(row)
        meeting = row["listed"]
        body, start = " ".join((meeting["body"] or "").split()), self.local(meeting["starts_at"])
        if not (body and start):
            raise ValueError("the meeting has no name or no date")
        return RawNotice(
            native_id=f"meeting-{meeting.get('id') or digest(body, start.isoformat())[:12]}",
            title=f"{body}, {start:%Y-%m-%d}",
            url=web_url(meeting.get("url")),
            buyer=self.source.buyer,
            published_at=start,
            signal_type="agenda_item",
            stage="cancelled" if self.is_off(meeting["starts_at"], None, body) else None,
            extra={"body": body, "meeting_at": start.isoformat()},
        )

    def note_on(self, row: Row) -> str | None:
        """What the person who imports this row should know."""
        if "listed" in row:
            return ONLY_MEETINGS
        return None if self.local(row["meeting"]["starts_at"]) else NO_MEETING_DATE


class BoardDocs(SavedPage):
    name = "boarddocs"

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        marks = (rb'class="[^"]{0,80}\bagendaorder\b', rb'id="view-meeting"', rb'class="print-meeting-date"')
        return is_json_with(head, "unique", "numberdate") or _is_page_with(head, *marks, rb"<title>[^<]*BoardDocs")

    def json_meeting(self, entry: Row) -> Row:
        return {"id": entry.get("unique"), "body": entry.get("name"), "starts_at": entry.get("numberdate")}

    def meetings(self, page: BeautifulSoup) -> Iterator[Row]:
        if day := _words(page, ".print-meeting-date, .meeting-date"):
            link = page.select_one("[data-clipboard-text]")
            url = str(link["data-clipboard-text"]) if link else ""
            body = _words(page, ".print-meeting-name, .meeting-name")
            yield {"id": url.partition("&id=")[2], "body": body, "starts_at": day, "url": url or None}

    def items(self, page: BeautifulSoup) -> Iterator[Row]:
        """The printed agenda has each item's text. The one on screen has only titles."""
        for item in page.select("div.item.agendaorder") or page.select("li.item.agendaorder"):
            printed = {_words(term).lower(): _words(term.find_next_sibling("dd")) for term in item.select("dt")}
            title = printed.get("subject") or f"{_words(item, '.order')} {_words(item, '.title')}"
            texts = [printed.get("recommended action", ""), *(str(body) for body in item.select(".itembody"))]
            yield _item(item.get("unique"), title, "\n\n".join(filter(None, texts)))


class Hyland(SavedPage):
    name = "hyland"

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        marks = (rb"loadAgenda(Item|Section)\(", rb'data-sortable-type="mtgTime"', rb"<title>[^<]*OnBase Agenda Online")
        return _is_page_with(head, *marks)

    def meetings(self, page: BeautifulSoup) -> Iterator[Row]:
        for line in page.select("tr.meeting-row"):
            body, start = (_words(line, f"[data-sortable-type={name}]") for name in ("mtgType", "mtgTime"))
            yield {"id": line.get("data-meeting-id"), "body": body, "starts_at": start}
        for heading in page.select("h1:not(.accessible-header)") if page.select(".accessible-section") else ():
            *names, start = [*heading.stripped_strings] or [""]
            if self.local(start):
                yield {"body": " ".join(names), "starts_at": start}

    def items(self, page: BeautifulSoup) -> Iterator[Row]:
        for link in page.select(".accessible-item > a"):
            found = re.search(r"loadAgendaItem\((\d+)", f"{link.get('onclick')} {link.get('href')}")
            wording = link.select_one(".accessible-item-text") or link
            first, _, text = wording.get_text().strip().partition("\n\n")
            number = _words(link).removesuffix(_words(wording)).strip(" .")
            item = _item(found and found[1], first, text.strip())
            yield item | {"facts": item["facts"] | present(item_number=number)}


class PrimeGov(SavedPage):
    name = "primegov"

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        marks = (rb"""id=["'](AgendaItem_\d|MeetingContents|upcomingMeetingsTable)""",)
        return is_json_with(head, "documentList", "meetingTypeId") or _is_page_with(head, *marks)

    def json_meeting(self, entry: Row) -> Row:
        start = entry.get("dateTime") or f"{entry.get('date')} {entry.get('time') or ''}"
        return {"id": entry.get("id"), "body": entry.get("title"), "starts_at": start}

    def meetings(self, page: BeautifulSoup) -> Iterator[Row]:
        """An agenda is the clerk's own template, so its date is the first one above its items."""
        if first := page.select_one(".agenda-item"):
            above = [text for text in first.find_all_previous(string=True) if text.strip() and _is_shown(text.parent)]
            lines = [text.strip() for text in reversed(above)][:OPENING_LINES]
            day = next((found.day for line in lines for found in find_dates(line)), None)
            body = next((line for line in lines if re.search(r"(?i)council|commi|board", line) and len(line) < 90), "")
            yield {"body": body, "starts_at": day and day.isoformat()}

    def items(self, page: BeautifulSoup) -> Iterator[Row]:
        for item in page.select(".agenda-item"):
            matter = _words(item, ".forcepopulate td[colspan='2']")
            title = _words(item, ".forcepopulate tr:nth-of-type(2) > td:nth-of-type(2)") or _words(item)
            yield _item(str(item.get("id", "")).removeprefix("AgendaItem_"), title, "", matter_file=matter)


class Granicus(SavedPage):
    name = "granicus"

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b"granicus" in head and _is_page_with(head, rb'class="listingTable')

    def meetings(self, page: BeautifulSoup) -> Iterator[Row]:
        for line in page.select("table.listingTable tr:has(> td.listItem)"):
            for hidden in line.select("[style*=none]"):  # A key for sorting, beside the date.
                hidden.extract()
            body, *cells = map(_words, line.select("td"))
            day = next((found.day for cell in cells for found in find_dates(cell)), None)
            link = line.select_one("a[href*=AgendaViewer]")
            url = re.sub("^//", "https://", str(link["href"])) if link else None
            yield {"id": url and digest(url)[:12], "body": body, "starts_at": day and day.isoformat(), "url": url}


SAVED_PAGES = (BoardDocs, Hyland, PrimeGov, Granicus)


def _is_page_with(head: bytes, *marks: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and any(re.search(mark, head) for mark in marks)


def _is_shown(tag: Tag | None) -> bool:
    return tag is not None and tag.name not in ("script", "style", "[document]")


def _words(tag: Tag | None, selector: str | None = None) -> str:
    found = tag.select_one(selector) if tag and selector else tag
    return " ".join(found.get_text(" ").split()) if found else ""


def _item(native_id: object, title: str, text: str, **facts: str) -> Row:
    title = " ".join(title.split())
    if number := _NUMBER.match(title):
        title, facts["item_number"] = title[number.end() :], number[1] or number[2]
    return {"id": native_id, "title": title, "text": text, "facts": present(**facts)}
