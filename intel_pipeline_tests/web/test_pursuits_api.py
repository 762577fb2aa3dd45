from intel_pipeline.market.pursuit_decisions import join_pursuits
from intel_pipeline_tests.pursuits.test_stored import bought, groups


def test_the_api_lists_pursuits_and_finds_one_by_a_former_id(db, console):
    bought(db, "Permitwick", "Ledgerwick Inc", 2021)
    bought(db, "Swiftgrid", "Quillon LLC", 2022)
    one, other = groups(db)
    page = console.call("GET", "/api/v1/pursuits?incumbent=quillon", "viewer").json()
    assert [item["id"] for item in page["items"]] == [other]
    join_pursuits(db, one, other, "tester")
    assert console.call("GET", f"/api/v1/pursuits/{other}").json()["id"] == one
    assert console.call("GET", "/api/v1/pursuits/none").status_code == 404
