"""What the meeting platforms share: which meetings a day reads, and one notice an agenda item."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from typing import Any

from intel_pipeline.extraction.agenda import leading_file_number, split_agenda
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.passages import split_passages
from intel_pipeline.extraction.pdf import PdfText, UnreadablePdf, is_pdf, read_pdf
from intel_pipeline.extraction.procedure import is_procedural
from intel_pipeline.extraction.withdrawal import meeting_is_off, read_title, without_struck
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape
from intel_pipeline.store.agenda_items import MEETING_OFF, STRUCK_OUT

# Agendas appear days ahead and are edited without a trace, so these meetings are read whatever their stamps say.
RECENT = timedelta(days=3)
UPCOMING = timedelta(days=14)
# Minutes follow weeks later. Looking twice spares a daily download of every recent meeting's.
MINUTES_AFTER = (timedelta(weeks=2), timedelta(weeks=6))
MAX_TITLE_LENGTH = 300
HEADING_LINES = 12
FIRST_REAL_YEAR = 1990  # Platforms write the year 1 or 1900 for "never".


@dataclass(frozen=True)
class Meeting:
    body: str | None = None
    starts_at: datetime | None = None
    posted_at: datetime | None = None  # When the agenda appeared.
    url: str | None = None
    agenda_id: str | None = None  # None for minutes, and for a matter that is on no agenda.
    is_off: bool = False


@dataclass(frozen=True)
class Agenda:
    """All that a meeting's agenda holds now. A stored item that is not among these has been withdrawn."""

    id: str
    item_ids: frozenset[str] = frozenset()
    is_off: bool = False
    may_be_another: bool = False  # Its id is a guess, which an addendum or a second meeting that day may share.


class MeetingConnector(Connector):
    """A row is an item: `id`, `title`, `text`, `facts`, and the `meeting` that its request carried along.

    A meeting is JSON with `id`, `body`, `starts_at`, `posted_at`, `url`, `off` and, for its minutes, `minutes`.
    """

    serves_one_buyer = True

    @property
    def base_url(self) -> str:
        return self.source.url.rstrip("/")

    def local(self, value: object) -> datetime | None:
        return parse_instant(value, self.source.timezone)

    def calendar(self, reply: Reply) -> Iterable[Row]:
        """The meetings that a reply lists."""
        return ()

    def attachment_list(self, native_id: str) -> Request | None:
        """For a notice whose attachments the platform lists apart."""
        return None

    def attachment_links(self, reply: Reply) -> list[str]:
        """The addresses in that list."""
        return []

    def is_off(self, starts_at: object, status: object, *remarks: object) -> bool:
        start = self.local(starts_at)
        return meeting_is_off(status, *remarks, day=start.date() if start else None)

    def agendas(self, reply: Reply) -> Iterator[Agenda]:
        """The agendas that a reply gives whole, and those of the meetings that it calls off."""
        if "meeting" not in reply.request.context:
            yield from (Agenda(str(one["id"]), is_off=True) for one in self.calendar(reply) if one["off"])
        rows = list(self.rows(reply))
        if rows and all("meeting" in row for row in rows) and (agenda_id := _agenda_id(rows[0]["meeting"])):
            item_ids = frozenset(str(row.get("id")) for row in rows)
            yield Agenda(agenda_id, item_ids, bool(rows[0]["meeting"].get("off")))

    def to_notice(self, row: Row) -> RawNotice | None:
        if "unread" in row:
            raise ValueError(row["unread"])
        if row.get("is_heading"):
            return None
        known = row["meeting"]
        starts_at, posted_at = self.local(known.get("starts_at")), self.local(known.get("posted_at"))
        meeting = Meeting(
            known.get("body"), starts_at, posted_at, known.get("url"), _agenda_id(known), bool(known.get("off"))
        )
        notice = self.item_notice(meeting, str(row["id"]), row["title"], row.get("text"), **row.get("facts", {}))
        if notice and known.get("minutes"):  # So that they outrank the agenda's version of the same item.
            notice.updated_at = starts_at
        return notice

    def item_notice(
        self, meeting: Meeting, native_id: str, title: str | None, text: str | None, **facts: object
    ) -> RawNotice | None:
        """None for a procedural item. Clerks write whole motions as titles: those are cut, and kept in the text."""
        (title, is_struck), text = read_title(title or ""), without_struck(text or "")
        if is_procedural(title):
            return None
        if len(title) > MAX_TITLE_LENGTH:
            title, text = title[:MAX_TITLE_LENGTH].rsplit(" ", 1)[0] + "…", f"{title}\n\n{text}".strip()
        extra = {"body": meeting.body, "meeting_at": meeting.starts_at and meeting.starts_at.isoformat(), **facts}
        extra["agenda"] = meeting.agenda_id
        extra["matter"] = facts.get("matter_file") or leading_file_number(title)
        extra["withdrawn"] = MEETING_OFF if meeting.is_off else STRUCK_OUT if is_struck else facts.get("withdrawn")
        return RawNotice(
            native_id=native_id,
            title=title,
            text=text,
            url=meeting.url,
            buyer=self.source.buyer,
            published_at=_appeared_at(meeting),
            signal_type="agenda_item",
            stage="cancelled" if extra["withdrawn"] else None,
            extra={name: value for name, value in extra.items() if value},
        )


