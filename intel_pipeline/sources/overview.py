"""All sources at a glance: counted by platform, and a page at a time with the failing ones first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from operator import attrgetter
from typing import Literal, TypeVar
from urllib.parse import urlencode, urlsplit

from sqlalchemy import ColumnElement, Connection, Row, select, true

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.platforms import days_between_visits, platform_loads, platform_of
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.tables.sources import collections, sources
from intel_pipeline.text.wording import listed

Condition = Literal["failing", "behind", "paused", "well", "off"]
CONDITIONS: tuple[Condition, ...] = ("failing", "behind", "paused", "well", "off")
MOST_PLATFORMS = 12
OTHERS = "all others"
_IN_PART = ("incomplete", "throttled")
_HEALTH_WORDS = {"ORANGE": "the audit found it stale or changed", "RED": "the audit found it answering, but broken"}

AnySource = TypeVar("AnySource", Source, Row)


@dataclass(frozen=True)
class Standing:
    """`last` is the source's row with its last collection: `day`, `outcome`, `records`, `detail` and `run_id`."""

    source: Source
    platform: str
    condition: Condition
    usual_gap: timedelta
    last: Row

    @property
    def state(self) -> str:
        """Its status, but never a plain "active" for one that is in trouble."""
        status = self.source.status
        if self.condition not in ("failing", "behind") or status == "disabled":
            return status
        return self.condition if status == "active" else f"{status}, {self.condition}"

    @property
    def reason(self) -> str:
        last, fault = self.last, None
        if self.condition == "failing":
            detail = last.detail if last.outcome == "failed" else None
            fault = last.last_error or detail or _HEALTH_WORDS.get(self.source.health or "")
        elif self.condition == "behind":
            fault = last.detail if last.outcome in _IN_PART else "its last collection is overdue"
        return "; ".join(filter(None, [self.source.status_reason, fault]))


@dataclass(frozen=True)
class Page:
    rows: Sequence[Standing]
    number: int
    pages: int
    total: int


def platform_or_host(source: Source | Row) -> str:
    """What a source shares its fate with."""
    return platform_of(source) or urlsplit(source.url).netloc.rpartition("@")[2] or "files"


def by_platform(found: Iterable[AnySource]) -> dict[str, list[AnySource]]:
    groups = defaultdict(list)
    for source in found:
        groups[platform_or_host(source)].append(source)
    return dict(groups)


def platform_path(platform: str) -> str:
    return f"/sources?{urlencode({'platform': platform})}"


def in_words(source: Source | Row) -> str:
    """What a reader calls it. With neither a name nor a government, it has only its slug."""
    if source.name and source.name != source.slug:
        return source.name
    return f"{source.buyer} ({platform_or_host(source)})" if source.buyer else source.slug


def named_or_counted(
    found: Sequence[AnySource], most: int, name_of: Callable[[AnySource], str] = attrgetter("slug")
) -> str:
    """Their names or, where those are too many to read, how many each platform has."""
    if len(found) <= most + 1:
        return listed([name_of(one) for one in found], most)
    groups = sorted(by_platform(found).items(), key=lambda pair: -len(pair[1]))
    parts: list[str] = [
        f"{len(group):,} on {name}" if len(group) > 1 else name_of(group[0]) for name, group in groups[:most]
    ]
    rest = sum(len(group) for _, group in groups[most:])
    return listed([*parts, f"{rest:,} more"] if rest else parts, most)


def standings(conn: Connection, removed: bool = False) -> list[Standing]:
    """The sources, or those that were removed, in the order of `CONDITIONS`."""
    return _standings(conn, [one for one in list_sources(conn) if (one.status == "removed") == removed])


def standing_of(conn: Connection, source: Source) -> Standing:
    return _standings(conn, [source], sources.c.slug == source.slug)[0]


def _standings(conn: Connection, found: Sequence[Source], *only: ColumnElement[bool]) -> list[Standing]:
    own = select(*collections.c["day", "records", "detail", "run_id"], collections.c.status.label("outcome"))
    last = own.where(collections.c.source == sources.c.slug).order_by(collections.c.day.desc()).limit(1).lateral()
    query = select(*sources.c["slug", "failures", "last_error", "created_at"], last).where(*only)
    rows = {row.slug: row for row in conn.execute(query.select_from(sources.outerjoin(last, true())))}
    allowed = usual_gaps(conn, found)
    placed = []
    for one in found:
        gap, row = allowed[one.slug], rows[one.slug]
        placed.append(Standing(one, platform_or_host(one), _condition(one, row, gap), gap, row))
    return sorted(placed, key=lambda one: CONDITIONS.index(one.condition))


def usual_gaps(conn: Connection, found: Sequence[AnySource]) -> dict[str, timedelta]:
    """By slug, the longest time between two collections while all goes well."""
    loads = platform_loads(conn)
    return {
        one.slug: timedelta(days=max(7 if one.frequency == "weekly" else 1, days_between_visits(one, loads)))
        for one in found
    }


def summarise(placed: Iterable[Standing]) -> dict[str, Counter[str]]:
    """Sources by platform and condition, the most failing first. The smallest platforms share the row `OTHERS`."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for one in placed:
        counts[one.platform][one.condition] += 1
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1]["failing"], -pair[1].total(), pair[0]))
    shared = [pair for pair in ranked if pair[1].total() > 1][:MOST_PLATFORMS]
    rest = sum((count for name, count in ranked if name not in dict(shared)), Counter[str]())
    return dict(shared) | ({OTHERS: rest} if rest else {})


def narrowed(placed: Iterable[Standing], platform: str = "", words: str = "") -> list[Standing]:
    platform, wanted = platform.strip().casefold(), words.casefold().split()
    return [
        one
        for one in placed
        if platform in ("", one.platform.casefold())
        and all(word in f"{one.source.slug} {one.source.name} {one.source.buyer or ''}".casefold() for word in wanted)
    ]


def page_of(placed: Sequence[Standing], number: int, size: int) -> Page:
    """A number past the end gives the last page."""
    pages = max(ceil(len(placed) / size), 1)
    number = min(number, pages)
    return Page(placed[(number - 1) * size : number * size], number, pages, len(placed))


def _condition(source: Source, last: Row, usual_gap: timedelta) -> Condition:
    if source.status == "disabled":
        return "failing"
    if source.status not in ("active", "paused") or not source.url:
        return "paused" if source.status == "paused" else "off"
    if last.failures or last.outcome == "failed" or source.health in _HEALTH_WORDS:
        return "failing"  # A pause mends nothing.
    if source.status == "paused":
        return "paused"
    leeway = timedelta(hours=6 if usual_gap <= timedelta(days=1) else 24)
    is_late = clock.now() - (source.last_success_at or last.created_at) > usual_gap + leeway
    return "behind" if is_late or last.outcome in _IN_PART else "well"
