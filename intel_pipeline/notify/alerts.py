"""Tells people that something happened: an alert to the operator, or a link by e-mail."""

from collections.abc import Iterable

from sqlalchemy import Connection, Engine

from intel_pipeline.notify import ledger, mrkdwn
from intel_pipeline.notify.inbox import notify
from intel_pipeline.notify.mail import addresses
from intel_pipeline.store.database import settings_of


def alert(db: Engine, key: str, title: str, body: str, *, link: str | None = None, email: bool = False) -> bool:
    """Tell the operator, once for each key. False if this key was raised before. Title and body are plain text."""
    settings = settings_of(db)
    key = f"alert:{key}"
    queued = []
    with db.begin() as conn:
        if not notify(conn, key, title, link, body, is_alert=True):
            return False
        if settings.has_slack:
            message = {"text": mrkdwn.fit(mrkdwn.escape(title)), "blocks": _blocks(title, body, link)}
            queued.append(ledger.enqueue(conn, "slack", key, title, message))
        if email:
            text = f"{body}\n\n{link}" if link else body
            queued += _queue_mail(conn, key, addresses(settings.operator_email), title, text)
    ledger.send(db, queued)
    return True


def queue_link_mail(conn: Connection, key: str, recipients: Iterable[str], subject: str, link: str) -> list[int]:
    """Queue an e-mail that carries a link and no content. Give the ids to `ledger.send` after the commit."""
    return _queue_mail(conn, key, recipients, subject, f"{subject}\n\nSign in to read it:\n{link}")


def _queue_mail(conn: Connection, key: str, recipients: Iterable[str], subject: str, body: str) -> list[int]:
    if not settings_of(conn).smtp_host:
        return []
    return [
        ledger.enqueue(conn, "email", f"{key}:{to}", subject, {"to": to, "subject": subject, "body": body})
        for to in recipients
    ]


def _blocks(title: str, body: str, link: str | None) -> list[mrkdwn.Block]:
    blocks = [mrkdwn.section(f"*{mrkdwn.escape(' '.join(title.split()))}*\n{mrkdwn.escape(body)}")]
    if mrkdwn.web_url(link):
        blocks.append(mrkdwn.context(mrkdwn.link(link, "Details")))
    return blocks
