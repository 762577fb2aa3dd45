"""Competitor moves and urgent alerts, as items."""

from datetime import timedelta

from intel_pipeline.insights.model import Insight
from intel_pipeline.reports.citations import citations, day_of, headline, quote
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.history import bid_state
from intel_pipeline.reports.model import Item, Span, badge, joined, line
from intel_pipeline.reports.wording import sentence, short_date
from intel_pipeline.text.wording import shortened


def move_items(context: ReportContext, most: int, within: timedelta) -> list[Item]:
    """The most relevant moves that no earlier report told. A win is left out where the report shows its purchase."""
    since = (context.as_of - within).isoformat()
    moves = [
        move
        for move in context.of_type("competitor_move")
        if move.id not in context.history.reported and move.details["observed_on"] >= since
        if not (move.details["change_id"] is None and context.has_place(move.signal_ids[0]))
    ]
    return [_move_item(context, move) for move in moves[:most]]


def untold_alerts(context: ReportContext) -> list[Insight]:
    return [
        alert
        for alert in context.of_type("alert")
        if context.history.state(alert.id) != _alert_state(alert)
        and (day_of(alert.details["deadline"]) or context.as_of) >= context.as_of
    ]


def alert_item(context: ReportContext, alert: Insight) -> Item:
    details = alert.details
    context.used.add(details["about"])
    shown = {alert.id: _alert_state(alert), details["about"]: "alerted"}
    if details["reason"] == "competitor":
        page = Span("Their page", details["url"]) if details["url"] else None
        return Item([headline(alert), joined(alert.summary, page, by=" ")], shown)
    cited = details["evidence"][:1]
    shown |= {bid["signal_id"]: bid_state(bid["stage"], day_of(bid["deadline"])) for bid in cited}
    return Item([headline(alert), line(alert.summary), *citations(context, cited)], shown)


def _alert_state(alert: Insight) -> str:
    return alert.details["deadline"] or "raised"


def _move_item(context: ReportContext, move: Insight) -> Item:
    details = move.details
    before, after = (details[side] and quote(shortened(details[side], 110)) for side in ("before", "after"))
    change = joined(before and f"Before: {before}", after and f"Now: {after}", by=" ")
    if details["change_id"] is None:  # A contract was won or lost.
        change = line(move.summary)
    seen_on = short_date(day_of(details["observed_on"]) or context.as_of, context.as_of)
    source = Span(f"Seen {seen_on}", details["url"])
    flags = f"Why it matters: {sentence('; '.join(details['flags']))}" if details["flags"] else None
    title = joined(headline(move), None if details["confirmed"] else badge("Unconfirmed"), by=" ")
    return Item([spans for spans in (title, change, joined(flags, source, by=" ")) if spans], {move.id: "told"})
