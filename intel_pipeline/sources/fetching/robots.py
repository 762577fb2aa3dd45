"""robots.txt as RFC 9309 has it, one file an origin, shared between processes for a day."""

from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache

from protego import Protego
from sqlalchemy import Engine, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.sources.fetching.addresses import Site
from intel_pipeline.sources.fetching.failures import Barred, FetchError
from intel_pipeline.sources.hashing import storable
from intel_pipeline.sources.messages import Reply
from intel_pipeline.store.tables.sources import robots_files

PRODUCT = "intel-pipeline"
KEEP = timedelta(hours=24)
MAX_BYTES = 512 * 1024


def require_allowed(db: Engine, site: Site, url: str, download: Callable[[str], Reply]) -> float:
    """Raise Barred unless the site's rules allow the address. Returns its Crawl-delay in seconds."""
    rules = _parse(_rules_text(db, site, download))
    if not rules.can_fetch(url, PRODUCT):
        raise Barred(f"robots.txt of {site.host} bars this address")
    return rules.crawl_delay(PRODUCT) or 0


def _rules_text(db: Engine, site: Site, download: Callable[[str], Reply]) -> str:
    fresh = (robots_files.c.origin == site.origin) & (robots_files.c.fetched_at > func.now() - KEEP)
    with db.connect() as conn:
        text = conn.scalar(select(robots_files.c.rules).where(fresh))
    if text is not None:
        return text

    reply = download(f"{site.origin}/robots.txt")
    with reply.body:
        if reply.status >= 500:
            raise FetchError(f"robots.txt of {site.host} answers HTTP {reply.status}, so nothing may be fetched")
        found = reply.stream().read(MAX_BYTES) if reply.status < 300 else b""
    text = storable(found.decode("utf-8-sig", errors="replace"))
    values = {"rules": text, "fetched_at": func.now()}
    with db.begin() as conn:
        new = insert(robots_files).values(origin=site.origin, **values)
        conn.execute(new.on_conflict_do_update(index_elements=["origin"], set_=values))
    return text


@lru_cache(maxsize=64)
def _parse(text: str) -> Protego:
    return Protego.parse(text)
