import gzip
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from werkzeug import Response

from intel_pipeline.sources import client as client_module
from intel_pipeline.sources.client import Barred, FetchError, PoliteClient, Stopped, Throttled
from intel_pipeline.sources.fetching.addresses import is_public
from intel_pipeline.sources.messages import Request
from intel_pipeline.sources.registry import set_status
from intel_pipeline_tests.loopback import register


@pytest.fixture
def fetch(db, site):
    source = register(db, "bids", "rss", site.url)

    def get(path="/page", **options):
        with PoliteClient(db, source) as client:
            return client.fetch(Request(site.url + path, **options)).content().decode()

    site.always("hello")
    return get


def test_robots_txt_is_obeyed_even_after_a_redirect(fetch, site):
    site.robots = Response("\ufeffUser-agent: *\nDisallow: /private*\nAllow: /private/open")
    site.answer = lambda request: Response("", 302, {"Location": "/private/x"}) if request.path == "/go" else "hello"
    assert fetch("/private/open") == "hello"
    for path in ("/private/x", "/go"):
        with pytest.raises(Barred):
            fetch(path)
    assert [seen.path for seen in site.requests] == ["/private/open", "/go"]
    assert site.robots_requests == 1
    assert "intel-pipeline" in site.requests[0].headers["User-Agent"]


def test_a_failing_robots_txt_allows_nothing(fetch, site):
    site.robots = Response("", 503)
    with pytest.raises(FetchError):
        fetch()
    assert site.requests == []


def test_the_pace_holds_between_separate_clients(fetch, site, monkeypatch):
    monkeypatch.setenv("INTEL_HOST_DELAY_SECONDS", "0.5")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fetch, ["/a", "/b", "/c"]))
    assert site.requests[-1].at - site.requests[0].at >= 0.7


def test_waits_double_unless_the_server_names_one(fetch, site, monkeypatch):
    monkeypatch.setenv("INTEL_RETRY_SECONDS", "2")
    waits, hold = [], client_module.pace.hold
    monkeypatch.setattr(
        client_module.pace, "hold", lambda db, host, seconds: waits.append(seconds) or hold(db, host, 0)
    )
    site.always(Response("", 503))
    with pytest.raises(FetchError, match="503"):
        fetch()
    answers = iter([Response("", 429, {"Retry-After": "7"}), "hello"])
    site.answer = lambda request: next(answers)
    assert (fetch(), waits) == ("hello", [2, 4, 8, 16, 7])


def test_a_long_retry_after_ends_the_run_instead_of_holding_it(fetch, site):
    site.always(Response("", 429, {"Retry-After": "3600"}))
    with pytest.raises(Throttled):
        fetch()
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Response("x" * 3_000_000), "INTEL_MAX_BODY_MB"),
        (Response(gzip.compress(b"x" * 9_000_000), headers={"Content-Encoding": "gzip"}), "INTEL_MAX_DECOMPRESSED_MB"),
        (Response("", 302, {"Location": "/page"}), "redirects"),
    ],
)
def test_caps(fetch, site, monkeypatch, answer, cause):
    monkeypatch.setenv("INTEL_MAX_BODY_MB", "1")
    monkeypatch.setenv("INTEL_MAX_DECOMPRESSED_MB", "2")
    site.always(answer)
    with pytest.raises(FetchError, match=cause):
        fetch()


def test_a_redirect_may_not_lead_to_another_private_host(fetch, site):
    site.always(Response("", 302, {"Location": site.url.replace("127.0.0.1", "localhost") + "/inside"}))
    with pytest.raises(Barred):
        fetch()
    assert len(site.requests) == 1


def test_which_addresses_are_private():
    assert not any(map(is_public, ["10.0.0.1", "127.0.0.1", "169.254.0.9", "::1", "::ffff:192.168.0.1", "100.64.0.1"]))
    assert is_public("93.184.216.34")


def test_a_hung_server_times_out(fetch, site, monkeypatch):
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "0.3")
    site.answer = lambda request: site.closing.wait()
    with pytest.raises(FetchError):
        fetch()


@pytest.mark.parametrize("render", [False, True])
@pytest.mark.parametrize("switch", [("INTEL_COLLECTION_ENABLED", "false"), ("INTEL_ENV", "production"), None])
def test_a_switch_or_a_pause_stops_every_request(db, fetch, site, monkeypatch, switch, render):
    if switch:
        monkeypatch.setenv(*switch)
    else:
        with db.begin() as conn:
            set_status(conn, "bids", "paused")
    with pytest.raises(Stopped):
        fetch(render=render)
    assert (site.requests, site.robots_requests) == ([], 0)


def test_the_browser_keeps_cookies_and_passes_the_same_gate(db, site):
    site.robots = Response("User-agent: *\nDisallow: /barred")
    script = (
        "<body><script>fetch('/barred'); fetch('/data').then(r => r.text()).then(t => document.body.append(t))</script>"
    )

    def answer(request):
        if request.path == "/data":
            return f"session {request.cookies.get('id')}"
        return Response(
            script, headers={"Set-Cookie": "id=7"} if request.path == "/one" else {}, content_type="text/html"
        )

    site.answer = answer
    with PoliteClient(db, register(db, "bids", "listing", site.url)) as client:
        pages = [client.fetch(Request(site.url + path, render=True)).content().decode() for path in ("/one", "/two")]
    assert all("session 7" in page for page in pages)
    assert "/barred" not in [seen.path for seen in site.requests]


def test_back_off_doubles_up_to_a_day():
    from intel_pipeline.sources.backoff import LONGEST_REST, rest_after

    rests = [rest_after(failures) for failures in range(1, 30)]
    assert all(later in (2 * earlier, LONGEST_REST) for earlier, later in pairwise(rests))
    assert rests[-1] == LONGEST_REST
