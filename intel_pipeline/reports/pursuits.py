"""The three sections that every report keeps apart: can still be won, comes up for renewal, and just bought."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import recent_demand
from intel_pipeline.insights.holdings import purchases_of
from intel_pipeline.insights.needs.motions import comes_up_again, names_a_system, operative_clause, purpose_of
from intel_pipeline.insights.wording import wanting
from intel_pipeline.market.model import Decision, Pursuit
from intel_pipeline.market.standing import acted_on
from intel_pipeline.reports.bid_items import full_item, why_it_matters
from intel_pipeline.reports.bids import choose, live_bids
from intel_pipeline.reports.citations import buyer_name, insight_url, named_vendors, quote, signal_url
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.history import bid_state
from intel_pipeline.reports.model import Item, Line, Section, Span, badge, joined, line, strong
from intel_pipeline.reports.purchase_subjects import subject_of
from intel_pipeline.reports.pursuit_facts import decision_words, need_of, peers_fact, price_of, vendors_of
from intel_pipeline.reports.wording import month, short_date
from intel_pipeline.text.wording import listed, shortened

TO_WIN, RENEWALS, BOUGHT = "Can still be won", "Comes up for renewal", "Just bought"
# A renewal that is nearer is already being drafted. The best time to call is some months before it.
SOONEST, BEST_BY, LATEST = timedelta(days=30), timedelta(days=240), timedelta(days=365)
MOST_A_BUYER = 3
PURPOSE_LENGTH = 130
_STEPS = {"solicit": "Seeking bids", "fund": "Funding", "discuss": "Proposal"}
_ROUTES = {
    "competitive": "by competition",
    "cooperative": "through a cooperative contract",
    "sole_source": "without bids",
}


def to_win_section(context: ReportContext, most: int, within: timedelta, with_bids: bool = True) -> Section:
    """Open bids, then what councils solicit, fund and discuss."""
    bids = (
        choose(context, (bid for bid in live_bids(context) if bid.in_target and bid.published_on), most)
        if with_bids
        else []
    )
    signs = [
        signal
        for signal in recent_demand(context.conn, context.as_of, context.profile)
        if signal.signal_type == "agenda_item" and signal.early_sign and context.holdings.is_wanted(signal)
        if _is_news(context, signal, within) and not _was_told(context, signal, _sign_state(signal))
        if need_of(context, signal)
    ]
    signs.sort(key=lambda one: (one.action == "discuss", *_interest(context, one), -acted_on(one).toordinal(), one.id))
    chosen = _take(context, signs, most - len(bids))
    context.claims["to_win"] += [signal.id for signal in bids + chosen]
    return Section(TO_WIN, [*(full_item(context, bid) for bid in bids), *(_sign(context, one) for one in chosen)])


def renewals_section(context: ReportContext, most: int) -> Section:
    """Soonest first. Stated ends are chosen before estimates."""
    due: dict[Signal, Decision] = {}
    for pursuit in context.holdings.pursuits:
        decision, purchase = pursuit.next_decision, _basis(pursuit)
        if decision and purchase and SOONEST <= decision.day - context.as_of <= LATEST:
            is_due = pursuit.status in ("under_contract", "ended") and _concerns_us(context, purchase)
            is_due = is_due and not _is_superseded(context, purchase)
            if (
                is_due
                and comes_up_again(purchase)
                and subject_of(context, purchase)
                and not _was_told(context, purchase, _renewal_state(decision))
            ):
                due[purchase] = decision

    def rank(one: Signal) -> tuple[object, ...]:
        is_far = due[one].day - context.as_of > BEST_BY
        return *_interest(context, one), is_far, due[one].is_estimate, -(one.amount_usd or 0), one.id

    chosen = sorted(_take(context, sorted(due, key=rank), most), key=lambda one: due[one].day)
    context.claims["renewals"] += [[one.id, due[one].day.isoformat()] for one in chosen]
    return Section(RENEWALS, [_renewal(context, one, due[one]) for one in chosen])


def bought_section(context: ReportContext, most: int, within: timedelta) -> Section:
    """New systems are chosen before renewals. A motion with neither a price nor a system is most often supplies."""
    newest = [purchase for pursuit in context.holdings.pursuits for purchase in purchases_of(pursuit)[-1:]]
    news = [
        one
        for one in newest
        if vendors_of(one) and _is_news(context, one, within) and subject_of(context, one)
        if one.amount_usd or one.signal_type != "agenda_item" or names_a_system(purpose_of(one))
        if (one.ends_on or context.as_of) >= acted_on(one) and not _was_told(context, one, _bought_state(one))
    ]
    news.sort(key=lambda one: (*_interest(context, one), _is_renewal(context, one), -(one.amount_usd or 0), one.id))
    chosen = _take(context, news, most)
    context.claims["bought"] += [signal.id for signal in chosen]
    return Section(BOUGHT, [_purchase(context, one) for one in chosen])


def tally(context: ReportContext) -> Line:
    """What the three sections hold."""
    names = {"to_win": "that can still be won", "renewals": "coming up for renewal", "bought": "just bought"}
    parts = [f"{len(context.claims[key])} {name}" for key, name in names.items() if context.claims[key]]
    return line(f"Purchases below: {listed(parts)}." if parts else None)


def _concerns_us(context: ReportContext, signal: Signal) -> bool:
    """General IT does only where the profile targets it."""
    is_general = context.is_general(signal.categories) and signal.category not in context.profile.target_categories
    is_target = context.profile.targets(signal.level, signal.country)
    return is_target and not is_general and signal.id not in context.dismissed_signals


def _is_superseded(context: ReportContext, purchase: Signal) -> bool:
    """An old contract, whose buyer has since bought the same need in another pursuit."""
    newest = context.holdings.last_purchase(purchase) or purchase
    is_elsewhere = context.pursuit_key(newest.id) != context.pursuit_key(purchase.id)
    return is_elsewhere and acted_on(newest) - acted_on(purchase) > LATEST


def _is_news(context: ReportContext, signal: Signal, within: timedelta) -> bool:
    return _concerns_us(context, signal) and timedelta(0) <= context.as_of - acted_on(signal) < within


def _interest(context: ReportContext, signal: Signal) -> tuple[bool, ...]:
    """A named need in a target category comes first."""
    return not (signal.needs or signal.product), signal.category not in context.profile.target_categories


def _take(context: ReportContext, signals: Iterable[Signal], most: int) -> list[Signal]:
    """The first whose pursuits have no place in the report yet. No buyer fills a section while others wait."""
    places, seen = {}, Counter[str | None]()
    for signal in signals:
        places[signal] = seen[signal.buyer_id] >= MOST_A_BUYER
        seen[signal.buyer_id] += 1
    chosen: list[Signal] = []
    for signal in sorted(places, key=places.__getitem__):
        if len(chosen) < most and not context.has_place(signal.id):
            context.place(signal.id)
            chosen.append(signal)
    return chosen


def _basis(pursuit: Pursuit) -> Signal | None:
    """The purchase that states the pursuit's end or, for an estimate, its newest."""
    decision, purchases = pursuit.next_decision, purchases_of(pursuit)
    if decision and not decision.is_estimate:
        purchases = [one for one in purchases if one.ends_on == decision.day]
    return next((one for one in reversed(purchases) if vendors_of(one)), None)


