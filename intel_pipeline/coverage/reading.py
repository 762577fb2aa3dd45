"""Each government's standing, from its sources and from the search that followed it, and the sums by state."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, Row, select

from intel_pipeline.coverage.people import Body, people_watched, state_population
from intel_pipeline.errors import UserError
from intel_pipeline.governments.decided import Decided
from intel_pipeline.governments.places import state_code
from intel_pipeline.governments.resolve import Setting
from intel_pipeline.signals.buyer_facts import resolver_for
from intel_pipeline.sources.overview import Standing, standings
from intel_pipeline.sources.platforms import PlatformLoad, platform_loads
from intel_pipeline.store.tables.following import followings
from intel_pipeline.store.tables.governments import governments

# A government with several sources has the first of these that any of them has.
STATUSES = {
    "watched": "Watched",
    "spread": "Watched, in turns over several nights",
    "failing": "Its sources are failing",
    "needs_token": "Needs a token",
    "paused": "Paused",
    "barred": "Its platform bars crawlers",
    "unsupported": "No connector for its platform",
    "nothing_found": "Nothing found on its website",
    "unreachable": "Its website could not be read",
    "no_website": "No website is known",
    "waiting": "Followed, and waits for its search",
    "not_followed": "Not followed",
}
WATCHED = ("watched", "spread")
_RANKS = {status: rank for rank, status in enumerate(STATUSES)}
_OF_SOURCES = {
    "needs_credentials": "needs_token",
    "paused": "paused",
    "blocked": "barred",
    "unsupported": "unsupported",
}


class Entry(NamedTuple):
    body: Body
    status: str
    reason: str = ""
    sources: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tally:
    """Of a state, or of the country. `people` and `people_watched` leave out states of unknown population."""

    statuses: Counter[str]
    people: int
    people_watched: int

    @property
    def watched(self) -> int:
        return sum(self.statuses[status] for status in WATCHED)

    @property
    def share(self) -> float | None:
        return self.people_watched / self.people if self.people else None


@dataclass(frozen=True)
class Coverage:
    entries: list[Entry]  # The most populous first.
    states: dict[str, Tally]
    whole: Tally
    spread: list[PlatformLoad]

    def among(self, state: str | None = None, status: str | None = None) -> list[Entry]:
        return [one for one in self.entries if state in (None, one.body.state) and status in (None, one.status)]


def read_coverage(conn: Connection) -> Coverage:
    """Of the registry's governments, and of any other in the US that is followed or has a source of its own."""
    bodies = {row.id: Body(*row) for row in conn.execute(select(*governments.c[*Body._fields]))}
    loads, searches = platform_loads(conn), conn.execute(select(followings)).all()
    theirs = defaultdict(list)
    for body, standing in _owners(conn, searches, dict(bodies)):
        bodies.setdefault(body.id, body)
        if standing:
            theirs[body.id].append(standing)
    searched = {search.government_id: search for search in searches}
    entries = [_entry(body, theirs.get(id, ()), searched.get(id), loads) for id, body in bodies.items()]
    entries.sort(key=lambda one: (one.body.kind == "state", -(one.body.population or 0), one.body.name))
    by_state = defaultdict(list)
    for entry in entries:
        by_state[entry.body.state or ""].append(entry)
    states = {state: _tally(group) for state, group in sorted(by_state.items()) if state}
    whole = Tally(
        Counter(one.status for one in entries),
        sum(one.people for one in states.values()),
        sum(one.people_watched for one in states.values()),
    )
    return Coverage(entries, states, whole, [load for load in loads.values() if load.nights > 1])


def chosen_state(typed: str | None) -> str | None:
    if typed and not state_code(typed):
        raise UserError(f"{typed!r} is not a US state. Give its two letters, such as OR.")
    return state_code(typed)


def chosen_status(typed: str | None) -> str | None:
    status = "_".join((typed or "").lower().replace("-", " ").split())
    if status and status not in STATUSES:
        raise UserError(f"{typed!r} is not a status. The statuses are {', '.join(STATUSES)}.")
    return status or None


def percent(share: float | None) -> str:
    """Only none is 0%, and only all is 100%."""
    if share is None:
        return "unknown"
    return "<1%" if 0 < share < 0.01 else f"{min(share, 0.99) if share < 1 else 1:.0%}"


def _owners(
    conn: Connection, searches: Sequence[Row], listed: dict[str, Body]
) -> Iterator[tuple[Body, Standing | None]]:
    """A portal that carries many buyers' notices is no government's own."""
    resolve = resolver_for(conn)
    decided = Decided(conn, resolve)

    def named_by(setting: Setting) -> Body | None:
        owner, _ = decided.buyer_for(None, setting, resolve(None, setting))
        if not owner or owner.level in ("federal", "international"):
            return None
        return Body(owner.id, owner.name, owner.kind, owner.state, owner.parent_id, owner.population)

    followed: dict[str, Body] = {}
    for search in searches:
        # The gazetteer may know the size of one that the registry lacks.
        body = listed.get(search.government_id) or named_by(Setting("", search.name, None, search.state, "US"))
        if not body or body.id != search.government_id:
            body = Body(search.government_id, search.name, "other", search.state)
        followed |= dict.fromkeys(search.sources, body)
        yield body, None
    for standing in standings(conn):
        source = standing.source
        if source.slug in followed:
            yield followed[source.slug], standing
        elif source.buyer and source.side == "demand" and (source.url or source.status in _OF_SOURCES):
            body = named_by(Setting(source.slug, source.buyer, source.level, source.state, source.country))
            if body:
                yield body, standing


def _entry(body: Body, own: Sequence[Standing], search: Row | None, loads: dict[str, PlatformLoad]) -> Entry:
    known = [found for standing in own if (found := _of_source(standing, loads))]
    if search and search.status in STATUSES and search.status != "watched":
        known.append((search.status, search.reason or ""))
    elif search and not search.status:
        known.append(("waiting", ""))
    status, reason = min(known, key=lambda pair: _RANKS[pair[0]], default=("not_followed", ""))
    return Entry(body, status, reason, tuple(one.source.slug for one in own))


def _of_source(standing: Standing, loads: dict[str, PlatformLoad]) -> tuple[str, str] | None:
    source, load = standing.source, loads.get(standing.platform)
    if standing.condition == "failing":
        return "failing", source.status_reason or standing.last.last_error or f"The audit found it {source.health}."
    if source.status != "active":
        return (_OF_SOURCES[source.status], source.status_reason or "") if source.status in _OF_SOURCES else None
    if load and load.nights > 1:
        return "spread", f"At the pace of {load.name}, it is asked once in {load.nights} nights."
    return "watched", "" if source.last_success_at else "Not collected yet."


def _tally(entries: Sequence[Entry]) -> Tally:
    bodies, watched = [one.body for one in entries], {one.body.id for one in entries if one.status in WATCHED}
    people = state_population(bodies) or 0
    return Tally(Counter(one.status for one in entries), people, people_watched(bodies, watched) if people else 0)
