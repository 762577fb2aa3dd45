"""Writes the cited brief that answers a question."""

from collections import Counter
from datetime import date
from statistics import median

from sqlalchemy import Engine

from intel_pipeline.demand import Signal
from intel_pipeline.llm.gateway import ask
from intel_pipeline.reports import citations
from intel_pipeline.reports.model import Item, Line, Printable, Section, Span, joined, line, strong, without_empty
from intel_pipeline.reports.narrative import Passage, is_supported
from intel_pipeline.reports.wording import dollars, long_date, period, sentence
from intel_pipeline.research.scope import Scope
from intel_pipeline.text.wording import counted, listed, shortened

MOST_LISTED = 8
_INSTRUCTIONS = (
    "Sum up these public notices in at most three sentences for a product team. Cite notices by id in `cites`. "
    "Use only numbers of the notices you cite, written as digits."
)


def write_brief(
    db: Engine, scope: Scope, signals: list[Signal], notes: list[str], requester: str, today: date
) -> Printable:
    public = [signal for signal in signals if signal.side == "demand"]
    live = [one for one in public if one.live or one.stage == "standing"]
    ending = sorted((one for one in public if one.comes_to_an_end), key=lambda one: one.ends_on or date.max)
    groups = {
        "Open RFIs and bids": live,
        "Purchases": [one for one in public if one.stage in ("awarded", "closed") and one not in ending],
        "Contracts that end": ending,
        "Agenda items": [one for one in public if one.signal_type == "agenda_item" and one.stage != "cancelled"],
        "Other notices and news": [
            one for one in signals if one.side == "news" or (one.side == "demand" and one.signal_type == "announcement")
        ],
        "Internal signals": [one for one in signals if one.internal],
    }
    if scope.kind == "bids":
        groups = {
            name: found for name, found in groups.items() if name in ("Open RFIs and bids", "Agenda items", "Purchases")
        }
    sections = [_section(f"{name} ({len(found)})", found) for name, found in groups.items()]
    subject = " in ".join(filter(None, [scope.topic, scope.place])) or "open bids"
    covered = f"Covers what was published from {period(scope.first_day, scope.last_day)}"
    return Printable(
        title=f"Research brief: {subject}",
        summary=joined(_counts(public, live), _in_words(db, public, requester), by=" "),
        sections=without_empty(_amounts(public), *sections, _vendors(public)),
        footer=[
            line(f"{covered}{', and older contracts' * (scope.period == 'recent')}. Written on {long_date(today)}."),
            *map(line, notes),
        ],
    )


def _counts(public: list[Signal], live: list[Signal]) -> str:
    if not public:
        return "No government notice that we hold bears on this. That may be a gap in our sources, and not in demand."
    buyers = len({signal.buyer_id for signal in public} - {None})
    return sentence(
        f"{counted(len(public), 'notice')} from {counted(buyers, 'named buyer')}; {len(live) or 'none'} still open"
    )


def _in_words(db: Engine, public: list[Signal], requester: str) -> Line:
    shown = {signal.id: signal for signal in public[:25]}
    facts = {id: f"{signal.buyer}: {signal.title}. {signal.text[:300]}" for id, signal in shown.items()}
    passage = (
        ask(db, Passage, _INSTRUCTIONS, facts, module="research", strong=True, requester=requester) if facts else None
    )
    if passage is None or not is_supported(passage, facts):
        return []
    links = (
        Span(f"[{number}]", citations.signal_url(id, shown[id].url)) for number, id in enumerate(passage.cites[:5], 1)
    )
    return joined(passage.text, *links, by=" ")


def _section(heading: str, signals: list[Signal]) -> Section:
    more = line(f"The first {MOST_LISTED}:") if len(signals) > MOST_LISTED else []
    return Section(heading, [_item(signal) for signal in signals[:MOST_LISTED]], more)


def _item(signal: Signal) -> Item:
    facts = joined(
        citations.buyer_name(signal.buyer, signal.state) if signal.buyer else None,
        long_date(signal.cited_on) if signal.cited_on else "undated",
        citations.INTERNAL if signal.internal else citations.status(signal.stage, signal.due_on, signal.as_of),
        signal.vendor and f"vendor: {signal.vendor}",
        dollars(signal.amount_usd, signal.is_ceiling),
        f"ends {long_date(signal.ends_on)}" if signal.ends_on else None,
    )
    return Item([[strong(shortened(signal.title, 120), citations.signal_url(signal.id, signal.url))], facts])


def _amounts(public: list[Signal]) -> Section:
    stated = sorted(signal.amount_usd for signal in public if signal.amount_usd and not signal.is_ceiling)
    words = (
        (
            f"Median {dollars(median(stated))}, from {dollars(stated[0])} to {dollars(stated[-1])}, of "
            f"{len(stated)} stated amounts. Contract ceilings are left out."
        )
        if len(stated) > 1
        else ""
    )
    return Section("Amounts", [], line(words))


def _vendors(public: list[Signal]) -> Section:
    won = Counter(signal.vendor for signal in public if signal.vendor)
    return Section("Vendors", [], line(listed([f"{name} ({count})" for name, count in won.most_common()], MOST_LISTED)))
