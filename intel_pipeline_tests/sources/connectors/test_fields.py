"""Field by field: recorded replies, and the catalogue's mappings on invented rows with each data set's columns."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest

from intel_pipeline.sources.catalogue import catalogue_sources, install_catalogue
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.registry import add_source, get_source, update_source
from intel_pipeline_tests.loopback import collect, socrata, stored

BUNDLED = {source.slug: source for source in catalogue_sources()}


def read(slug, row):
    return connector_for(BUNDLED[slug]).to_notice(row)


def wall_clock(instant):
    return instant and f"{instant:%Y-%m-%dT%H:%M:%S}"


def test_mesa():
    row = {"contract_no": "2019170", "contract_description": "Guard services", "contract_status": "Closed"}
    notice = read(
        "mesa-bids", row | {"creation_date": "2019-06-01T00:00:00.000", "due_date": "2019-07-15T00:00:00.000"}
    )
    assert (notice.native_id, notice.title, notice.stage) == ("2019170", "Guard services", "closed")
    assert (notice.published_at.year, wall_clock(notice.deadline)) == (2019, "2019-07-15T23:59:59")


def test_montgomery_county():
    row = {"number": "1190", "description": "Permit software", "status": "Active", "buyer": "Maria Okafor"}
    assert read("montgomery-md-bids", row).buyer is None
    assert read("montgomery-md-bids", row | {"department": "Finance"}).buyer == "Finance"
    changes = [{}, {"status": "Closed"}, {"cancelledpostponed": "Cancelled or Indefinitely Postponed"}]
    assert [read("montgomery-md-bids", row | change).stage for change in changes] == [None, "closed", "cancelled"]


def test_ramps_midnight_is_an_afternoon_in_los_angeles():
    notice = read("la-ramp", {"rampid": "1", "title": "Pumps", "closedate": "2026-07-15T00:00:00.000"})
    assert notice.deadline.isoformat() == "2026-07-15T00:00:00+00:00"


def test_each_of_austins_vendors_keeps_its_line_under_the_shared_ceiling(db, site):
    row = {"doc_id": "NA1", "doc_dscr": "Software support", "ma_prch_lmt_am": "500000", "efbgn_dt": "2022-01-05"}
    site.answer = socrata([row | {"lgl_nm": name} for name in ("Quillon Systems Inc", "Ledgerwick LLC")])
    entry = BUNDLED["austin-contracts"]
    with db.begin() as conn:
        add_source(conn, replace(entry, url=site.url))
    collect(db, entry.slug)
    assert {(one["vendor"], one["amount_usd"], one["is_ceiling"]) for one in stored(db)} == {
        ("Quillon Systems Inc", 500000, True),
        ("Ledgerwick LLC", 500000, True),
    }


def test_estonia():
    row = {"id": "1", "title": "300001 - Tarkvara", "url": None, "published": None, "author": "Näidise Vallavalitsus"}
    notice = read("estonia", row | {"text": "Teenused; Lihthange; Tarkvara; Tähtaeg: 03.11.2026 11:00"})
    assert (notice.buyer, notice.contacts) == ("Näidise Vallavalitsus", [])
    assert notice.deadline.isoformat() == "2026-11-03T11:00:00+02:00"


def test_corrections_reach_a_seeded_home_once_and_spare_what_was_changed(db, monkeypatch):
    monkeypatch.setenv("INTEL_CATALOGUE", "bundled")
    monkeypatch.setenv("INTEL_COLLECTION_ENABLED", "false")
    own = {"page_size": 7, "fields": {"published_at": "closingdate"}}
    with db.begin() as conn:
        add_source(conn, replace(BUNDLED["mesa-bids"], config={}))
        add_source(conn, replace(BUNDLED["montgomery-md-bids"], config=own))
        add_source(conn, replace(BUNDLED["estonia"], url="https://example.org/other", config={"articles": False}))
        install_catalogue(conn)
        assert get_source(conn, "mesa-bids") == BUNDLED["mesa-bids"]
        assert get_source(conn, "estonia").config == {"articles": False}
        fields = BUNDLED["montgomery-md-bids"].config["fields"] | own["fields"]
        assert get_source(conn, "montgomery-md-bids").config == own | {"fields": fields}
        update_source(conn, "mesa-bids", config={})
        install_catalogue(conn)
        assert get_source(conn, "mesa-bids").config == {}


@pytest.fixture
def recorded(shared_data):
    def pairs(slug, pattern, key):
        rows = [row for path in sorted(shared_data.glob(pattern)) for row in json.loads(path.read_text())[key]]
        assert rows
        return [(row, read(slug, row)) for row in rows]

    return pairs


def test_the_city_record(recorded):
    for row, notice in recorded("nyc-city-record", "sources/nyc_city_record/*.json", "notices"):
        named = (row["request_id"], row["short_title"].strip(), row["agency_name"], row.get("pin"))
        assert (notice.native_id, notice.title, notice.buyer, notice.solicitation_number) == named
        assert wall_clock(notice.published_at) == row["start_date"][:19]
        assert wall_clock(notice.deadline) == row["due_date"][:19].replace("T00:00:00", "T23:59:59")


def test_find_a_tender(recorded):
    found = {row["id"]: notice for row, notice in recorded("uk-fts", "sources/uk_fts/*.json", "releases")}
    assert Decimal(found["015602-2026"].amount) == 1524500 + 167500 + 22000
    assert Decimal(found["015539-2026"].amount) == 37308500
    stages = [notice.stage for notice in found.values()]
    assert [stages.count(stage) for stage in ("awarded", "rfi", None, "cancelled")] == [63, 18, 18, 1]


def test_ted(recorded):
    for row, notice in recorded("ted", "sources/ted/*.json", "notices"):
        assert Decimal(notice.amount or 0) == Decimal(str(row.get("total-value", 0)))
        assert notice.buyer in next(iter(row["buyer-name"].values()))
        assert (wall_clock(notice.deadline) or "")[:10] == row.get("deadline-receipt-tender-date-lot", [""])[0][:10]


def test_usaspending(recorded):
    for row, notice in recorded("usaspending", "platforms/usaspending/search_*.json", "results"):
        assert (notice.vendor, float(notice.amount)) == (row["Recipient Name"], row["Award Amount"])
        assert wall_clock(notice.contract_end)[:10] == row["End Date"]
        assert notice.buyer == row["Awarding Sub Agency"]


def test_sams_api(recorded):
    for row, notice in recorded("sam-api", "sources/sam_api/*.json", "opportunitiesData"):
        assert (notice.native_id, notice.notice_type, notice.url) == (row["noticeId"], row["type"], row["uiLink"])
        assert (wall_clock(notice.deadline) or "")[:10] == (row["responseDeadLine"] or "")[:10]
        assert notice.amount == ((row.get("award") or {}).get("amount") or None)
