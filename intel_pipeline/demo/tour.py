"""Collects the invented sample twice: before and after a redesign and a competitor's price change."""

import logging
from collections.abc import Iterator

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.demo.server import serving
from intel_pipeline.demo.services import Services, day_at, sample
from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.orchestration import launch
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.describing import new_source
from intel_pipeline.sources.registry import FILE_CONNECTOR, add_source
from intel_pipeline.sources.staging import stage_notices
from intel_pipeline.vendors.entry import enter_vendor

log = logging.getLogger(__name__)

PORTAL, COMPETITOR = "county-portal", "vendor-bidwright"


def collect_sample(db: Engine) -> list[str]:
    """Returns the story of the repair."""
    services = Services()
    with serving(services) as address:
        slugs = _register(db, address)
        _collect(db, [*slugs, COMPETITOR])
        services.a_week_later = True
        (broken,) = launch.collect_partitions(db, [(PORTAL, clock.today())])
        story = [f"The portal of Orchard County was redesigned, and its collection failed: {broken.error}."]
        story += [f"Repaired with no person and no LLM: {detail}" for detail in launch.heal(db).values()]
        _collect(db, [PORTAL, COMPETITOR])
    launch.ingest_staged(db, _stage_sessions(db))
    return story


def _collect(db: Engine, slugs: list[str]) -> None:
    for done in launch.collect_partitions(db, [(slug, clock.today()) for slug in slugs]):
        if done.error:
            raise launch.RunFailed(done.error)
        log.info("Collected %s: %s records", done.slug, done.figures["raw_scrapes"]["records"])


def _sources(address: str) -> Iterator[Source]:
    yield new_source("local-bids", "socrata", f"{address}/resource/bids-demo.json")
    yield new_source("local-contracts", "socrata", f"{address}/resource/cont-demo.json")
    yield new_source("federal-notices", "sam_extract", f"{address}/extract.csv")
    yield new_source("council-agendas", "legistar", f"{address}/v1/larkhaven", buyer="City of Larkhaven", state="NC")
    yield new_source("trade-news", "rss", f"{address}/news.xml", config={"articles": False})
    yield new_source("startup-directory", "yc", f"{address}/companies.json")
    yield new_source(PORTAL, "listing", f"{address}/county/bids", buyer="Orchard County", state="WI")


def _register(db: Engine, address: str) -> list[str]:
    sources = list(_sources(address))
    for source in sources:
        add_and_learn(db, source, "demo")
    with db.begin() as conn:
        for startup in sample()["portfolio"]:
            enter_vendor(
                conn, startup["name"], {"capabilities": startup["capabilities"]}, {"kind": "startup", "portfolio": True}
            )
        competitor = {"website": f"{address}/vendor/", "capabilities": "Purchasing software for local government."}
        enter_vendor(conn, "Bidwright", competitor, {"kind": "competitor", "depth": "deep"}, watched=True)
    return [source.slug for source in sources]


def _stage_sessions(db: Engine) -> str:
    source = Source("discovery-sessions", FILE_CONNECTOR, side="internal", config={"kind": "discovery_session"})
    sessions = (
        RawNotice(
            native_id=str(number),
            title=item["title"],
            text=item["text"],
            buyer=item["buyer"],
            published_at=day_at(-item["ago"]),
        )
        for number, item in enumerate(sample()["sessions"])
    )
    with db.begin() as conn:
        add_source(conn, source)
        stage_notices(conn, source.slug, clock.today(), sessions)
    return source.slug
