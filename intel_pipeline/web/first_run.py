"""The steps that set a home up, and how far its admins have come."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from intel_pipeline.following.territory import read_territory
from intel_pipeline.sources.catalogue import IS_DEMO
from intel_pipeline.sources.requests import waiting_collections
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.access import users
from intel_pipeline.store.tables.sources import sources
from intel_pipeline.vendors.profile import EXAMPLE_PROFILE, profile_file, saved_profile
from intel_pipeline.vendors.startups import list_startups

StepName = Literal["password", "profile", "portfolio", "territory", "collect"]

TITLES: dict[StepName, str] = {
    "password": "Password",
    "profile": "Company profile",
    "portfolio": "Portfolio",
    "territory": "Territory",
    "collect": "Collect now",
}
_IS_GUIDED, _SKIPPED = "setup_is_guided", "setup_skipped"


@dataclass(frozen=True)
class Step:
    name: StepName
    title: str
    status: Literal["done", "skipped", "to do"]


def begin_first_run(conn: Connection) -> None:
    """For a home that no admin has signed in to yet. The demo comes set up."""
    if not get_state(conn, IS_DEMO):
        set_state(conn, _IS_GUIDED, True)


def end_first_run(conn: Connection) -> None:
    set_state(conn, _IS_GUIDED, False)


def is_guided(conn: Connection) -> bool:
    """Whether an admin lands on the steps, and each step leads to the next."""
    return bool(get_state(conn, _IS_GUIDED))


def skip(conn: Connection, step: StepName) -> None:
    set_state(conn, _SKIPPED, sorted({*get_state(conn, _SKIPPED, []), step}))


def read_steps(conn: Connection, user: str) -> list[Step]:
    """A step is done when its result exists, whether the console, a command or a file made it."""
    results = {
        "password": conn.scalar(select(users.c.password_hash).where(users.c.name == user)),
        "profile": saved_profile(conn) or profile_file(settings_of(conn)) != EXAMPLE_PROFILE,
        "portfolio": list_startups(conn),
        "territory": read_territory(conn),
        "collect": waiting_collections(conn)
        or conn.scalar(select(sources.c.slug).where(sources.c.last_success_at.is_not(None)).limit(1)),
    }
    skipped = get_state(conn, _SKIPPED, [])
    return [
        Step(name, title, "done" if results[name] else "skipped" if name in skipped else "to do")
        for name, title in TITLES.items()
    ]


def path_after(conn: Connection, step: StepName) -> str:
    if not is_guided(conn):
        return "/setup"
    later = list(TITLES)[list(TITLES).index(step) + 1 :]
    return f"/setup/{later[0]}" if later else "/setup"
