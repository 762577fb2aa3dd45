"""A failing source is asked less and less often, and the operator hears of it once."""

from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Engine, Row, func, select, update

from intel_pipeline import clock
from intel_pipeline.notify.alerts import alert
from intel_pipeline.sources.hashing import storable
from intel_pipeline.sources.outages import MOST_TOLD_APART, announce_outages, covered_by_outages
from intel_pipeline.sources.overview import by_platform, platform_path
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.sources import sources
from intel_pipeline.text.wording import listed

FIRST_REST = timedelta(minutes=15)
LONGEST_REST = timedelta(hours=24)
FAILURES_BEFORE_ALERT = 3


def rest_after(failures: int) -> timedelta:
    return min(FIRST_REST * 2 ** min(failures - 1, 10), LONGEST_REST)


def note_failure(conn: Connection, slug: str, day: date, cause: str) -> None:
    """A past day's failure starts no back-off: one outage would count once for each day of a backfill."""
    values: dict[str, Any] = {"last_error": storable(cause)}
    if day >= clock.today():
        state = conn.execute(select(sources).where(sources.c.slug == slug).with_for_update(key_share=True)).one()
        values["failures"] = state.failures + 1
        values["failing_since"] = state.failing_since or clock.now()
        values["retry_at"] = clock.now() + rest_after(values["failures"])
    _update(conn, slug, values)


def note_reached_end(conn: Connection, slug: str, complete: bool, collected_until: datetime | None) -> None:
    """`collected_until` is when the crawl began, if it was for the current day."""
    values: dict[str, Any] = {"failures": 0, "failing_since": None, "retry_at": None, "last_error": None}
    if complete:
        values["last_success_at"] = clock.now()
    if collected_until:
        values["collected_until"] = func.greatest(sources.c.collected_until, collected_until)
    _update(conn, slug, values)


def rest_until(conn: Connection, slug: str, until: datetime) -> None:
    _update(conn, slug, {"retry_at": max(until, clock.now() + FIRST_REST)})


def alert_failing_sources(db: Engine) -> int:
    """Alert once for each outage and each other run of failures, and return how many alerts are new."""
    new = announce_outages(db, FAILURES_BEFORE_ALERT)
    failing = sources.c.status.in_(("active", "needs_credentials")) & (sources.c.failures >= FAILURES_BEFORE_ALERT)
    with db.connect() as conn:
        states = conn.execute(select(sources).where(failing).order_by(sources.c.slug)).all()
        covered = covered_by_outages(conn) if states else set()
    for platform, group in by_platform(state for state in states if state.slug not in covered).items():
        if len(group) > MOST_TOLD_APART:
            new += _alert_of_several(db, platform, group)
        else:
            new += sum(_alert_of_one(db, state) for state in group)
    return new


def _alert_of_one(db: Engine, state: Row) -> bool:
    return alert(
        db,
        f"source-failing:{state.slug}:{state.failing_since.isoformat()}",
        f"{state.name or state.slug} cannot be collected",
        f"{state.slug} has failed {state.failures} times in a row since {state.failing_since:%Y-%m-%d %H:%M} UTC.\n"
        f"Last cause: {state.last_error}\n"
        f"The next try is at {state.retry_at:%Y-%m-%d %H:%M} UTC. To try now, run: intel sources test {state.slug}",
        link=settings_of(db).console_link(f"/sources/{state.slug}"),
    )


def _alert_of_several(db: Engine, platform: str, group: list[Row]) -> bool:
    """Once for each day on which more of them began to fail."""
    newest_first = sorted(group, key=lambda state: state.failing_since, reverse=True)
    return alert(
        db,
        f"sources-failing:{platform}:{newest_first[0].failing_since.date()}",
        f"{len(group):,} sources of {platform} cannot be collected",
        f"The platform's other sources answer. These do not: {listed([one.slug for one in newest_first], 8)}.\n"
        f"Last cause: {newest_first[0].last_error}",
        link=settings_of(db).console_link(platform_path(platform)),
    )


def _update(conn: Connection, slug: str, values: dict[str, Any]) -> None:
    conn.execute(update(sources).where(sources.c.slug == slug).values(values))
