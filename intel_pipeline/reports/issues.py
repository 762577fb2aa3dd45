"""One Linear issue for each opportunity that is worth one."""

from datetime import date

from sqlalchemy import Connection, Engine, select

from intel_pipeline.clock import today
from intel_pipeline.errors import NotFound
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.outcomes import Outcome, current_outcomes, record_outcome
from intel_pipeline.insights.queries import get_insight, insights_on
from intel_pipeline.notify import ledger
from intel_pipeline.notify.ledger import Delivery
from intel_pipeline.notify.linear import issue_payload
from intel_pipeline.reports.citations import cite, insight_url, quote
from intel_pipeline.reports.model import Item, Section, Span, line, linked, strong
from intel_pipeline.reports.render.markdown import line_markdown, section_markdown
from intel_pipeline.reports.wording import long_date
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.settings.delivery import DeliverySettings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.deliveries import deliveries

MOST_CITED = 20
_FILED_TODAY = "linear_issues_filed"


def decide_opportunity(
    db: Engine, insight_id: str, status: str, by: str, note: str | None = None
) -> tuple[Outcome, Delivery | None]:
    outcome = record_outcome(db, insight_id, status, by, note)
    return outcome, file_opportunity(db, insight_id) if outcome.status == "acted_on" else None


def file_opportunity(db: Engine, insight_id: str) -> Delivery | None:
    """A person acted on it, so neither threshold nor cap applies. None if it may not or cannot go to Linear."""
    with db.begin() as conn:
        opportunity = get_insight(conn, insight_id)
        if opportunity is None or opportunity.type != "opportunity":
            raise NotFound(f"There is no opportunity '{insight_id}'. `intel opportunities list` shows their ids.")
        if not _may_file(settings_of(db), opportunity):
            return None
        queued = _queue(conn, opportunity)
    return ledger.send(db, [queued])[0]


def queue_issues(conn: Connection, day: date) -> list[int]:
    """The best of that day's opportunities that have no issue yet, as far as today's cap allows."""
    settings = settings_of(conn)
    lock_transaction(conn, _FILED_TODAY)
    filed = get_state(conn, _FILED_TODAY, {}).get(today().isoformat(), 0)
    settled = {id for id, outcome in current_outcomes(conn).items() if outcome.status in ("dismissed", "deferred")}
    settled.update(conn.scalars(select(deliveries.c.key).where(deliveries.c.channel == "linear")))
    waiting = [
        found
        for found in insights_on(conn, day, "opportunity")
        if found.score >= settings.linear_threshold and found.id not in settled and _may_file(settings, found)
    ]
    queued = [_queue(conn, opportunity) for opportunity in waiting[: max(settings.linear_daily_cap - filed, 0)]]
    set_state(conn, _FILED_TODAY, {today().isoformat(): filed + len(queued)})
    return queued


def _may_file(settings: DeliverySettings, opportunity: Insight) -> bool:
    return settings.has_linear and (settings.linear_include_internal or not opportunity.internal)


def _queue(conn: Connection, opportunity: Insight) -> int:
    payload = issue_payload(opportunity.id, opportunity.title, _description(opportunity, settings_of(conn)))
    return ledger.enqueue(conn, "linear", opportunity.id, opportunity.title, payload)


def _description(opportunity: Insight, settings: CoreSettings) -> str:
    details, as_of = opportunity.details, opportunity.as_of
    parts = [
        Item([line(strong(f"{name.capitalize()} {value:.2f}."), " ", details["reasons"].get(name))])
        for name, value in details["parts"].items()
    ]
    evidence = [
        Item([cite(cited, as_of), line("Only a title." if cited["title_only"] else quote(cited["passage"]))])
        for cited in details["evidence"][:MOST_CITED]
    ]
    vendors = [Item([line(Span(fit["name"], fit["website"]), f": {fit['reason']}")]) for fit in details["vendors"]]
    sections = [
        Section("Next step", [], line(details["next_step"])),
        Section(f"Score: {opportunity.score:.0f} of 100", parts),
        Section("Evidence", evidence),
        Section("Supply", vendors, line(details["supply"])),
    ]
    closing = line(f"As of {long_date(as_of)}. ", Span("Record a decision", insight_url(opportunity.id)))
    sections, closing = linked(sections, settings), linked(closing, settings)
    return "\n\n".join(
        [line_markdown(line(opportunity.summary)), *map(section_markdown, sections), line_markdown(closing)]
    )
