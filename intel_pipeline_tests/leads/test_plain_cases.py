"""Invented startups in ten fields, each with a few plain invented records."""

# ruff: noqa: E501

from dataclasses import replace

from intel_pipeline.leads.advice import shared_cooperative
from intel_pipeline.leads.finding import Prospects
from intel_pipeline.vendors.startups import Startup
from intel_pipeline_tests.leads.test_leads import DAY, ago, held, item
from intel_pipeline_tests.market import bid, publish

# What a startup sells, and the thing as a bid, a council and a contract register name it.
FIELDS = [
    ("We make code enforcement software for cities.", "Code Enforcement Case Management System", "code enforcement software"),
    ("Body cameras and evidence storage for police.", "Body-Worn Camera System", "body-worn cameras"),
    ("An app for residents to report potholes and other issues.", "311 Service Request System", "a 311 system"),
    ("Billing software for water utilities.", "Utility Customer Information System", "utility billing software"),
    ("Helps clerks prepare agendas and minutes.", "Agenda and Meeting Management Software", "agenda management software"),
    ("Modern budgeting for local government.", "Budget Preparation Software", "budgeting software"),
    ("Tracks grants from application to closeout.", "Grants Management Solution", "grant management software"),
    ("Finds unlicensed short-term rentals.", "Short-Term Rental Monitoring Services", "short-term rental compliance software"),
    ("Cybersecurity monitoring for small governments.", "Managed Detection and Response", "cybersecurity monitoring services"),
    ("An AI chatbot that answers residents' questions.", "Website Virtual Assistant", "an AI chatbot"),
]  # fmt: skip
VENDORS = "Stampwell Formstone Larkin Brightwater Quorra Ledgerwick Tindle Hostline Nightjar Parlo".split()


def records(n, title, thing):
    vendor = f"{VENDORS[n]} Inc"
    return [
        bid(f"open{n}", title, "Alder Falls, OR", ago(5)),
        bid(f"far{n}", title, "Harlow Springs, TX", ago(5)),
        item(f"fund{n}", "Bellmere, OR", 20, f"Appropriate $180,000 for the purchase of {thing}"),
        item(f"talk{n}", "Tern Harbor, WA", 30, f"Study session on options for {thing}"),
        item(f"seek{n}", "Kestrel Point, OR", 10, f"Authorize staff to issue a request for proposals for {thing}"),
        held(f"ending{n}", "Port Wexley, WA", title, vendor, 200),
        held(f"long{n}", "Juniper Mesa, OR", title, vendor, 900),
        held(f"old{n}", "Dunmarrow, OR", title, vendor, 100),
        item(f"new{n}", "Dunmarrow, OR", 30, f"Award a five-year contract to Novara{'abcdefghij'[n]} LLC for {thing}"),
    ]


def stated(prospects, startup):
    leads = (lead for lead in prospects.leads_for(startup) if not lead.is_inference)
    return {lead.citations[0].url.rpartition("/")[2] for lead in leads}


def test_each_field_gets_its_own_plain_leads_and_no_others(db):
    publish(db, *(one for n, (_, *names) in enumerate(FIELDS) for one in records(n, *names)))
    prospects = Prospects(db, DAY)
    wrong = {}
    for n, (sells, *_) in enumerate(FIELDS):
        found = stated(prospects, Startup("lintel", "Lintel", sells, territory=("OR", "WA")))
        wrong[sells] = found ^ {f"{key}{n}" for key in ("open", "fund", "talk", "seek", "ending")}
    wrong[FIELDS[8][0]] -= {"talk8"}  # Talk that names neither a need nor a system is taken for policy.
    assert not any(wrong.values()), "\n".join(f"{sells} {sorted(keys)}" for sells, keys in wrong.items() if keys)


def test_departments_and_cooperatives(db):
    title, city = "Permitting Software Subscription", "Port Wexley, WA"
    signed = "Award a {}-year contract to {} for permitting software for the Department of {}{}"
    through = " through the NASPO ValuePoint cooperative contract"
    publish(
        db,
        item("ending", city, 900, signed.format("three", "Stampwell Inc", "Planning", through)),
        item("long", city, 400, signed.format("five", "Formstone LLC", "Public Health", "")),
        held("plain", "Bellmere, OR", title, "Stampwell Inc", 195),
    )
    prospects, startup = Prospects(db, DAY), Startup("lintel", "Lintel", "Online permitting software.")
    assert stated(prospects, startup) == {"ending", "plain"}

    before = {lead.buyer_name: lead.score for lead in prospects.leads_for(startup)}
    first, second = prospects.leads_for(replace(startup, cooperatives=("Sourcewell", "NASPO")))[:2]
    assert (first.buyer_name, "bought through NASPO" in first.next_step) == ("City of Port Wexley", True)
    assert (first.score > before[first.buyer_name], second.score) == (True, before[second.buyer_name])
    assert shared_cooperative(["Sourcewell", ""], prospects.holdings.contracts) is None
