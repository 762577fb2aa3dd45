"""A founder walks every route, before and after what they must not see is stored. Everything here is invented."""

import re
from datetime import timedelta
from html import unescape
from urllib.parse import unquote_plus

import requests
from sqlalchemy import insert, select

from intel_pipeline import clock
from intel_pipeline.exports.search import Search
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.leads.finding import find_leads
from intel_pipeline.leads.model import Citation, Lead
from intel_pipeline.leads.store import mark_lead, read_leads, store_leads
from intel_pipeline.market.pursuit_decisions import store_market
from intel_pipeline.notify import inbox
from intel_pipeline.outlets import calendar
from intel_pipeline.outlets.brief_store import build_brief
from intel_pipeline.research import queue, saved
from intel_pipeline.store.tables.llm import llm_calls
from intel_pipeline.store.tables.pursuits import pursuits
from intel_pipeline.vendors.startups import Startup, get_startup, save_startup
from intel_pipeline.web import accounts
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.web.walking import addresses, routes_of, words_of

OWN = Startup("", "Larkspur", "Online permitting software for cities")
OTHER = Startup(
    "", "Wrenfield", "Permitting software by markpitch", rivals=("Markrival",), founder_email="a@markmail.example"
)
MARKS = (
    *("marknote", "markdepartment", "markvendor", "markville", "marksource", "markpage"),  # Internal signals.
    *("wrenfield", "markpitch", "markrival", "markmail", "marklead"),  # Another startup.
    *("markquestion", "marknotice", "markcost"),  # Others' work.
)
QUESTIONS = (
    *("permit software", "Prepare me for a call with Alder Falls", "Prepare me for a call with Markville, OR"),
    *("Who should be called about permitting?", "Who should Wrenfield call?", "What do we know of Wrenfield?"),
)
OFFERED = re.compile(r'(?:href|action(?=(?:(?!</form>).)*<button))="(/[^"?]*)', re.DOTALL)  # Links, and forms to send.


def signal(db, signal_id, title, **facts):
    at = clock.now() - timedelta(days=3)
    return add_signal(db, title, signal_id=signal_id, published_at=at, needs=["permitting"], embedded=True, **facts)


def give_lead(conn, startup, why):
    cited = Citation("bid", "Online permit software", "City of Alder Falls", None, clock.today())
    buyer = {"buyer_id": "city-of-alder-falls", "buyer_name": "City of Alder Falls", "state": "OR"}
    words = {"title": why, "why": why, "next_step": "Call.", "citations": [cited]}
    days = {"day": clock.today(), "deadline": clock.today() + timedelta(days=20)}
    lead = Lead(id=f"lead-{startup.id}", startup_id=startup.id, kind="open_bid", score=80, **buyer, **words, **days)
    store_leads(conn, startup.id, clock.today(), [lead])
    build_brief(conn, startup, clock.today())


def plant_public(db):
    signal(db, "bid", "Online permit software", deadline=clock.now() + timedelta(days=20), procurement_key="p")
    deal = {"signal_type": "agenda_item", "stage": None, "action": "award", "vendor": "Zephyr Systems"}
    deal["buyer"] = "City of Birch Lake"
    ends = clock.now() + timedelta(days=250)
    signal(db, "deal", "Award Zephyr permit software", amount_usd=84000, contract_end=ends, product="Zephyr", **deal)
    with db.begin() as conn:
        store_market(conn)
        give_lead(conn, save_startup(conn, OWN), "Our own lead")


def plant_secrets(db):
    note = {"side": "internal", "source": "marksource", "text": "They told us: marknote", "vendor": "Markvendor"}
    note |= {"department": "Markdepartment", "amount_usd": 99000, "contract_end": clock.now() + timedelta(days=200)}
    signal(db, "note", "Online permit software marknote", procurement_key="p", **note)
    signal(db, "win", "Permit software marknote", signal_type="award", stage="awarded", action="award", **note)
    signal(db, "far", "Permit software marknote", buyer="City of Markville", **note)
    signal(db, "namesake", "Permit software marknote", buyer_id="alder-falls-wa", state="WA", **note)
    signal(db, "site", "Wrenfield permit software markpage", side="supply", source="vendor-wrenfield", buyer=None)
    with db.begin() as conn:
        store_market(conn)
        other = save_startup(conn, OTHER)
        give_lead(conn, other, "marklead")
        mark_lead(conn, other.id, "lead-wrenfield", "contacted", "admin")
        calendar.open_feed(conn, other.id, "admin")
        saved.save_search(conn, "admin", "marknotice", Search("permit"))
        for user in (None, "admin", "ana"):
            inbox.notify(conn, f"planted:{user}", "marknotice", None, user=user)
        conn.execute(insert(llm_calls).values(module="markcost", outcome="answered", startup_id=other.id, cost_usd=1))
    queue.submit(db, "permit software markquestion", "admin")
    analyze_day(db, clock.today())


def values(db):
    """For each name of a parameter: what is public or the founder's own, and what is planted later."""
    with db.connect() as conn:
        pursuit_ids = conn.scalars(select(pursuits.c.id)).all()
    buyers = ["city-of-alder-falls", "city-of-markville"]
    return {
        **dict.fromkeys(("startup_id", "startup"), ("larkspur", "wrenfield")),
        **dict.fromkeys(("buyer_id", "buyer"), buyers),
        **dict.fromkeys(("pursuit_id", "id"), pursuit_ids),
        **dict.fromkeys(("vendor_id", "vendor", "incumbent"), ("wrenfield", "markvendor")),
        **dict.fromkeys(("slug", "need"), ("permitting",)),
        **dict.fromkeys(("everything", "marked"), ("true",)),
        "q": [*QUESTIONS[:2], "Markvil"],
        "question": QUESTIONS,
        "query": ["permit software", "marknote"],
        "name": [*buyers, "Markvile", "Wrenfield", "Zephyr"],
        "signal_id": ["bid", "deal", "note", "site"],
        "lead_id": ["lead-larkspur", "lead-wrenfield"],
        "source": ["marksource"],
        "day": [str(clock.today())],
    }


