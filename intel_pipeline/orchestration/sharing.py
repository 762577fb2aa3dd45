"""Which sources have a partition and a run of their own, and which share one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import dagster as dg

from intel_pipeline.orchestration.instance import POOL_LIMITS
from intel_pipeline.orchestration.partitions import SOURCES, has_partitions, register_sources
from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.sources.catalogue import catalogue_sources
from intel_pipeline.sources.platforms import PLATFORMS, is_government, platform_of

MOST_PARTITIONS = 25  # Times ten years of days, and the 200 before the first, this stays under 100,000.
ROOM_FOR_OWN_SOURCES = 8  # Which the catalogue leaves.
SHARED = "platform:"  # No slug holds a colon.
ALL, OTHER = f"{SHARED}all", f"{SHARED}other"


@dataclass(frozen=True)
class PlannedRun:
    partition: str
    day: date
    sources: list[Source]


def is_shared(partition: str) -> bool:
    return partition.startswith(SHARED)


def shared_partition(source: Source, settings: Settings) -> str:
    """One machine waits for all platforms in one process. Celery gives each platform to a worker."""
    if not settings.broker_url:
        return ALL
    return f"{SHARED}{platform}" if (platform := platform_of(source)) else OTHER


def registered(instance: dg.DagsterInstance) -> set[str]:
    return set(instance.get_dynamic_partitions(str(SOURCES.name)))


def members(partition: str, sources: Iterable[Source], own: set[str]) -> list[Source]:
    """The sources that a shared partition stands for."""
    sharing = (source for source in sources if is_government(source) or source.slug not in own)
    return [one for one in sharing if partition in (ALL, f"{SHARED}{platform_of(one) or 'other'}")]


def missing_partitions(sources: Iterable[Source], known: set[str], settings: Settings) -> list[str]:
    """Sources get their own while there is room, but governments only if all of them fit."""
    reserved = len(set(PLATFORMS.values())) + 1 if settings.broker_url else 1
    room = MOST_PARTITIONS - reserved - sum(not is_shared(name) for name in known)
    bundled = {source.slug for source in catalogue_sources()} if settings.catalogue != "none" else set()
    lacking = [source for source in sources if source.slug not in known]
    governments = [one.slug for one in lacking if is_government(one) and one.slug not in bundled]
    feeds = [one.slug for one in lacking if not is_government(one)]
    new = [slug for slug in feeds if slug not in bundled][: max(room, 0)]
    new += [slug for slug in feeds if slug in bundled][: max(room - len(new) - ROOM_FOR_OWN_SOURCES, 0)]
    new += governments if len(new) + len(governments) <= room else []
    placed = known.union(new)
    shared = {shared_partition(source, settings) for source in lacking if source.slug not in placed}
    return sorted({*new, *shared} - known)


def wanted_partitions(instance: dg.DagsterInstance, sources: Iterable[Source], settings: Settings) -> list[str]:
    """Those that the registry's rows lack."""
    return missing_partitions(filter(has_partitions, sources), registered(instance), settings)


def plan_runs(
    instance: dg.DagsterInstance, wanted: Sequence[tuple[Source, date]], registry: Iterable[Source], settings: Settings
) -> list[PlannedRun]:
    """The runs that collect these days, with their partitions registered."""
    own = registered(instance)
    slugs = {source.slug for source, _ in wanted}
    new = missing_partitions((one for one in registry if one.slug in slugs or has_partitions(one)), own, settings)
    own.update(new)
    # So few governments that each has a slot lose nothing by running alone.
    are_few = len({source.slug for source, _ in wanted if is_government(source)}) <= POOL_LIMITS["collect"]
    are_few &= all(source.slug in own for source, _ in wanted)
    runs = defaultdict[tuple[str, date], list[Source]](list)
    for source, day in wanted:
        is_alone = source.slug in own and (are_few or not is_government(source))
        runs[source.slug if is_alone else shared_partition(source, settings), day].append(source)
    register_sources(instance, [*new, *(partition for partition, _ in runs)])
    return [PlannedRun(partition, day, sources) for (partition, day), sources in runs.items()]
