"""What competitors did in the last 30 days: changes on their pages, and contracts won and lost."""

from collections.abc import Sequence
from datetime import UTC, date, timedelta

from sqlalchemy import Connection, func, or_, select

from intel_pipeline.clock import day_end
from intel_pipeline.insights.model import CompetitorMoveDetails, Insight, insight_id
from intel_pipeline.market.model import Contract
from intel_pipeline.store.tables.vendors import vendor_changes, vendors
from intel_pipeline.text.wording import capitalised, listed, shortened
from intel_pipeline.vendors.changes.watch import relevance_of
from intel_pipeline.vendors.model import Change, ChangeType, Vendor
from intel_pipeline.vendors.registry import list_vendors

WINDOW_DAYS = 30


def competitor_moves(conn: Connection, day: date, contracts: Sequence[Contract] = ()) -> list[Insight]:
    return _changes(conn, day) + wins_and_losses(contracts, list_vendors(conn), day)


def wins_and_losses(contracts: Sequence[Contract], registry: Sequence[Vendor], day: date) -> list[Insight]:
    """Of competitors, and of every vendor that is watched more than lightly. A renewal is no win."""
    tracked = {
        one.id: one for one in registry if not one.portfolio and (one.kind == "competitor" or one.depth != "light")
    }
    awards = {(one.pursuit_id, one.holder, one.awarded_on): one for one in contracts}
    moves = []
    for contract in contracts:
        if not (vendor := tracked.get(contract.holder_id or "") or tracked.get(contract.vendor_id or "")):
            continue
        if contract.awarded_on and 0 <= (day - contract.awarded_on).days < WINDOW_DAYS:
            moves.append(_contract_move(vendor, contract, contract, day))
        if contract.replaced_on and 0 <= (day - contract.replaced_on).days < WINDOW_DAYS:
            award = awards[contract.pursuit_id, contract.replaced_by, contract.replaced_on]
            moves.append(_contract_move(vendor, contract, award, day))
    return moves


def _contract_move(vendor: Vendor, contract: Contract, award: Contract, day: date) -> Insight:
    """A win if `award` is the vendor's own contract, and else the loss of `contract` to it."""
    buyer = ", ".join(filter(None, (contract.buyer_name, contract.state)))
    kind: ChangeType = "new_customer" if award is contract else "lost_customer"
    price = f" for {'up to ' * award.is_ceiling}${award.amount_usd:,.0f}" if award.amount_usd else ""
    reseller = f", through {award.vendor}" if award.maker else ""
    until = f", until {award.ends_on:%B %Y}" if award.ends_on else ""
    product = f" ({shortened(award.product, 80)})" if award.product else ""
    return Insight(
        id=insight_id("competitor_move", vendor.id, kind, contract.id),
        as_of=day,
        type="competitor_move",
        title=f"{vendor.name} won a contract with {buyer}"
        if award is contract
        else f"{vendor.name} lost {buyer} to {award.holder}",
        summary=f"{contract.buyer_name} chose {award.holder}{product}{price}{reseller}{until}.",
        score=round(100 * relevance_of(vendor, Change(kind, buyer, None, None), []), 1),
        categories=contract.categories,
        signal_ids=[*award.signal_ids, *([] if award is contract else contract.signal_ids[-1:])],
        window_days=WINDOW_DAYS,
        details=CompetitorMoveDetails(
            change_id=None,
            vendor_id=vendor.id,
            vendor=vendor.name,
            change_type=kind,
            before=None,
            after=None,
            url=award.url,
            flags=[],
            confirmed=True,
            observed_on=str(award.awarded_on),
        ),
    )


def _changes(conn: Connection, day: date) -> list[Insight]:
    """A competitor's changes, and any vendor's that the watch flagged, unless an operator rejected them."""
    change = vendor_changes.c
    query = (
        select(vendor_changes, vendors.c.name, vendors.c.categories)
        .join_from(vendor_changes, vendors)
        .where(change.observed_at < day_end(day), change.observed_at >= day_end(day - timedelta(days=WINDOW_DAYS)))
        .where(change.status != "rejected", or_(vendors.c.kind == "competitor", func.cardinality(change.flags) > 0))
        .order_by(change.id)
    )
    return [
        Insight(
            id=insight_id("competitor_move", row.vendor_id, row.key),
            as_of=day,
            type="competitor_move",
            title=row.summary if row.name.lower() in row.summary.lower() else f"{row.name}: {row.summary}",
            summary=f"{capitalised(listed(row.flags)) or 'A change at a competitor'}.",
            score=round(100 * row.relevance, 1),
            categories=row.categories,
            signal_ids=[row.signal_id] if row.signal_id else [],
            window_days=WINDOW_DAYS,
            details=CompetitorMoveDetails(
                change_id=row.id,
                vendor_id=row.vendor_id,
                vendor=row.name,
                change_type=row.type,
                before=row.before,
                after=row.after,
                url=row.url,
                flags=row.flags,
                confirmed=row.status == "confirmed",
                observed_on=row.observed_at.astimezone(UTC).date().isoformat(),
            ),
        )
        for row in conn.execute(query)
    ]
