"""What a purchase is for. A stored need may come from a vendor's name or a passing mention, so it is checked here."""

import re

from intel_pipeline.categorize.model import Need
from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import is_work, names_a_system, purpose_of
from intel_pipeline.insights.needs.subjects import plain_subject
from intel_pipeline.market.model import Contract
from intel_pipeline.market.shares import is_state_or_local
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.vendors.identity import is_reseller

_FEWEST_WORDS, _MOST_WORDS = 2, 9
_NO_NAME = re.compile(
    r"^(?:for|to|of|in|with|and|the)\b|,.*,|, \w+ing$|\b(?:contract|agreement|project|funds?)$", re.IGNORECASE
)

_ANY_SYSTEM = re.compile(
    r"(?:\b(?:annual|ongoing|software|systems?|maintenance|support|hosting|services?|subscriptions?|licen[cs]\w+|and)"
    r"\b\W*)+",
    re.IGNORECASE,
)


def stated_need(context: ReportContext, purchase: Signal) -> Need | None:
    """The stored need that the words for the thing bought also name."""
    words = f"{purpose_of(purchase)}. {purchase.product or ''}"
    categories = [context.tree.needs[slug].category for slug in purchase.needs if slug in context.tree.needs]
    named = context.tree.named(words, categories, elsewhere=False)
    needs = (context.tree.needs[slug] for slug in named if slug in purchase.needs)
    return next((need for need in needs if need.slug == purchase.needs[0] or need.category == purchase.category), None)


def subject_of(context: ReportContext, purchase: Signal) -> str | None:
    """None for general IT, and where it cannot be said in a few plain words."""
    name, need = plain_subject(purchase) or "", stated_need(context, purchase)
    if need is None and _ANY_SYSTEM.fullmatch(name):  # Such words name nothing, so only the rest of the item can.
        need = context.tree.needs.get(next(iter(purchase.needs), ""))
        if need is None or need.category != purchase.category:
            return None
    if need:
        if context.is_general([need.category]) and need.category not in context.profile.target_categories:
            return None
        return f"services for {need.name}" if is_work(purchase) else need.name
    is_plain = _FEWEST_WORDS <= len(name.split()) <= _MOST_WORDS and not _NO_NAME.search(name)
    return name if is_plain and names_a_system(name) else None


def contracts_for(context: ReportContext, need: str) -> list[Contract]:
    """Those for the product itself, and not for work on it, with a known holder and a price or an end."""
    return [
        contract
        for contract in context.holdings.contracts
        if need in contract.needs
        and is_state_or_local(contract)
        and contract.holder
        and not is_reseller(contract.holder)
        if contract.amount_usd or contract.ends_on
        if any(_buys(context, context.holdings.signals[id], need) for id in contract.signal_ids)
    ]


def _buys(context: ReportContext, purchase: Signal, slug: str) -> bool:
    need = stated_need(context, purchase)
    return need is not None and (need.slug, need.category) == (slug, purchase.category) and not is_work(purchase)
