from intel_pipeline.following.queue import search_waiting
from intel_pipeline_tests.following.test_follow import page, serve
from intel_pipeline_tests.loopback import notice, write

SALEM = "/buyers/city-salem-or"


def test_an_admin_follows_a_buyer_from_its_page_and_the_result_shows_there(db, console, site):
    serve(site, {"/": page("City of Salem", Agendas="/AgendaCenter", Bids="https://salem.bonfirehub.com/portal")})
    write(db, "bids", notice(1, "Road salt", buyer="City of Salem, OR"))
    assert f"{SALEM}/follow" in console.call("GET", SALEM).text
    assert console.call("POST", f"{SALEM}/follow", "viewer", data={"site": site.url}).status_code == 403
    assert console.call("POST", f"{SALEM}/follow", data={"site": site.url}).headers["location"] == SALEM
    assert "A search has waited" in console.call("GET", SALEM).text and not site.requests

    assert list(search_waiting(db)) == ["watched"]
    shown = console.call("GET", SALEM, "viewer").text
    assert "/sources/city-salem-or-agendas" in shown and "Bonfire" in shown and "A search has waited" not in shown
