import json
from datetime import UTC, datetime, timedelta
from urllib.parse import quote_plus

import pytest
from sqlalchemy import select
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.settings import Settings
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import collections, fetches, latest_replies, sources
from intel_pipeline_tests.loopback import collect, count, register, stored
from intel_pipeline_tests.sources.connectors.bid_services import LAYER, arcgis_error, arcgis_layer, civicplus_bids
from intel_pipeline_tests.sources.connectors.services import SERVICES

TITLES = ["Permit software for the city", "Road salt for the winter"]
TOKEN = "invented+secret/=="


@pytest.fixture
def town(db, site):
    return register(db, "town", "civicplus_bids", site.url, buyer="City of North Miami", config={"delay_seconds": 0})


def details_asked(site):
    return [seen.args["bidID"] for seen in site.requests if "bidID" in seen.args]


def test_a_real_list_and_detail_page(db, site, town, shared_data):
    pages = {
        None: (shared_data / "listings/north-miami-bids/page.html").read_text(),
        "110": (shared_data / "platforms/civicplus-bids/north-miami-fl_bid-detail.html").read_text(),
    }
    site.answer = lambda request: pages.get(request.args.get("bidID")) or Response("", 404)
    assert (collect(db, "town").status, len(stored(db))) == ("complete", 4)
    bids = {bid["url"].rpartition("=")[2]: bid for bid in stored(db)}
    assert (str(bids["110"]["published_at"])[:10], bids["110"]["deadline"]) == ("2026-04-23", None)
    assert ("July 31" in bids["110"]["text"], "June 25" in bids["110"]["text"]) == (True, False)  # Struck out.
    assert "22-25-26" in bids["110"]["solicitation_number"]
    assert bids["111"]["text"].endswith("...")

    site.always((shared_data / "listings/neg-auburn-no-open-bids/page.html").read_text())
    result = collect(db, "town")
    assert (result.status, result.records) == ("complete", 0)


def test_only_new_and_changed_bids_cost_a_request(db, site, town):
    closes = f"{clock.today() + timedelta(days=9):%m/%d/%Y} 2:00 PM"
    for titles, status in ((TITLES[:1], "Open"), (TITLES, "Open"), (TITLES, "Open"), (TITLES[:1], "Cancelled")):
        site.answer = lambda request, titles=titles, status=status: civicplus_bids(titles, request, status, closes)
        collect(db, "town")
    assert details_asked(site) == ["0", "1", "0"]
    found = {bid["title"]: (bid["stage"], bid["text"]) for bid in stored(db)}
    assert found == {TITLES[0]: ("cancelled", "All of the scope."), TITLES[1]: ("open", "All of the scope.")}

    site.answer = lambda request: civicplus_bids(TITLES, request, "Awarded", "1/5/2015 2:00 PM")
    collect(db, "town")
    assert len(details_asked(site)) == 3


@pytest.mark.parametrize("pages", [True, False])
def test_arcgis_contracts_by_alias_with_epoch_dates(db, site, pages):
    fields = [("CONTRACT_NO", "String", ""), ("DSCR", "String", "Description"), ("VEND_NM", "String", "Vendor Name")]
    fields += [("AMT", "Double", ""), ("START_DT", "Date", ""), ("END_DT", "Date", "")]
    start, end = (datetime(year, 7, 1, tzinfo=UTC).timestamp() * 1000 for year in (2024, 2029))
    shared = {"VEND_NM": "Ledgerwick", "AMT": 1250.125, "START_DT": start, "END_DT": end}
    rows = [shared | {"CONTRACT_NO": f"C-{n}", "DSCR": f"Payroll software for office {n}"} for n in range(5)]
    site.answer = arcgis_layer(fields, rows, pages)
    register(db, "gis", "arcgis", site.url + LAYER.removesuffix("/0"), buyer="City of Salem", state="OR")
    assert collect(db, "gis").records == len(stored(db)) == 5
    one = stored(db)[0]
    assert (one["signal_type"], one["vendor"], round(float(one["amount_usd"]))) == ("award", "Ledgerwick", 1250)
    assert (str(one["published_at"])[:10], str(one["contract_end"])[:10]) == ("2024-07-01", "2029-07-01")


def test_a_real_old_server_is_asked_for_no_offset(db, site, shared_data):
    layer, query = (
        json.loads((shared_data / f"platforms/arcgis/polk-county-fl_{name}.json").read_text())
        for name in ("layer", "query")
    )
    site.answer = lambda request: (
        layer if "where" not in request.args else query if request.args["where"] == "1=1" else {"features": []}
    )
    register(db, "gis", "arcgis", f"{site.url}{LAYER}/query?f=html", config={"fields": {"title": "PrimaryAddress"}})
    result = collect(db, "gis")
    assert (result.status, result.records) == ("complete", 10)
    assert not any("resultOffset" in seen.args for seen in site.requests)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: arcgis_error(400, "Invalid URL"), "400 Invalid URL"),
        (arcgis_layer([], [], token=TOKEN), "INTEL_SOURCE_TOKEN_CITY_GIS"),
        (arcgis_layer([("ZZ", "String", "")], []), "fields.title=COLUMN, from: ZZ"),
    ],
)
def test_an_arcgis_failure_names_its_cause(db, site, answer, cause):
    site.answer = answer
    register(db, "city-gis", "arcgis", site.url + LAYER)
    with pytest.raises(CollectionFailed, match=cause):
        collect(db, "city-gis")


@pytest.mark.parametrize(
    ("connector", "path", "variable"),
    [
        ("legistar", "/v1/new-town", "INTEL_LEGISTAR_TOKEN_NEW_TOWN"),
        ("legistar", "/v1/new-town", "INTEL_SOURCE_TOKEN_MY_TOWN"),
        ("arcgis", LAYER, "INTEL_SOURCE_TOKEN_MY_TOWN"),
    ],
)
def test_any_tenants_token_is_sent_and_kept_nowhere(db, site, monkeypatch, caplog, connector, path, variable):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    register(db, "my-town", connector, site.url + path, status="needs_credentials")
    monkeypatch.setenv(variable, TOKEN)
    with db.connect() as conn:
        assert get_source(conn, "my-town").status == "active"
    site.answer = lambda request: SERVICES[connector][0](TITLES, request)
    collect(db, "my-town")
    assert count(db, notice_versions) == 2
    assert {seen.args["token"] for seen in site.requests} == {TOKEN}

    site.answer = lambda request: Response(f"Refused: {request.url} {request.args['token']}", 403)
    with pytest.raises(CollectionFailed) as failure:
        collect(db, "my-town")
    with db.connect() as conn:
        kept = [conn.execute(select(table)).all() for table in (fetches, collections, latest_replies, sources)]
    logged = [record.getMessage() for record in caplog.records if record.name != "werkzeug"]  # The stand-in's own.
    assert "invented" not in f"{[list(map(tuple, rows)) for rows in kept]} {failure.value} {logged}"
    assert Settings().scrub(f"{TOKEN} ?token={quote_plus(TOKEN)}") == "[secret] ?token=[secret]"
