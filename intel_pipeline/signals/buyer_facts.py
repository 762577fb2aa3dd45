"""Who buys, and where."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from urllib.parse import urlsplit

from sqlalchemy import Connection
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found, stated
from intel_pipeline.facts.fingerprints import code_version
from intel_pipeline.facts.record import Record
from intel_pipeline.governments.places import country_code, state_code
from intel_pipeline.signals.buyers import Buyer, Setting, resolve_buyer
from intel_pipeline.store.tables.signals import buyers

_STATE_HOST = re.compile(r"\.([a-z]{2})\.(?:us|gov)$")


def locate(record: Record) -> tuple[Buyer | None, dict[str, str | None]]:
    """The buyer, and the notice's state, country and level."""
    setting = _setting(record)
    buyer = resolve_buyer(record.buyer, setting) if record.source.side in ("demand", "internal") else None
    own = buyer or setting
    return buyer, {
        "state": own.state or setting.state,
        "country": setting.country or own.country,
        "level": own.level or setting.level,
    }


def _derive(conn: Connection, drafts: Sequence[Draft]) -> Iterator[Found]:
    located = [locate(draft.record) for draft in drafts]
    # A buyer's first spelling names it, until the rules change.
    if named := {buyer.id: buyer for buyer, _ in reversed(located) if buyer}:
        rows, new = [asdict(buyer) | {"basis": code_version(__name__)} for buyer in named.values()], insert(buyers)
        changed = {name: new.excluded[name] for name in rows[0] if name != "id"}
        is_outdated = buyers.c.basis.is_distinct_from(new.excluded.basis)
        conn.execute(new.on_conflict_do_update(index_elements=["id"], set_=changed, where=is_outdated), rows)
    for draft, (buyer, place) in zip(drafts, located, strict=True):
        record = draft.record
        said = {"state": state_code(record.state), "country": country_code(record.country), "level": record.level}
        found = {name: stated(value) if value == said[name] else Fact(value) for name, value in place.items()}
        yield found | {"buyer_id": Fact(buyer and buyer.id)}


def _setting(record: Record) -> Setting:
    source = record.source
    level, country = record.level or source.level, country_code(record.country or source.country)
    state = state_code(record.state)
    if level != "federal":
        host = _STATE_HOST.search(urlsplit(record.url).hostname or "") if record.url else None
        # va.gov is the Department of Veterans Affairs.
        state = state or state_code(source.state) or (state_code(host[1]) if host and host[0] != ".va.gov" else None)
    at_home = country in (None, "US")
    return Setting(source.slug, source.buyer, level, state if at_home else None, "US" if state and at_home else country)


BUYER = Deriver(
    "buyer",
    _derive,
    writes=("buyer_id", "state", "country", "level"),
    registry=lambda _, source: (source.side, source.buyer, source.state, source.country, source.level),
)
