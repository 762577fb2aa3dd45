"""What the meeting platforms share: which meetings a day reads, and one notice an agenda item."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.procedure import is_procedural
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.messages import Reply, Window, WrongShape

# Agendas appear days ahead and are edited without a trace, so these meetings are read whatever their stamps say.
RECENT = timedelta(days=3)
UPCOMING = timedelta(days=14)
MAX_TITLE_LENGTH = 300


@dataclass(frozen=True)
class Meeting:
    body: str | None = None
    starts_at: datetime | None = None
    posted_at: datetime | None = None  # When the agenda appeared.
    url: str | None = None


class MeetingConnector(Connector):
    @property
    def base_url(self) -> str:
        return self.source.url.rstrip("/")

    def local(self, value: object) -> datetime | None:
        return parse_instant(value, self.source.timezone)


def meeting_range(window: Window) -> tuple[datetime, datetime]:
    return window.start - RECENT, window.end + UPCOMING


def listed(reply: Reply, key: str | None = None) -> list[Row]:
    """The JSON objects that a reply lists, bare or under `key`."""
    found: Any = reply.json()
    if key:
        found = found.get(key) if isinstance(found, dict) else None
    if not isinstance(found, list) or not all(isinstance(row, dict) for row in found):
        raise WrongShape(f"expected a list of records under {key!r}" if key else "expected a list of records")
    return found


def agenda_notice(
    source: Source, meeting: Meeting, native_id: str, title: str | None, text: str = "", **facts: object
) -> RawNotice | None:
    """None for a procedural item. Clerks write whole motions as titles: those are cut, and kept whole in the text."""
    title = " ".join((title or "").split())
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
        buyer=source.buyer,
        published_at=_appeared_at(meeting),
        signal_type="agenda_item",
        extra={name: value for name, value in extra.items() if value},
    )


def _appeared_at(meeting: Meeting) -> datetime | None:
    """A posting stamp may be a later reprint, or missing. The agenda was out by the meeting, and by today."""
    known = [instant for instant in (meeting.posted_at, meeting.starts_at) if instant]
    if not known:
        return None
    return min(known) if min(known) <= clock.now() else clock.day_start(clock.today())
