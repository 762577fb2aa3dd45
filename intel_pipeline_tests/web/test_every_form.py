"""Every form and filter that the app's routes have, with bad input and a double click. Everything here is invented."""

from urllib.parse import urljoin, urlsplit

import pytest
import requests
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from lxml import html

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.notify import ledger
from intel_pipeline.store.tables.access import change_log
from intel_pipeline_tests.loopback import count, register
from intel_pipeline_tests.web.test_founders import plant_public, signal
from intel_pipeline_tests.web.walking import routes_of

JUNK = "Call <b>555</b> now, 100% ?"
BAD_VALUES = (JUNK, "a\0b")
NOT_PAGES = ("/api/", "/mcp", "/slack/", "/calendar/", "/metrics", "/healthz", "/sign-in/link")
ENDINGS = ("remove", "delete", "revoke", "sign-out")  # Sent last, as they take other forms away.


class Visitor:
    """An admin who follows links, and knows a page for each route that they lead to."""

    def __init__(self, console):
        self.url, self.http = console.url, requests.Session()
        self.http.get(console.link_for("ana", "admin"), timeout=60)
        routes = [(method, one) for method, one in routes_of(console.app) if not one.path.startswith(NOT_PAGES)]
        self.routes = {kind: [one for method, one in routes if method == kind] for kind in ("GET", "POST")}
        self.addresses, self.forms = {}, {}

    def route_of(self, method, address):
        return next((one.path for one in self.routes[method] if one.path_regex.match(urlsplit(address).path)), None)

    def send(self, method, address, **options):
        reply = self.http.request(method, self.url + address, allow_redirects=False, timeout=60, **options)
        assert reply.status_code < 500, (address, options)
        return reply

    def explore(self, address):
        """Notes the page's forms by their routes, and goes on to each kind of page that is new."""
        reply = self.send("GET", address)
        if reply.status_code != 200 or "html" not in reply.headers["content-type"]:
            return
        self.addresses.setdefault(self.route_of("GET", address), address)
        page = html.fromstring(reply.text)
        for form in page.forms:
            if form.method == "POST":
                self.forms.setdefault(self.route_of("POST", form.action), form)
        for link in page.xpath("//a[starts-with(@href, '/')]/@href"):
            if self.route_of("GET", link) not in (None, *self.addresses) and "export" not in link:
                self.explore(link.partition("#")[0])


@pytest.fixture
def visitor(db, console, site, slack):
    plant_public(db)
    for number in range(3):
        signal(db, f"more-{number}", "Online permit software", buyer=f"City of Elm {'ABC'[number]}")
    analyze_day(db, clock.today())
    register(db, "salt", "rss", site.url)
    with db.begin() as conn:
        ledger.enqueue(conn, "slack", "hello", "Hello", {"text": "Hello", "blocks": []})
    found = Visitor(console)
    for start in ("/sources/salt", "/startups/larkspur", "/signals/deal", "/", "/sign-in"):
        found.explore(start)
    return found


def typed_fields(form):
    return [one for one in form.xpath(".//input | .//textarea") if one.get("type", "text") in ("text", "number", "url")]


def as_shown(form):
    pressed = [(one.get("name"), one.get("value")) for one in form.xpath(".//button[@name]")[:1]]
    return dict([*form.form_values(), *pressed])


def faults_of_refusal(reply, action, typed):
    page = html.fromstring(reply.text)
    kept = {one.name: one.value for form in page.forms if form.action == action for one in typed_fields(form)}
    checks = {
        "an error page": "That did not work" in page.findtext(".//title"),
        "no red banner": not page.xpath("//*[@class='notice bad'][@role='alert']"),
        "a green banner": page.xpath("//*[@role='status'][@class='notice']"),
        "no field is marked": not page.xpath("//*[@aria-invalid][@aria-describedby = //*[@class='refusal']/@id]"),
        "what was typed is lost": any(kept.get(name) != text.replace("\0", "\ufffd") for name, text in typed.items()),
    }
    return [(action, *set(typed.values()), fault) for fault, is_so in checks.items() if is_so]


def test_every_form_and_filter_keeps_bad_input_on_its_page_and_takes_a_double_click_once(db, visitor, site):
    faults = [*refused_filters(visitor), *refused_forms(visitor)]
    good = {"url": site.url, "website": site.url, "site": site.url, "slug": "second", "connector": "rss"}
    waiting = sorted((one.path for one in visitor.routes["POST"]), key=lambda path: (path.endswith(ENDINGS), path))
    waiting.sort(key=lambda path: path in ("/sign-out", "/sign-in"))
    marks, changed = as_shown(visitor.forms["/sign-out"]), 0
    for path in waiting:
        if (form := visitor.forms.get(path)) is None:  # Its button shows only in another state.
            action, sent = "/".join("1" if "{" in part else part for part in path.split("/")), marks
        else:
            blank = [one.name for one in typed_fields(form) if not one.value and "required" in one.attrib]
            action, sent = form.action, as_shown(form) | {name: good.get(name, "Permit software") for name in blank}
            sent |= {"connector": "rss"} if "connector" in sent else {}
        before, cookies = count(db, change_log), visitor.http.cookies.get_dict()
        first, second = (visitor.send("POST", action, data=sent, cookies=cookies) for _ in range(2))
        changes = count(db, change_log) - before
        if (
            len({(one.status_code, one.headers.get("location"), one.text) for one in (first, second)}) > 1
            or changes > 1
        ):
            faults.append((action, "the second click had an effect of its own"))
        changed += changes
        if changes and first.is_redirect and path not in ("/sign-out", "/sign-in"):
            visitor.explore(urljoin(action, first.headers["location"]))
    assert not faults, "\n".join(map(str, faults))
    assert changed > len(waiting) / 2, "Too few forms took effect for the walk to show anything."


def refused_forms(visitor):
    for form in visitor.forms.values():
        for value in BAD_VALUES if typed_fields(form) and form.action != "/sign-in" else ():
            typed = {one.name: value for one in typed_fields(form)}
            reply = visitor.send("POST", form.action, data=as_shown(form) | typed)
            if reply.status_code >= 400:
                yield from faults_of_refusal(reply, form.action, typed)


def refused_filters(visitor):
    for route in visitor.routes["GET"]:
        if not (address := visitor.addresses.get(route.path)):
            continue
        names = [one.alias for one in get_flat_params(route.dependant) if isinstance(one.field_info, Query)]
        if names:
            reply = visitor.send("GET", urlsplit(address).path, params=dict.fromkeys([*names, "notice"], JUNK))
            page = html.fromstring(reply.text)
            if "That did not work" in page.findtext(".//title"):
                yield route.path, "an error page"
            if any("555" in one.text_content() for one in page.find_class("notice")):
                yield route.path, "a link sets a banner's text"
