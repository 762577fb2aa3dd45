"""The related signals that a ticket lists."""

from typing import Any

from sqlalchemy import Connection

from intel_pipeline.exports.search import Search, find_signals
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.research.scope import Scope

RELATED = 5


def related_signals(conn: Connection, scope: Scope) -> list[dict[str, Any]]:
    """By words alone, which needs no model and so no wait."""
    found = find_signals(conn, Search(scope.search_words, "words", _filter(scope)), RELATED)
    return [{name: signal[name] for name in ("id", "title", "buyer", "url", "published_at")} for signal in found]


def _filter(scope: Scope) -> SignalFilter:
    state = None if scope.buyer_id else scope.state
    return SignalFilter(
        state=state, buyer_id=scope.buyer_id, relevant=True, since=scope.first_day, until=scope.last_day
    )
