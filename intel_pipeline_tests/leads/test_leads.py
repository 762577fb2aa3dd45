"""Leads in an invented market."""

import csv
import io
import json
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from sqlalchemy import update

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.leads import checks
from intel_pipeline.leads.finding import Prospects, find_leads, refresh_leads
from intel_pipeline.leads.model import Citation
from intel_pipeline.leads.offer import read_offer
from intel_pipeline.leads.store import leads_day, mark_lead, prune_leads, read_leads, store_leads, unmark_lead
from intel_pipeline.orchestration import launch
from intel_pipeline.store.tables.leads import lead_days
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.vendors.startups import Startup, save_startup
from intel_pipeline_tests.loopback import notice
from intel_pipeline_tests.market import bid, publish

DAY = date(2026, 4, 22)
LINTEL = Startup("", "Lintel", "We help cities issue building permits online.", territory=("OR", "WA"))
AWARD = "Award a five-year contract to {} for online permitting software in the amount of ${:,}"


def ago(days):
    return DAY - timedelta(days=days)


def item(key, city, days_ago, title, **fields):
    posted, link = parse_instant(ago(days_ago)), f"https://council.example.org/{key}"
    facts = {"signal_type": "agenda_item", "extra": {"outcome": "Approved"}} | fields
    return notice(key, title, buyer=f"City of {city}", published_at=posted, url=link, **facts)


def held(key, city, title, vendor, days_left, amount="90000"):
    end = parse_instant(ago(-days_left))
    return bid(key, title, city, ago(900), amount=amount, vendor=vendor, deadline=None, contract_end=end)


@pytest.fixture
def lintel(db):
    publish(
        db,
        bid("open", "Online Permitting Software", "Alder Falls, OR", ago(5)),
        bid("far", "Building Permit System", "Harlow Springs, TX", ago(5)),
        bid("parking", "Residential Parking Permit Management System", "Kestrel Point, OR", ago(5)),
        bid("later", "Permit Management Software", "Tern Harbor, WA", ago(-10)),
        item("fund", "Bellmere, OR", 20, "Appropriate $180,000 for the purchase of online permitting software"),
        held("ending", "Port Wexley, WA", "Permitting Software Subscription", "Stampwell Inc", 200),
        held("servers", "Port Wexley, WA", "Server and Storage Maintenance", "CDW-G", 200),
        held("old", "Dunmarrow, OR", "Building Permit Tracking System", "Formstone LLC", 100),
        item("replaced", "Dunmarrow, OR", 30, AWARD.format("Stampwell Inc", 400_000)),
        item("bought", "Juniper Mesa, OR", 60, AWARD.format("Stampwell Inc", 300_000)),
    )
    whispered = bid("private", "Permitting Software Wanted", "Quiet Cove, OR", ago(1))
    publish(db, whispered, source="calls", side="internal")
    with db.begin() as conn:
        return save_startup(conn, LINTEL)


def towns(leads):
    return [lead.buyer_name.removeprefix("City of ") for lead in leads]


def test_a_startup_gets_what_it_can_win_and_nothing_else(db, lintel):
    prospects = Prospects(db, DAY)
    found = prospects.leads_for(lintel)
    assert list(zip(towns(found), (lead.kind for lead in found), strict=True)) == [
        ("Alder Falls", "open_bid"),
        ("Bellmere", "early_sign"),
        ("Port Wexley", "contract_ending"),
        ("Kestrel Point", "similar_buyer"),
    ]
    opening, sign, ending, inferred = found
    assert (opening.act_by, opening.citations[0].url) == (ago(-25), "https://bids.example.org/open")
    assert (sign.amount_usd, sign.peers_median_usd) == (180_000, 350_000)
    assert (ending.incumbent, ending.price_usd, ending.contract_end) == ("Stampwell Inc", 90_000, ago(-200))
    assert "inference" in inferred.why
    assert {one.buyer_name for one in inferred.citations} == {"City of Dunmarrow", "City of Juniper Mesa"}

    def stated(**profile):
        return towns(lead for lead in prospects.leads_for(replace(lintel, **profile)) if not lead.is_inference)

    assert "Harlow Springs" in stated(territory=())
    assert stated(customers=("Alder Falls", "City of Bellmere, OR")) == ["Port Wexley"]
    assert stated(kinds=("county",)) == stated(sells="") == stated(sells="Body-worn cameras for police.") == []
    assert stated(deal_max_usd=Decimal(50_000)) == ["Alder Falls", "Port Wexley"]
    assert stated(sells="Parking permits and payments.") == ["Kestrel Point"]
    assert stated(sells="Parking technology.", does_not_sell="parking permits") == []
    cases = replace(lintel, sells="Case management and benefits eligibility software for human services agencies.")
    assert {need.category for need in read_offer(cases, prospects.tree).needs} == {"health-human-services"}
    assert "Tern Harbor" in towns(find_leads(db, lintel, ago(-10)))
    assert "Dunmarrow" in towns(find_leads(db, lintel, ago(40))), "its new contract was not known yet"

    with db.begin() as conn:
        conn.execute(update(buyers).where(buyers.c.id == opening.buyer_id).values(population=900_000))
    assert "Alder Falls" not in towns(find_leads(db, replace(lintel, population_max=100_000), DAY))


