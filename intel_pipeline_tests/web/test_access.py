import re

import requests
from sqlalchemy import select

from intel_pipeline.store.tables.access import change_log, credentials, users
from intel_pipeline.web import api, pages
from intel_pipeline.web.access import PUBLIC_PATHS

VIEWERS_MAY = {
    "/startups/{startup_id}/leads/{lead_id}/mark",
    *(
        "/api/v1/research",
        "/api/v1/signals/{signal_id}/correction",
        "/api/v1/insights/{insight_id}/outcome",
        "/research",
    ),
    *("/signals/{signal_id}/correction", "/insights/{insight_id}/outcome", "/follow-ups/{follow_up_id}", "/searches"),
    *("/searches/{search_id}", "/searches/{search_id}/delete", "/notifications/read", "/account/password", "/sign-out"),
    *("/signals/{signal_id}/facts/{field}", "/signals/decisions/{decision_id}/undo", "/insights/{insight_id}/restore"),
}


def routes():
    routers = [api.router, *(module.router for module in vars(pages).values() if hasattr(module, "router"))]
    found = [(method, route.path) for router in routers for route in router.routes for method in route.methods]
    return [(method, path) for method, path in [*found, ("GET", "/metrics")] if path not in PUBLIC_PATHS]


def test_every_route_refuses_strangers_and_viewers_change_nothing_of_the_admins(console):
    assert len(routes()) > 60
    for method, path in routes():
        address = re.sub(r"{\w+}", "1", path)
        refusal = console.call(method, address, role=None)
        assert refusal.status_code == 401 or refusal.headers["Location"].startswith("/sign-in"), path
        if method != "GET":
            assert (console.call(method, address, "viewer").status_code == 403) == (path not in VIEWERS_MAY), path
        assert console.call(method, address).status_code < 500, path


def test_what_is_public(console):
    replies = {
        path: console.call("GET", path, role=None)
        for path in ("/healthz", "/openapi.json", "/robots.txt", "/static/console.css", "/sign-in")
    }
    assert {(reply.status_code, reply.headers["X-Robots-Tag"]) for reply in replies.values()} == {
        (200, "noindex, nofollow")
    }
    assert "Disallow: /\n" in replies["/robots.txt"].text
    assert "/api/v1/sources/{slug}/relearn" in replies["/openapi.json"].json()["paths"]


def sign_in(console, name, password, next="/"):
    browser = requests.Session()
    csrf = re.search(r'name="csrf" value="(\w+)"', browser.get(f"{console.url}/sign-in").text)[1]
    return browser.post(
        f"{console.url}/sign-in",
        {"name": name, "password": password, "csrf": csrf, "next": next},
        allow_redirects=False,
    )


def test_passwords_are_hashed_limited_and_never_lead_elsewhere(db, console, intel):
    intel("users", "add", "Ana", "--password-stdin", stdin="a long invented phrase\n")
    assert sign_in(console, "ANA", "a long invented phrase", "//example.org/").headers["Location"] == "/"
    assert [sign_in(console, "ana", "wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    assert sign_in(console, "ana", "a long invented phrase").status_code == 429
    with db.connect() as conn:
        kept = str([conn.execute(select(table)).all() for table in (users, credentials)])
    assert not any(secret in kept for secret in ("invented phrase", *console.tokens.values()))


def test_a_link_works_once_forms_need_their_token_and_changes_are_logged(db, console):
    link, browser = console.link_for("ana", "admin"), requests.Session()
    page = browser.get(link).text + browser.get(f"{console.url}/account").text
    assert requests.get(link).status_code == 401
    assert browser.post(f"{console.url}/collection/pause").status_code == 403
    assert browser.post(f"{console.url}/api/v1/research", json={"question": "permits"}).status_code == 403
    assert (
        "all sources are paused"
        in browser.post(
            f"{console.url}/collection/pause", {"csrf": re.search(r'name="csrf" value="(\w+)"', page)[1]}
        ).text
    )
    with db.connect() as conn:
        assert conn.execute(select(*change_log.c["actor", "action"])).all()[-1] == (
            "ana",
            "POST /collection/pause Collection is paused.",
        )


def test_a_revoked_token_is_refused(console, intel):
    console.tokens["tool"] = intel("tokens", "create", "tool", "--role", "viewer").stdout.strip()
    assert console.call("GET", "/api/v1/signals", "tool").status_code == 200
    intel("tokens", "revoke", "tool")
    assert console.call("GET", "/api/v1/signals", "tool").status_code == 401
