"""What became of something, what is out to bid, and all that is held on a subject."""

from datetime import date

from sqlalchemy import select, true

from intel_pipeline.demand import Signal
from intel_pipeline.market.standing import acted_on, next_decision
from intel_pipeline.questions.deals import deals_in, with_facts
from intel_pipeline.questions.draft import Draft, nothing
from intel_pipeline.questions.matching import Condition, Matcher
from intel_pipeline.questions.of_contracts import about, best_first, who_holds
from intel_pipeline.questions.statements import Statements
from intel_pipeline.reports.wording import long_date
from intel_pipeline.store.tables.pursuits import pursuit_signals
from intel_pipeline.text.wording import counted, shortened


def outcome(matcher: Matcher, say: Statements) -> Draft:
    found = matcher.first(matcher.published_in_period())
    if not found.signals:
        return _no_record(matcher)
    subject = matcher.reading.subject
    matched = with_facts(matcher, found.signals)
    best = max(matched, key=lambda one: (found.closeness[one.id], acted_on(one)))
    story = _story_of(matcher, best) if subject else []
    newest = story[0] if story else best
    sentences = [say.event(best, 320)]
    recorded = select(matcher.signal.c.extra["outcome"].astext).where(matcher.signal.c.id == best.id)
    if action := matcher.conn.scalar(recorded):
        sentences.append(f"The source's word for it is “{shortened(action, 80)}”.")
    if newest.id != best.id and acted_on(newest) > acted_on(best):
        sentences.append(f"The newest record of the same pursuit is of {say.event(newest)}")
    if decision := next_decision(story[::-1], matcher.day) if story else None:
        when = f"about {decision.day:%B %Y}, by our estimate" if decision.is_estimate else long_date(decision.day)
        sentences.append(f"Next decision: {when} ({decision.reason}).")
    timeline = sorted({one.id: one for one in (*story, *matched)}.values(), key=acted_on, reverse=True)
    return Draft(sentences, [say.records("Timeline, newest first", timeline)]).from_search(found)


def bids(matcher: Matcher, say: Statements) -> Draft:
    signal, reading, period = matcher.signal.c, matcher.reading, matcher.reading.period
    in_period: Condition = (
        matcher.published_in_period() | signal.due_on.between(period.first, period.last) if period else true()
    )
    only_open = reading.limits.only_open and not (period and period.last < matcher.day)
    if only_open and period:
        in_period = signal.due_on.between(period.first, period.last)
    is_bid = (signal.signal_type == "rfp") | (signal.action == "solicit")
    found = matcher.first(
        in_period, matcher.is_open() if only_open else is_bid, order=matcher.is_open().desc().nulls_last()
    )
    kind, when = "open bid" if only_open else "bid", f" {period}" if period else ""
    if not found.signals:
        return nothing(f"We hold no {kind}{about(matcher)}{when}.")
    live = sorted((one for one in found.signals if is_live(one)), key=lambda one: (one.due_on is None, one.due_on))
    signals = [*live, *(one for one in found.signals if not is_live(one))]
    noun = kind if all(one.signal_type == "rfp" for one in signals) else "bid record"
    count = f"We hold {'at least ' * found.is_cut}{counted(len(signals), noun)}{about(matcher)}{when}"
    still = "" if only_open else f"; {len(live) or 'none'} still open"
    table = say.records("Open bids" if only_open else "Bids", signals, 20)
    return Draft([f"{count}{still}.", say.event(signals[0])], [table]).from_search(found)


def everything(matcher: Matcher, say: Statements) -> Draft:
    period = matcher.reading.period
    found = matcher.first(matcher.published_in_period())
    aside = matcher.news_and_internal(matcher.published_in_period()).signals
    if not found.signals and not aside:
        return _no_record(matcher)
    deals = best_first(matcher, deals_in(matcher, found, period.last if period else date.max))
    in_deals = {one.id for deal in deals for one in deal.signals}
    others = with_facts(matcher, [one for one in found.signals if one.id not in in_deals])
    live = [one for one in others if is_live(one)]
    count = f"{'at least ' * found.is_cut}{counted(len(found.signals), 'government record')}"
    sentences = [f"We hold {count}{about(matcher)}, with {counted(len(live), 'open bid') if live else 'no open bid'}."]
    sentences += [say.holding(deals[0]), say.price(deals[0], in_full=False)] if deals else []
    sentences += [who_holds(deals, matcher.day)] if len(deals) > 1 else []
    sentences += [say.event(one) for one in (live or others)[:1]]
    tables = [
        say.records("Open bids", live),
        say.deals("Contracts", deals),
        say.records("Other records", [one for one in others if not is_live(one)]),
        say.records("News and internal signals" if any(one.internal for one in aside) else "News", aside, 5),
    ]
    return Draft(sentences, tables).from_search(found)


def is_live(signal: Signal) -> bool:
    return signal.live or signal.stage == "standing"


def _no_record(matcher: Matcher) -> Draft:
    period = matcher.reading.period
    return nothing(f"We hold no record{about(matcher)}{f' {period}' if period else ''}.")


def _story_of(matcher: Matcher, signal: Signal) -> list[Signal]:
    """The signals of its pursuit, newest first."""
    its = select(pursuit_signals.c.pursuit_id).where(pursuit_signals.c.signal_id == signal.id).scalar_subquery()
    members = pursuit_signals.alias()
    ids = matcher.conn.scalars(select(members.c.signal_id).where(members.c.pursuit_id == its)).all()
    return sorted(matcher.load(ids), key=acted_on, reverse=True)