def test_marks_hold_teach_and_can_be_taken_back(db, lintel, intel):
    rows = [json.loads(line) for line in intel("leads", "lintel", "--day", DAY).stdout.splitlines()]
    table = csv.DictReader(
        io.StringIO(intel("leads", "Lintel", "--day", DAY, "--format", "csv").stdout.lstrip("\ufeff"))
    )
    assert [row["buyer_id"] for row in table] == [row["buyer_id"] for row in rows]
    first, second = rows[:2]

    assert "Not a fit" in intel("mark", "Lintel", first["id"], "not a fit").stdout
    taught = {lead.id: lead.score for lead in refresh_leads(db, lintel, DAY)}
    assert (first["id"] in taught, taught[second["id"]] < second["score"]) == (False, True)
    with db.begin() as conn:
        assert mark_lead(conn, lintel.id, first["id"], "won", "ada").marked_by == "ada"
        other = save_startup(conn, replace(LINTEL, name="Sill"))
        with pytest.raises(NotFound):
            mark_lead(conn, other.id, first["id"], "lost", "bo")
        with pytest.raises(UserError, match="is no mark"):
            mark_lead(conn, lintel.id, first["id"], "maybe", "ada")
    assert refresh_leads(db, lintel, DAY)[0].score > second["score"]
    assert [lead.score for lead in find_leads(db, other, DAY)] == [row["score"] for row in rows]

    refresh_leads(db, lintel, ago(-8))
    with db.begin() as conn:
        assert first["id"] not in [lead.id for lead in read_leads(conn, lintel.id)]
        unmark_lead(conn, lintel.id, first["id"], "ada")
        back = next(lead for lead in read_leads(conn, lintel.id) if lead.id == first["id"])
        assert (back.mark, back.first_seen_on, back.is_new()) == (None, DAY, False)

        conn.execute(update(lead_days).values(found_at=parse_instant(ago(400))))
        assert prune_leads(conn) == len(rows)
        assert (leads_day(conn, lintel.id, DAY), leads_day(conn, lintel.id)) == (None, ago(-8))


def test_the_asset_stores_leads_and_its_checks_can_fail(db, lintel, caplog):
    assert launch.materialize(db, ["startup_leads"], DAY.isoformat())["startup_leads"]["leads"] == 4
    assert "failed" not in caplog.text
    prospects = Prospects(db, DAY)
    bought = next(one for one in prospects.holdings.signals.values() if one.url.endswith("/bought"))
    with db.begin() as conn:
        first, _, ending, _ = read_leads(conn, lintel.id, DAY)
        unknown = Citation("unknown", "A call", "City of Quiet Cove", None, DAY)
        wrong = [replace(first, state="TX", citations=[unknown]), replace(ending, buyer_id=bought.buyer_id)]
        store_leads(conn, lintel.id, DAY, wrong)
        found = checks.stored_leads(conn, DAY)
        faults = (
            checks.outside_territory(found),
            checks.not_public(conn, found, DAY),
            checks.just_awarded(conn, found, DAY),
        )
        assert [len(list(its)) for its in faults] == [1, 1, 1]


def test_a_mark_follows_its_record_into_a_joined_pursuit(db, lintel):
    first, second = refresh_leads(db, lintel, DAY)[:2]
    joined = replace(first, id="joined", pursuit_id="joined", citations=[*second.citations, *first.citations])
    parted = replace(first, id="parted", pursuit_id="parted", citations=second.citations)
    with db.begin() as conn:
        mark_lead(conn, lintel.id, first.id, "lost", "ada")
        store_leads(conn, lintel.id, ago(-1), [joined, parted])
        assert [lead.mark for lead in read_leads(conn, lintel.id, closed=True)] == ["lost", None]
        unmark_lead(conn, lintel.id, "joined", "ada")
        assert [lead.id for lead in read_leads(conn, lintel.id)] == ["joined", "parted"]
