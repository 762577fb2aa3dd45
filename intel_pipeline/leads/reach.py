"""Whom a startup can sell to: its territory, kinds, sizes, customers and deal size."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, select

from intel_pipeline.governments.model import LEVELS
from intel_pipeline.governments.names import parse_name
from intel_pipeline.governments.resolve import Setting
from intel_pipeline.signals.buyer_facts import resolver_for
from intel_pipeline.store.tables.governments import governments
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.vendors.startups import Startup

DEAL_SLACK = 2  # A stated sum is often one year of several, or holds hardware and services too.
_COLUMNS = ("id", "name", "kind", "level", "state", "population", "website")


@dataclass(frozen=True)
class Body:
    """A government, as far as a lead describes it."""

    id: str
    name: str
    kind: str | None = None
    level: str | None = None
    state: str | None = None
    population: int | None = None
    website: str | None = None


def read_buyers(conn: Connection) -> dict[str, Body]:
    return {row.id: Body(*row) for row in conn.execute(select(*buyers.c[_COLUMNS]))}


def read_neighbours(conn: Connection, states: set[str], levels: set[str]) -> list[Body]:
    """The registry's governments of those states and levels whose size is known."""
    among = governments.c.state.in_(states), governments.c.level.in_(levels), governments.c.population > 0
    return [Body(*row) for row in conn.execute(select(*governments.c[_COLUMNS]).where(*among))]


def customer_ids(conn: Connection, startup: Startup, known: Iterable[Body]) -> set[str]:
    """A name with no state stands for every buyer of that name."""
    if not startup.customers:
        return set()
    resolve = resolver_for(conn)
    found = {one.id for typed in startup.customers if (one := resolve(typed, Setting("")))} | {*startup.customers}
    typed = [parse_name(name) for name in startup.customers]
    for buyer in known:
        own = parse_name(buyer.name, buyer.state).name.casefold()
        namesakes = (one for one in typed if one.name.casefold() == own and one.state in (None, buyer.state))
        if any(buyer.level == LEVELS[one.kind or "city"] or one.title == buyer.name for one in namesakes):
            found.add(buyer.id)
    return found


def serves(startup: Startup, buyer: Body) -> bool:
    """An unknown size is no bar. An unknown state is outside every territory."""
    is_near = not startup.territory or buyer.state in startup.territory
    people = buyer.population
    is_sized = not people or (startup.population_min or 0) <= people <= (startup.population_max or people)
    return is_near and is_sized and _is_of_kind(buyer, startup.kinds)


def suits_deal_size(startup: Startup, total: float | None, yearly: float | None, slack: float = DEAL_SLACK) -> bool:
    """By the kinder of the whole sum and the yearly one. An unknown sum suits."""
    sums = [one for one in (total, yearly) if one]
    is_small = bool(sums) and max(sums) * slack < float(startup.deal_min_usd or 0)
    is_large = bool(sums) and min(sums) / slack > float(startup.deal_max_usd or "inf")
    return not (is_small or is_large)


def _is_of_kind(buyer: Body, kinds: tuple[str, ...]) -> bool:
    """People say "cities" for towns too, and "states" for their agencies."""
    if not kinds or buyer.kind in kinds:
        return True
    is_broad = buyer.kind is None or buyer.level in kinds
    return is_broad and buyer.level is not None and any(buyer.level == LEVELS.get(kind) for kind in kinds)
