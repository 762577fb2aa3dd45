"""Who holds it, what it costs, what ends, and who buys from a vendor."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import islice
from statistics import median

from sqlalchemy import true

from intel_pipeline.market.folding import is_increase
from intel_pipeline.market.shares import HELD_AFTER_END, HELD_WITHOUT_END
from intel_pipeline.market.standing import acted_on
from intel_pipeline.questions.deals import Deal, deals_in, with_facts
from intel_pipeline.questions.draft import Draft, nothing
from intel_pipeline.questions.matching import Condition, Found, Matcher
from intel_pipeline.questions.periods import Period
from intel_pipeline.questions.statements import Statements, buyer_of, usd
from intel_pipeline.text.wording import counted, listed
from intel_pipeline.text.words import Phrases, stems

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
        sentences += [
            who_holds(deals, matcher.day),
            _usual_price(deals) if reading.subject or reading.asked == "price" else "",
        ]
    if reading.subject or reading.limits.largest_first:
        for deal in _most_telling(matcher, deals):
            sentences += [say.holding(deal), say.price(deal, reading.asked == "price", reading.limits.wants_total)]
    if len(buyers) == 1 and reading.subject and not reading.subject.names and len(deals) > MOST_TOLD:
        sentences.append(who_holds(deals, matcher.day))
    successors: list[Deal] = []
    if reading.asked == "holder" and not (reading.period or reading.subject.names or deals[0].is_current(matcher.day)):
        successors = _successors(matcher, found)
        sentences += [f"On a like subject: {say.holding(deal)}" for deal in successors[:1]]
        deals = [*deals, *successors]
    is_by_buyer = reading.asked == "customers" and len(buyers) > 1
    table = (
        say.deals("Contracts", _each_buyer_first(deals), MOST_CUSTOMERS)
        if is_by_buyer
        else say.deals("Contracts, then those on a like subject" if successors else "Contracts", deals)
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
    first = (
        f"We hold {'at least ' * found.is_cut}{counted(len(deals), 'contract')}{about(matcher)} with an end {period}."
    )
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
            return found, best_first(matcher, deals)
    return strictest or Found([], {}), []


def about(matcher: Matcher) -> str:
    subject, where = matcher.reading.subject, matcher.reading.where
    return f" on “{subject}”" * bool(subject) + f" for {where}" * bool(where)


def who_holds(deals: Sequence[Deal], day: date) -> str:
    current = [deal for deal in deals if deal.is_current(day)]
    buyers_of, largest = defaultdict(set), defaultdict[str, float](float)
    for deal in current or deals:
        if deal.holder:
            buyers_of[deal.holder].add(deal.item.buyer_id)
            largest[deal.holder] = max(largest[deal.holder], deal.priced[0].amount_usd or 0 if deal.priced else 0)
    buyers = len({deal.item.buyer_id for deal in deals})
    ranked = sorted(buyers_of, key=lambda name: (len(buyers_of[name]), largest[name]), reverse=True)
    names = [f"{name} ({counted(len(buyers_of[name]), 'buyer')})" if buyers > 1 else name for name in ranked]
    which = "Recent or running:" if current else "None is known to run still. Past vendors:"
    found = f"We found {counted(len(deals), 'contract')}{f' of {buyers} buyers' * (buyers > 1)}."
    return f"{found} {which} {listed(names, 6).rstrip('.')}." if names else found


def _successors(matcher: Matcher, ended: Found) -> list[Deal]:
    """What still runs, by a looser search, where all that the words found has ended."""
    is_other = matcher.signal.c.id.not_in([one.id for one in ended.signals]) & matcher.signal.c.relevant
    _, deals = find_deals(matcher, is_other & (matcher.signal.c.published_on > matcher.day - HELD_WITHOUT_END))
    return [deal for deal in deals if deal.is_current(matcher.day)]


def best_first(matcher: Matcher, deals: list[Deal]) -> list[Deal]:
    reading = matcher.reading
    if reading.limits.largest_first:
        return sorted(deals, key=lambda deal: -max((one.amount_usd or 0 for one in deal.priced), default=0))

    products = Phrases(product for need in reading.subject.needs for product in need.products)

    def merit(deal: Deal) -> tuple[int | date, ...]:
        """A known product of the need comes before the consultants around it."""
        item, is_theirs = deal.item, sum(map(deal.is_with, reading.subject.names))
        is_product = bool(products.find(stems(f"{deal.holder} {item.product}")))
        is_priced = reading.asked == "price" and bool(deal.priced)
        fit = (
            is_product and not reading.subject.beyond_needs,
            deal.closeness,
            is_priced,
            is_product,
            bool(deal.vendor),
            bool(item.categories),
        )
        # A renewal is often seen late, so what has just ended may be newer than what states no end.
        has_just_ended = deal.ends_on is not None and matcher.day - deal.ends_on <= HELD_AFTER_END
        is_recent = deal.is_current(matcher.day) or (has_just_ended and not deal.replaced_by)
        return is_theirs, is_recent, *fit, acted_on(item)

    return sorted(deals, key=merit, reverse=True)


def _in_period(matcher: Matcher) -> Condition:
    """A contract that ran in a year may have been won before it. A council's sum belongs to the year of its vote."""
    period, signal = matcher.reading.period, matcher.signal.c
    if not (period and matcher.reading.subject):
        return matcher.published_in_period()
    ran_then = (signal.published_on <= period.last) & (signal.ends_on >= period.first)
    if matcher.reading.asked == "price":
        ran_then &= signal.signal_type != "agenda_item"
    return matcher.published_in_period() | ran_then


def _end_of_one(matcher: Matcher, say: Statements) -> Draft:
    found, deals = find_deals(matcher, true())
    if not deals:
        return _without_a_purchase(matcher, say, found)
    dated = next((deal for deal in deals if deal.ends_on and deal.ends_on >= matcher.day), None)
    told = [deals[0], dated] if dated and dated is not deals[0] else _most_telling(matcher, deals)
    return Draft([say.holding(deal) for deal in told], [say.deals("Contracts", deals)]).from_search(found)


def _without_a_purchase(matcher: Matcher, say: Statements, found: Found) -> Draft:
    period = f" {matcher.reading.period}" if matcher.reading.period else ""
    none = f"We hold no contract or award{about(matcher)}{period}."
    if not found.signals or found.note:
        return nothing(none)
    signals = with_facts(matcher, found.signals)
    told = f"The newest record that names it is of {say.event(signals[0])}"
    return Draft([none, told], [say.records("Other records", signals)]).from_search(found)


def _most_telling(matcher: Matcher, deals: Sequence[Deal]) -> list[Deal]:
    """The best, and the next if it is as close, has all the words, and has not ended where the best still runs."""
    best, day = deals[0], matcher.day
    least = max(best.closeness, len(matcher.reading.subject.words))
    close = (deal for deal in deals[1:MOST_TOLD] if deal.closeness >= least)
    return [best, *(deal for deal in close if deal.is_current(day) or not best.is_current(day))]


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
