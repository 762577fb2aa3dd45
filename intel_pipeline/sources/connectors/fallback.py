"""Connectors that read a list by fixed selectors, and by learned ones for as long as theirs do not fit."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Record
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.listed import listed_notice
from intel_pipeline.sources.connectors.listing import Listing, read_page
from intel_pipeline.sources.connectors.meetings import MeetingConnector
from intel_pipeline.sources.messages import Reply, WrongShape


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
        rows = listing.listed_rows(self.list_page(reply))
        return [self.from_learned(row | {"native_id": self._id_of(row)}) for row in rows]

    def _id_of(self, row: Row) -> str:
        linked = self.id_in_link and self.id_in_link.search(row["url"] or "")
        return linked[1] if linked else str(row["native_id"])


class FixedBids(FixedSelectors):
    """A row of its own list is a notice."""

    @abstractmethod
    def own_notice(self, row: Row) -> RawNotice:
        """For a row that its own selectors read."""

    def to_notice(self, row: Row) -> RawNotice:
        return listed_notice(self.source, row) if is_learned(row) else self.own_notice(row)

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
            "off": self.is_off(day, None, row["title"]),
        }


def is_learned(row: Row) -> bool:
    return "marks" in row
