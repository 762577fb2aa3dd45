"""What must hold of a stored report. Each check compares it with something that its writer did not produce."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, func, select

from intel_pipeline.clock import day_end, day_start
from intel_pipeline.insights.queries import get_insight
from intel_pipeline.notify.mrkdwn import Block, web_url
from intel_pipeline.notify.paging import into_messages, size
from intel_pipeline.records import PURCHASE_ACTIONS
from intel_pipeline.reports.pursuit_facts import ESTIMATE
from intel_pipeline.reports.pursuits import RENEWALS
from intel_pipeline.reports.store import StoredReport
from intel_pipeline.store.tables.facts import VERSION, versions
from intel_pipeline.store.tables.signals import notice_versions, notices, signal_aliases
from intel_pipeline.store.views import signals_as_of

WORDS_IN_FIVE_MINUTES = 1200
_FURTHEST_ZONE = timedelta(hours=14)
# Slack's limits, stated apart from those that the renderer works to.
_SLACK_BLOCKS, _SLACK_MESSAGE = 50, 10_000
_SLACK_TEXT = {"header": 150, "section": 3000, "context": 3000}

Faults = Iterator[str]


@dataclass(frozen=True)
class Check:
    name: str
    expected: str
    find: Callable[[Connection, StoredReport], Faults]
    blocking: bool = True
    only_digest: bool = False


def checks_for(kind: str) -> list[Check]:
    return [check for check in _CHECKS if kind == "daily" or not check.only_digest]


def blocking_faults(conn: Connection, report: StoredReport) -> list[str]:
    """The reasons why it may not be sent."""
    guards = [check for check in checks_for(report.kind) if check.blocking]
    return [f"{check.name}: {fault}" for check in guards for fault in check.find(conn, report)]


def blocks_problems(blocks: list[Block]) -> Faults:
    """What Slack would refuse in the messages that these blocks become."""
    for number, message in enumerate(into_messages(blocks), 1):
        if len(message) > _SLACK_BLOCKS or size(message) >= _SLACK_MESSAGE:
            yield f"message {number} has {len(message)} blocks of {size(message):,} characters"
        for block in message:
            for text in block.get("elements") or [block["text"]]:
                if not 0 < len(text["text"]) <= _SLACK_TEXT[block["type"]]:
                    yield f"message {number} has a {block['type']} of {len(text['text']):,} characters"


def _uncited_items(conn: Connection, report: StoredReport) -> Faults:
    for subject in [*(finding[0] for finding in report.facts["findings"]), *report.facts.get("contracts", ())]:
        if get_insight(conn, subject, report.as_of):
            links = [f"/insights/{subject}{end}" for end in ")?"]
        else:
            urls = select(notice_versions.c.url).join(notices).where(notices.c.signal_id == _merged(conn, subject))
            links = [(web_url(url) or f"/signals/{subject}") + ")" for url in conn.scalars(urls)]
        if not any(link in report.markdown for link in links):
            yield f"{subject} links to no stored notice or insight"


def _repeated_items(_: Connection, report: StoredReport) -> Faults:
    times_shown = Counter(key for finding in report.facts["findings"] for key in finding)
    return (f"{key} appears {times} times" for key, times in times_shown.items() if times > 1)


def _excess_length(_: Connection, report: StoredReport) -> Faults:
    words = len(re.findall(r"\w\S*", re.sub(r"\]\(\S+", "", report.markdown.rpartition("\n---\n")[0])))
    if words > WORDS_IN_FIVE_MINUTES:
        yield f"{words:,} words"


def _unfit_leads(conn: Connection, report: StoredReport) -> Faults:
    signal = signals_as_of(report.as_of)
    for lead_id in (_merged(conn, id) for id in report.facts["leads"]):
        lead = conn.execute(select(*signal.c["title", "is_demand"]).where(signal.c.id == lead_id)).first()
        if lead is None:
            yield f"{lead_id} was not known on {report.as_of}"
        elif not lead.is_demand:
            yield f"“{lead.title}” is irrelevant or routine"
        elif not _may_be_open(conn, lead_id, report):
            yield f"“{lead.title}” is past its deadline, cancelled or awarded at every source"


def _misplaced_items(conn: Connection, report: StoredReport) -> Faults:
    """By each signal's own stored facts, not by the pursuit that placed it."""
    signal, facts = signals_as_of(report.as_of), report.facts
    is_purchase = (signal.c.signal_type == "award") | (
        (signal.c.signal_type == "agenda_item") & signal.c.action.in_(PURCHASE_ACTIONS)
    )
    query = select(*signal.c["title", "outcome", "ends_on", "side"], is_purchase.label("is_purchase"))
    leads, renewals = [*facts.get("to_win", ()), *facts.get("introduced", ())], dict(facts.get("renewals", ()))
    for signal_id in [*leads, *renewals, *facts.get("bought", ())]:
        row = conn.execute(query.where(signal.c.id == _merged(conn, signal_id))).first()
        if row is None:
            yield f"{signal_id} was not known on {report.as_of}"
        elif row.outcome in ("rejected", "withdrawn"):
            yield f"“{row.title}” was {row.outcome}"
        elif row.side != "internal" and bool(row.is_purchase) == (signal_id in leads):
            yield f"“{row.title}” is {'a purchase, and no lead' if row.is_purchase else 'no purchase'}"
        elif signal_id in renewals and renewals[signal_id] != str(row.ends_on) and not _is_marked(report, signal_id):
            yield f"“{row.title}” states no end on {renewals[signal_id]}, and is not marked as an estimate"


