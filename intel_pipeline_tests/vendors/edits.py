"""An invented vendor's pages, and edits of them that are a move or are none."""

from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL
from intel_pipeline.vendors.changes.compare import page_changes
from intel_pipeline.vendors.changes.snapshot import statements

KINDS = {"/": "home", "/products": "product", "/news": "blog"}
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
    *(
        (path, "</h1>", f'</h1><div class="{style}">{words}</div>')
        for path, style in (("/", "banner"), ("/customers", "banner"), ("/products", "hero"))
        for words in (
            "Now available: our 2026 report",
            "New! Read our year in review",
            "Welcome, Marion County! See you at our user day",
        )
    ),
    ("/news", "</article>", "</article><footer>© 2027 Bidwright. All rights reserved.</footer>"),
]


def types_found(path, old, new, frame="<main>{}</main>".format):
    """The types of change that an edit gives, on a page whose content `frame` wraps."""
    assert old in PAGES[path]
    before, after = (
        statements(parse_page(frame(content), f"https://bidwright.example{path}"))
        for content in (PAGES[path], PAGES[path].replace(old, new))
    )
    return [change.type for change in page_changes(before, after, KINDS.get(path, path[1:]), DEFAULT_EMBEDDING_MODEL)]