def _sign(context: ReportContext, signal: Signal) -> Item:
    headline = f"{wanting([signal], several=False)} {need_of(context, signal)}"
    step = badge(_STEPS.get(signal.action or "", "Agenda item"))
    facts = joined(step, _day(context, signal), price_of(signal), signal.outcome)
    lines = [facts, line(quote(operative_clause(signal.title))), why_it_matters(context, signal)]
    return _item(context, signal, headline, lines, _sign_state(signal))


def _renewal(context: ReportContext, purchase: Signal, decision: Decision) -> Item:
    contract = context.holdings.contract_of(purchase.id)
    maker = f"{contract.maker}, through " if contract and contract.maker else ""
    signed = f"in {month(acted_on(purchase))}" if purchase.published_on else None
    price = joined(price_of(purchase), signed, by=" ") if purchase.amount_usd else None
    lines = [
        joined(line(f"Held by {maker}", _vendors(purchase)), price, _route(purchase)),
        _purpose(purchase),
        joined(decision_words(context, decision), peers_fact(context, purchase), by=" "),
    ]
    return _item(context, purchase, f"must decide on {subject_of(context, purchase)}", lines, _renewal_state(decision))


def _purchase(context: ReportContext, purchase: Signal) -> Item:
    done, proposed = ("renewed or extended", "renew or extend") if _is_renewal(context, purchase) else ("bought", "buy")
    is_settled = purchase.signal_type != "agenda_item" or purchase.outcome == "approved"
    headline = f"{done if is_settled else f'is set to {proposed}'} {subject_of(context, purchase)}"
    facts = joined(
        line("From ", _vendors(purchase)),
        price_of(purchase) or "no price stated",
        _route(purchase),
        f"until {short_date(purchase.ends_on, context.as_of)}" if purchase.ends_on else None,
        _day(context, purchase),
    )
    moves = (move for move in context.of_type("competitor_move") if purchase.id in move.signal_ids)
    lines = [
        facts,
        _purpose(purchase),
        *(line("Competitor move: ", Span(move.title, insight_url(move.id)), ".") for move in moves),
    ]
    return _item(context, purchase, headline, lines, _bought_state(purchase))


def _item(context: ReportContext, signal: Signal, headline: str, lines: list[Line], state: str) -> Item:
    title = strong(f"{buyer_name(signal.buyer, signal.state)} {headline}", signal_url(signal.id, signal.url))
    pursuit = context.pursuit_key(signal.id)
    shown = {signal.id: bid_state(signal.stage, signal.due_on), f"{pursuit} {state}": "told"}
    shown.setdefault(pursuit, "told")
    return Item([[title], *filter(None, lines)], shown)


def _was_told(context: ReportContext, signal: Signal, state: str) -> bool:
    return f"{context.pursuit_key(signal.id)} {state}" in context.history.reported


def _vendors(purchase: Signal) -> Line:
    return named_vendors(purchase.vendors or [*filter(None, [purchase.vendor])])


def _purpose(purchase: Signal) -> Line:
    return line(quote(shortened(purpose_of(purchase), PURPOSE_LENGTH)))


def _is_renewal(context: ReportContext, purchase: Signal) -> bool:
    """A new contract with the vendor that already holds the pursuit keeps what is in use."""
    contract = context.holdings.contract_of(purchase.id)
    return purchase.action == "renew" or (contract is not None and contract.signal_ids[0] != purchase.id)


def _route(purchase: Signal) -> str | None:
    return f"through {purchase.cooperative}" if purchase.cooperative else _ROUTES.get(purchase.route or "")


def _day(context: ReportContext, signal: Signal) -> str:
    return short_date(acted_on(signal), context.as_of)


def _sign_state(signal: Signal) -> str:
    return f"on the agenda to {signal.action}"


def _renewal_state(decision: Decision) -> str:
    return "estimated" if decision.is_estimate else f"ends {decision.day}"


def _bought_state(purchase: Signal) -> str:
    return f"bought {purchase.id}"
