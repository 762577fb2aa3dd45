"""Who sells what: the active vendors, and those whose capabilities fit a need."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import Connection, Engine, select

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.insights.model import VendorFit
from intel_pipeline.insights.needs.grouping import Need
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.labels import embeddings
from intel_pipeline.store.tables.vendors import vendors
from intel_pipeline.text.wording import shortened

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


def active_vendors(conn: Connection) -> list[Vendor]:
    query = select(*vendors.c[*Vendor.__annotations__]).where(vendors.c.status == "active").order_by(vendors.c.name)
    return [Vendor(**row) for row in conn.execute(query).mappings()]


def sellers_in(category: str, registry: Sequence[Vendor]) -> list[Vendor]:
    return [vendor for vendor in registry if category in vendor.categories]


def fitting_vendors(
    db: Engine, needs: Sequence[Need], registry: Sequence[Vendor], tree: NeedFinder
) -> dict[str, list[VendorFit]]:
    """By need id. pgvector finds the nearest vendors, and one of a vendor's own capabilities must then fit."""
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
        fits = []
        for vendor in candidates:
            closeness = {clause: float(vector_of[clause.lower()] @ vector) for clause in clauses[vendor.id]}
            if fit := _fit(need, vendor, closeness, tree):
                fits.append(fit)
        found[need.id] = sorted(fits, key=lambda fit: (not fit["portfolio"], -fit["similarity"], fit["name"]))
    return found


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
    return VendorFit(
        vendor_id=vendor.id,
        name=vendor.name,
        kind=vendor.kind,
        website=vendor.website,
        portfolio=vendor.portfolio,
        similarity=round(closeness[best], 2),
        reason=f"Offers “{shortened(best, _REASON_CHARACTERS)}”.",
    )
