"""Stored contracts as the export, the console and the API show them, and the filters that all three share."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, any_, exists, func, literal, or_, select

from intel_pipeline.categorize.taxonomy import load_taxonomy, slug_of
from intel_pipeline.errors import UserError
from intel_pipeline.governments.aliases import current_id
from intel_pipeline.governments.places import state_code
from intel_pipeline.market.model import Contract
from intel_pipeline.market.slices import Slice
from intel_pipeline.store.full_text import has_part
from intel_pipeline.store.tables.base import Words
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.vendors.identity import vendor_key

CONTRACT_COLUMNS = (
    *("id", "buyer_id", "buyer_name", "state", "vendor", "product", "needs", "categories", "amount_usd"),
    *("starts_on", "ends_on", "route", "signal_ids", "title", "url", "vendor_id", "maker", "maker_id", "yearly_usd"),
    *("latest_usd", "is_ceiling", "cooperative", "department", "level", "population", "awarded_on", "signed_on"),
    *("replaced_by", "replaced_on", "pursuit_id"),
)


@dataclass(frozen=True)
class ContractFilter:
    """A category or a need is its slug or its name. A vendor is its id, any of its names, or part of one."""

    category: str | None = None
    need: str | None = None
    state: str | None = None
    vendor: str | None = None
    buyer: str | None = None
    route: str | None = None
    ends_from: date | None = None
    ends_to: date | None = None
    vendor_id: str | None = None
    buyer_id: str | None = None
    slice: Slice | None = None
    local: bool = False  # Of state and local governments, as a need's market counts them.
    ids: list[str] | None = None

    def conditions(self, conn: Connection) -> Iterator[ColumnElement[bool]]:
        contract = contracts.c
        if self.ends_from and self.ends_to and self.ends_from > self.ends_to:
            raise UserError(f"The range of ends runs backwards: {self.ends_from} is after {self.ends_to}.")
        if self.category:
            names = {one.slug: one.name for one in load_taxonomy(conn)}
            yield contract.categories.contains([_slug(self.category, names, "category")])
        if self.need:
            yield contract.needs.contains([need_slug(conn, self.need)])
        if self.state:
            if not (state := state_code(self.state.strip())):
                raise UserError(f"{self.state!r} is not a state. Write its name or two letters, such as OR.")
            yield contract.state == state
        if vendor := (self.vendor or "").strip():
            is_named = contract.vendor_keys.contains([vendor_key(vendor)])
            is_named |= (contract.vendor_id == vendor) | (contract.maker_id == vendor)
            is_partly_named = or_(*(has_part(column, vendor) for column in contract["vendor", "maker"]))
            # "SHI" means that company, and not every "Washington".
            yield is_named if conn.scalar(select(exists().where(is_named))) else is_partly_named
        if buyer := (self.buyer or "").strip():
            yield (contract.buyer_id == current_id(buyer)) | has_part(contract.buyer_name, buyer)
        if self.vendor_id:
            yield (contract.vendor_id == self.vendor_id) | (contract.maker_id == self.vendor_id)
        if self.buyer_id:
            yield contract.buyer_id == current_id(self.buyer_id)
        if self.route:
            yield contract.route == self.route
        if self.ends_from:
            yield contract.ends_on >= self.ends_from
        if self.ends_to:
            yield contract.ends_on <= self.ends_to
        if self.local:
            yield func.coalesce(contract.level, "").not_in(("federal", "international"))
        if self.ids is not None:
            yield contract.id.in_(self.ids)
        if self.slice:
            ids = [one.id for one in self.slice.of(stored_contracts(conn, replace(self, slice=None)))]
            yield contract.id == any_(literal(ids, Words))


def contract_records(
    conn: Connection, wanted: ContractFilter, limit: int | None = None, offset: int = 0
) -> Iterator[dict[str, Any]]:
    query = _in_order(select(*contracts.c[CONTRACT_COLUMNS]), conn, wanted).limit(limit).offset(offset)
    return map(dict, conn.execute(query.execution_options(yield_per=1000)).mappings())


def count_contracts(conn: Connection, wanted: ContractFilter) -> int:
    return conn.execute(select(func.count()).select_from(contracts).where(*wanted.conditions(conn))).scalar_one()


def end_days(conn: Connection, wanted: ContractFilter) -> list[date | None]:
    return list(conn.scalars(select(contracts.c.ends_on).where(*wanted.conditions(conn))))


def stored_contracts(conn: Connection, wanted: ContractFilter) -> list[Contract]:
    query = _in_order(select(*(contracts.c[one.name] for one in fields(Contract))), conn, wanted)
    return [Contract(*map(_plain, row)) for row in conn.execute(query)]


def need_names(conn: Connection) -> dict[str, str]:
    return {need.slug: need.name for category in load_taxonomy(conn) for need in category.needs}


def need_slug(conn: Connection, typed: str) -> str:
    return _slug(typed, need_names(conn), "need")


def _slug(typed: str, names: dict[str, str], what: str) -> str:
    wanted = slug_of(typed)
    if found := next((slug for slug, name in names.items() if wanted in (slug, slug_of(name))), None):
        return found
    near = [slug for slug, name in names.items() if wanted in f"{slug} {slug_of(name)}"][:5]
    raise UserError(f"There is no {what} {typed!r}." + (f" Did you mean {' or '.join(near)}?" if near else ""))


def _in_order(query: Select, conn: Connection, wanted: ContractFilter) -> Select:
    """Soonest end first where ends are asked for, else the newest first."""
    order = contracts.c.ends_on if wanted.ends_from or wanted.ends_to else contracts.c.signed_on.desc().nulls_last()
    return query.where(*wanted.conditions(conn)).order_by(order, contracts.c.id)


def _plain(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else value
