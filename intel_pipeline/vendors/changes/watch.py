"""Competitor watch: how much a vendor's change matters to us, and why."""

from sqlalchemy import Engine

from intel_pipeline.categorize.classifier import Document, load_classifier
from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.governments.names import parse_name
from intel_pipeline.governments.places import towns_named
from intel_pipeline.vendors.model import Change, ChangeType, Kind, Vendor
from intel_pipeline.vendors.profile import current_profile

_BY_TYPE: dict[ChangeType, float] = {
    "acquisition": 0.7,
    "new_product": 0.6,
    "funding": 0.6,
    "price_change": 0.6,
    "lost_customer": 0.5,
    "new_customer": 0.4,
    "leadership": 0.4,
}
_BY_KIND: dict[Kind, float] = {"competitor": 1.0, "adjacent": 0.8, "incumbent": 0.6, "startup": 0.5}
_EACH_FLAG = 0.2
_OVERLAP = 0.45
_MAJOR_POPULATION = 100_000


def flags_for(db: Engine, vendor: Vendor, change: Change) -> list[str]:
    if vendor.portfolio or vendor.kind not in ("competitor", "adjacent"):
        return []
    if change.type == "funding":
        return ["Newly funded"]
    if change.type == "lost_customer" and _is_major(change.subject):
        return ["Lost a major customer"]
    return _launch_flags(db, vendor, change.after or "") if change.type in ("new_product", "acquisition") else []


def relevance_of(vendor: Vendor, change: Change, flags: list[str]) -> float:
    return round(min(1.0, _BY_TYPE[change.type] * _BY_KIND[vendor.kind] + _EACH_FLAG * len(flags)), 2)


def _launch_flags(db: Engine, vendor: Vendor, launch: str) -> list[str]:
    flags = []
    with db.connect() as conn:
        profile = current_profile(conn)
    if profile.roadmap:
        vectors = embed_stored(db, [launch, *profile.roadmap])
        likeness = vectors[1:] @ vectors[0]
        if likeness.max() >= _OVERLAP:
            flags.append(f"Overlaps our roadmap: {profile.roadmap[int(likeness.argmax())]}")
    with db.connect() as conn:
        (prediction,) = load_classifier(conn).classify([Document(f"Software: {launch}")])
        names = {category.slug: category.name for category in load_taxonomy(conn)}
    if not prediction.unfit and prediction.category in set(profile.target_categories) - set(vendor.categories):
        flags.append(f"Enters a target category: {names[prediction.category]}")
    return flags


def _is_major(customer: str) -> bool:
    name = parse_name(customer)
    if name.kind in ("state", "state_agency", "federal_agency") or (not name.kind and "Department of" in customer):
        return True
    place = name.name if name.kind else name.town
    towns = [town for town in towns_named(place or "") if name.state in (None, town.state)]
    return bool(towns) and towns[0].population >= _MAJOR_POPULATION
