"""Who sells what: the active vendors, those that hold contracts, and those whose capabilities fit a need."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

import numpy as np
from sqlalchemy import Connection, Engine, select

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.clock import day_end
from intel_pipeline.insights.model import VendorFit
from intel_pipeline.insights.needs.grouping import Need
from intel_pipeline.market.model import Contract
from intel_pipeline.market.shares import is_held
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.labels import embeddings
from intel_pipeline.store.tables.vendors import vendors
from intel_pipeline.text.wording import counted, shortened
from intel_pipeline.vendors.identity import is_reseller
from intel_pipeline.vendors.registry import IS_UNMERGED

NEAREST_VENDORS = 25
MOST_FITS = 5
# How close one of a vendor's capabilities must be to the need, in the need's category and outside it.
FIT_IN_CATEGORY, FIT_ELSEWHERE = 0.62, 0.75
_CLAUSE_END = re.compile(r"[.;:,]\s+|\n+")
_MOST_CLAUSES = 30
_REASON_CHARACTERS = 160


@dataclass(frozen=True)
class Vendor:
    id: str
    name: str
    kind: str
    website: str | None
    portfolio: bool
    capabilities: str
    categories: list[str]
    added_at: datetime
    holds: Sequence[Contract] = ()


def active_vendors(conn: Connection) -> list[Vendor]:
    columns = (column for column in vendors.c if column.name in Vendor.__annotations__)
    query = select(*columns).where(vendors.c.status == "active", IS_UNMERGED).order_by(vendors.c.name)
    return [Vendor(**row) for row in conn.execute(query).mappings()]


def with_winners(registry: Sequence[Vendor], contracts: Sequence[Contract], day: date) -> list[Vendor]:
    """The registry with what each vendor holds on `day`, and the holders that it lacks. A reseller is no supply."""
    held = defaultdict(list)
    for contract in contracts:
        if contract.holder_id and is_held(contract, day) and not is_reseller(contract.holder or ""):
            held[contract.holder_id].append(contract)
    found = [replace(vendor, holds=held.pop(vendor.id, [])) for vendor in registry]
    for id, its in held.items():
        since = day_end(min(one.awarded_on or date(2000, 1, 1) for one in its))
        found.append(Vendor(id, its[0].holder or id, "incumbent", None, False, "", [], since, its))
    return found


def winners_in(category: str, registry: Sequence[Vendor]) -> list[Vendor]:
    """Those with most contracts first."""
    held = {vendor.id: sum(category in one.categories[:1] for one in vendor.holds) for vendor in registry}
    return sorted((vendor for vendor in registry if held[vendor.id]), key=lambda vendor: -held[vendor.id])


def sellers_in(category: str, registry: Sequence[Vendor]) -> list[Vendor]:
    """Those that hold its contracts, and then those that only say that they sell it."""
    listed = [vendor for vendor in registry if category in vendor.categories]
    return list({vendor.id: vendor for vendor in (*winners_in(category, registry), *listed)}.values())


def fitting_vendors(
    db: Engine, needs: Sequence[Need], registry: Sequence[Vendor], tree: NeedFinder
) -> dict[str, list[VendorFit]]:
    """By need id. pgvector finds the nearest vendors, and one of a vendor's own capabilities must then fit.

    A vendor that holds a contract for the need fits, whatever it says of itself.
    """
    if not needs or not registry:
        return {need.id: [] for need in needs}
    wanted = embed_stored(db, [need.name.lower() for need in needs])
    by_id = {vendor.id: vendor for vendor in registry}
    with db.connect() as conn:
        nearest = [[by_id[id] for id in _nearest(conn, vector) if id in by_id] for vector in wanted]
    clauses = {vendor.id: _clauses(vendor) for candidates in nearest for vendor in candidates}
    texts = sorted({clause.lower() for listed in clauses.values() for clause in listed})
    vector_of = dict(zip(texts, embed_stored(db, texts), strict=True))

    found = {}
    for need, vector, candidates in zip(needs, wanted, nearest, strict=True):
        fits = _holders(need, registry)
        winners = {fit["vendor_id"] for fit in fits}
        for vendor in sorted((one for one in candidates if one.id not in winners), key=lambda one: one.name):
            closeness = {clause: float(vector_of[clause.lower()] @ vector) for clause in clauses[vendor.id]}
            if fit := _fit(need, vendor, closeness, tree):
                fits.append(fit)
        found[need.id] = sorted(fits, key=lambda fit: (not fit["portfolio"], -fit["similarity"]))
    return found


def _holders(need: Need, registry: Sequence[Vendor]) -> list[VendorFit]:
    """Those with most buyers first."""
    slug = need.known.slug if need.known else None
    held = [(vendor, len({one.buyer_id for one in vendor.holds if slug in one.needs})) for vendor in registry]
    return [
        _vendor_fit(vendor, 1.0, f"Holds a contract for it with {counted(buyers, 'government')}.")
        for vendor, buyers in sorted(held, key=lambda pair: (-pair[1], pair[0].name))
        if buyers
    ]


def _nearest(conn: Connection, vector: np.ndarray) -> list[str]:
    """Portfolio startups are searched apart, so that large vendors cannot crowd them out."""
    query = (
        select(vendors.c.id)
        .join(embeddings, embeddings.c.text_hash == vendors.c.text_hash)
        .where(embeddings.c.model == settings_of(conn).embedding_model, vendors.c.status == "active")
        .order_by(embeddings.c.vector.cosine_distance(vector), vendors.c.id)
        .limit(NEAREST_VENDORS)
    )
    return [id for ours in (True, False) for id in conn.scalars(query.where(vendors.c.portfolio == ours))]


def _clauses(vendor: Vendor) -> list[str]:
    parts = (part.strip(" .").removeprefix("and ") for part in _CLAUSE_END.split(vendor.capabilities))
    return [part for part in parts if part][:_MOST_CLAUSES]


def _fit(need: Need, vendor: Vendor, closeness: dict[str, float], tree: NeedFinder) -> VendorFit | None:
    # A startup does one thing: one that sells AI for police reports is no supplier of AI tools.
    sold = vendor.categories[:1] if vendor.kind == "startup" and not vendor.portfolio else vendor.categories
    in_category = bool(set(need.categories) & set(sold))
    needed = FIT_IN_CATEGORY if in_category else FIT_ELSEWHERE
    fitting = [
        clause
        for clause, similarity in closeness.items()
        if similarity >= needed
        or ((in_category or vendor.portfolio) and need.known and need.known.slug in tree.named(clause, sold))
    ]
    if not fitting:
        return None
    best = max(fitting, key=closeness.__getitem__)
    return _vendor_fit(vendor, round(closeness[best], 2), f"Offers “{shortened(best, _REASON_CHARACTERS)}”.")


def _vendor_fit(vendor: Vendor, similarity: float, reason: str) -> VendorFit:
    return VendorFit(
        vendor_id=vendor.id,
        name=vendor.name,
        kind=vendor.kind,
        website=vendor.website,
        portfolio=vendor.portfolio,
        similarity=similarity,
        reason=reason,
    )
