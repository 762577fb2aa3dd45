from intel_pipeline.governments.model import Government
from intel_pipeline.governments.registry import store_registry
from intel_pipeline_tests.loopback import notice, write

SALEM, KEIZER = "/buyers/city-salem-or", "/buyers/city-keizer-or"


def test_a_buyers_page_describes_it_and_an_admin_merges_corrects_and_undoes_there(db, console):
    about = {"parent_id": "county-marion-or", "population": 180000, "website": "https://salem.example.org"}
    bodies = [
        Government("city-salem-or", "City of Salem", "city", "city", "OR", **about),
        Government("county-marion-or", "Marion County", "county", "county", "OR"),
    ]
    with db.begin() as conn:
        store_registry(conn, bodies)
    police = notice(1, "Body cameras", buyer="City of Salem Police Department, OR")
    write(db, "bids", police, notice(2, "Road salt", buyer="City of Keizer, OR"))
    page = console.call("GET", SALEM, "viewer").text
    for shown in ("180,000", "salem.example.org", "Part of Marion County", "<p>Police Department <", "/sources/bids"):
        assert shown in page
    assert "Correct this buyer" not in page

    assert console.call("POST", f"{KEIZER}/merge", "viewer", data={"into": "Salem, OR"}).status_code == 403
    assert console.call("POST", f"{KEIZER}/merge", data={"into": "Salem, OR"}).headers["location"] == SALEM
    assert console.call("GET", KEIZER).headers["location"] == SALEM
    assert len(console.call("GET", "/api/v1/signals?buyer=city-keizer-or").json()["items"]) == 2
    console.call("POST", f"{SALEM}/correct", data={"name": "<b>Salem</b>", "kind": "city", "population": "180000"})
    page = console.call("GET", SALEM).text
    assert "name is &lt;b&gt;Salem&lt;/b&gt;." in page and "Merged City of Keizer" in page

    console.call("POST", f"{SALEM}/decisions/1/undo")
    assert console.call("GET", KEIZER).status_code == 200
    console.call("POST", f"{SALEM}/part", data={"written": police.buyer, "to": "Keizer, OR"})
    assert console.call("GET", SALEM).headers["location"] == KEIZER
