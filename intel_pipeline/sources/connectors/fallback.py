"""Connectors that read a list by fixed selectors, and by learned ones for as long as theirs do not fit."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.markup import HtmlPage, text_of
from intel_pipeline.extraction.rules import Record, read_rows
from intel_pipeline.extraction.table_headers import cell_under
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.listed import listed_notice
from intel_pipeline.sources.connectors.listing import Listing, read_page
from intel_pipeline.sources.connectors.meetings import MeetingConnector
from intel_pipeline.sources.importing.cells import stage_of
from intel_pipeline.sources.messages import Reply, WrongShape

_FILE = re.compile(r"(?i)\.(?:pdf|ashx)\b")
_STATUS = re.compile(r"(?i)status:\s*(.+)|\W*([a-z]+ed)[^\w:]*")

_Links = dict[tuple[str, str | None], Row]


class FixedSelectors(Connector):
    """Its own selectors are tried first on every page. Learned ones are in the source's options, as a listing's are."""

    id_in_link: ClassVar[re.Pattern[str] | None] = None  # So a record has one id, whichever selectors read it.

    @abstractmethod
    def own_list(self, reply: Reply) -> list[Row]:
        """What its own selectors read. Raises WrongShape if they do not fit."""

    @abstractmethod
    def own_records(self, reply: Reply) -> Iterator[tuple[str, Record]]:
        """The same in the learner's terms, each with its id."""

    def from_learned(self, row: Row) -> Row:
        return row

    def list_page(self, reply: Reply) -> HtmlPage:
        return read_page(reply)

    def read_list(self, reply: Reply) -> list[Row]:
        try:
            return self.own_list(reply)
        except WrongShape:
            listing = Listing(self.source)
            if listing.rules is None:
                raise
        page = self.list_page(reply)
        rows, found = listing.listed_rows(page), read_rows(listing.rules, page)
        links = self._own_links(found, page)
        stages = {record.text: _ended_stage(row, record) for row, record in found}
        rows = [row | {"stage": stages.get(row["text"])} for row in (_linked(rows, links) if links else rows)]
        return [self.from_learned(row) for row in rows]

    def _own_links(self, found: list[tuple[HtmlElement, Record]], page: HtmlPage) -> _Links:
        """For each learned record, by its text and link, the address and id that the platform gives it."""
        links: _Links = {}
        for row, record in found:
            urls = filter(None, [record.url, *map(page.link_of, row.iter("a"))])
            for url in sorted(urls, key=lambda url: bool(_FILE.search(url))):  # A page gives better items than a file.
                if self.id_in_link and (own := self.id_in_link.search(url)):
                    links.setdefault((record.text, record.url), {"url": url, "native_id": own[1]})
        return links


class FixedBids(FixedSelectors):
    """A row of its own list is a notice."""

    @abstractmethod
    def own_notice(self, row: Row) -> RawNotice:
        """For a row that its own selectors read."""

    def to_notice(self, row: Row) -> RawNotice:
        if is_learned(row):
            return listed_notice(self.source, row).model_copy(update={"stage": row["stage"]})
        return self.own_notice(row)

    def own_records(self, reply: Reply) -> Iterator[tuple[str, Record]]:
        for row in self.own_list(reply):
            try:
                notice = self.own_notice(row)
            except (LookupError, ValueError):
                continue
            deadline, published = (when.date() if when else None for when in (notice.deadline, notice.published_at))
            text = f"{notice.title} {notice.text}".strip()
            number = notice.solicitation_number
            yield notice.native_id, Record(notice.title, notice.url, number, None, None, deadline, published, text)


class FixedMeetings(FixedSelectors, MeetingConnector):
    """A row of its own list is a meeting. The agenda that a learned row links to is read as ever."""

    def calendar(self, reply: Reply) -> list[Row]:
        return self.read_list(reply)

    def own_records(self, reply: Reply) -> Iterator[tuple[str, Record]]:
        for meeting in self.own_list(reply):
            if not meeting.get("minutes"):
                start, body = parse_instant(meeting["starts_at"]), meeting["body"] or "Meeting"
                url = meeting.get("url") or meeting.get("page") or meeting.get("pdf")
                yield str(meeting["id"]), Record(body, url, day=start.date() if start else None, text=body)

    def from_learned(self, row: Row) -> Row:
        day = row["day"] or row["deadline"] or row["published"]
        is_minutes = "minutes" in (row["url"] or "").lower()
        return {
            "id": row["native_id"],
            "body": row["title"],
            "starts_at": day,
            "page": None if is_minutes else row["url"],
            "pdf": None,
            "is_learned": True,
            "off": self.is_off(day, None, row["title"]),
        }


def _linked(rows: list[Row], links: _Links) -> list[Row]:
    """A row may link to much else, such as its committee, so only links of the known form are taken.

    A row without one that repeats a linked row's title and date is a part of that, such as an item of a meeting.
    """

    def name(row: Row) -> tuple[str, str | None]:
        return row["title"], row["day"] or row["deadline"] or row["published"]

    rows = [row | links.get((row["text"], row["url"]), {"url": None}) for row in rows]
    linked = {name(row) for row in rows if row["url"]}
    return [row for row in rows if row["url"] or name(row) not in linked]


def _ended_stage(row: HtmlElement, record: Record) -> Stage | None:
    """By the row's status column, else by a labelled status or a word that stands alone, such as "Cancelled"."""
    if (cell := cell_under(["status"], row)) is not None:
        said = [text_of(cell)]
    else:
        pieces = (_STATUS.fullmatch(text.strip()) for text in row.itertext() if text.strip() != record.title)
        said = [piece[1] or piece[2] for piece in pieces if piece]
    return next((stage for stage in map(stage_of, said) if stage not in (None, "open")), None)


def is_learned(row: Row) -> bool:
    return "marks" in row
