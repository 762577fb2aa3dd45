"""Links the vendors that government signals name to the registry, and proposes the frequent unknown ones."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache

from sqlalchemy import Connection, Engine, Row, delete, insert, select

from intel_pipeline.review.queue import decided_keys, open_items, propose
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.vendors import vendor_mentions
from intel_pipeline.store.views import current_signals
from intel_pipeline.text.organisations import company_key
from intel_pipeline.vendors.registry import install_vendors, vendor_names
from intel_pipeline.vendors.removal import removed_keys

_FEWEST_AWARDS = 3
_FEWEST_BUYERS = 2
_MOST_WAITING = 10
_EXAMPLES = 3


@dataclass(frozen=True)
class AwardeeResult:
    mentions: int
    awardees_proposed: int


def link_awardees(db: Engine, until: date = date.max) -> AwardeeResult:
    """Links cover all time, so that an old week drops none. Only awards up to that day lead to a proposal."""
    signal = current_signals()
    columns = signal.c["id", "version_id", "title", "vendor", "entities", "buyer_id", "categories", "published_on"]
    query = select(*columns).where(signal.c.side == "demand", signal.c.relevant).order_by(signal.c.id)
    with db.begin() as conn:
        lock_transaction(conn, "vendor mentions")
        install_vendors(conn)
        resolve = cache(vendor_names(conn).resolve)
        mentions: dict[tuple[str, int], bool] = {}
        unknown = defaultdict(list)
        for row in conn.execute(query):
            for name in (*row.entities.get("vendors", ()), *row.entities.get("products", ())):
                if named := resolve(name):
                    mentions[named.id, row.version_id] = False
            if row.vendor and (winner := resolve(row.vendor)):
                mentions[winner.id, row.version_id] = True
            elif (row.published_on or until) > until:
                continue
            elif row.vendor and "[" not in row.vendor:  # A bracket marks a redacted person.
                unknown[company_key(row.vendor)].append(row)
        conn.execute(delete(vendor_mentions))
        if mentions:
            rows = [{"vendor_id": key[0], "version_id": key[1], "awarded": won} for key, won in mentions.items()]
            conn.execute(insert(vendor_mentions), rows)
        return AwardeeResult(len(mentions), _propose_frequent(conn, unknown))


def _propose_frequent(conn: Connection, unknown: dict[str, list[Row]]) -> int:
    waiting = open_items(conn, "entrant")
    settled = decided_keys(conn, "entrant") | removed_keys(conn) | {item.key for item in waiting}
    buyers = {key: len({award.buyer_id for award in awards}) for key, awards in unknown.items()}
    frequent = [key for key in unknown if len(unknown[key]) >= _FEWEST_AWARDS and buyers[key] >= _FEWEST_BUYERS]
    room = max(0, _MOST_WAITING - sum("awards" in item.evidence for item in waiting))
    chosen = sorted(set(frequent) - settled, key=lambda key: (-buyers[key], -len(unknown[key]), key))[:room]
    for key in chosen:
        awards = unknown[key]
        name = Counter(award.vendor for award in awards).most_common(1)[0][0]
        titles = list(dict.fromkeys(award.title for award in awards))[:_EXAMPLES]
        categories = Counter(category for award in awards for category in award.categories[:1])
        evidence = {"awards": len(awards), "buyers": buyers[key], "examples": titles}
        payload = {
            "name": name,
            "kind": "incumbent",
            "capabilities": "; ".join(titles),
            "categories": [category for category, _ in categories.most_common(_EXAMPLES)],
        }
        evidence["signal_ids"] = [award.id for award in awards[:20]]
        propose(conn, "entrant", key, f"Add {name}, a frequent awardee, as a vendor?", evidence, payload, 0.3)
    return len(chosen)
