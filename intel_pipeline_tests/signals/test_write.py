from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from intel_pipeline import clock
from intel_pipeline.signals.intent import infer_intent
from intel_pipeline.signals.reclean import reclean
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import set_aside, staged_notices
from intel_pipeline_tests.loopback import POSTED, collect, count, notice, register, stored, write

STOCK = "Vendors must be registered in the city's supplier portal before they respond."
THINGS = "salt gravel paint lumber tires fuel uniforms mulch signs".split()


def test_a_notice_is_cleaned_converted_and_tagged(db):
    text = (
        "<nav>Home</nav><p>Replace our outdated permit system in FY27.</p><table><tr><th>Item</th><th>Qty</th>"
        "</tr><tr><td>Seats</td><td>9</td></tr></table>"
    )
    write(
        db,
        "bids",
        notice(1, "Permit <b>software</b>", text=text, amount="$85,000 - $120,000", buyer="City of Salem, OR"),
    )
    (signal,) = stored(db)
    assert (signal["title"], signal["intent"], signal["state"]) == ("Permit software", "replacement", "OR")
    assert signal["text"].startswith("Replace our outdated")
    assert (signal["amount_usd"], signal["amount_max_usd"]) == (Decimal(85_000), Decimal(120_000))
    assert signal["entities"]["fiscal_years"] == ["FY2027"]
    assert signal["tags"] == {
        "sentiment": -0.5,
        "region": "west",
        "setting": "urban",
        "buyer_size": "medium",
        "budget_range": "under_100k",
    }
    assert count(db, notice_versions, notice_versions.c.extra["tables"][0][0]["Qty"].astext == "9") == 1
    assert count(db, staged_notices) == 0


def test_an_amendment_is_a_version_and_a_repeat_is_nothing(db):
    first, extended = (notice(1, "Permit software", deadline=POSTED + timedelta(days=days)) for days in (10, 20))
    assert write(db, "bids", first).new == 1
    assert write(db, "bids", extended).amended == 1
    assert write(db, "bids", first, extended).unchanged == 2
    (signal,) = stored(db)
    assert (signal["deadline"], signal["published_at"]) == (extended.deadline, POSTED)


def test_versions_are_ordered_by_the_sources_stamp(db):
    write(db, "bids", notice(1, "Newer title", updated_at=POSTED + timedelta(days=5)))
    write(db, "bids", notice(1, "Older title", updated_at=POSTED))
    assert [signal["title"] for signal in stored(db)] == ["Newer title"]


def test_a_page_that_changes_back_gets_a_third_version(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    register(db, "bids", "socrata", site.url, config={"date_field": "seen"})
    for age, title in ((3, "Road salt"), (2, "Road grit"), (1, "Road salt")):
        site.always([{"id": "1", "title": title}])
        collect(db, "bids", clock.today() - timedelta(days=age))
    assert count(db, notice_versions) == 3
    assert stored(db)[0]["title"] == "Road salt"


def test_an_undated_import_is_history_and_an_undated_page_is_news(db, site):
    write(db, "file", notice(1, "Imported thing", published_at=None))
    site.always([{"id": "1", "title": "Collected thing"}])
    register(db, "page", "socrata", site.url)
    collect(db, "page")
    dates = {signal["title"]: signal["published_at"] for signal in stored(db)}
    assert dates["Imported thing"] is None
    assert dates["Collected thing"].date() == clock.today()


def test_junk_is_set_aside_unless_something_can_stand_in(db):
    described = notice(3, "PROC-00219387", buyer="City of Salem", text="Software to track building permits online.")
    coded = notice(4, "N0010426CK003", buyer="Navy", codes=["psc:5998"])
    result = write(
        db, "bids", notice(1, "Search results"), notice(2, "PROC-00219387", buyer="City of Salem"), described, coded
    )
    assert (result.junk, count(db, set_aside)) == (2, 2)
    assert sorted(signal["title"] for signal in stored(db)) == [
        "Software to track building permits online. (untitled notice from City of Salem)",
        "Untitled notice N0010426CK003 from Navy (code 5998)",
    ]


def test_boilerplate_is_stripped_and_recleaning_reaches_earlier_notices(db):
    batch = [notice(thing, f"Supply of {thing}", text=f"We need {thing}. {STOCK}") for thing in THINGS]
    write(db, "bids", *batch[:2])
    write(db, "bids", *batch[2:])
    assert sum(STOCK in signal["text"] for signal in stored(db)) == 2
    assert reclean(db, ["bids"]).changed == 2
    assert {signal["text"] for signal in stored(db)} == {f"We need {thing}." for thing in THINGS}
    assert write(db, "bids", *batch).unchanged == len(THINGS)


def test_an_award_is_linked_to_its_solicitation(db):
    shared = {"buyer": "City of Salem, OR", "solicitation_number": "RFP 26-114"}
    award = notice(
        2,
        "Permit software",
        notice_type="Award Notice",
        vendor="Ledgerwick Inc",
        published_at=datetime(2026, 6, 1, tzinfo=UTC),
        **shared,
    )
    write(db, "bids", notice(1, "Permit software", **shared), award)
    assert sorted((signal["signal_type"], signal["stage"]) for signal in stored(db)) == [
        ("award", "awarded"),
        ("rfp", "awarded"),
    ]


def test_a_federal_office_is_no_states_demand(db):
    write(
        db,
        "sam",
        notice(1, "Case system", buyer="Veterans Affairs", url="https://www.va.gov/1", level="federal"),
        state="DC",
    )
    assert stored(db)[0]["state"] is None


def test_personal_details_reach_no_column(db):
    text = "Questions to Marguerite Okonkwo, Purchasing Agent, at mokonkwo@salem.example or (503) 555-0134."
    write(db, "bids", notice(1, "Permit software", text=text, extra={"note": text}))
    with db.connect() as conn:
        row = str(conn.execute(notice_versions.select()).one()).lower()
    assert "purchasing agent" in row
    assert not any(detail in row for detail in ("okonkwo", "marguerite", "555-0134"))


@pytest.mark.parametrize(
    ("title", "intent"),
    [
        ("Adobe Acrobat License Renewal", "renewal"),
        ("Business License Management Software", "new_capability"),
        ("Business License Renewal System", "new_capability"),
        ("Permitting Software License Renewal", "renewal"),
        ("Provide 100 MB Ethernet Circuit", "commodity"),
        ("40 Dell Laptops", "commodity"),
        ("58--CASE,ELECTRONIC COM", "commodity"),
        ("Notice of Intent to Sole Source: Case Software", "sole_source"),
        ("ERP System Replacement", "replacement"),
    ],
)
def test_intent(title, intent):
    assert infer_intent(title, "", None) == intent


def test_rows_left_staged_on_an_earlier_day_are_taken_up(db):
    from intel_pipeline.sources.staging import stage_notices

    write(db, "bids")
    with db.begin() as conn:
        stage_notices(conn, "bids", date(2026, 3, 2), [notice(1, "Road salt")])
    assert write(db, "bids").new == 1
