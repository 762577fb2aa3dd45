"""A bid as an item: at length with the reasons that it matters, or in brief."""

from intel_pipeline.demand import Signal
from intel_pipeline.insights.model import Insight
from intel_pipeline.reports.citations import TITLE_LENGTH, buyer_name, insight_url, quote, signal_url, status
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.history import bid_state
from intel_pipeline.reports.model import Item, Line, Span, joined, line, strong
from intel_pipeline.reports.wording import dollars, short_date
from intel_pipeline.text.wording import counted, listed, shortened

MOST_REASONS = 3


def full_item(context: ReportContext, bid: Signal) -> Item:
    posted = f"posted {short_date(bid.published_on, context.as_of)}" if bid.published_on else None
    passage = quote(bid.text) if bid.text else "The source gives only a title."
    why = line("Why it matters: ", joined(*_reasons(context, bid)[:MOST_REASONS], by=" "))
    return _item(bid, [[_title(bid)], joined(_facts(context, bid), posted), line(passage), why])


def brief_item(context: ReportContext, bid: Signal, note: str | None = None) -> Item:
    return _item(bid, [[_title(bid)], joined(_facts(context, bid), note)])


def _item(bid: Signal, lines: list[Line]) -> Item:
    return Item(lines, {bid.id: bid_state(bid.stage, bid.due_on)})


def _title(bid: Signal) -> Span:
    return strong(shortened(bid.title, TITLE_LENGTH), signal_url(bid.id, bid.url))


def _facts(context: ReportContext, bid: Signal) -> Line:
    amount = dollars(bid.amount_usd, bid.is_ceiling)
    return joined(buyer_name(bid.buyer, bid.state), status(bid.stage, bid.due_on, context.as_of), amount)


def _reasons(context: ReportContext, bid: Signal) -> list[Line]:
    """Strongest first. Each rests on a stored fact."""
    reasons = []
    if cluster := _citing(context, "cluster", bid):
        others = counted(cluster.details["buyers"] - 1, "other buyer")
        days = f" in the last {cluster.window_days} days" if cluster.window_days else ""
        reasons.append(line(Span(others, insight_url(cluster.id)), f" asked for {cluster.details['need']}{days}."))
    match = _citing(context, "match", bid)
    if match and (ours := [vendor["name"] for vendor in match.details["vendors"] if vendor["portfolio"]]):
        reasons.append(line("It fits ", Span(listed(ours, 2), insight_url(match.id)), " in our portfolio."))
    name, targeted = context.category(bid.categories[0]), bid.categories[0] in context.profile.target_categories
    reasons.append(line(f"{name} is a target category." if targeted else f"It shows demand in {_inline(name)}."))
    if bid.intent == "replacement":
        reasons.append(line("The buyer is replacing a system."))
    if bid.stage == "rfi":
        reasons.append(line("No bid is out yet, so the requirements can still be shaped."))
    return reasons


def _inline(name: str) -> str:
    return name if name[:2].isupper() else name[:1].lower() + name[1:]


def _citing(context: ReportContext, type: str, bid: Signal) -> Insight | None:
    return next((found for found in context.insights if found.type == type and bid.id in found.signal_ids), None)
