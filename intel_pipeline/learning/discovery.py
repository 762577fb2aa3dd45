"""Suggests new sources. Each is tried first, and none is collected until a person approves it."""

from dataclasses import asdict, dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from sqlalchemy import Engine, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.healing.relearn import learn_from, live_page
from intel_pipeline.learning import watchlist
from intel_pipeline.learning.leads import Lead, find_leads
from intel_pipeline.records import Source
from intel_pipeline.review.queue import ReviewItem, propose
from intel_pipeline.signals.redact import redact
from intel_pipeline.sources import registry
from intel_pipeline.sources.client import FetchError
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.fetching.addresses import require_public, resolve, same_host, site_of
from intel_pipeline.sources.messages import WrongShape
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.sources.trial import try_source
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.learning import source_probes

SUGGESTIONS_PER_WEEK = 5
PROBES_PER_WEEK = 15
TRIED_AGAIN_AFTER = timedelta(days=90)


@dataclass
class DiscoveryResult:
    probed: int = 0
    suggested: int = 0
    status: str = "done"
    preview: list[dict[str, Any]] = field(default_factory=list)


def discover_sources(db: Engine, week: date) -> DiscoveryResult:
    """The figures are the week's, so a rerun adds nothing past its limits."""
    with advisory_lock(db, "source discovery"):
        with db.connect() as conn:
            if reason := why_all_stopped(conn):
                return DiscoveryResult(status=reason)
            known, probes = registry.list_sources(conn), conn.execute(select(source_probes)).all()
        this_week = [probe for probe in probes if probe.week == week]
        result = DiscoveryResult(len(this_week), sum(probe.problem is None for probe in this_week))
        settled = {
            probe.url for probe in probes if not probe.problem or clock.now() - probe.probed_at < TRIED_AGAIN_AFTER
        }
        # A site that a person paused, or that says no, is not asked through another address either.
        silent = [source.url for source in known if source.status in ("paused", "blocked") and source.url]
        for lead in find_leads(db, known):
            if result.suggested >= SUGGESTIONS_PER_WEEK or result.probed >= PROBES_PER_WEEK:
                break
            url = lead.source.url
            is_known = any(source.url.startswith(url) or source.slug == lead.source.slug for source in known)
            if not (is_known or url in settled or any(same_host(url, other) for other in silent)):
                settled.add(url)
                _probe(db, lead, week, result)
        return result


def approve_source(db: Engine, item: ReviewItem) -> None:
    with db.begin() as conn:
        registry.add_source(conn, Source(**item.payload["source"]))
        watchlist.extend_to_new_sources(conn, watchlist.Cause(item.decided_by or "review", "new_source"))


def _probe(db: Engine, lead: Lead, week: date, result: DiscoveryResult) -> None:
    source, sample, problem = lead.source, [], None
    try:
        source = _ready_to_try(db, lead)
        sample = [redact(notice.title, notice.contacts)[:200] for notice in try_source(db, source, limit=5)]
        problem = None if sample else "it lists nothing recent"
    except (UserError, FetchError, WrongShape) as error:
        problem = str(error)
    with db.begin() as conn:
        outcome = {"week": week, "problem": problem, "probed_at": func.now()}
        new = insert(source_probes).values(url=source.url, **outcome)
        conn.execute(new.on_conflict_do_update(index_elements=["url"], set_=outcome))
        if problem is None:
            evidence = {"url": source.url, "connector": source.connector, "why": lead.why, "sample": sample}
            title = f"Collect {source.name or source.buyer or source.url}?"
            propose(conn, "source", source.url, title, evidence, {"source": asdict(source)}, 0.6)
    result.probed += 1
    result.suggested += problem is None
    result.preview.append({"url": source.url, "why": lead.why, "outcome": problem or "suggested"})


def _ready_to_try(db: Engine, lead: Lead) -> Source:
    source, site = lead.source, site_of(lead.source.url)
    registry.validate(source)
    # A source's own host may be private. One that no person named may not.
    if site and not same_host(source.url, lead.found_on):
        require_public(site.host, resolve(site))
    if not declared_by(source).learns_selectors:
        return source
    learned = learn_from(db, source, live_page(db, source))
    rules = learned.rules or learned.proposal  # Either way, a person judges the sample before it is a source.
    if rules is None:
        raise UserError(f"it is no listing: {learned.refusal}")
    return replace(source, config={"rules": rules.to_json()})
