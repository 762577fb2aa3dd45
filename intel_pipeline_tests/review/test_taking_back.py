import pytest
from sqlalchemy import select, update

from intel_pipeline import clock
from intel_pipeline.categorize.doubts import refresh_review
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.decisions import decide, take_back
from intel_pipeline.errors import AlreadyDone, UserError
from intel_pipeline.learning import watchlist
from intel_pipeline.market.pursuit_decisions import store_market
from intel_pipeline.market.vendor_decisions import merge_vendors, unmerge_vendor
from intel_pipeline.review.queue import open_items, propose
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.vendors.registry import list_vendors, new_vendor
from intel_pipeline_tests.market import CITIES, bid, publish


def queue(db, kind):
    with db.connect() as conn:
        return open_items(conn, kind)


def test_twins_do_not_take_the_places_of_rejected_cards(db):
    titles = ("Online Permitting Software", "Payroll Software")
    publish(db, *(bid(f"{title} {city}", title, city, clock.today()) for title in titles for city in CITIES[:3]))
    with db.begin() as conn:
        conn.execute(update(labels).values(confidence=0.5))
        refresh_review(conn)
    first, second = queue(db, "signal")
    assert "Relevant, as Permitting and licensing? Online Permitting Software" in (first.title, second.title)
    decide(db, first.id, False, "ana")
    assert queue(db, "signal") == [second]
    decide(db, second.id, False, "ana")
    assert queue(db, "signal") == []
    take_back(db, first.id, "ben")
    assert queue(db, "signal") == [first]
    with pytest.raises(AlreadyDone):
        take_back(db, first.id, "ben")


def test_reopening_undoes_an_approval_or_says_where_to(db):
    category = {"slug": "drones", "name": "Drones", "description": "Drones.", "examples": ["Drone"], "terms": ["drone"]}
    with db.begin() as conn:
        ids = [
            propose(conn, "keyword", "permit portal", "Watch it?", {}),
            propose(conn, "category", "drones", "Add it?", {"search_terms": ["drone"]}, {"category": category}),
        ]
        entrant = propose(conn, "entrant", "tarwick", "Add it?", {}, {"name": "Tarwick", "kind": "startup"})

    def learned():
        with db.connect() as conn:
            return [one.keyword for one in watchlist.watched(conn)], "drones" in [c.slug for c in load_taxonomy(conn)]

    for item_id in (*ids, entrant):
        decide(db, item_id, True, "ana")
    assert learned() == (["drone", "permit portal"], True)
    for item_id in ids:
        take_back(db, item_id, "ben")
    assert learned() == ([], False)
    with pytest.raises(UserError, match="under Vendors"):
        take_back(db, entrant, "ben")


def test_a_merged_vendors_contracts_move_at_once_and_come_back(db):
    award = {"vendor": "Ledgerwick Inc", "deadline": None, "amount": "90000", "signal_type": "award"}
    publish(db, bid(1, "Financial Management Software", CITIES[0], clock.today(), **award))
    with db.begin() as conn:
        registered = [new_vendor(conn, name, kind="incumbent") for name in ("Ledgerwick", "Tarwick")]
        store_market(conn)

    def state():
        with db.connect() as conn:
            ours = [one for one in list_vendors(conn) if one.id in ("ledgerwick", "tarwick")]
            return conn.scalars(select(contracts.c.vendor_id)).all(), ours

    _, kept = merge_vendors(db, "Ledgerwick Inc", "tarwick", "ana")
    assert state() == (["tarwick"], [kept])
    unmerge_vendor(db, "ledgerwick")
    assert state() == (["ledgerwick"], registered)
    with pytest.raises(AlreadyDone):
        unmerge_vendor(db, "ledgerwick")
