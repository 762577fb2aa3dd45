"""The stored signals that bear on a question."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.exports.search import Search, find_signals
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.research.scope import Scope
from intel_pipeline.store.views import current_signals

MOST_SIGNALS = 500
RELATED = 5


def related_signals(conn: Connection, scope: Scope) -> list[dict[str, Any]]:
    """By words alone, which needs no model and so no wait."""
    found = find_signals(conn, Search(scope.search_words, "words", _filter(scope)), RELATED)
    return [{name: signal[name] for name in ("id", "title", "buyer", "url", "published_at")} for signal in found]


def gather_signals(conn: Connection, scope: Scope) -> list[Signal]:
    """By words and by meaning, newest first. A question with no period also takes undated and older contracts."""
    wanted = _filter(scope)
    searches = [Search(scope.search_words, "words", wanted)]
    if scope.topic:
        searches.append(Search(scope.topic, "meaning", wanted, farthest=0.45))
    if scope.period == "recent":
        searches += [
            replace(search, wanted=replace(wanted, since=None, until=None, signal_type="award")) for search in searches
        ]
    ids = {one["id"] for search in searches for one in find_signals(conn, search, MOST_SIGNALS)}
    signal = current_signals()
    return sorted(load_signals(conn, signal, signal.c.id.in_(ids), None), key=lambda one: one.day, reverse=True)


def _filter(scope: Scope) -> SignalFilter:
    state = None if scope.buyer_id else scope.state
    return SignalFilter(
        state=state, buyer_id=scope.buyer_id, relevant=True, since=scope.first_day, until=scope.last_day
    )
