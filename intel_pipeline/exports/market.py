"""The market as one row a need."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from sqlalchemy import Connection

from intel_pipeline.exports.contracts import ContractFilter, need_names, need_slug, stored_contracts
from intel_pipeline.market.model import Contract
from intel_pipeline.market.shares import Price, by_need, ending, market_of

YEAR = timedelta(days=365)
MARKET_COLUMNS = (
    *("need", "name", "contracts", "buyers", "leader", "leader_share"),
    *(
        f"{basis}_{figure}"
        for basis in ("yearly", "total")
        for figure in ("count", "median_usd", "low_usd", "high_usd")
    ),
    *("ending_in_a_year", "holders", "yearly_by_size", "total_by_size", "total_by_year", "routes", "replaced"),
)


def contracts_by_need(conn: Connection, wanted: ContractFilter) -> dict[str, list[Contract]]:
    found = by_need(stored_contracts(conn, wanted))
    only = wanted.need and need_slug(conn, wanted.need)
    return {need: its for need, its in found.items() if not only or need == only}


def market_records(conn: Connection, wanted: ContractFilter, day: date) -> Iterator[dict[str, Any]]:
    names = need_names(conn)
    return (_record(need, names.get(need, need), its, day) for need, its in contracts_by_need(conn, wanted).items())


def _record(need: str, name: str, contracts: list[Contract], day: date) -> dict[str, Any]:
    market = market_of(contracts, day)
    ahead = [one for one in market.holders if one.buyers == market.holders[0].buyers]
    leader = ahead[0] if len(ahead) == 1 else None
    splits = ("yearly_by_size", "total_by_size", "total_by_year")
    return {
        "need": need,
        "name": name,
        "contracts": market.contracts,
        "buyers": market.buyers,
        "leader": leader and leader.name,
        "leader_share": leader and round(leader.share, 3),
        **{f"yearly_{figure}": value for figure, value in _figures(market.yearly).items()},
        **{f"total_{figure}": value for figure, value in _figures(market.total).items()},
        "ending_in_a_year": len(ending(contracts, day, day + YEAR)),
        "holders": [
            {"id": one.id, "name": one.name, "buyers": one.buyers, "share": round(one.share, 3)}
            for one in market.holders
        ],
        **{split: {str(key): _figures(paid) for key, paid in getattr(market, split).items()} for split in splits},
        "routes": market.routes,
        "replaced": [f"{one.holder} by {one.replaced_by} at {one.buyer_name}" for one in market.replaced],
    }


def _figures(paid: Price | None) -> dict[str, float | None]:
    if paid is None:
        return {"count": 0, "median_usd": None, "low_usd": None, "high_usd": None}
    return {"count": paid.count, "median_usd": round(paid.median, 2), "low_usd": paid.low, "high_usd": paid.high}
