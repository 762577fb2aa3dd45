"""Keeps a source for each watched website, so that it has the same pacing and health audit as any other."""

from sqlalchemy import Connection

from intel_pipeline.healing.removal import remove_source
from intel_pipeline.records import Source
from intel_pipeline.sources import registry
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.connectors.vendor_site import VendorSite
from intel_pipeline.store.database import settings_of
from intel_pipeline.vendors.model import Vendor

_GONE = "The vendor is no longer active."


def watch(conn: Connection, vendor: Vendor) -> None:
    """Start reading the vendor's site every week, or bring its source in line with the registry."""
    if not vendor.website:
        return
    slug = _slug(vendor)
    config = {"vendor": vendor.id, "depth": vendor.depth}
    source = site_source(conn, vendor)
    if source is None:
        source = Source(slug, VendorSite.name, vendor.website, vendor.name, "supply", frequency="weekly", config=config)
        registry.add_source(conn, source)
    else:
        registry.update_source(conn, slug, url=vendor.website, config=source.config | config)
    if vendor.status == "dead" and source.status == "active":
        registry.set_status(conn, slug, "paused", _GONE)
    elif vendor.status != "dead" and source.status_reason == _GONE:
        registry.set_status(conn, slug, "active")


def site_source(conn: Connection, vendor: Vendor) -> Source | None:
    source = registry.find_source(conn, _slug(vendor))
    return source if source and source.status != "removed" else None


def unwatch(conn: Connection, vendor: Vendor, by: str) -> None:
    if source := site_source(conn, vendor):
        remove_source(conn, source.slug, by)


def watch_if_catalogued(conn: Connection, vendor: Vendor) -> None:
    """For a vendor that no person named: a home without the catalogue contacts only the sites it is given."""
    was_removed = registry.find_source(conn, _slug(vendor)) and not site_source(conn, vendor)
    if settings_of(conn).catalogue == "bundled" and not was_removed:
        watch(conn, vendor)


def _slug(vendor: Vendor) -> str:
    return f"vendor-{vendor.id}"


def watched_sites(conn: Connection) -> list[Source]:
    return [source for source in registry.list_sources(conn) if "own_site" in declared_by(source).row_traits]