def meeting_range(window: Window) -> tuple[datetime, datetime]:
    return window.start - RECENT, window.end + UPCOMING


def range_with_minutes(window: Window) -> tuple[datetime, datetime]:
    return window.start - max(MINUTES_AFTER), meeting_range(window)[1]


def agenda_is_due(window: Window, starts_at: datetime | None) -> bool:
    return starts_at is None or starts_at >= meeting_range(window)[0]


def minutes_are_due(window: Window, starts_at: datetime | None) -> bool:
    later = [starts_at + delay for delay in MINUTES_AFTER] if starts_at else []
    return agenda_is_due(window, starts_at) or any(window.start <= instant < window.end for instant in later)


def listed(reply: Reply, key: str | None = None) -> list[Row]:
    """The JSON objects that a reply lists, bare or under `key`."""
    found: Any = reply.json()
    if key:
        found = found.get(key) if isinstance(found, dict) else None
    if not isinstance(found, list) or not all(isinstance(row, dict) for row in found):
        raise WrongShape(f"expected a list of records under {key!r}" if key else "expected a list of records")
    return found


def pdf_in(reply: Reply) -> PdfText:
    data = reply.content()
    if not is_pdf(data):
        raise WrongShape(f"expected a PDF, got {reply.content_type or 'something else'}")
    try:
        return _read_once(data)
    except UnreadablePdf as error:
        raise WrongShape(str(error)) from error


@lru_cache(maxsize=1)
def _read_once(data: bytes) -> PdfText:
    """A reply is read for its rows and again for its agenda, and a scan takes seconds a page."""
    return read_pdf(data)


def says_off(document: PdfText, day: date | None = None) -> bool:
    """Whether the lines above the first item call the meeting off."""
    heading = takewhile(lambda line: not re.match(r"\w{1,2}[.)] ", line.text), document.lines[:HEADING_LINES])
    return meeting_is_off(None, *(line.text for line in heading if len(line.text.split()) <= 12), day=day)


def unread_rows(document: PdfText, url: str | None) -> Iterator[Row]:
    return ({"unread": reason, "pages": pages, "url": url} for reason, pages in document.unread_pages.items())


def pdf_item_rows(document: PdfText, meeting: Row) -> Iterator[Row]:
    """An agenda that numbers nothing is split into passages instead."""
    yield from unread_rows(document, meeting.get("url"))
    starts_at = parse_instant(meeting.get("starts_at"))
    if says_off(document, starts_at.date() if starts_at else None):
        meeting = meeting | {"off": True}
    items: list[tuple[str, str, Row]] = []
    for item in split_agenda(document.lines):
        facts = {"item_number": item.number, "matter_file": item.file_number, "page": item.page}
        items.append((item.title, item.text, facts | {"withdrawn": item.is_struck and STRUCK_OUT}))
    items = items or [(one.title, one.text, {"page": one.page}) for one in split_passages(document.standing_lines)]
    seen: Counter[str] = Counter()
    for title, text, facts in items:
        seen[title.casefold()] += 1
        # By title, because an amended agenda numbers its items anew.
        native_id = f"{meeting['id']}-{digest(title.casefold(), seen[title.casefold()])[:10]}"
        yield {"id": native_id, "title": title, "text": text, "facts": facts, "meeting": meeting}


def motion_outcome(motion: str | None, has_failed: bool) -> str | None:
    """A lost motion to approve is the matter's loss. Any other lost motion decides nothing."""
    if not has_failed:
        return motion
    return "Failed" if re.match(r"(?i)(?:motion to )?(?:approv|adopt|pass|award|authori[sz])", motion or "") else None


def _agenda_id(meeting: Row) -> str | None:
    return None if meeting.get("minutes") or meeting.get("id") is None else str(meeting["id"])


def _appeared_at(meeting: Meeting) -> datetime | None:
    """A posting stamp may be a later reprint, or missing. The write path brings a day to come back to today."""
    stamps = (meeting.posted_at, meeting.starts_at)
    return min((stamp for stamp in stamps if stamp and stamp.year >= FIRST_REAL_YEAR), default=None)
