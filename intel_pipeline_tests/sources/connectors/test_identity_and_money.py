"""Ids that repeat or change, amounts that are split or revised, and withdrawals. Records written here are invented."""

import json
from datetime import timedelta
from itertools import permutations

import pytest
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.importing import stage_file
from intel_pipeline.sources.staging import stage_rows
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline_tests.loopback import collect, count, register, socrata, stored, write

CHICAGO = {
    "id": "purchase_order_contract_number",
    "title": "purchase_order_description",
    "published_at": "approval_date",
    "contract_end": "end_date",
}


@pytest.fixture
def cases(shared_data):
    return shared_data.parent / "cases/reported"


@pytest.fixture
def revisions(cases):
    return json.loads((cases / "contract-revisions.json").read_text())


def imported(db, path):
    stage_file(db, path, "files")
    return normalize_staged(db, "files", clock.today())


def arrive(db, source, *rows):
    with db.begin() as conn:
        stage_rows(conn, connector_for(source), rows, clock.today())
    return normalize_staged(db, source.slug, clock.today())


def read(connector, row):
    return connector_for(Source("any", connector)).to_notice(row)


def contracts(db):
    return [(one["amount_usd"], str(one["contract_end"])[:10]) for one in stored(db)]


@pytest.mark.parametrize("page_size", [1, 1000])
def test_revisions_add_up_once(db, site, revisions, page_size):
    site.answer = socrata(revisions)
    register(
        db, "c", "socrata", site.url, buyer="City of Alder Falls", config={"fields": CHICAGO, "page_size": page_size}
    )
    assert collect(db, "c").status == "complete"
    versions = count(db, notice_versions)
    arrive(db, Source("c", "socrata", site.url, config={"fields": CHICAGO}), *revisions)
    assert (contracts(db), count(db, notice_versions)) == ([(2415000, "2027-08-31")], versions)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_revisions_arrive_apart_in_any_order(db, site, revisions, order):
    cut = {
        "revision_number": "2",
        "award_amount": "-400000",
        "approval_date": "2026-09-01T00:00:00.000",
        "end_date": "",
    }
    rows = [*revisions, revisions[1] | cut]
    source = register(db, "c", "socrata", site.url, buyer="City of Alder Falls", config={"fields": CHICAGO})
    for step, index in enumerate(order):
        arrive(db, source, rows[index])
        assert (contracts(db)[0][0] is None) == (0 not in order[: step + 1])
    assert contracts(db) == [(2015000, "2027-08-31")]


def test_a_revision_brings_the_contract_from_before_the_window(db, site, revisions):
    revisions[1]["approval_date"] = f"{clock.today() - timedelta(days=1)}T00:00:00.000"
    site.answer = socrata(revisions, "approval_date")
    register(db, "c", "socrata", site.url, config={"fields": CHICAGO, "date_field": "approval_date"})
    collect(db, "c")
    assert contracts(db) == [(2415000, "2027-08-31")]


def test_rows_with_no_id_survive_a_reload_of_the_set(db, site):
    source = register(db, "bids", "socrata", site.url)
    for load in "ab":
        arrive(db, source, {":id": f"row-{load}", "title": "Permit software", "posted_date": "2026-05-01T00:00:00.000"})
    assert len(stored(db)) == 1


def test_three_articles_with_one_guid_even_after_the_last_release_stored_one(db, site, cases):
    feed = (cases / "feed-one-guid.xml").read_bytes()
    source = register(db, "news", "rss", site.url, config={"articles": False})
    last = {"id": "news", "title": "State opens bids for a licensing portal", "url": "https://example.org/c"}
    last |= {"text": "Bids are due in February.", "published": "Thu, 24 Dec 2026 09:00:00 GMT", "author": None}
    write(db, "news", connector_for(source).to_notice(last).model_copy(update={"id_traits": []}))
    (before,) = stored(db)
    for body in (feed, feed + b"\n"):
        site.always(Response(body))
        collect(db, "news")
        assert len({one["url"] for one in stored(db)}) == count(db, notice_versions) == 3
    assert {one["id"]: one["title"] for one in stored(db)}[before["id"]] == before["title"]


def test_a_new_guid_is_the_same_article(db, cases):
    imported(db, cases / "feed-new-guid-a.xml")
    assert (imported(db, cases / "feed-new-guid-b.xml").unchanged, len(stored(db))) == (1, 1)


