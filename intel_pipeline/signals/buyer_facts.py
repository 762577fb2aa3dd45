"""Who buys, and where."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from sqlalchemy import Connection
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found, stated
from intel_pipeline.facts.fingerprints import code_version, fingerprint
from intel_pipeline.facts.record import Record
from intel_pipeline.governments.lookup import Registry
from intel_pipeline.governments.names import LONGEST_NAME
from intel_pipeline.governments.places import country_code, state_code
from intel_pipeline.governments.registry import registry_version
from intel_pipeline.governments.resolve import Buyer, Setting, resolve_buyer
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.records import Source
from intel_pipeline.store.tables.signals import buyers

_STATE_HOST = re.compile(r"\.([a-z]{2})\.(?:us|gov)$")


def locate(record: Record, registry: Registry) -> tuple[Buyer | None, dict[str, str | None]]:
    """The buyer, and the notice's state, country and level."""
    setting = _setting(record)
    buyer = resolve_buyer(record.buyer, setting, registry) if record.source.side in ("demand", "internal") else None
    own = buyer or setting
    return buyer, {
        "state": own.state or setting.state,
        "country": setting.country or own.country,
        "level": own.level or setting.level,
    }


def _derive(conn: Connection, drafts: Sequence[Draft]) -> Iterator[Found]:
    registry = stored_registry(conn)
    located = [locate(draft.record, registry) for draft in drafts]
    _store(conn, [buyer for buyer, _ in located if buyer])
    for draft, (buyer, place) in zip(drafts, located, strict=True):
        record = draft.record
        said = {"state": state_code(record.state), "country": country_code(record.country), "level": record.level}
        found = {name: stated(value) if value == said[name] else Fact(value) for name, value in place.items()}
        yield found | {"buyer_id": Fact(buyer and buyer.id), "department": _department(record, buyer)}


def _store(conn: Connection, found: Sequence[Buyer]) -> None:
    """A buyer's first spelling names it, until the rules or the registry change."""
    if named := {buyer.id: buyer for buyer in reversed(found)}:
        basis, new = {"basis": fingerprint(code_version(__name__), registry_version(conn))}, insert(buyers)
        rows = [{name: value for name, value in vars(one).items() if name in buyers.c} for one in named.values()]
        rows = [row | basis for row in rows]
        changed = {name: new.excluded[name] for name in rows[0] if name != "id"}
        is_outdated = buyers.c.basis.is_distinct_from(new.excluded.basis)
        conn.execute(new.on_conflict_do_update(index_elements=["id"], set_=changed, where=is_outdated), rows)


def _department(record: Record, buyer: Buyer | None) -> Fact:
    """The record's own field, else the part of the name. A federal record's department is above its buyer."""
    given = record.extra.get("department")
    if isinstance(given, str) and given.strip() and given != record.buyer and not (buyer and buyer.level == "federal"):
        return stated(" ".join(given.split())[:LONGEST_NAME])
    return Fact(buyer and buyer.department)


def _setting(record: Record) -> Setting:
    source = record.source
    level, country = record.level or source.level, country_code(record.country or source.country)
    state = state_code(record.state)
    host = urlsplit(record.url).hostname if record.url else None
    if level != "federal":
        ending = _STATE_HOST.search(host or "")
        # va.gov is the Department of Veterans Affairs.
        hosts_state = state_code(ending[1]) if ending and ending[0] != ".va.gov" else None
        state = state or state_code(source.state) or hosts_state
    if country not in (None, "US"):
        return Setting(source.slug, source.buyer, level, None, country)
    return Setting(source.slug, source.buyer, level, state, "US" if state else country, host)


def _depends_on(conn: Connection, source: Source) -> object:
    return source.side, source.buyer, source.state, source.country, source.level, registry_version(conn)


BUYER = Deriver(
    "buyer",
    _derive,
    writes=("buyer_id", "department", "state", "country", "level"),
    registry=_depends_on,
)
