"""Brings corrected catalogue entries to the homes that an earlier release seeded."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, update

from intel_pipeline.records import Source
from intel_pipeline.sources.registry import find_source, update_source
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.sources import sources

_APPLIED = "catalogue_corrections"
_AUSTIN = {"id": "doc_id", "title": "doc_dscr", "vendor": "lgl_nm", "published_at": "efbgn_dt"}
_UNSUPPORTED = {"connector": "file", "url": "", "status": "unsupported"}
_BLOCKED = {"status": "blocked"}  # Only its reason is corrected.
# A slug, and the values that it was shipped with. Only add to the end: a home remembers how many it has had.
_SHIPPED: list[tuple[str, dict[str, Any]]] = [
    ("la-ramp", {"timezone": "UTC"}),
    ("austin-contracts", {"config": {"fields": _AUSTIN | {"contract_end": "efend_dt", "amount": "ma_prch_lmt_am"}}}),
    ("mesa-bids", {"config": {}}),
    ("montgomery-md-bids", {"config": {"fields": {"published_at": "issuancedate"}}}),
    ("estonia", {"config": {"articles": False}}),
    ("usaspending", {"frequency": "daily"}),
    ("grants-gov", {"config": {}}),
    ("singapore", _UNSUPPORTED | {"frequency": "daily"}),
    ("bosnia", _UNSUPPORTED),
    ("malaysia", _UNSUPPORTED),
    ("croatia", _UNSUPPORTED),
    ("india-cppp", {"connector": "listing", "config": {"max_pages": 20}}),
    ("council-houston", _UNSUPPORTED),
    ("council-indianapolis", _UNSUPPORTED),
    ("council-san-francisco", _UNSUPPORTED),
    ("council-los-angeles", _BLOCKED),
    ("council-san-antonio", _BLOCKED),
    ("council-san-diego", _BLOCKED),
    ("council-oklahoma-city", _BLOCKED),
    ("council-las-vegas", _BLOCKED),
    ("council-louisville", _BLOCKED),
    ("council-tucson", _BLOCKED),
    ("council-atlanta", _BLOCKED),
    ("council-miami", _BLOCKED),
    ("council-long-beach", _BLOCKED),
    ("council-tampa", _BLOCKED),
]


def correct_sources(conn: Connection, catalogue: Iterable[Source]) -> None:
    """Once for each correction. The source is then collected as if it were new."""
    due = _SHIPPED[get_state(conn, _APPLIED) or 0 :]
    if not due:
        return
    entries = {entry.slug: entry for entry in catalogue}
    for slug, shipped in due:
        stored, entry = find_source(conn, slug), entries[slug]
        connector, url = shipped.get("connector", entry.connector), shipped.get("url", entry.url)
        if stored and (stored.connector, urlsplit(stored.url).path) == (connector, urlsplit(url).path):
            values = {
                name: _corrected(getattr(stored, name), old, getattr(entry, name)) for name, old in shipped.items()
            }
            if stored.status == shipped.get("status"):
                values["status_reason"] = entry.status_reason
            if update_source(conn, slug, **values) != stored:
                conn.execute(update(sources).where(sources.c.slug == slug).values(collected_until=None))
    set_state(conn, _APPLIED, len(_SHIPPED))


def _corrected(stored: Any, shipped: Any, right: Any) -> Any:
    """The right value wherever the stored one is still as shipped, option by option."""
    if not (isinstance(stored, dict) and isinstance(right, dict)):
        return right if stored == shipped else stored
    old = shipped or {}
    options = {name: _corrected(stored.get(name), old.get(name), right.get(name)) for name in stored | right}
    return {name: value for name, value in options.items() if value is not None}
