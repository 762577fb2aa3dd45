"""Deletes what collection no longer needs. Notices, imported files and set-aside rows are never touched."""

from datetime import timedelta

from sqlalchemy import Connection, delete, func, select, tuple_, update

from intel_pipeline.sources.fetching import robots
from intel_pipeline.sources.raw import KEEP, expire_bodies
from intel_pipeline.store.tables.sources import collections, crawl_steps, fetches, hosts, latest_replies, robots_files

ABANDONED_AFTER = timedelta(days=30)


def prune_collection(conn: Connection) -> dict[str, int]:
    now = func.now()
    old_crawls = select(collections.c.source, collections.c.day).where(collections.c.started_at < now - ABANDONED_AFTER)
    # A stored request can quote a list's row, which should not outlive the page that it came from.
    old_fetches = update(fetches).where(fetches.c.fetched_at < now - KEEP, fetches.c.request_key.is_not(None))
    statements = {
        "fingerprints": old_fetches.values(request={}, request_key=None, fingerprint=None, page_key=None),
        "shared_replies": delete(latest_replies).where(latest_replies.c.fetched_at < now - KEEP),
        "robots_files": delete(robots_files).where(robots_files.c.fetched_at < now - robots.KEEP),
        "hosts": delete(hosts).where(func.greatest(hosts.c.asked_at, hosts.c.held_until) < now - ABANDONED_AFTER),
        "crawl_steps": delete(crawl_steps).where(tuple_(crawl_steps.c.source, crawl_steps.c.day).in_(old_crawls)),
    }
    pruned = {name: conn.execute(statement).rowcount for name, statement in statements.items()}
    return {"raw_bodies": expire_bodies(conn), **pruned}
