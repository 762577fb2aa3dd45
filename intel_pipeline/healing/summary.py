"""One message a day that tells the operator what was repaired, and asks for the samples to be checked."""

from sqlalchemy import ColumnElement, Connection, Engine, Row, exists, select, update

from intel_pipeline import clock
from intel_pipeline.healing.requests import waiting_requests
from intel_pipeline.notify.alerts import alert
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.health import incident_events
from intel_pipeline.text.wording import counted, listed, long_date, shortened

MOST_TOLD = 6  # So that it fits one of Slack's sections.
TITLES_SHOWN = 2

_event = incident_events.c


def is_summary_due(conn: Connection) -> bool:
    """From the report's hour, once the relearns under way have ended. What comes after it waits for the next day's."""
    settings, today = settings_of(conn), clock.today()
    if clock.now().hour < settings.report_hour or not conn.scalar(select(exists().where(_is_untold()))):
        return False
    has_gone = conn.scalar(select(exists().where(_event.summarised_on == today)))
    return not has_gone and not waiting_requests(conn, include_automatic=settings.self_healing_enabled)


def send_summary(db: Engine) -> None:
    """Safe to repeat: the day is its key in the delivery ledger."""
    with db.connect() as conn:
        if not is_summary_due(conn):
            return
        untold = conn.execute(select(incident_events).where(_is_untold()).order_by(_event.id)).all()
    today, link = clock.today(), settings_of(db).console_link
    # What became of a repair replaces it.
    latest = sorted({event.source: event for event in untold}.values(), key=lambda event: event.kind != "repaired")
    lines = [_line(event, link(f"/incidents/{event.incident_id}")) for event in latest[:MOST_TOLD]]
    if more := [event.source for event in latest[MOST_TOLD:]]:
        lines.append(f"Also: {listed(more, 5)}.")
    if any(event.kind == "repaired" for event in latest):
        lines.append("Next step: check each sample against its page, and roll back a repair that is wrong.")
    title = f"Repairs of {long_date(today)}: {counted(len(latest), 'source')}"
    alert(db, f"repairs:{today}", title, "\n".join(lines), link=link("/incidents"), email=True)
    with db.begin() as conn:
        told = _event.id.in_([event.id for event in untold])
        conn.execute(update(incident_events).where(told).values(summarised_on=today))


def _is_untold() -> ColumnElement[bool]:
    """A break that passed by itself changed no rules, and is no news."""
    kinds = ("repaired", "confirmed", "withdrawn", "rolled_back")
    changed_rules = _event.kind.in_(kinds) | ((_event.kind == "restored") & _event.version.is_not(None))
    return changed_rules & _event.summarised_on.is_(None)


def _line(event: Row, link: str) -> str:
    titles = "; ".join(f"“{shortened(row.get('title') or '', 50)}”" for row in event.sample[:TITLES_SHOWN])
    detail = event.detail if event.source in event.detail.split() else f"{event.source}: {event.detail}"
    return " ".join(filter(None, ["•", shortened(detail, 180), titles and f"Sample: {titles}.", link]))
