"""How a report points at its evidence: the buyer, the original page, the stage and the days left."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any
from urllib.parse import quote_plus

from intel_pipeline.insights.model import Insight, internal_note
from intel_pipeline.insights.needs.motions import operative_clause
from intel_pipeline.notify.mrkdwn import web_url
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.counts import insight_mark
from intel_pipeline.reports.model import ConsolePath, Line, Span, badge, joined, line, strong
from intel_pipeline.reports.wording import STAGE_NAMES, short_date, time_left
from intel_pipeline.text.wording import counted, listed, shortened

TITLE_LENGTH = 110
QUOTE_LENGTH = 220
INTERNAL = badge("Internal")

Cited = Mapping[str, Any]  # An `Evidence`, as it comes back from the store.


def signal_url(signal_id: str, url: str | None) -> str:
    """The original page, or our own copy where the source gives no address."""
    return url if url and web_url(url) else ConsolePath(f"/signals/{signal_id}")


def insight_url(insight_id: str) -> str:
    return ConsolePath(f"/insights/{insight_id}")


def evidence_url(insight: Insight, besides: str | None = None) -> str:
    """The insight as it was counted, whatever later analyses make of it. `besides` is a buyer to leave out."""
    path = f"/insights/{insight.id}?day={insight.as_of}&count={insight_mark(insight)}"
    return ConsolePath(f"{path}&besides={quote_plus(besides)}" if besides else path)


def headline(insight: Insight, text: str | None = None) -> Line:
    title = strong(shortened(text or insight.title, 160), evidence_url(insight))
    note = internal_note(insight.type, insight.internal, insight.details)
    return joined(title, badge(note) if note else None, by=" ")


def buyer_name(buyer: str | None, state: str | None) -> str:
    name = shortened(buyer or "Buyer not named", 70)
    return f"{name} ({state})" if state and buyer and not name.endswith((f" {state}", f"({state})")) else name


def named_buyer(buyer_id: str | None, name: str) -> Span:
    return Span(name, page=ConsolePath(f"/buyers/{quote_plus(buyer_id)}") if buyer_id else None)


def named_vendors(names: Sequence[str]) -> Line:
    """More than two are cut short, and not linked."""
    spans = [Span(name, page=ConsolePath(f"/vendor?name={quote_plus(name[:300])}")) for name in names]
    return joined(*spans, by=" and ") if len(names) <= 2 else line(listed(names, 2))


def status(stage: str | None, deadline: date | None, as_of: date) -> Line:
    if stage not in STAGE_NAMES:
        return []
    still_open = stage in ("rfi", "open") or (stage == "closed" and deadline is not None and deadline < as_of)
    return joined(badge(STAGE_NAMES[stage]), time_left(deadline, as_of) if still_open else None, by=" ")


def cited_status(cited: Cited, as_of: date) -> Line:
    deadline = day_of(cited["deadline"])
    stage = "closed" if cited["stage"] in ("rfi", "open") and deadline and deadline < as_of else cited["stage"]
    if cited["internal"]:
        return [INTERNAL]
    if stage:
        return status(stage, deadline, as_of)
    published = day_of(cited["published_on"])
    kind = badge("Agenda item") if cited["early_sign"] else None
    return joined(kind, short_date(published, as_of) if published else None, by=" ")


def cite(cited: Cited, as_of: date) -> Line:
    is_motion = cited["early_sign"] and not cited["stage"]
    title = Span(
        shortened(operative_clause(cited["title"]), 90) if is_motion else shortened(cited["title"], 70),
        signal_url(cited["signal_id"], cited["url"]),
    )
    buyer = named_buyer(cited["buyer_id"], buyer_name(cited["buyer"], cited["state"])) if cited["buyer"] else None
    return joined(joined(buyer, title, by=": "), cited_status(cited, as_of), by=" ")


def citations(context: ReportContext, evidence: Sequence[Cited], most: int = 3) -> list[Line]:
    """A line for each of the first signals that the report has no other place for, then a count of the rest."""
    elsewhere = [cited for cited in evidence if context.has_place(cited["signal_id"])]
    fresh = [cited for cited in evidence if cited not in elsewhere]
    for cited in fresh[:most]:
        context.place(cited["signal_id"])
    rest = joined(
        f"{len(elsewhere)} shown elsewhere in this report" if elsewhere else None,
        f"{counted(len(fresh) - most, 'more', 'more')} behind the headline's link" if len(fresh) > most else None,
        by=" and ",
    )
    lines = [cite(cited, context.as_of) for cited in fresh[:most]]
    return [*lines, line("Also: " if lines else "Evidence: ", rest, ".")] if rest else lines


def quote(passage: str) -> str:
    return f"“{shortened(passage, QUOTE_LENGTH)}”"


def day_of(text: str | None) -> date | None:
    return date.fromisoformat(text[:10]) if text else None
