"""Checks a startup's stored brief and hands it to the ledger. Every function here is safe to repeat."""

from collections.abc import Iterator
from datetime import date, timedelta

from sqlalchemy import Connection, Engine, select

from intel_pipeline.errors import UserError
from intel_pipeline.leads.model import Lead
from intel_pipeline.leads.store import leads_day, read_leads
from intel_pipeline.notify import ledger, mrkdwn
from intel_pipeline.notify.alerts import alert, queue_link_mail
from intel_pipeline.notify.buttons import lead_buttons
from intel_pipeline.notify.ledger import Delivery
from intel_pipeline.notify.mail import addresses
from intel_pipeline.notify.paging import into_messages
from intel_pipeline.outlets import wording
from intel_pipeline.outlets.brief import LEAD_BLOCK
from intel_pipeline.outlets.brief_store import Brief, load_brief, mark_sent
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.vendors.startups import Startup

OLDEST_LEADS = timedelta(days=2)


def deliver_brief(db: Engine, startup: Startup, day: date) -> list[Delivery]:
    """Sends the week's stored brief once, if it passes its checks: to the team's Slack, and as a link by mail."""
    with advisory_lock(db, f"deliver:brief:{startup.id}"):
        with db.connect() as conn:
            if (brief := load_brief(conn, startup.id, day)) is None:
                raise UserError(f"No brief for {startup.name} is stored for the week of {day}, so none was sent.")
            faults = [] if brief.sent_at else list(brief_faults(conn, startup, brief))
        if faults:
            title = f"The brief for {startup.name} failed its checks and was held back"
            body = f"{'; '.join(faults[:5])}. Once that is mended, run `intel startups brief {startup.id} --send`."
            alert(db, f"held:{_key(brief)}", title, body, link=settings_of(db).console_link(brief.path), email=True)
            raise UserError(f"{title}. {body}")
        with db.begin() as conn:
            mark_sent(conn, brief)
            queued = _queue(conn, startup, brief)
        return ledger.send(db, queued)


def brief_faults(conn: Connection, startup: Startup, brief: Brief) -> Iterator[str]:
    """Compares the stored brief with the startup's profile, its marks and the stored signals."""
    found_on = leads_day(conn, startup.id, brief.as_of)
    if found_on is None or brief.as_of - found_on > OLDEST_LEADS:  # Else an outage would pass for a quiet week.
        yield f"its leads were last looked for on {found_on}" if found_on else "its leads have never been looked for"
    still_open = {lead.id for lead in read_leads(conn, startup.id, brief.as_of)}
    signals = signals_as_of(brief.as_of)
    cited = [signal_id for lead in brief.leads for signal_id in _cited(lead)]
    public = set(conn.scalars(select(signals.c.id).where(signals.c.id.in_(cited), signals.c.side != "internal")))
    for lead in brief.leads:
        if lead.id not in still_open:
            yield f"{wording.buyer(lead)} is no longer a lead"
        if startup.territory and lead.state not in startup.territory:
            yield f"{wording.buyer(lead)} is outside its territory"
        if not lead.citations or not public.issuperset(_cited(lead)):
            yield f"{wording.buyer(lead)} does not rest on stored public records alone"


def _cited(lead: Lead) -> list[str]:
    return [one.signal_id for one in (*lead.citations, *lead.peer_citations)]


def _key(brief: Brief) -> str:
    return f"brief:{brief.startup_id}:{brief.week}"


def _queue(conn: Connection, startup: Startup, brief: Brief) -> list[int]:
    settings = settings_of(conn)
    link = settings.console_link(brief.path)
    queued = queue_link_mail(conn, _key(brief), addresses(startup.founder_email), brief.title, link)
    if not settings.has_slack:
        return queued
    blocks = []
    for block in brief.blocks:
        blocks.append(block)
        if block.get("block_id", "").startswith(LEAD_BLOCK):
            blocks += lead_buttons(settings, startup.id, block["block_id"].removeprefix(LEAD_BLOCK))
    blocks.append(mrkdwn.context(mrkdwn.link(link, "This brief in the console")))
    preview = mrkdwn.fit(mrkdwn.escape(f"{brief.title}. {brief.summary}"))
    parts = [{"text": preview, "blocks": part} for part in into_messages(blocks)]
    return [ledger.enqueue_parts(conn, _key(brief), brief.title, parts), *queued]
