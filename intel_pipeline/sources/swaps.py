"""Holds back a listing's page whose rules still fit, but whose list has given way to past records."""

from contextlib import suppress

from sqlalchemy import Connection, select

from intel_pipeline.extraction.swapped import sign_of_a_swap
from intel_pipeline.records import Source
from intel_pipeline.sources.checkpoint import request_key
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.connectors.listing import read_page, rules_in
from intel_pipeline.sources.messages import Reply, WrongShape
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.store.tables.sources import fetches

SWAPPED = "the list is no longer what it was"
IS_HELD_BACK = (fetches.c.outcome == "wrong_shape") & fetches.c.error.is_not(None) & fetches.c.error.startswith(SWAPPED)


def why_held_back(conn: Connection, source: Source, reply: Reply) -> str | None:
    """Compares a listing's first page with the last that was read at its address. Later pages go back by nature."""
    request = reply.request
    if request.detail or request.context or not declared_by(source).learns_selectors:
        return None
    same = (fetches.c.source == source.slug) & (fetches.c.request_key == request_key(request))
    last = conn.scalar(
        select(fetches.c.id).where(same, fetches.c.outcome == "parsed").order_by(fetches.c.id.desc()).limit(1)
    )
    rules = rules_in(source.config)
    if rules and last and (earlier := saved_reply(conn, last)):
        with earlier.body, suppress(WrongShape):
            if sign := sign_of_a_swap(rules, read_page(reply), read_page(earlier)):
                return f"{SWAPPED}: {sign}"
    return None
