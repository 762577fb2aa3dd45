"""Our startups: the portfolio's vendors, each with what it sells to whom."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.governments.model import LEVELS
from intel_pipeline.governments.places import STATES
from intel_pipeline.store.erasure import ERASED
from intel_pipeline.store.tables.access import credentials, users
from intel_pipeline.store.tables.leads import lead_days, lead_marks, leads
from intel_pipeline.store.tables.outlets import calendar_feeds, startup_briefs, webhooks
from intel_pipeline.store.tables.vendors import startups, vendors
from intel_pipeline.vendors.registry import get_vendor, new_vendor, update_vendor, vendor_names

_EMAIL = re.compile(r"[\w.+'%-]+@[\w-]+(?:\.[\w-]+)+")
_LONGEST_TEXT = 5000
_MOST_NAMES = 1000


class WrongProfile(UserError):
    """A startup's field cannot be read, or makes no sense."""


@dataclass(frozen=True)
class Startup:
    """A name and a sentence are enough. What is left empty sets no limit."""

    id: str  # Its vendor's.
    name: str
    sells: str = ""
    does_not_sell: str = ""
    territory: tuple[str, ...] = ()  # Postal codes of states.
    kinds: tuple[str, ...] = ()  # Of government, as `governments.model.Kind` names them.
    population_min: int | None = None
    population_max: int | None = None
    deal_min_usd: Decimal | None = None
    deal_max_usd: Decimal | None = None
    rivals: tuple[str, ...] = ()  # These three hold names as they were typed.
    customers: tuple[str, ...] = ()
    cooperatives: tuple[str, ...] = ()
    founder_email: str | None = None


# What `startups` holds: the rest is the vendor's.
PROFILE_FIELDS = tuple(field.name for field in fields(Startup) if field.name not in ("id", "name", "sells"))
_PROFILES = select(
    vendors.c.id, vendors.c.name, vendors.c.capabilities.label("sells"), *startups.c[PROFILE_FIELDS]
).outerjoin_from(vendors, startups)
_STARTUPS = _PROFILES.where(vendors.c.portfolio)


def list_startups(conn: Connection) -> list[Startup]:
    return [_startup(row._asdict()) for row in conn.execute(_STARTUPS.order_by(vendors.c.id))]


def get_startup(conn: Connection, startup: str) -> Startup:
    """By its id, its name or an alias."""
    row = conn.execute(_STARTUPS.where(vendors.c.id == startup)).first()
    if row is None and (known := vendor_names(conn).resolve(startup)):
        row = conn.execute(_STARTUPS.where(vendors.c.id == known.id)).first()
    if row is None:
        raise NotFound(f"There is no startup {startup!r} in the portfolio. `intel vendors list` marks those that are.")
    return _startup(row._asdict())


def save_startup(conn: Connection, startup: Startup) -> Startup:
    """Stores it whole. With an empty id, the vendor of its name joins the portfolio, or a new one is made."""
    check_profile(startup)
    known = get_vendor(conn, startup.id) if startup.id else vendor_names(conn).resolve(startup.name)
    facts: dict[str, Any] = {"portfolio": True, "capabilities": startup.sells}
    if known is None:
        vendor = new_vendor(conn, startup.name, kind="startup", **facts)
    else:
        vendor = update_vendor(conn, known, name=" ".join(startup.name.split()) or known.name, **facts)
    save_profile(conn, vendor.id, startup)
    return replace(startup, id=vendor.id, name=vendor.name)


def stored_profile(conn: Connection, vendor_id: str) -> Startup:
    """Also of a vendor that is about to join the portfolio."""
    return _startup(conn.execute(_PROFILES.where(vendors.c.id == vendor_id)).one()._asdict())


def save_profile(conn: Connection, vendor_id: str, startup: Startup) -> None:
    """Stores all but its name and what it sells."""
    profile = {name: value for name, value in asdict(startup).items() if name in PROFILE_FIELDS}
    conn.execute(
        insert(startups).values(id=vendor_id, **profile).on_conflict_do_update(index_elements=["id"], set_=profile)
    )


def remove_startup(conn: Connection, startup: str) -> None:
    """It stays a known vendor. Its profile, leads and outlets go, and so do its founders' users and tokens."""
    startup_id = get_startup(conn, startup).id
    conn.execute(delete(startups).where(startups.c.id == startup_id))
    for table in (leads, lead_days, lead_marks, startup_briefs, calendar_feeds, webhooks):
        conn.execute(delete(table).where(table.c.startup_id == startup_id))
    conn.execute(update(vendors).where(vendors.c.id == startup_id).values(portfolio=False))
    founders = conn.scalars(delete(users).where(users.c.startup_id == startup_id).returning(users.c.name)).all()
    signed_in = credentials.c.name.in_(founders) & (credentials.c.kind != "token")
    conn.execute(delete(credentials).where(signed_in | (credentials.c.startup_id == startup_id)))


def _startup(row: dict[str, Any]) -> Startup:
    given: dict[str, Any] = {
        name: tuple(one) if isinstance(one, list) else one for name, one in row.items() if one is not None
    }
    if ERASED in given.get("founder_email", ""):
        del given["founder_email"]
    return Startup(**given)


def check_profile(startup: Startup) -> None:
    _all_known("state", startup.territory, STATES)
    _all_known("kind of government", startup.kinds, LEVELS)
    for what, low, high in (
        ("population", startup.population_min, startup.population_max),
        ("deal", startup.deal_min_usd, startup.deal_max_usd),
    ):
        if low is not None and high is not None and low > high:
            raise WrongProfile(f"The smallest {what}, {low:,.0f}, is larger than the largest, {high:,.0f}.")
    if startup.founder_email and not _EMAIL.fullmatch(startup.founder_email):
        raise WrongProfile(f"The founder's address {startup.founder_email!r} is not one e-mail address.")
    if len(startup.does_not_sell) > _LONGEST_TEXT:
        raise WrongProfile(f"Say what it does not sell in at most {_LONGEST_TEXT:,} characters.")
    if max(map(len, (startup.rivals, startup.customers, startup.cooperatives))) > _MOST_NAMES:
        raise WrongProfile(f"A startup has at most {_MOST_NAMES:,} rivals, customers or cooperative contracts.")


def _all_known(what: str, given: Iterable[str], known: Iterable[str]) -> None:
    if unknown := sorted(set(given) - set(known)):
        raise WrongProfile(f"{unknown[0]!r} is not a {what}.")
