"""The fields of the national portals' notices, and the way to them for a home of an earlier release."""

import pytest
from sqlalchemy import select
from werkzeug import Response

from intel_pipeline.records import Source
from intel_pipeline.sources.catalogue import catalogue_sources
from intel_pipeline.sources.catalogue.corrections import correct_sources
from intel_pipeline.sources.registry import add_source, get_source
from intel_pipeline.store.views import current_signals
from intel_pipeline_tests.loopback import collect, register, stored
from intel_pipeline_tests.sources.connectors.national_services import NATIONAL_SERVICES, TODAY, ejn

APRIL = f"{TODAY.year + 1}-04-03"
EXPECTED = {
    "ejn": {"amount_original": "1000.50 BAM", "due_on": APRIL, "codes": "['cpv:48000000']", "text": "Opis"},
    "gebiz": {"amount_original": "9000 SGD", "published_on": "2025-04-03", "stage": "awarded"},
    "myprocurement": {"amount_original": "RM 28,000.00 MYR", "due_on": APRIL, "solicitation_number": "QT1000"},
    "kkj": {"published_on": str(TODAY), "due_on": APRIL},
    "cppp": {"published_on": str(TODAY), "due_on": APRIL, "solicitation_number": "2026_EX_1_1"},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_fields(db, site, name):
    service, path, _ = NATIONAL_SERVICES[name]
    site.answer = lambda request: service(["Payroll software A/B"], request)
    register(db, name, name, site.url + path, config={"first_lookback_days": 0})
    collect(db, name)
    with db.connect() as conn:
        found = conn.execute(select(current_signals())).mappings().one()
    assert found["title"] == "Payroll software A/B"
    assert {field: str(found[field]) for field in EXPECTED[name]} == EXPECTED[name]


def test_a_bosnian_notice_outlives_a_failed_join(db, site):
    site.answer = lambda request: Response("", 400) if "Cpv" in request.path else ejn(["Payroll software"], request)
    register(db, "ejn", "ejn", f"{site.url}/ProcurementNotices", config={"first_lookback_days": 0})
    collect(db, "ejn")
    assert [(one["title"], one["text"]) for one in stored(db)] == [("Payroll software", "Opis")]


def test_an_earlier_homes_entries_get_their_connectors(db):
    with db.begin() as conn:
        add_source(conn, Source("bosnia", "file", status="unsupported", status_reason="No feed"))
        add_source(conn, Source("malaysia", "listing", "https://example.org/mine"))
        add_source(conn, Source("council-houston", "file", status="unsupported", status_reason="No connector"))
        add_source(conn, Source("council-tucson", "file", status="blocked", status_reason="Save as PDF"))
        correct_sources(conn, catalogue_sources())
        houston, tucson = get_source(conn, "council-houston"), get_source(conn, "council-tucson")
        bosnia, malaysia = get_source(conn, "bosnia"), get_source(conn, "malaysia")
    assert (bosnia.connector, bosnia.status, bosnia.status_reason) == ("ejn", "active", None)
    assert (houston.connector, houston.status, houston.status_reason) == ("novusagenda", "active", None)
    assert tucson.status == "blocked" and "accessible agenda" in tucson.status_reason
    assert (malaysia.connector, malaysia.url) == ("listing", "https://example.org/mine")
