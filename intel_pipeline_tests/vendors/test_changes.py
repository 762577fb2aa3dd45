"""Edits of an invented vendor's pages, served on loopback inside tidy and real markup."""

import json
import re
from datetime import timedelta

import pytest
from sqlalchemy import delete, select

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.review.queue import open_items
from intel_pipeline.store.tables.vendors import vendor_changes
from intel_pipeline.vendors.changes.tracker import track_changes
from intel_pipeline_tests.loopback import collect

PAGES = {
    "/": "<h1>Bidwright</h1><p>Purchasing software for local government.</p><p>Updated March 3, 2026</p>"
    + "".join(
        f'<a href="/{name}">{name.title()}</a> ' for name in ("products", "pricing", "customers", "team", "news")
    ),
    "/products": "<h1>Products</h1><div><h2>Bid Manager</h2><p>Publish solicitations and collect bids online.</p></div>"
    "<div><h2>Contract Vault</h2><p>Keep every contract and its renewal dates in one place.</p></div>",
    "/pricing": "<h1>Pricing</h1><div><h2>Starter</h2><p>$499 per month</p></div><div><h2>County</h2><p>$1,200 per "
    "month</p></div>"
    "<div><h2>Enterprise</h2><p>Contact sales</p></div>",
    "/customers": (
        "<h1>Our customers</h1><ul><li>City of Austin</li><li>Tamarack County</li><li>Town of Eastwick Ferry</li></ul>"
    ),
    "/team": (
        "<h1>Leadership</h1><div><h3>Dana Whitfield</h3><p>Chief Executive Officer</p></div><div><h3>Omar Reyes"
        "</h3><p>CTO</p></div>"
    ),
    "/news": "<h1>News</h1><article><h2>Five tips for a better bid</h2><p>Posted March 3, 2026</p></article>",
}


def news(headline):
    return "/news", "<article>", f"<article><h2>{headline}</h2></article><article>"


MEANINGFUL = [
    ("price_change", "/pricing", "$499", "$549"),
    ("price_change", "/pricing", "$1,200 per month", "$12,000 per year"),
    ("price_change", "/pricing", "Contact sales", "$4,000 per month"),
    (
        "new_product",
        "/products",
        "<div><h2>Contract",
        "<div><h2>Vendor Marketplace</h2><p>Search and compare vetted suppliers.</p></div><div><h2>Contract",
    ),
    ("new_product", *news("Introducing Grant Tracker, our new grants module")),
    (
        "new_product",
        "/",
        "<p>Updated",
        "<p>Bidwright launches an AI assistant that drafts requests for proposals.</p><p>Updated",
    ),
    ("new_customer", "/customers", "</ul>", "<li>City of Port Wexley</li></ul>"),
    ("new_customer", *news("City of Harlow Springs selects Bidwright for e-procurement")),
    ("lost_customer", "/customers", "<li>City of Austin</li>", ""),
    ("lost_customer", "/customers", "<li>Tamarack County</li>", ""),
    ("leadership", "/team", "Dana Whitfield", "Priya Raman"),
    ("leadership", *news("Bidwright appoints Lena Fischer as Chief Revenue Officer")),
    ("funding", *news("Bidwright raises $18 million Series B")),
    ("funding", "/", "<p>Updated", "<p>We closed a $4M seed round led by Tidewater Ventures.</p><p>Updated"),
    ("acquisition", *news("Bidwright acquires Quillmark Civic")),
    ("acquisition", "/", "<p>Updated", "<p>Bidwright is now part of Ledgerwick Systems.</p><p>Updated"),
]
COSMETIC = [
    ("/", "March 3, 2026", "April 9, 2026"),
    ("/", "<h1>", '<div class="banner">Join our webinar on Thursday!</div><h1>'),
    ("/", "<h1>", '<div id="cookie-notice">We use cookies. <button>Accept</button></div><h1>'),
    ("/", "Purchasing software for local government.", "Software for purchasing in local government."),
    ("/pricing", "$1,200", "$1200.00"),
    ("/pricing", "per month", "/ month"),
    (
        "/pricing",
        "<h1>",
        '<div class="promo-banner">Visit us at the spring conference and win a $100 gift card</div><h1>',
    ),
    ("/pricing", "<div>", '<div class="plan-card v2">'),
    (
        "/customers",
        "<li>City of Austin</li><li>Tamarack County</li>",
        "<li>Tamarack County</li><li>City of Austin</li>",
    ),
    ("/customers", "City of Austin", "City of Austin, TX"),
    ("/team", "Chief Executive Officer", "CEO"),
    ("/team", "</h1>", "</h1><p>We are hiring in Denver and remotely.</p>"),
    (
        "/products",
        "Publish solicitations and collect bids online.",
        "Collect bids online and publish your solicitations.",
    ),
    ("/products", "Bid Manager", "BID MANAGER"),
    news("How to write a clear scope of work"),
    ("/news", "</article>", "</article><footer>© 2027 Bidwright. All rights reserved.</footer>"),
]


