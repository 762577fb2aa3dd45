"""The monthly brief's market by need: who holds each, what buyers paid, and what ends."""

from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import quote

from intel_pipeline.market.model import Contract
from intel_pipeline.market.shares import Price, ending, is_held, market_of
from intel_pipeline.reports.citations import buyer_name, signal_url
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.model import ConsolePath, Item, Section, Span, joined, line, strong
from intel_pipeline.reports.purchase_subjects import contracts_for
from intel_pipeline.reports.wording import dollars, month
from intel_pipeline.text.wording import capitalised, counted, listed

MOST_NEEDS = 4
MOST_HOLDERS = 3
FEWEST_BUYERS, WIDE_BUYERS = 2, 3
A_YEAR = timedelta(days=365)


def market_section(context: ReportContext) -> Section:
    """Needs in target categories first, then those that most buyers hold a contract for."""
    needs = (need for need in context.tree.needs.values() if not context.is_general([need.category]))
    held = {
        need.slug: [one for one in contracts_for(context, need.slug) if is_held(one, context.as_of)] for need in needs
    }
    buyers = {slug: len({one.buyer_id for one in contracts}) for slug, contracts in held.items()}
    # Two buyers' contracts are often unlike things, so such needs are shown only where there is no wider one.
    fewest = WIDE_BUYERS if max(buyers.values(), default=0) >= WIDE_BUYERS else FEWEST_BUYERS

    def rank(slug: str) -> tuple[bool, int]:
        return context.tree.needs[slug].category not in context.profile.target_categories, -buyers[slug]

    shown = sorted((slug for slug in held if buyers[slug] >= fewest), key=rank)[:MOST_NEEDS]
    items = [_need(context, slug, held[slug]) for slug in shown]
    intro = "From the running or lately ended contracts that name the need. They are not the whole market."
    return Section("The market by need", items, line(intro if items else None))


def _need(context: ReportContext, slug: str, contracts: Sequence[Contract]) -> Item:
    market = market_of(contracts, context.as_of)
    title = strong(capitalised(context.tree.needs[slug].name), ConsolePath(f"/needs/{quote(slug)}"))
    holders = [f"{one.name} ({one.share:.0%})" for one in market.holders]
    ends = len(ending(contracts, context.as_of, context.as_of + A_YEAR))
    newest = max(contracts, key=lambda one: (str(one.signed_on or ""), one.id))
    cited = context.holdings.signals.get(newest.signal_ids[-1])
    source = Span(
        f"{buyer_name(newest.buyer_name, newest.state)} with {newest.vendor or newest.holder}",
        signal_url(newest.signal_ids[-1], cited.url if cited else newest.url),
    )
    context.claims["contracts"].append(newest.signal_ids[-1])
    paid = joined(_paid(market.total, "a contract in all"), _paid(market.yearly, "a year"), by="; ")
    mark = context.keep("contracts", sorted(one.id for one in contracts))
    how_many = f"{counted(market.contracts, 'contract')} with {counted(market.buyers, 'buyer')}"
    lines = [
        joined(title, Span(how_many, ConsolePath(f"/contracts?count={mark}"))),
        line(f"Held by {listed(holders, MOST_HOLDERS)}."),
        line("Committed: ", paid, ".") if paid else [],
        joined(
            f"{counted(ends, 'ends', 'end')} within a year." if ends else None,
            line("Newest: ", source, f", {month(newest.signed_on)}." if newest.signed_on else "."),
            by=" ",
        ),
    ]
    return Item(list(filter(None, lines)))


def _paid(price: Price | None, unit: str) -> str | None:
    if price is None:
        return None
    if price.count == 1:
        return f"{dollars(price.median)} {unit} (1 stated)"
    spread = f"{dollars(price.low)} to {dollars(price.high)}"
    return f"a median of {dollars(price.median)} {unit} ({spread}, {price.count} stated)"
