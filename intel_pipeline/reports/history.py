"""What earlier reports told their readers, so that an item returns only when it has changed."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from sqlalchemy import Connection, select

from intel_pipeline.reports.store import period_start, report_key
from intel_pipeline.store.tables.deliveries import deliveries
from intel_pipeline.store.tables.reports import reports

MEMORY = timedelta(days=100)
PASSED_OVER = "passed over"


@dataclass(frozen=True)
class Reported:
    state: str
    day: date


@dataclass
class History:
    reported: dict[str, Reported] = field(default_factory=dict)  # The latest of each item.
    weighed: set[str] = field(default_factory=set)  # Shown or passed over.
    last_day: date | None = None
    last_was_sent: bool = False
    refused: list[str] = field(default_factory=list)  # Ledger keys of reports that never reached Slack.
    follows: list[str] = field(default_factory=list)  # Each report that was taken as told, and whether it was sent.

    def state(self, key: str) -> str | None:
        return self.reported[key].state if key in self.reported else None


def read_history(conn: Connection, kind: str, as_of: date, sent_only: bool = False) -> History:
    """From the periods before `as_of`. With `sent_only`, a report that was only built, or refused, told nobody."""
    columns = reports.c
    earlier = select(columns.as_of, columns.shown, columns.published).order_by(columns.day)
    earlier = earlier.where(columns.kind == kind, columns.day < period_start(kind, as_of), columns.day > as_of - MEMORY)
    never_arrived = deliveries.c.status.in_(["pending", "failed", "superseded"]) & (deliveries.c.channel == "slack")
    refused = set(conn.scalars(select(deliveries.c.key).where(never_arrived)))
    history = History()
    for day, shown, published in conn.execute(earlier):
        if sent_only and report_key(kind, day) in refused:
            history.refused.append(report_key(kind, day))
            if history.last_day is None:
                history.last_day, history.last_was_sent = day - timedelta(days=1), True
        elif published is not None or not sent_only:
            told = shown if published is None else published
            history.follows.append(f"{day} {'built' if published is None else 'sent'}")
            history.weighed.update(told)
            history.reported.update({key: Reported(state, day) for key, state in told.items() if state != PASSED_OVER})
            history.last_day, history.last_was_sent = day, published is not None
    return history


def bid_state(stage: str | None, deadline: date | None) -> str:
    return f"{stage} {deadline or ''}"


def stage_and_deadline(state: str) -> tuple[str, date | None]:
    stage, _, deadline = state.partition(" ")
    return stage, date.fromisoformat(deadline) if deadline else None
