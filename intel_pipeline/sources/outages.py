"""Sources that fail together are one outage, of which the operator hears once, and once more when it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from statistics import median_low

from sqlalchemy import Connection, Engine, Row, select

from intel_pipeline import clock
from intel_pipeline.notify.alerts import alert
from intel_pipeline.sources.overview import by_platform, platform_path
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.sources import sources
from intel_pipeline.text.wording import listed

NETWORK = "our own network"
FEWEST_IN_OUTAGE = 3
MANY = 25
MOST_TOLD_APART = 3  # With more, a platform's sources share an alert.
CATCHING_UP = timedelta(hours=48)  # A source rests for up to a day, so the last one is back well after the first.
_TOLD = "outages"


@dataclass(frozen=True)
class Outage:
    platforms: list[str]
    failing: list[Row]
    asked: int


def is_outage(failing: int, asked: int) -> bool:
    """Half of the sources that were asked, or a tenth where that is many."""
    return failing >= FEWEST_IN_OUTAGE and failing >= asked / (10 if failing >= MANY else 2)


def find_outages(conn: Connection) -> dict[str, Outage]:
    """By platform. When nearly all sources fail, on several platforms, there is only that of `NETWORK`."""
    platforms = by_platform(_collected(conn))
    whole = _among([one for group in platforms.values() for one in group], list(platforms))
    worst = max(platforms, key=lambda name: sum(bool(one.failures) for one in platforms[name]), default=None)
    rest = _among([one for name, group in platforms.items() if name != worst for one in group], [])
    if all(len(part.failing) >= max(0.8 * part.asked, least) for part, least in ((whole, FEWEST_IN_OUTAGE), (rest, 2))):
        return {NETWORK: whole}
    found = {name: _among(group, [name]) for name, group in platforms.items()}
    return {name: one for name, one in found.items() if is_outage(len(one.failing), one.asked)}


def announce_outages(db: Engine, after_failures: int) -> int:
    """Alerts of each outage in which a source has failed so often, and of each end. Returns how many alerts are new."""
    with advisory_lock(db, _TOLD):
        with db.begin() as conn:  # Stored before the alerts, whose keys hold the start: a crash repeats nothing.
            outages, now = find_outages(conn), clock.now()
            told = _recently_told(conn)
            covered = covered_by_outages(conn)
            for name, outage in outages.items():
                untold = [one for one in outage.failing if one.slug not in covered]
                if is_outage(len(untold), outage.asked) and max(one.failures for one in untold) >= after_failures:
                    told[name] = {"since": now.isoformat(), "platforms": outage.platforms, "ended": None}
            still_down = {platform for outage in outages.values() for platform in outage.platforms}
            for name, episode in told.items():
                is_over = name not in outages if name == NETWORK else name not in still_down
                episode["ended"] = episode["ended"] or (now.isoformat() if is_over else None)
            set_state(conn, _TOLD, told)
        return sum(_tell(db, name, episode, outages.get(name)) for name, episode in told.items())


def covered_by_outages(conn: Connection, day: date | None = None) -> set[str]:
    """The sources whose trouble an outage's alert has told: all of its platform's, until each has had time to return.

    The audit looks back, so for its `day` a source that has returned since is covered too.
    """
    told = _recently_told(conn)
    platforms = by_platform(_collected(conn)) if told else {}
    covered: set[str] = set()
    for episode in told.values():
        tenants = [one for platform in episode["platforms"] for one in platforms.get(platform, ())]
        ended = episode["ended"] and datetime.fromisoformat(episode["ended"])
        if ended and not (day and day <= ended.date()):
            tenants = [one for one in tenants if (one.failing_since or one.last_success_at or one.created_at) < ended]
        covered.update(one.slug for one in tenants)
    return covered


def _recently_told(conn: Connection) -> dict[str, dict]:
    return {
        name: episode
        for name, episode in get_state(conn, _TOLD, {}).items()
        if not episode["ended"] or clock.now() - datetime.fromisoformat(episode["ended"]) < CATCHING_UP
    }


def _collected(conn: Connection) -> Sequence[Row]:
    is_asked = sources.c.status.in_(("active", "needs_credentials")) & (sources.c.url != "")
    return conn.execute(select(sources).where(is_asked).order_by(sources.c.slug)).all()


def _among(group: Sequence[Row], platforms: list[str]) -> Outage:
    """Not every source is asked every night, so those that fail are set against those that answered meanwhile."""
    failing = [one for one in group if one.failures and one.failing_since]
    began = clock.day_start(median_low(one.failing_since for one in failing).date()) if failing else clock.now()
    answered = sum(not one.failures and bool(one.last_success_at) and one.last_success_at >= began for one in group)
    return Outage(platforms, failing, len(failing) + answered)


def _tell(db: Engine, name: str, episode: dict, outage: Outage | None) -> bool:
    key = f"outage:{name}:{episode['since']}"
    link = settings_of(db).console_link("/sources" if name == NETWORK else platform_path(name))
    title = "No platform can be reached" if name == NETWORK else f"Outage of {name}"
    if episode["ended"]:
        body = "Its sources no longer fail together. Each collects the days that it missed at its next turn."
        return alert(db, f"recovered:{key}", f"Recovered: {title}", body, link=link)
    if outage is None:
        return False
    body = (
        f"{len(outage.failing):,} of the {outage.asked:,} sources that were asked are failing together: "
        f"{listed([one.slug for one in outage.failing], 8)}.\nLast cause: {outage.failing[0].last_error}\n"
        f"Next step: check {name}. None is disabled, and each is tried again by itself."
    )
    return alert(db, key, title, body, link=link)
