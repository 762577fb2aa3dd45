"""Gives each vendor a vector and categories, from what it says it does."""

from sqlalchemy import Engine, update

from intel_pipeline.categorize.classifier import Document, load_classifier
from intel_pipeline.categorize.embeddings import embed_stored, text_hash
from intel_pipeline.store.tables.vendors import vendors
from intel_pipeline.vendors.registry import install_vendors, list_vendors, update_vendor


def embed_vendors(db: Engine) -> None:
    """Bring vectors and missing categories up to date. Calls no model when nothing changed."""
    with db.begin() as conn:
        install_vendors(conn)
        described = [vendor for vendor in list_vendors(conn) if vendor.capabilities]
    embed_stored(db, [vendor.capabilities for vendor in described])
    with db.begin() as conn:
        changed = []
        for vendor in described:
            key = text_hash(vendor.capabilities)
            stale = update(vendors).where(vendors.c.id == vendor.id, vendors.c.text_hash.is_distinct_from(key))
            if conn.execute(stale.values(text_hash=key)).rowcount and not vendor.categories:
                changed.append(vendor)
        if changed:
            # A vendor's own words often leave out that it sells technology.
            documents = [Document(f"Software: {vendor.capabilities}") for vendor in changed]
            for vendor, prediction in zip(changed, load_classifier(conn).classify(documents), strict=True):
                update_vendor(conn, vendor, categories=prediction.categories)
