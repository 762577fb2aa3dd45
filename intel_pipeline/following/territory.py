"""The states and sizes of government that a home follows, as soon as the registry lists them."""

import logging
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, Engine

from intel_pipeline.following import store
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.registry import list_governments, registry_version
from intel_pipeline.governments.updating import is_update_due, update_registry
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.state import get_state, set_state

log = logging.getLogger(__name__)

_KEY = "territory"


@dataclass(frozen=True)
class Territory:
    states: list[str]  # Postal codes. None of them means the whole country.
    least_population: int
    chosen_by: str
    registry: str = ""  # The version of the registry whose governments have been asked for.


def read_territory(conn: Connection) -> Territory | None:
    stored = get_state(conn, _KEY)
    return Territory(**stored) if stored else None


def governments_in(conn: Connection, territory: Territory) -> list[Government]:
    listed = (one for state in territory.states or [""] for one in list_governments(conn, state))
    return [one for one in listed if (one.population or 0) >= territory.least_population]


def choose_territory(conn: Connection, territory: Territory | None) -> None:
    """Searches that only the earlier territory waited for are called off. Sources that were found stay."""
    lock_transaction(conn, _KEY)
    if earlier := read_territory(conn):
        store.withdraw_many(conn, governments_in(conn, earlier))
    if territory:
        _request(conn, territory, store.not_searched_lately(conn, governments_in(conn, territory)))
    else:
        set_state(conn, _KEY, {})


def is_due(conn: Connection) -> bool:
    """Whether `catch_up` has work."""
    territory = read_territory(conn)
    return bool(territory and (territory.registry != registry_version(conn) or _needs_download(conn)))


def catch_up(db: Engine) -> None:
    """Downloads a new home's registry, and asks for those of the territory that a newer registry has brought."""
    with db.connect() as conn:
        needs_download = read_territory(conn) and _needs_download(conn)
    if needs_download and (problem := update_registry(db).problem):
        log.warning(problem)
    with db.begin() as conn:
        lock_transaction(conn, _KEY)
        territory = read_territory(conn)
        if territory and territory.registry != registry_version(conn):
            known = {row.government_id for row in store.list_followings(conn)}
            _request(conn, territory, [one for one in governments_in(conn, territory) if one.id not in known])


def _needs_download(conn: Connection) -> bool:
    return not registry_version(conn) and is_update_due(conn)


def _request(conn: Connection, territory: Territory, governments: list[Government]) -> None:
    store.request_many(conn, governments, territory.chosen_by)
    set_state(conn, _KEY, asdict(replace(territory, registry=registry_version(conn))))