@pytest.fixture
def edited(db, site, intel):
    """Returns a function that makes an edit to the original site and gives the types of change reported."""
    intel("vendors", "add", "Bidwright", "--website", site.url)

    def visit(pages, frame):
        site.answer = lambda request: frame(pages.get(request.path, ""))
        collect(db, "vendor-bidwright")
        track_changes(db)

    def edit(path, old, new, frame=lambda content: f"<html><body><main>{content}</main></body></html>"):
        visit(PAGES, frame)
        with db.begin() as conn:
            conn.execute(delete(vendor_changes))
        assert old in PAGES[path]
        visit(PAGES | {path: PAGES[path].replace(old, new)}, frame)
        with db.connect() as conn:
            return list(conn.scalars(select(vendor_changes.c.type)))

    return edit


@pytest.mark.parametrize("markup", ["tidy", "real"])
def test_meaningful_edits_are_reported_and_cosmetic_ones_are_not(edited, request, markup):
    def frames(number):
        if markup == "tidy":
            return {}
        names = ("north-miami-bids", "noaca-meetings", "neg-motheo-about")
        page = (request.getfixturevalue("shared_data") / "listings" / names[number % 3] / "page.html").read_text(
            errors="replace"
        )
        page = re.sub(r"(?is)<base[^>]*>|<a\b[^>]*>|</a>", "", page)
        return {
            "frame": lambda content: re.sub(
                r"(?i)<body[^>]*>", lambda tag: f"{tag[0]}<div>{content}</div>", page, count=1
            )
        }

    missed = [
        (kind, edit[2], found)
        for n, (kind, *edit) in enumerate(MEANINGFUL)
        if (found := edited(*edit, **frames(n))) != [kind]
    ]
    invented = [(edit[2], found) for n, edit in enumerate(COSMETIC) if (found := edited(*edit, **frames(n)))]
    print(f"{markup}: missed {missed}, invented {invented}")
    assert len(missed) <= 0.1 * len(MEANINGFUL)
    assert len(invented) <= 1


def test_a_flagged_move_escalates_only_once_confirmed(db, edited, intel):
    edited(*news("Bidwright raises $18 million Series B"))
    assert analyze_day(db, clock.today()).counts() == {"competitor_move": 1}
    with db.connect() as conn:
        item = open_items(conn, "vendor_change")[0]
    assert item.evidence["flags"] == ["Newly funded"]
    intel("review", "approve", item.id)
    assert analyze_day(db, clock.today()).counts() == {"alert": 1, "competitor_move": 1}
    assert (
        "Purchasing software"
        in next(
            row for row in map(json.loads, intel("export", "vendors").stdout.splitlines()) if row["id"] == "bidwright"
        )["capabilities"]
    )


def test_an_earlier_week_leaves_later_pages_unread(db, site, intel):
    intel("vendors", "add", "Bidwright", "--website", site.url)
    site.answer = lambda request: f"<html><body><main>{PAGES.get(request.path, '')}</main></body></html>"
    collect(db, "vendor-bidwright")
    assert [bool(track_changes(db, clock.today() - timedelta(days=age)).pages) for age in (7, 0)] == [False, True]
