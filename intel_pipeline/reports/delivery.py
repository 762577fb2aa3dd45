"""Hands reports, issues and urgent alerts to the ledger. Every function here is safe to repeat."""

import base64
from datetime import date, datetime, timedelta

from sqlalchemy import Connection, Engine, select

from intel_pipeline.clock import day_start
from intel_pipeline.errors import UserError
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.queries import insights_on
from intel_pipeline.notify import inbox, ledger, mrkdwn
from intel_pipeline.notify.alerts import alert as alert_operator
from intel_pipeline.notify.alerts import queue_link_mail
from intel_pipeline.notify.ledger import Delivery
from intel_pipeline.notify.mail import addresses
from intel_pipeline.notify.paging import into_messages
from intel_pipeline.reports.charts import to_png
from intel_pipeline.reports.checks import blocking_faults
from intel_pipeline.reports.citations import evidence_url
from intel_pipeline.reports.context import gather
from intel_pipeline.reports.issues import queue_issues
from intel_pipeline.reports.model import Kind, Section, linked
from intel_pipeline.reports.moves import alert_item
from intel_pipeline.reports.render.blocks import section_blocks
from intel_pipeline.reports.store import StoredReport, load_report, mark_published, report_key, report_link
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.deliveries import deliveries, notifications
from intel_pipeline.store.tables.reports import reports

MOST_ALERTS_A_DAY = 3
_ALERT = "urgent:"


def deliver_waiting(db: Engine, day: date) -> list[Delivery]:
    """Alerts raised since that day's digest, and whatever waits for another try."""
    return deliver_alerts(db, day) + ledger.retry_failed(db)


def deliver_report(db: Engine, kind: Kind, as_of: date) -> list[Delivery]:
    """Send the stored report once, if it passes its checks. A digest brings its issues."""
    with advisory_lock(db, f"deliver:{kind}"):
        with db.connect() as conn:
            report = load_report(conn, kind, as_of)
            if report is None or report.as_of != as_of:
                raise UserError(f"No {kind} report as of {as_of} is stored, so none was sent.")
            faults = blocking_faults(conn, report)
        if faults:
            title, link = f"{report.title} failed its checks and was held back", report_link(kind, as_of)
            body = f"{'; '.join(faults[:5])}. Once that is mended, run `intel report {kind} --day {as_of} --send`."
            alert_operator(db, f"held:{kind}:{as_of}", title, body, link=settings_of(db).console_link(link), email=True)
            raise UserError(f"{title}. {body}")
        # One transaction: a run killed before its end has published nothing, and after it the ledger has it all.
        with db.begin() as conn:
            queued = _publish(conn, report)
            if kind == "daily":
                queued += queue_issues(conn, as_of)
        return ledger.send(db, queued)


def waiting_alerts(conn: Connection, day: date) -> list[Insight]:
    """Alerts that came up after that day's digest had gone. Before it, they wait for the digest."""
    recent = select(reports.c.day, reports.c.published).where(reports.c.kind == "daily")
    told = dict(conn.execute(recent.where(reports.c.day.between(day - timedelta(days=30), day))).all())
    if told.get(day) is None:
        return []
    raised: dict[str, datetime] = dict(
        conn.execute(select(*notifications.c["key", "created_at"]).where(notifications.c.key.startswith(_ALERT))).all()
    )
    room = MOST_ALERTS_A_DAY - sum(at >= day_start(day) for at in raised.values())
    return [
        alert
        for alert in insights_on(conn, day, "alert", include_dismissed=False)
        if _ALERT + alert.id not in raised and not any(alert.id in (shown or {}) for shown in told.values())
    ][: max(room, 0)]


def deliver_alerts(db: Engine, day: date) -> list[Delivery]:
    queued = []
    with db.begin() as conn:
        for alert in waiting_alerts(conn, day):
            key, link = _ALERT + alert.id, settings_of(db).console_link(evidence_url(alert))
            if inbox.notify(conn, key, alert.title, link, alert.summary) and settings_of(db).has_slack:
                section = Section("Urgent", [alert_item(gather(conn, "daily", day), alert)])
                blocks = section_blocks(linked(section, settings_of(db)))
                queued.append(_queue_blocks(conn, key, alert.title, alert.title, blocks))
    return ledger.send(db, queued)


def _publish(conn: Connection, report: StoredReport) -> list[int]:
    settings = settings_of(conn)
    key, link = report_key(report.kind, report.as_of), settings.console_link(report_link(report.kind, report.as_of))
    is_first_time = inbox.notify(conn, key, report.title, link, report.facts["summary"])
    in_slack = conn.scalar(select(deliveries.c.status).where(deliveries.c.channel == "slack", deliveries.c.key == key))
    # What has left stays on record as it left. A message that still waits takes the newer content.
    if is_first_time or (settings.has_slack and in_slack in (None, *ledger.UNSENT)):
        mark_published(conn, report)
        ledger.supersede(conn, report.facts.get("replaces", []))
    queued = queue_link_mail(conn, key, addresses(settings.report_emails), report.title, link)
    return [_queue_slack(conn, key, report), *queued] if settings.has_slack else queued


def _queue_slack(conn: Connection, key: str, report: StoredReport) -> int:
    message_id = _queue_blocks(conn, key, report.title, f"{report.title}. {report.facts['summary']}", report.blocks)
    if settings_of(conn).has_slack_bot:
        for chart in report.charts:
            image = {"title": chart["title"], "png": base64.b64encode(to_png(chart["spec"])).decode()}
            ledger.enqueue(conn, "slack_chart", f"{key}:{chart['title']}", chart["title"], image, after_id=message_id)
    return message_id


def _queue_blocks(conn: Connection, key: str, title: str, preview: str, blocks: list[mrkdwn.Block]) -> int:
    parts = [
        {"text": mrkdwn.fit(mrkdwn.escape(f"{title}, part {number}" if number > 1 else preview)), "blocks": part}
        for number, part in enumerate(into_messages(blocks), 1)
    ]
    return ledger.enqueue_parts(conn, key, title, parts)
