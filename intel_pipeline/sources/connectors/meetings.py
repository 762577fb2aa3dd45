"""What the meeting platforms share: which meetings a day reads, and one notice an agenda item."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from intel_pipeline import clock
from intel_pipeline.extraction.agenda import split_agenda
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.passages import split_passages
from intel_pipeline.extraction.pdf import PdfText, UnreadablePdf, is_pdf, read_pdf
from intel_pipeline.extraction.procedure import is_procedural
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Window, WrongShape

# Agendas appear days ahead and are edited without a trace, so these meetings are read whatever their stamps say.
RECENT = timedelta(days=3)
UPCOMING = timedelta(days=14)
# Minutes follow weeks later. Looking twice spares a daily download of every recent meeting's.
MINUTES_AFTER = (timedelta(weeks=2), timedelta(weeks=6))
MAX_TITLE_LENGTH = 300


@dataclass(frozen=True)
class Meeting:
    body: str | None = None
    starts_at: datetime | None = None
    posted_at: datetime | None = None  # When the agenda appeared.
    url: str | None = None


class MeetingConnector(Connector):
    """A row is an item: `id`, `title`, `text`, `facts`, and the `meeting` that its request carried along.

    A meeting is JSON with `id`, `body`, `starts_at`, `posted_at`, `url` and, for its minutes, `minutes`.
    """

    @property
    def base_url(self) -> str:
        return self.source.url.rstrip("/")

    def local(self, value: object) -> datetime | None:
        return parse_instant(value, self.source.timezone)

    def to_notice(self, row: Row) -> RawNotice | None:
        if "unread" in row:
            raise ValueError(row["unread"])
        known = row["meeting"]
        starts_at, posted_at = self.local(known.get("starts_at")), self.local(known.get("posted_at"))
        meeting = Meeting(known.get("body"), starts_at, posted_at, known.get("url"))
        notice = self.item_notice(meeting, str(row["id"]), row["title"], row.get("text"), **row.get("facts", {}))
        if notice and known.get("minutes"):  # So that they outrank the agenda's version of the same item.
            notice.updated_at = starts_at
        return notice

    def item_notice(
        self, meeting: Meeting, native_id: str, title: str | None, text: str | None, **facts: object
    ) -> RawNotice | None:
        """None for a procedural item. Clerks write whole motions as titles: those are cut, and kept in the text."""
        title, text = " ".join((title or "").split()), text or ""
        if is_procedural(title):
            return None
        if len(title) > MAX_TITLE_LENGTH:
            title, text = title[:MAX_TITLE_LENGTH].rsplit(" ", 1)[0] + "…", f"{title}\n\n{text}".strip()
        extra = {"body": meeting.body, "meeting_at": meeting.starts_at and meeting.starts_at.isoformat(), **facts}
        return RawNotice(
            native_id=native_id,
            title=title,
            text=text,
            url=meeting.url,
            buyer=self.source.buyer,
            published_at=_appeared_at(meeting),
            signal_type="agenda_item",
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
        return read_pdf(data)
    except UnreadablePdf as error:
        raise WrongShape(str(error)) from error


def unread_rows(document: PdfText, url: str | None) -> Iterator[Row]:
    return ({"unread": reason, "pages": pages, "url": url} for reason, pages in document.unread_pages.items())


def pdf_item_rows(document: PdfText, meeting: Row) -> Iterator[Row]:
    """An agenda that numbers nothing is split into passages instead."""
    yield from unread_rows(document, meeting.get("url"))
    items: list[tuple[str, str, Row]] = [
        (item.title, item.text, {"item_number": item.number, "matter_file": item.file_number, "page": item.page})
        for item in split_agenda(document.lines)
    ] or [(passage.title, passage.text, {"page": passage.page}) for passage in split_passages(document.lines)]
    seen: Counter[str] = Counter()
    for title, text, facts in items:
        seen[title.casefold()] += 1
        # By title, because an amended agenda numbers its items anew.
        native_id = f"{meeting['id']}-{digest(title.casefold(), seen[title.casefold()])[:10]}"
        yield {"id": native_id, "title": title, "text": text, "facts": facts, "meeting": meeting}


def _appeared_at(meeting: Meeting) -> datetime | None:
    """A posting stamp may be a later reprint, or missing. The agenda was out by the meeting, and by today."""
    known = [instant for instant in (meeting.posted_at, meeting.starts_at) if instant]
    if not known:
        return None
    return min(known) if min(known) <= clock.now() else clock.day_start(clock.today())
