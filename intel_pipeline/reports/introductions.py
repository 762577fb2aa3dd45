"""The weekly synthesis's opening: problems to back and introductions to make. Neither list is ever padded."""

from collections.abc import Sequence
from itertools import islice

from intel_pipeline.insights.evidence import cite
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.weights import PARTS
from intel_pipeline.leads.finding import Prospects
from intel_pipeline.leads.model import Lead
from intel_pipeline.reports import citations
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.model import ConsolePath, Item, Line, Span, joined, line, strong
from intel_pipeline.reports.pursuit_facts import incumbent_fact
from intel_pipeline.reports.wording import dollars
from intel_pipeline.text.wording import counted
from intel_pipeline.vendors.startups import Startup, list_startups

MOST = 5
LOWEST_SCORE = 8
MOST_A_STARTUP = 2


def problems_to_back(context: ReportContext, in_target: bool = True, most: int = MOST) -> list[Item]:
    """Needs that several buyers share, or that one is buying for right now."""
    lowest = LOWEST_SCORE if in_target else LOWEST_SCORE / 4  # Other buyers count for less in two of the four parts.
    # Lazily, so that each is judged once those before it have their places.
    worthy = (
        found
        for found in context.of_type("opportunity")
        if found.details["in_target"] == in_target
        and found.score >= lowest
        and not context.is_general(found.categories)
        and stands_as_a_problem(context, found)
    )
    return [_problem(context, found) for found in islice(worthy, most)]


def introductions(context: ReportContext) -> list[Item]:
    """From the portfolio's leads: each startup's best before any startup's second."""
    if not (startups := list_startups(context.conn)):
        return []
    prospects = Prospects(context.conn.engine, context.as_of, context.holdings)
    offered = [
        (place, startup, lead)
        for startup in startups
        for place, lead in enumerate(_introducible(context, prospects.leads_for(startup)))
    ]
    items: list[Item] = []
    for _, startup, lead in sorted(offered, key=lambda one: (one[0], -one[2].score)):
        if len(items) < MOST and not context.has_place(lead.signal_ids[0]):
            items.append(_introduction(context, startup, lead))
    return items


def stands_as_a_problem(context: ReportContext, opportunity: Insight) -> bool:
    """One buyer's need is told once, and its agenda item is told better as something that can still be won."""
    first, *others = opportunity.details["evidence"]
    is_motion = first["early_sign"] and not first["stage"]
    return bool(others) or not (is_motion or context.has_place(first["signal_id"]))


def score_line(opportunity: Insight) -> Line:
    parts = " × ".join(f"{name} {opportunity.details['parts'][name]:.2f}" for name in PARTS)
    return line(f"Score {opportunity.score:.0f} of 100: {parts}.")


def _problem(context: ReportContext, opportunity: Insight) -> Item:
    details = opportunity.details
    context.used.update([opportunity.id, f"cluster-{details['need_id']}"])
    before = context.history.state(opportunity.id)
    moved = "new" if before is None else None if before == f"{opportunity.score:.0f}" else f"last scored {before}"
    lines = [
        joined(citations.headline(opportunity), moved),
        score_line(opportunity),
        joined(details["supply"], _amounts(opportunity), _thin_evidence(opportunity), by=" "),
        *citations.citations(context, details["evidence"], most=2),
    ]
    return Item(lines, {opportunity.id: f"{opportunity.score:.0f}"})


def _amounts(opportunity: Insight) -> str | None:
    amounts = opportunity.details["amounts"]
    ceilings = f" ({counted(amounts['ceilings'], 'contract ceiling')} left out)" if amounts["ceilings"] else ""
    if not amounts["stated"]:
        return None
    return f"Median amount {dollars(amounts['median_usd'])}, of {amounts['stated']} stated{ceilings}."


def _thin_evidence(opportunity: Insight) -> str | None:
    evidence = opportunity.details["evidence"]
    titles = sum(cited["title_only"] for cited in evidence)
    if titles == len(evidence):
        return "The evidence is only a title." if titles == 1 else "The evidence is only titles."
    return f"For {titles} of {len(evidence)} buyers the evidence is only a title." if titles else None


def _introducible(context: ReportContext, found: Sequence[Lead]) -> list[Lead]:
    """Bids and early signs that no earlier synthesis introduced. Contracts that come up have their own section."""
    dismissed = (context.holdings.signals.get(id) for id in context.dismissed_signals)
    dismissed_needs = {need for signal in dismissed if signal for need in signal.needs[:1]}
    return [
        lead
        for lead in found
        if lead.kind in ("open_bid", "early_sign") and lead.mark is None
        if context.history.state(_key(lead)) is None
        if context.dismissed_signals.isdisjoint(lead.signal_ids) and dismissed_needs.isdisjoint(lead.needs)
    ][:MOST_A_STARTUP]


def _key(lead: Lead) -> str:
    return f"lead {lead.id} {lead.kind}"


def _introduction(context: ReportContext, startup: Startup, lead: Lead) -> Item:
    signal = context.holdings.signals[lead.signal_ids[0]]
    cited = cite(signal, lead.title)
    context.place(signal.id)
    context.claims["introduced"].append(signal.id)
    who = f"{startup.name} → {citations.buyer_name(lead.buyer_name, lead.state)}"
    source = Span("Source", citations.signal_url(signal.id, signal.url))
    lines = [
        joined(strong(who, ConsolePath(f"/startups/{startup.id}")), citations.cited_status(cited, context.as_of)),
        joined(citations.quote(cited["passage"]), "(only a title)" if cited["title_only"] else None, source, by=" "),
        line(f"Fit: {lead.fit} Next step: {lead.next_step}"),
    ]
    if held := incumbent_fact(context, signal):
        lines.insert(2, held)
    return Item(lines, dict.fromkeys((signal.id, context.pursuit_key(signal.id), _key(lead)), "introduced"))
