"""Contracts that end in 6 to 12 months: time enough to get known before the new bid."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial

from dateutil.relativedelta import relativedelta
from sqlalchemy import Connection, and_, select

from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.governments.aliases import former_ids
from intel_pipeline.insights.evidence import cite
from intel_pipeline.insights.holdings import Holdings
from intel_pipeline.insights.model import ExpiryDetails, Insight, insight_id
from intel_pipeline.market.model import Contract
from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.text.wording import counted, shortened
from intel_pipeline.vendors.profile import CompanyProfile

SOONEST, LATEST = relativedelta(months=6), relativedelta(months=12)
_MOST_EARLY_SIGNS = 5


def find_expiries(
    conn: Connection, day: date, wanted: Sequence[Signal], holdings: Holdings, profile: CompanyProfile
) -> list[Insight]:
    """One for each contract, soonest first. Only a stated end counts, and routine contracts count too."""
    signal = signals_as_of(day)
    ends = signal.c.ends_on.between(day + SOONEST, day + LATEST)
    condition = and_(signal.c.relevant, signal.c.side == "demand", ends)
    contracts: dict[str, list[Signal]] = defaultdict(list)
    ids: dict[str, str] = {}
    earlier = cache(partial(former_ids, conn))
    for item in load_signals(conn, signal, condition, day, profile):
        contract = holdings.contract_of(item.id)
        if _gives_the_end(item, contract):
            id = _id(conn, item, earlier(item.buyer_id) if item.buyer_id else [])
            contracts[ids.setdefault(contract.id, id) if contract else id].append(item)
    early_signs = defaultdict(list)
    for item in wanted:
        if item.early_sign and item.buyer_id:
            early_signs[item.buyer_id, *item.categories[:1]].append(item)
    found = [
        _expiry(
            id,
            notices,
            holdings.contract_of(notices[-1].id),
            early_signs.get((notices[-1].buyer_id or "", *notices[-1].categories[:1]), []),
        )
        for id, notices in contracts.items()
    ]
    return sorted(found, key=lambda insight: (insight.details["ends_on"], insight.id))


def _gives_the_end(signal: Signal, contract: Contract | None) -> bool:
    """An end that a later amendment moved, or of a contract that was replaced, will not come."""
    if contract:
        return signal.ends_on == contract.ends_on and not contract.replaced_on
    # A notice that names no vendor or no buyer is in no contract, but its end still comes.
    return signal.comes_to_an_end and signal.signal_type != "agenda_item"


def _id(conn: Connection, contract: Signal, former_buyer_ids: Sequence[str]) -> str:
    """One that was stored under its buyer's former id keeps that, and with it its decisions and follow-ups."""
    subject = [part.lower() for part in (contract.vendor or "", contract.title, str(contract.ends_on))]
    own, *former = (
        insight_id("expiry", buyer.lower(), *subject)
        for buyer in (contract.buyer_id or contract.source, *former_buyer_ids)
    )
    stored = select(insights.c.id).where(insights.c.id.in_([own, *former])).order_by(insights.c.as_of, insights.c.id)
    return (conn.scalar(stored.limit(1)) if former else None) or own


def _expiry(id: str, notices: Sequence[Signal], whole: Contract | None, early_signs: Sequence[Signal]) -> Insight:
    """`whole` is the contract with its amendments folded in."""
    contract = notices[-1]
    if whole:
        contract = replace(contract, vendor=whole.vendor, amount_usd=whole.amount_usd, is_ceiling=whole.is_ceiling)
    subject = f"“{shortened(contract.title, 100)}”"
    if contract.signal_type == "agenda_item":
        subject = (
            f"the contract for {contract.product}"
            if contract.product
            else f"the contract with {contract.vendor or 'its vendor'}"
        )
    assert contract.ends_on is not None
    signs = [sign for sign in early_signs if sign.id != contract.id][-_MOST_EARLY_SIGNS:]
    amount = f"${contract.amount_usd:,.0f}{' (a ceiling)' * contract.is_ceiling}" if contract.amount_usd else "unknown"
    summary = f"Incumbent: {contract.vendor or 'unknown'}. Amount: {amount}."
    if signs:
        summary += f" The buyer shows {counted(len(signs), 'early sign')} of a purchase in the same category."
    ends = f"{contract.ends_on.day} {contract.ends_on:%B %Y}"
    nearness = 1 - (contract.ends_on - (contract.as_of + SOONEST)).days / 366
    return Insight(
        id=id,
        as_of=contract.as_of,
        type="expiry",
        title=f"{contract.buyer or 'Unknown buyer'}: {subject} ends on {ends}",
        summary=summary,
        score=round((70 * nearness + 30 * bool(signs)) * contract.weight, 1),
        categories=contract.categories,
        signal_ids=[signal.id for signal in [*notices, *signs]],
        details=ExpiryDetails(
            buyer=contract.buyer,
            state=contract.state,
            incumbent=contract.vendor,
            amount_usd=contract.amount_usd,
            is_ceiling=contract.is_ceiling,
            ends_on=contract.ends_on.isoformat(),
            in_target=contract.in_target,
            early_signs=[cite(sign) for sign in signs],
            evidence=[cite(contract)],
        ),
    )