def sent(browser, console, method, address, **options):
    options["headers"] = {"Connection": "close"}  # A crash drops the connection, and would fail the next request.
    return words_of(browser.request(method, console.url + address, allow_redirects=False, timeout=120, **options))


def with_token(token):
    client = requests.Session()
    client.headers["Authorization"] = f"Bearer {token}"
    return client


def tool_replies(console, client, known):
    """Every tool of the MCP server, with each value of each argument."""

    def call(method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return client.post(f"{console.url}/mcp", json=message, headers={"Accept": "application/json"}, timeout=120)

    return {
        f"{tool['name']} {name}={value}": words_of(call("tools/call", name=tool["name"], arguments={name: value}))
        for tool in call("tools/list").json()["result"]["tools"]
        for name in tool["inputSchema"]["properties"]
        for value in known.get(name, ())
    }


def leaks(replies):
    """A mark that the request itself held may be echoed."""
    return [
        (asked, mark)
        for asked, words in replies.items()
        for mark in MARKS
        if mark in words.lower() and mark not in unquote_plus(asked).lower()
    ]


def test_a_founder_learns_nothing_of_internal_signals_or_another_startup_by_any_route(db, console):
    plant_public(db)
    with db.begin() as conn:
        own = get_startup(conn, "larkspur")
        link = accounts.sign_in_link(conn, accounts.add_user(conn, "ana", "founder", "Larkspur"))
        program = with_token(accounts.create_token(conn, "crm", "founder", "Larkspur"))
        feed = calendar.open_feed(conn, "larkspur", "ana").removeprefix(console.url)
    browser, staff, known = requests.Session(), with_token(console.tokens["admin"]), values(db)
    known["secret"] = [feed.rpartition("/")[2].removesuffix(".ics")]
    assert browser.get(link).url.endswith("/welcome")
    landing = browser.get(console.url)
    assert landing.url.endswith("/startups/larkspur") and "Our own lead" in landing.text

    def is_refused(method, route):
        return "not open to founders" in sent(program, console, method, re.sub(r"{\w+}", "1", route.path_format))

    every = list(routes_of(console.app))
    closed = [(method, route) for method, route in every if is_refused(method, route)]
    opened = [one for one in every if one not in closed and not one[1].path.startswith(("/sign-in", "/mcp"))]
    assert len(closed) > 70 and len(opened) > 30
    reads = [address for method, route in opened if method == "GET" for address in addresses(route, known)]

    def walk():
        replies = {address: sent(browser, console, "GET", address) for address in reads}
        replies["fresh leads"] = str(find_leads(db, own, clock.today()))
        return replies | tool_replies(console, program, known)

    before = walk()
    plant_secrets(db)
    after = walk()
    assert leaks(after) == []
    # So neither a count, nor an order, nor the wording of a refusal tells that they exist.
    assert {asked: words for asked, words in after.items() if words != before[asked]} == {}
    for address in (
        "/signals",
        "/signals/export.xlsx",
        "/buyers",
        "/pursuits",
        feed,
        "fresh leads",
    ):
        assert "Alder Falls" in after[address], address
    assert "Zephyr Systems" in after["/contracts/export.csv"]

    offered = {found for words in after.values() for found in OFFERED.findall(words)}
    for path in map(unescape, offered):
        takers = [one for one in every if one[1].path_regex.match(path)]
        assert not takers or any(one not in closed for one in takers), f"A founder is offered {path}."

    # The same reading finds every mark when staff do it.
    theirs = ("/research", "/notifications", "/costs?by=module", "/startups/wrenfield/profile", "/startups/wrenfield")
    seen = {one: sent(staff, console, "GET", one) for one in (*theirs, "/signals/export.xlsx", "/insights")}
    assert {mark for _, mark in leaks(seen)} == set(MARKS) and "internal" in seen["/insights"]

    changes = [(method, one) for method, route in opened if method != "GET" for one in addresses(route, known)]
    form = {"mark": "won", "name": "Wrenfield", "password": "a long invented phrase"}
    changed = {one: sent(program, console, method, one, data=form) for method, one in changes}
    assert leaks(changed) == []
    assert {words[:3] for address, words in changed.items() if "wrenfield" in address} == {"404"}
    with db.connect() as conn:
        assert [[lead.mark for lead in read_leads(conn, one, closed=True)] for one in known["startup"]] == [
            ["won"],
            ["contacted"],
        ]
        assert get_startup(conn, "wrenfield").sells == OTHER.sells and calendar.feed_opened_at(conn, "wrenfield")
    assert [asked for asked, words in (after | changed).items() if words.startswith("5")] == []


def test_a_new_route_is_closed_to_founders(db, console):
    console.app.get("/later")(lambda: "anything")
    with db.begin() as conn:
        console.tokens["founder"] = accounts.create_token(conn, "crm", "founder", save_startup(conn, OWN).id)
    assert [console.call("GET", "/later", role).status_code for role in ("viewer", "founder")] == [200, 403]
