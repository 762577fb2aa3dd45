"""The reads of stored records. A function's docstring is also what the API and the MCP server say of it."""

from collections import Counter
from dataclasses import replace
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection, Engine

from intel_pipeline.errors import NotFound
from intel_pipeline.exports.contracts import ContractFilter, contract_records, count_contracts
from intel_pipeline.exports.pursuits import PursuitFilter, count_pursuits, pursuit_record, pursuit_records
from intel_pipeline.exports.search import Search, count_signals, find_signals
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.reads.arguments import Blank, Buyer, Day, Limit, Offset, State, Vendor, Words, required
from intel_pipeline.reads.names import buyer_filter, find_buyer, find_holder
from intel_pipeline.reads.pages import Record, cited, page, source_link
from intel_pipeline.reads.reader import Reader
from intel_pipeline.records import Route
from intel_pipeline.text.wording import shortened
from intel_pipeline.vendors.names import VendorNames
from intel_pipeline.vendors.registry import list_vendors

_SIGNAL_FIELDS = (
    *("id", "title", "buyer_id", "buyer_name", "state", "department", "signal_type", "stage", "side", "published_at"),
    *("deadline", "amount_usd", "vendor", "contract_end", "outcome", "needs", "pursuit_id"),
)
_BUYER_FIELDS = ("id", "name", "kind", "level", "state", "population", "website")
_PROFILE_FIELDS = ("kind", "website", "aliases", "status", "capabilities", "categories")
_EXCERPT = 400
_GLANCE = 5
_MOST_WEIGHED = 200


def search(
    db: Engine,
    reader: Reader,
    query: Annotated[Words, Field(description="What to look for, such as `body cameras`.")],
    buyer: Buyer = "",
    state: State = "",
    since: Day = None,
    until: Day = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Record:
    """Search governments' bids, agenda items and awards by words and meaning. Each result links to its source."""
    with db.connect() as conn:
        wanted = replace(_visible(reader), state=state, since=since, until=until, **buyer_filter(conn, reader, buyer))
        return _signal_page(conn, Search(required(query, "words to search for"), "both", wanted), limit, offset)


def buyer(db: Engine, reader: Reader, name: Buyer, limit: Limit = 10, offset: Offset = 0) -> Record:
    """One government: its size, and its newest contracts and signals about technology. The items are its pursuits.

    A pursuit is one need of one buyer, from the first talk to the renewal.
    """
    with db.connect() as conn:
        found = find_buyer(conn, reader, required(name, "a government's name"))
        its_signals = Search(wanted=replace(_visible(reader), buyer_id=found.id, relevant=True))
        its_pursuits = PursuitFilter(buyer_id=found.id)
        pursuits = cited(conn, pursuit_records(conn, its_pursuits, limit, offset))
        return {
            "buyer": {field: getattr(found, field) for field in _BUYER_FIELDS},
            **page(pursuits, count_pursuits(conn, its_pursuits), offset),
            "contracts": _contract_page(conn, ContractFilter(buyer_id=found.id), _GLANCE, 0),
            "signals": _signal_page(conn, its_signals, _GLANCE, 0),
        }


def vendor(db: Engine, reader: Reader, name: Vendor, limit: Limit = 10, offset: Offset = 0) -> Record:
    """One company. The items are its government contracts, newest first, also those sold through a reseller."""
    with db.connect() as conn:
        # The registry tells which companies are our startups and our rivals, so only staff are shown it.
        registry = list_vendors(conn) if reader.sees_internal else []
        by_id = {one.id: one for one in registry}
        listed = by_id.get(name) or VendorNames(registry).resolve(required(name, "a company's name"))
        if not (found := listed or find_holder(conn, name)):
            raise NotFound(f"We hold no contract of a vendor {name!r}.")
        profile = {field: getattr(by_id[found.id], field) for field in _PROFILE_FIELDS if found.id in by_id}
        its_contracts = _contract_page(conn, ContractFilter(vendor_id=found.id), limit, offset)
        return {"vendor": {"id": found.id, "name": found.name, **profile}, **its_contracts}


def contracts(
    db: Engine,
    reader: Reader,
    category: Annotated[Words, Field(description="A category's name or slug.")] = "",
    need: Annotated[Words, Field(description="A need's name or slug, such as `permitting`.")] = "",
    state: State = "",
    vendor: Vendor = "",
    buyer: Buyer = "",
    route: Annotated[Route | None, Blank] = None,
    ends_from: Day = None,
    ends_to: Day = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Record:
    """Contracts with their vendors, amounts and ends. Newest first, or soonest first for a range of ends."""
    with db.connect() as conn:
        wanted = ContractFilter(category, need, state, vendor, route=route, ends_from=ends_from, ends_to=ends_to)
        return _contract_page(conn, replace(wanted, **buyer_filter(conn, reader, buyer)), limit, offset)


def pursuit(
    db: Engine,
    reader: Reader,
    id: Annotated[Words, Field(description="A `pursuit_id` from another result.")] = "",
    buyer: Buyer = "",
    about: Annotated[Words, Field(description="The product or vendor, such as `permitting`.")] = "",
    limit: Limit = 10,
    offset: Offset = 0,
) -> Record:
    """One need of one government: its status, incumbent and next decision. Give `id`, or `buyer` and `about`.

    The items are its signals, newest first. `others` are the buyer's further pursuits that match.
    """
    with db.connect() as conn:
        best, *others = [pursuit_record(conn, id)] if id else _pursuits_about(conn, reader, buyer, about)
        its_signals = Search(wanted=replace(_visible(reader), pursuit_id=best["id"]))
        return {
            "pursuit": best,
            **_signal_page(conn, its_signals, limit, offset),
            "others": [{field: one[field] for field in ("id", "title", "status", "incumbent")} for one in others],
        }


def _pursuits_about(conn: Connection, reader: Reader, buyer: str, about: str) -> list[Record]:
    """Those with most matching signals first. By words alone: a near meaning may be another product."""
    asked_for = "a pursuit's `id`, or both `buyer` and `about`"
    found = find_buyer(conn, reader, required(buyer, asked_for))
    wanted = Search(required(about, asked_for), "words", replace(_visible(reader), buyer_id=found.id, relevant=True))
    counts = Counter(one["pursuit_id"] for one in find_signals(conn, wanted, _MOST_WEIGHED) if one["pursuit_id"])
    if not counts:
        raise NotFound(f"We hold no pursuit of {found.name} about {about!r}. `buyer` lists those that we hold.")
    return [pursuit_record(conn, id) for id, _ in counts.most_common(1 + _GLANCE)]


def _visible(reader: Reader) -> SignalFilter:
    return SignalFilter(public_only=not reader.sees_internal)


def _signal_page(conn: Connection, wanted: Search, limit: int, offset: int) -> Record:
    items = [
        {field: one[field] for field in _SIGNAL_FIELDS}
        | {"excerpt": shortened(one["text"] or "", _EXCERPT), "url": source_link(conn, one["id"], one["url"])}
        for one in find_signals(conn, wanted, limit, offset)
    ]
    return page(items, count_signals(conn, wanted), offset)


def _contract_page(conn: Connection, wanted: ContractFilter, limit: int, offset: int) -> Record:
    return page(cited(conn, contract_records(conn, wanted, limit, offset)), count_contracts(conn, wanted), offset)
