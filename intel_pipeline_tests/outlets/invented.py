"""Invented startups and leads, on signals that go through the real write path."""

from datetime import timedelta

from intel_pipeline import clock
from intel_pipeline.leads.model import Citation, Lead
from intel_pipeline.leads.store import store_leads
from intel_pipeline.vendors.startups import Startup, save_startup
from intel_pipeline_tests.loopback import notice, stored, write

MONDAY = clock.week_start(clock.today())
WEEK = timedelta(days=7)


def add_startup(db, name, **profile):
    with db.begin() as conn:
        return save_startup(conn, Startup("", name, "Online permitting software.", **profile))


def cite(db, source="bids", **source_fields):
    url = "https://bids.example.org/1"
    title = f"Permit software from {source}"
    write(db, source, notice(1, title, buyer="City of Salem, OR", url=url), **source_fields)
    signal = next(one for one in stored(db) if one["title"] == title)
    return Citation(signal["id"], title, "City of Salem", url, MONDAY - WEEK)


def lead(startup_id, number, citation=None, **changes):
    citation = citation or Citation("sig", "Permit software", "City of Salem", "https://bids.example.org/1", MONDAY)
    fields = {
        "id": f"{startup_id}-lead-{number}",
        "startup_id": startup_id,
        "day": MONDAY,
        "kind": "open_bid",
        "buyer_id": f"town-{number}",
        "buyer_name": f"Town {number}",
        "state": "OR",
        "title": "Permit software",
        "why": "It asked for proposals.",
        "next_step": "Read the request.",
        "score": 87.25,
        "citations": [citation],
        "deadline": MONDAY + 5 * WEEK,
        "act_by": MONDAY + 5 * WEEK,
    }
    return Lead(**fields | changes)


def keep(db, startup_id, leads, day=MONDAY):
    with db.begin() as conn:
        store_leads(conn, startup_id, day, leads)