@pytest.mark.parametrize(
    ("change", "signals"),
    [
        ({"title": "Village drops its agenda software"}, 1),
        ({"url": "https://example.org/moved"}, 1),
        ({"id": "2", "url": "http://www.example.org/a?utm_source=feed"}, 1),
        ({"id": "2", "published": "2026-05-08T09:00:00Z"}, 2),
        ({"id": "2", "url": "https://example.org/b"}, 2),
        ({"title": "County buys radios", "url": "https://example.org/b", "text": "For its deputies."}, 2),
    ],
)
def test_an_entry_changes_between_fetches(db, site, change, signals):
    entry = {"id": "1", "title": "Village adopts agenda software", "url": "https://example.org/a", "author": None}
    entry |= {"text": "The board approved it.", "published": "2026-05-01T09:00:00Z"}
    source = register(db, "news", "rss", site.url)
    arrive(db, source, entry)
    arrive(db, source, entry | change)
    assert len(stored(db)) == signals


def test_cancelled_and_unsuccessful_tenders(db, cases):
    imported(db, cases / "ocds-status.json")
    assert [(one["signal_type"], one["stage"]) for one in stored(db)] == [("rfp", "cancelled")] * 2


def release(ocid, number, tag, **parts):
    return {"ocid": ocid, "id": str(number), "date": f"2026-05-0{number}T10:00:00Z", "tag": [tag], **parts}


def value(amount, **facts):
    return {"value": {"amount": amount, "currency": "GBP"}, **facts}


@pytest.mark.parametrize("together", [True, False])
def test_a_bare_update_cancels_its_own_tender_though_release_ids_repeat(db, site, together):
    source, buyer = register(db, "uk", "ocds", site.url), {"name": "Elmbury Borough Council"}
    calls = [release(f"ocds-a-{n}", 1, "tender", buyer=buyer, tender={"title": "Planning software"}) for n in (1, 2)]
    update = release("ocds-a-2", 2, "tenderUpdate", tender={"status": "withdrawn"})
    for rows in [[update, *calls]] if together else [calls, [update], calls]:
        arrive(db, source, *rows)
    assert {one["solicitation_number"]: (one["title"], one["stage"] == "cancelled") for one in stored(db)} == {
        "ocds-a-1": ("Planning software", False),
        "ocds-a-2": ("Planning software", True),
    }


@pytest.mark.parametrize(
    ("parts", "amount"),
    [
        ({"tender": {"lots": [value(100), value(50), value(7, status="cancelled")]}}, "150"),
        ({"tender": value(999), "awards": [value(100), value(100), value(7, status="unsuccessful")]}, "200"),
        ({"awards": [value(100, id="1"), value(50, id="2")], "contracts": [value(90, awardID="1")]}, "140"),
        ({"tender": {"techniques": {"hasFrameworkAgreement": True}}, "awards": [value(80, id=n) for n in "12"]}, "80"),
    ],
)
def test_ocds_amounts(parts, amount):
    assert read("ocds", release("ocds-a-1", 1, "award", **parts)).amount == amount


def test_an_ocds_record_package(db, tmp_path):
    compiled = release("ocds-a-1", 1, "compiled", tender={"title": "Planning software"}, awards=[value(100)])
    path = tmp_path / "records.json"
    path.write_text(json.dumps({"records": [{"ocid": "ocds-a-1", "compiledRelease": compiled}]}))
    imported(db, path)
    assert [(one["title"], one["stage"]) for one in stored(db)] == [("Planning software", "awarded")]


def test_ted_adds_lots_and_withdraws_a_procedure_with_no_winner(db, site):
    call = {"publication-number": "1-2026", "notice-title": {"eng": "Case management software"}}
    call |= {"procedure-identifier": "p-4711", "form-type": "competition", "publication-date": "2026-05-01+02:00"}
    lots = {"estimated-value-lot": ["100.50", "100.50"], "estimated-value-cur-lot": ["EUR", "EUR"]}
    due = {
        "deadline-receipt-tender-date-lot": ["2026-06-12+02:00"],
        "deadline-receipt-tender-time-lot": ["10:00:00+02:00"],
    }
    notice = read("ted", call | lots | due)
    assert (notice.amount, notice.deadline.isoformat()) == ("201.00", "2026-06-12T10:00:00+02:00")
    result = {"publication-number": "2-2026", "form-type": "result", "publication-date": "2026-05-09+02:00"}
    source = register(db, "ted", "ted", site.url)
    arrive(db, source, call)
    arrive(db, source, call | result | {"winner-selection-status": ["clos-nw"]})
    assert [(one["signal_type"], one["stage"]) for one in stored(db)] == [("rfp", "cancelled")]


@pytest.mark.parametrize(("kind", "stage"), [("Solicitation", "closed"), ("Award Notice", None)])
def test_sam_archives_a_notice(kind, stage):
    assert read("sam_api", {"noticeId": "1", "title": "Pumps", "type": kind, "active": "No"}).stage == stage


@pytest.mark.parametrize("status", ["Cancelled", "WITHDRAWN", "Unsuccessful", "Superseded"])
def test_a_status_column_withdraws(status):
    assert read("socrata", {"id": "1", "title": "Pumps", "bid_status": status}).stage == "cancelled"
