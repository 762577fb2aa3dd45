"""An invented market, written and labelled by the real stages."""

from datetime import timedelta

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.vendors.entry import enter_vendor
from intel_pipeline_tests.loopback import notice, write

CITIES = ["Alder Falls, OR", "Bellmere, OR", "Port Wexley, WA", "Harlow Springs, TX", "Dunmarrow, OH"]
PERMIT_TITLES = [
    "Online Permitting Software",
    "Building Permit System",
    "Cloud Permitting Platform",
    "Permitting and Inspections Software",
    "Permit Management Software",
]
HOSTILE = "<img src=x onerror=alert(1)> <!channel> 311 Service Request Software"


def bid(native_id, title, city, day, due=30, **fields):
    posted = parse_instant(day)
    facts = {
        "buyer": f"City of {city}",
        "url": f"https://bids.example.org/{native_id}",
        "deadline": posted + timedelta(days=due),
    }
    return notice(native_id, title, **{"published_at": posted, **facts} | fields)


def publish(db, *notices, source="bids", **source_fields):
    write(db, source, *notices, **source_fields)
    label_pending(db, clock.today(), clock.today())


def fill(db, day):
    """Five cities in four states want permitting software, among routine, irrelevant and hostile notices."""
    text = "The city wants residents to apply for building permits online instead of on paper."
    wanted = [
        bid(n, *pair, day - timedelta(days=n), text=text, amount=str(100_000 * (n + 1)))
        for n, pair in enumerate(zip(PERMIT_TITLES, CITIES, strict=True))
    ]
    contract = {
        "vendor": "Ledgerwick Inc",
        "deadline": None,
        "contract_end": parse_instant(day + timedelta(days=250)),
    }
    publish(
        db,
        *wanted,
        bid("again", "Permitting Software Data Conversion", CITIES[0], day - timedelta(days=9), text=text),
        bid("renewal", "Permitting Software License Renewal", "Kestrel Point, ME", day),
        bid("roof", "Fire Station Roof Replacement", CITIES[0], day),
        bid(
            "hostile",
            HOSTILE.replace("<", "&lt;"),
            "Juniper Mesa, AZ",
            day,
            url="javascript:alert(1)",
            text="=SUM(1,1)",
        ),
        bid("contract", "Financial Management Software", CITIES[1], day - timedelta(days=700), **contract),
    )
    publish(db, bid("copy", PERMIT_TITLES[0], CITIES[0], day), source="state-portal")
    with db.begin() as conn:
        enter_vendor(
            conn,
            "Swiftpermit",
            {"capabilities": "Online permitting software for small cities."},
            {"kind": "startup", "portfolio": True},
        )
