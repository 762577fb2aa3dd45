"""Who holds it, what it costs, what ends, and who buys from a vendor."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import islice
from statistics import median

from sqlalchemy import true

from intel_pipeline.market.folding import is_increase
from intel_pipeline.market.standing import acted_on
from intel_pipeline.questions.deals import Deal, deals_in, with_facts
from intel_pipeline.questions.draft import Draft, nothing
from intel_pipeline.questions.matching import Condition, Found, Matcher
from intel_pipeline.questions.periods import Period
from intel_pipeline.questions.statements import Statements, buyer_of, usd
from intel_pipeline.text.wording import counted, listed

MOST_TOLD = 2
MOST_STEPS = 3  # Of those that find records, but no purchase among them.
MOST_CUSTOMERS = 25


def holders(matcher: Matcher, say: Statements) -> Draft:
    """Also answers what it costs, and who buys from a vendor."""
    reading = matcher.reading
    found, deals = find_deals(matcher, _in_period(matcher))
    if not deals:
        return _without_a_purchase(matcher, say, found)
    buyers = list(dict.fromkeys(buyer_of(deal.item) for deal in deals))
    sentences = []
    if reading.asked == "customers":
        sentences.append(_customers(deals, reading.subject.names))
    elif len(buyers) > 1 or not reading.subject:
        sentences += [who_holds(deals, matcher.day), _usual_price(deals)]
    if reading.subject or reading.limits.largest_first:
        for deal in _most_telling(deals, reading.asked == "price"):
            sentences += [say.holding(deal), say.price(deal, in_full=reading.asked == "price")]
    is_by_buyer = reading.asked == "customers" and len(buyers) > 1
    table = (
        say.deals("Contracts", _each_buyer_first(deals), MOST_CUSTOMERS)
        if is_by_buyer
        else say.deals("Contracts", deals)
    )
    in_deals = {one.id for deal in deals for one in deal.signals}
    others = [one for one in found.signals if one.id not in in_deals and not one.is_purchase]
    return Draft(sentences, [table, say.records("Other records", with_facts(matcher, others), 5)]).from_search(found)


def endings(matcher: Matcher, say: Statements) -> Draft:
    reading, ends_on, day = matcher.reading, matcher.signal.c.ends_on, matcher.day
    period = reading.period
    if period is None and reading.subject and (reading.places or reading.subject.names):
        return _end_of_one(matcher, say)
    if period is None or (period.first == date.min and period.last >= day):
        period = Period(day, period.last if period else date.max)
    found, deals = find_deals(matcher, ends_on.between(period.first, period.last), by_end=True)
    deals = [deal for deal in deals if deal.ends_on in period and not deal.replaced_by]
    if not reading.limits.largest_first:
        deals.sort(key=lambda deal: deal.ends_on or date.max)
    if not deals:
        known = _end_of_one(matcher, say) if reading.subject and reading.places else nothing()
        known.sentences.insert(0, f"No contract that we hold{about(matcher)} states an end {period}.")
        return known
    count = f"{'At least ' * found.is_cut}{counted(len(deals), 'contract')}"
    first = f"{count} that we hold{about(matcher)} {'has its' if len(deals) == 1 else 'have their'} end {period}."
    notes = ["A contract whose records state no end or term is not counted."]
    return Draft([first, say.holding(deals[0])], [say.deals("Contracts that end", deals, 20)], notes).from_search(found)


def find_deals(matcher: Matcher, wanted: Condition, by_end: bool = False) -> tuple[Found, list[Deal]]:
    """From the strictest search that finds any, the best first. With none, what that search found instead."""
    reading, signal, strictest = matcher.reading, matcher.signal.c, None
    is_purchase = signal.vendor.is_not(None) | (signal.signal_type == "award")
    until = reading.period.last if reading.period and reading.asked != "ending" else date.max
    for found in islice(matcher.finds(wanted, order=signal.ends_on if by_end else is_purchase.desc()), MOST_STEPS):
        strictest = strictest or found
        if deals := deals_in(matcher, found, until):
            return found, _best_first(matcher, deals)
    return strictest or Found([], {}), []


def about(matcher: Matcher) -> str:
    subject, where = matcher.reading.subject, matcher.reading.where
    return f" on “{subject}”" * bool(subject) + f" for {where}" * bool(where)


def who_holds(deals: Sequence[Deal], day: date) -> str:
    current = [deal for deal in deals if deal.is_current(day)]
    buyers_of = defaultdict(set)
    for deal in current or deals:
        if deal.holder:
            buyers_of[deal.holder].add(deal.item.buyer_id)
    buyers = len({deal.item.buyer_id for deal in deals})
    ranked = sorted(buyers_of, key=lambda name: -len(buyers_of[name]))
    names = [f"{name} ({counted(len(buyers_of[name]), 'buyer')})" if buyers > 1 else name for name in ranked]
    which = "Those that are recent or still run are with" if current else "None is known to run still. They were with"
    found = f"We found {counted(len(deals), 'contract')} of {counted(buyers, 'buyer')}."
    return f"{found} {which} {listed(names, 6)}." if names else found


def _best_first(matcher: Matcher, deals: list[Deal]) -> list[Deal]:
    reading = matcher.reading
    if reading.limits.largest_first:
        return sorted(deals, key=lambda deal: -max((one.amount_usd or 0 for one in deal.priced), default=0))

    def merit(deal: Deal) -> tuple[int | date, ...]:
        is_theirs = sum(map(deal.is_with, reading.subject.names))
        is_current = deal.is_current(matcher.day)
        return is_theirs, is_current, deal.closeness, bool(deal.vendor), bool(deal.item.categories), acted_on(deal.item)

    return sorted(deals, key=merit, reverse=True)


def _in_period(matcher: Matcher) -> Condition:
    """What was paid in a year was bought in it. Who held it then may have won it before."""
    period, signal = matcher.reading.period, matcher.signal.c
    if period and matcher.reading.asked == "holder" and matcher.reading.subject:
        return matcher.published_in_period() | ((signal.published_on <= period.last) & (signal.ends_on >= period.first))
    return matcher.published_in_period()


def _end_of_one(matcher: Matcher, say: Statements) -> Draft:
    found, deals = find_deals(matcher, true())
    if not deals:
        return _without_a_purchase(matcher, say, found)
    dated = next((deal for deal in deals if deal.ends_on and deal.ends_on >= matcher.day), None)
    told = [deals[0], dated] if dated and dated is not deals[0] else deals[:1]
    return Draft([say.holding(deal) for deal in told], [say.deals("Contracts", deals)]).from_search(found)


def _without_a_purchase(matcher: Matcher, say: Statements, found: Found) -> Draft:
    period = f" {matcher.reading.period}" if matcher.reading.period else ""
    none = f"We hold no contract or award{about(matcher)}{period}."
    if not found.signals or found.note:
        return nothing(none)
    signals = with_facts(matcher, found.signals)
    told = f"The newest record that names it is of {say.event(signals[0])}"
    return Draft([none, told], [say.records("Other records", signals)]).from_search(found)


def _most_telling(deals: Sequence[Deal], must_be_priced: bool) -> list[Deal]:
    best = [deal for deal in deals if deal.priced] if must_be_priced and deals[0].priced else deals
    return list(best[:MOST_TOLD])


def _customers(deals: Sequence[Deal], names: Sequence[str]) -> str:
    theirs = [deal for deal in deals if any(map(deal.is_with, names))]
    buyers = list(dict.fromkeys(buyer_of(deal.item) for deal in theirs or deals))
    did = f"bought from {listed(names)}" if theirs else f"made purchases that name {listed(names)}"
    return f"In our records, {counted(len(buyers), 'buyer')} {did}: {listed(buyers, 12)}."


def _each_buyer_first(deals: Sequence[Deal]) -> list[Deal]:
    firsts = {deal.item.buyer_id: at for at, deal in reversed(list(enumerate(deals)))}
    return [deal for _, deal in sorted(enumerate(deals), key=lambda pair: pair[0] not in firsts.values())]


def _usual_price(deals: Sequence[Deal]) -> str:
    """Amendments and registers' ceilings are no prices."""
    prices = []
    for deal in deals:
        whole = (one for one in deal.priced if not is_increase(one))
        prices += [one.amount_usd or 0 for one in whole if one.signal_type == "agenda_item" or not one.is_ceiling][:1]
    if len(prices) < 3:
        return ""
    spread = f"from {usd(min(prices))} to {usd(max(prices))}"
    middle = usd(round(median(prices)))
    return f"The {len(prices)} stated prices run {spread}, for terms of any length. Our median is {middle}."