def _is_marked(report: StoredReport, signal_id: str) -> bool:
    """The section lists its items in the order of the claims."""
    section = report.markdown.partition(f"\n## {RENEWALS}\n")[2].partition("\n## ")[0]
    items = dict(zip(dict(report.facts["renewals"]), section.split("\n- ")[1:], strict=False))
    return f"`{ESTIMATE.text}`" in items.get(signal_id, "")


def _may_be_open(conn: Connection, signal_id: str, report: StoredReport) -> bool:
    """By each notice's own versions, not by the reading that chose the lead. Doubt about the zone favours it."""
    version, standing = VERSION, dict[int, bool]()
    query = select(*version["notice_id", "effective_at", "stage", "deadline"]).select_from(versions.join(notices))
    oldest_first = func.coalesce(version.stamped_at, version.effective_at).nulls_first(), version.id
    for row in conn.execute(query.where(notices.c.signal_id == signal_id).order_by(*oldest_first)):
        is_overdue = row.deadline is not None and row.deadline < day_start(report.as_of) - _FURTHEST_ZONE
        is_open = row.stage not in ("cancelled", "awarded") and not is_overdue
        was_known = row.effective_at is None or row.effective_at < day_end(report.as_of) - _FURTHEST_ZONE
        standing[row.notice_id] = is_open or (not was_known and standing.get(row.notice_id, False))
    return any(standing.values())


def _merged(conn: Connection, signal_id: str) -> str:
    return conn.scalar(select(signal_aliases.c.signal_id).where(signal_aliases.c.alias == signal_id)) or signal_id


_CHECKS = [
    Check("items_are_cited", "Every finding links to its stored evidence.", _uncited_items),
    Check("nothing_repeats", "No finding or pursuit appears twice.", _repeated_items),
    Check(
        "purchases_stand_apart",
        "No purchase is a lead, each purchase stands, and estimates are marked.",
        _misplaced_items,
    ),
    Check("fits_slack", "The messages keep to Slack's limits.", lambda _, report: blocks_problems(report.blocks)),
    Check("leads_are_live", "Only relevant, live bids lead, and none is routine.", _unfit_leads, only_digest=True),
    Check("five_minutes", f"At most {WORDS_IN_FIVE_MINUTES:,} words.", _excess_length, blocking=False),
    Check(
        "sources_are_in",
        "No source is missing.",
        lambda _, report: iter(report.facts["missing"]),
        blocking=False,
        only_digest=True,
    ),
]
