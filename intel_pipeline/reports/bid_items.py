"""A bid as an item: at length with the reasons that it matters, or in brief."""

from intel_pipeline.demand import Signal
from intel_pipeline.insights.model import Insight
from intel_pipeline.reports.citations import (
    TITLE_LENGTH,
    buyer_name,
    evidence_url,
    named_buyer,
    quote,
    signal_url,
    status,
)
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.history import bid_state
from intel_pipeline.reports.model import Item, Line, Span, badge, joined, line, strong
from intel_pipeline.reports.pursuit_facts import incumbent_fact, peers_fact
from intel_pipeline.reports.wording import dollars, short_date
from intel_pipeline.text.wording import counted, listed, shortened

MOST_REASONS = 4


def full_item(context: ReportContext, bid: Signal) -> Item:
    posted = f"posted {short_date(bid.published_on, context.as_of)}" if bid.published_on else None
    passage = quote(bid.text) if bid.text else "The source gives only a title."
    lines = [[_title(bid)], joined(_facts(context, bid), posted), line(passage), why_it_matters(context, bid)]
    return _item(context, bid, list(filter(None, lines)))


def brief_item(context: ReportContext, bid: Signal, note: str | None = None) -> Item:
    return _item(context, bid, [[_title(bid)], joined(_facts(context, bid), note)])


def why_it_matters(context: ReportContext, signal: Signal) -> Line:
    """Empty where no fact is known."""
    reasons = _reasons(context, signal)[:MOST_REASONS]
    return line("Why it matters: ", joined(*reasons, by=" ")) if reasons else []


def _item(context: ReportContext, bid: Signal, lines: list[Line]) -> Item:
    shown = {bid.id: bid_state(bid.stage, bid.due_on)}
    shown.setdefault(context.pursuit_key(bid.id), "told")
    return Item(lines, shown)


def _title(bid: Signal) -> Span:
    return strong(shortened(bid.title, TITLE_LENGTH), signal_url(bid.id, bid.url))


def _facts(context: ReportContext, bid: Signal) -> Line:
    amount = dollars(bid.amount_usd, bid.is_ceiling)
    doubt = badge("May be routine") if bid.live and bid.opening is False else None
    buyer = named_buyer(bid.buyer_id, buyer_name(bid.buyer, bid.state))
    return joined(buyer, status(bid.stage, bid.due_on, context.as_of), amount, doubt)


def _reasons(context: ReportContext, bid: Signal) -> list[Line]:
    """Strongest first. Each rests on a stored fact."""
    reasons = [incumbent_fact(context, bid), peers_fact(context, bid)]
    if cluster := _citing(context, "cluster", bid):
        others = counted(cluster.details["buyers"] - bool(bid.buyer_id), "other buyer")
        days = f" in the last {cluster.window_days} days" if cluster.window_days else ""
        link = evidence_url(cluster, besides=bid.buyer_id)
        reasons.append(line(Span(others, link), f" asked for {cluster.details['need']}{days}."))
    match = _citing(context, "match", bid)
    if match and (ours := [vendor["name"] for vendor in match.details["vendors"] if vendor["portfolio"]]):
        reasons.append(line("It fits ", Span(listed(ours, 2), evidence_url(match)), " in our portfolio."))
    if bid.intent == "replacement":
        reasons.append(line("The buyer is replacing a system."))
    if bid.stage == "rfi":
        reasons.append(line("No bid is out yet, so the requirements can still be shaped."))
    if bid.action == "solicit":
        reasons.append(line("The bid is still to come."))
    return list(filter(None, reasons))


def _citing(context: ReportContext, type: str, bid: Signal) -> Insight | None:
    return next((found for found in context.insights if found.type == type and bid.id in found.signal_ids), None)
