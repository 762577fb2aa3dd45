"""What a report says of a pursuit: its need in plain words, who holds it, and what others paid."""

from statistics import median

from dateutil.relativedelta import relativedelta

from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import names_a_system, proposed_system
from intel_pipeline.market.model import Decision
from intel_pipeline.market.standing import acted_on
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.model import Line, badge, line
from intel_pipeline.reports.purchase_subjects import contracts_for, stated_need, subject_of
from intel_pipeline.reports.wording import dollars, month, short_date
from intel_pipeline.text.wording import counted, listed

ESTIMATE = badge("Estimate")
COMPARABLE_FOR = relativedelta(years=3)


def need_of(context: ReportContext, sign: Signal) -> str | None:
    """What an early sign is about. A need counts where its category agrees and the title speaks of a system."""
    needs = (context.tree.needs[slug] for slug in sign.needs if slug in context.tree.needs)
    agreed = next((need.name for need in needs if need.category in sign.categories), None)
    return (
        agreed if agreed and (sign.action == "solicit" or names_a_system(sign.title)) else proposed_system(sign.title)
    )


def vendors_of(purchase: Signal) -> str | None:
    return listed(purchase.vendors, 2) if purchase.vendors else purchase.vendor


def price_of(signal: Signal) -> str | None:
    """A council's "not to exceed" is the sum that it approves, and no ceiling of a framework."""
    if signal.signal_type == "agenda_item" and signal.amount_usd:
        return f"{'up to ' * signal.is_ceiling}{dollars(signal.amount_usd)}"
    return dollars(signal.amount_usd, signal.is_ceiling)


def decision_words(context: ReportContext, decision: Decision) -> Line:
    if decision.is_estimate:
        return line(f"Comes up around {month(decision.day)} ", ESTIMATE, f": {decision.reason}.")
    return line(f"The contract ends on {short_date(decision.day, context.as_of)}.")


def incumbent_fact(context: ReportContext, signal: Signal) -> Line:
    """From whom this buyer last bought the same thing."""
    purchase = context.holdings.last_purchase(signal)
    if purchase is None or not (vendor := vendors_of(purchase)) or not (subject := subject_of(context, purchase)):
        return []
    when = f" in {month(acted_on(purchase))}" if purchase.published_on else ""
    price = f" ({price_of(purchase)})" if purchase.amount_usd else ""
    end = f", until {short_date(purchase.ends_on, context.as_of)}" if purchase.ends_on else ""
    return line(f"It last bought {subject} from {vendor}{when}{price}{end}.")


def peers_fact(context: ReportContext, signal: Signal) -> Line:
    """What other buyers paid for the same need, by each one's newest contract."""
    since = context.as_of - COMPARABLE_FOR
    stated = (
        stated_need(context, signal) if signal.is_purchase else context.tree.needs.get(next(iter(signal.needs), ""))
    )
    if stated is None:
        return []
    priced = [
        (contract.signed_on, contract.id, contract, contract.amount_usd)
        for contract in contracts_for(context, stated.slug)
        if contract.buyer_id != signal.buyer_id and contract.amount_usd and not contract.is_ceiling
        if contract.signed_on and since <= contract.signed_on <= context.as_of
    ]
    newest = {contract.buyer_id: (signed_on, contract, amount) for signed_on, _, contract, amount in sorted(priced)}
    if not newest:
        return []
    if len(newest) == 1:
        ((signed_on, contract, amount),) = newest.values()
        paid = f"{dollars(amount)} in all (last in {signed_on.year})"
        return line(f"{contract.buyer_name} bought {stated.name} from {contract.vendor} for {paid}.")
    amounts = sorted(amount for _, _, amount in newest.values())
    spread = f"{dollars(amounts[0])} to {dollars(amounts[-1])}"
    others = counted(len(amounts), "other buyer")
    return line(f"{others} paid a median of {dollars(median(amounts))} for {stated.name} ({spread}).")
