"""Who buys, and where."""

import re
from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit

from sqlalchemy import Connection
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found, stated
from intel_pipeline.facts.fingerprints import code_version, fingerprint
from intel_pipeline.facts.record import Record
from intel_pipeline.governments.decided import Decided, Resolve
from intel_pipeline.governments.doubts import raise_doubts
from intel_pipeline.governments.lookup import Registry
from intel_pipeline.governments.names import LONGEST_NAME
from intel_pipeline.governments.places import country_code, state_code
from intel_pipeline.governments.registry import registry_version
from intel_pipeline.governments.resolve import Buyer, Setting, resolve_buyer
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.purchases.particulars import read_department
from intel_pipeline.purchases.said import wording
from intel_pipeline.records import Source
from intel_pipeline.signals.stage import infer_signal_type
from intel_pipeline.store.tables.signals import buyers

_BUYING_SIDES = ("demand", "internal")
_STATE_HOST = re.compile(r"\.([a-z]{2})\.(?:us|gov)$")


def locate(record: Record, registry: Registry) -> tuple[Buyer | None, dict[str, str | None]]:
    """The buyer, and the notice's state, country and level."""
    setting = setting_of(record)
    buyer = resolve_buyer(record.buyer, setting, registry) if record.source.side in _BUYING_SIDES else None
    return buyer, _place(buyer, setting)


def resolver_for(conn: Connection) -> Resolve:
    """By the rules and the stored registry, without people's decisions."""
    return partial(resolve_buyer, registry=stored_registry(conn))


def _place(buyer: Buyer | None, setting: Setting) -> dict[str, str | None]:
    own = buyer or setting
    return {
        "state": own.state or setting.state,
        "country": setting.country or own.country,
        "level": own.level or setting.level,
    }


def _derive(conn: Connection, drafts: Sequence[Draft]) -> list[Found]:
    resolve = resolver_for(conn)
    decided, named, doubts, results = Decided(conn, resolve), [], [], list[Found]()
    for draft in drafts:
        record, setting = draft.record, setting_of(draft.record)
        buyer, is_chosen = None, False
        if record.source.side in _BUYING_SIDES:
            buyer, is_chosen = decided.buyer_for(record.buyer, setting, resolve(record.buyer, setting))
        if buyer:
            named.append(buyer)
        if buyer and buyer.candidates and record.buyer and not is_chosen:
            doubts.append((record.buyer, setting, buyer))
        said = {"state": state_code(record.state), "country": country_code(record.country), "level": record.level}
        found = {
            name: stated(value) if value == said[name] else Fact(value)
            for name, value in _place(buyer, setting).items()
        }
        who = (
            Fact(buyer.id, "person", 1.0, record.buyer or buyer.name)
            if buyer and is_chosen
            else Fact(buyer and buyer.id)
        )
        results.append(found | {"buyer_id": who, "department": _department(draft, buyer)})
    store_buyers(conn, named)
    raise_doubts(conn, doubts)
    return results


def store_buyers(conn: Connection, found: Sequence[Buyer]) -> None:
    """A buyer's first spelling names it, until the rules or the registry change."""
    if named := {buyer.id: buyer for buyer in reversed(found)}:
        basis, new = {"basis": fingerprint(code_version(__name__), registry_version(conn))}, insert(buyers)
        rows = [{name: value for name, value in vars(one).items() if name in buyers.c} for one in named.values()]
        rows = [row | basis for row in rows]
        changed = {name: new.excluded[name] for name in rows[0] if name != "id"}
        is_outdated = buyers.c.basis.is_distinct_from(new.excluded.basis)
        conn.execute(new.on_conflict_do_update(index_elements=["id"], set_=changed, where=is_outdated), rows)


def _department(draft: Draft, buyer: Buyer | None) -> Fact:
    """The record's own field, else the part of the name, else the one that a relevant agenda item names.

    A federal record's department is above its buyer.
    """
    record = draft.record
    given = record.extra.get("department")
    if isinstance(given, str) and given.strip() and given != record.buyer and not (buyer and buyer.level == "federal"):
        return stated(" ".join(given.split())[:LONGEST_NAME])
    if buyer and buyer.department:
        return Fact(buyer.department)
    if draft.relevant and infer_signal_type(record, record.source.side) == "agenda_item":
        if named := read_department(wording(record.title, record.text)):
            return Fact(named.value, passage=named.passage)
        return draft.by_llm(draft.answer.get("department"), draft.answer.get("department"))
    return Fact(None)


def setting_of(record: Record) -> Setting:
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


def _depends_on(governments: str, source: Source) -> object:
    return source.side, source.buyer, source.state, source.country, source.level, governments


BUYER = Deriver(
    "buyer",
    _derive,
    writes=("buyer_id", "department", "state", "country", "level"),
    registry=_depends_on,
)
