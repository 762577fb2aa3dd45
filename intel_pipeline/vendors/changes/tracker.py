"""The weekly pass over watched pages and vendor news."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import Engine

from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.vendors.changes.news import news_sightings
from intel_pipeline.vendors.changes.pages import page_sightings
from intel_pipeline.vendors.changes.record import Sighting, record_change
from intel_pipeline.vendors.registry import install_vendors, list_vendors
from intel_pipeline.vendors.unread import mark_read, unread_signals
from intel_pipeline.vendors.websites import watched_sites


@dataclass
class TrackingResult:
    sites: int = 0
    sites_unread: int = 0
    pages: int = 0
    news: int = 0
    changes: int = 0
    flagged: int = 0
    preview: list[dict[str, Any]] = field(default_factory=list)

    def record(self, db: Engine, sighting: Sighting) -> None:
        if row := record_change(db, sighting):
            self.changes += 1
            self.flagged += bool(row["flags"])
            self.preview.append({name: row[name] for name in ("summary", "relevance", "flags", "url")})


def track_changes(db: Engine, until: date = date.max) -> TrackingResult:
    """Reads all that is unread up to that day, so a missed week loses nothing and a rerun adds nothing."""
    with advisory_lock(db, "vendor changes"):
        with db.begin() as conn:
            install_vendors(conn)
            vendors, news = list_vendors(conn), unread_signals(conn, "news", until)
            known = {vendor.id for vendor in vendors}
            sites = [site for site in watched_sites(conn) if site.config.get("vendor") in known]
        active = [site for site in sites if site.status == "active"]
        result = TrackingResult(len(active), sum(site.last_success_at is None for site in active), news=len(news))
        for site in sites:
            for sightings in page_sightings(db, site.slug, site.config["vendor"], until):
                result.pages += 1
                for sighting in sightings:
                    result.record(db, sighting)
        for sighting in news_sightings(news, vendors, settings_of(db).embedding_model):
            result.record(db, sighting)
        with db.begin() as conn:
            mark_read(conn, "news", news)
    return result
