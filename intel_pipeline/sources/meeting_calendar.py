"""What a council's calendar spares: agendas that cannot have changed, and nights with no meeting near."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.connectors.meetings import FIRST_REAL_YEAR, RECENT, MeetingConnector
from intel_pipeline.sources.messages import Reply, Request
from intel_pipeline.sources.platforms import LONGEST_REST_DAYS

SWEEP = timedelta(days=7)  # Whatever seems unchanged is read again after this long.
UNSTAMPED_SWEEP = timedelta(hours=36)  # Every other night, where the list does not say when an agenda changed.
AGENDAS_APPEAR = timedelta(days=7)  # Before their meeting.
DAY = timedelta(days=1)


def meeting_of(request: Request) -> dict[str, object] | None:
    """For the request of an agenda or minutes, which carries what the list said of the meeting."""
    meeting = request.context.get("meeting") if request.detail else None
    return meeting if isinstance(meeting, dict) else None


def may_have_changed(request: Request, read_at: datetime, now: datetime) -> bool:
    """For a meeting whose entry in the list is as it was. Late edits and outcomes leave no trace there."""
    meeting = meeting_of(request) or {}
    starts_at = parse_instant(meeting.get("starts_at"))
    if starts_at is None or any(read_at < moment <= now for moment in (starts_at - DAY, starts_at + DAY)):
        return True
    posted_at = parse_instant(meeting.get("posted_at"))
    return now - read_at > (SWEEP if posted_at and posted_at.year >= FIRST_REAL_YEAR else UNSTAMPED_SWEEP)


def meeting_days(connector: Connector, reply: Reply) -> set[date]:
    if not isinstance(connector, MeetingConnector) or reply.request.detail or "meeting" in reply.request.context:
        return set()
    starts = (connector.local(meeting.get("starts_at")) for meeting in connector.calendar(reply))
    return {start.date() for start in starts if start}


def next_visit(days: Iterable[date], today: date) -> date:
    """Tomorrow, unless the next meeting is known and far off. Some calendars list one only with its agenda."""
    next_meeting = min((day for day in days if day >= today - RECENT), default=today)
    return max(today + DAY, min(next_meeting - AGENDAS_APPEAR, today + LONGEST_REST_DAYS * DAY))
