"""An invented home with two startups, a public market and one internal note."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from intel_pipeline import clock
from intel_pipeline.leads.model import Citation, Lead
from intel_pipeline.leads.store import store_leads
from intel_pipeline.market.contracts import store_contracts
from intel_pipeline.market.stored_pursuits import store_pursuits
from intel_pipeline.vendors.startups import Startup, save_startup
from intel_pipeline.web import accounts
from intel_pipeline_tests.factories import add_signal

SECRET = "Zebrafish"
HOSTILE = "<!channel> *Permits* <https://evil.example|click> & more"


def lead(startup_id, number, signal_id):
    return Lead(
        id=f"{startup_id}-{number}",
        startup_id=startup_id,
        day=clock.today(),
        kind="open_bid",
        buyer_id="city-of-alder-falls",
        buyer_name="City of Alder Falls",
        state="OR",
        title=f"{HOSTILE} {number}",
        why="The city takes bids. " * 80,
        next_step="Ask for the documents.",
        score=90 - number,
        pursuit_id=f"pursuit-{number}",
        citations=[Citation(f"{signal_id}-{number}", HOSTILE, "City of Alder Falls", "javascript:alert(1)", None)],
    )


@pytest.fixture
def held(db):
    award = {"signal_type": "award", "stage": "awarded", "needs": ["permitting"], "amount_usd": 90_000}
    award |= {"contract_end": datetime(2030, 12, 31, 12, tzinfo=UTC), "embedded": True}
    for buyer, state, vendor in (
        ("City of Alder Falls", "OR", "TYLER TECHNOLOGIES INC"),
        ("City of Salem", "OR", "Tyler Technologies, Inc."),
        ("Town of Salem", "NH", "Lark Civic"),
        ("City of Winston-Salem", "NC", "Lark Health"),
    ):
        signal_id = add_signal(db, "Permitting software", buyer=buyer, state=state, vendor=vendor, **award)
    for buyer in ("City of Alder Falls", "City of Hush"):
        title = f"{SECRET} call about permitting software"
        add_signal(db, title, source="notes", side="internal", buyer=buyer, needs=["permitting"], embedded=True)
    with db.begin() as conn:
        store_pursuits(conn)
        store_contracts(conn)
        for name in ("Swiftpermit", "Quietrival"):
            startup = save_startup(conn, Startup("", name, "Online permitting software."))
            store_leads(conn, startup.id, clock.today(), [lead(startup.id, n, signal_id) for n in range(6)])
        accounts.add_user(conn, "ana", "viewer")
        accounts.add_user(conn, "flo", "founder", "Swiftpermit")
        return SimpleNamespace(founder_token=accounts.create_token(conn, "flo", "founder", "Swiftpermit"))
