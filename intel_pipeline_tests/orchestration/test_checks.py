"""Each asset's checks fail on the fault that they name. The reports' checks are in reports/test_checks.py."""

from contextlib import suppress
from datetime import timedelta
from itertools import product

import dagster as dg
import yaml
from sqlalchemy import insert, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import BUNDLED_FILE
from intel_pipeline.learning import watchlist
from intel_pipeline.learning.corrections import correct
from intel_pipeline.learning.refit import refit
from intel_pipeline.orchestration import launch
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.store.tables.labels import refits
from intel_pipeline.store.tables.learning import source_probes
from intel_pipeline.store.tables.sources import collections
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.loopback import collect, notice, register, socrata, socrata_row, stored, write
from intel_pipeline_tests.market import CITIES, bid, publish

TODAY = clock.today()
MONDAY = clock.week_start(TODAY)


def failed_checks(db):
    """Those of the newest run."""
    instance = open_instance(db)
    (run,) = instance.get_runs(limit=1)
    events = instance.all_logs(run.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    results = [event.dagster_event.event_specific_data for event in events]
    assert results
    return {result.check_name for result in results if not result.passed}


def materialize(db, day, *assets):
    launch.materialize(db, assets, day.isoformat())
    return failed_checks(db)


def test_the_checks_of_a_crawl(db, site, monkeypatch):
    def crawl(slug, answer=None):
        if answer:
            site.answer = answer
            register(db, slug, "socrata", f"{site.url}/{slug}", config={"page_size": 2})
        list(launch.collect_partitions(db, [(slug, TODAY)], fetch=bool(answer)))
        return failed_checks(db)

    rows = socrata([socrata_row(number) for number in range(5)])
    assert crawl("whole", rows) == set()
    assert crawl("malformed", socrata([socrata_row(1), {"id": "2"}])) == {"rows_readable"}
    assert crawl("junk", socrata([socrata_row(1, "Click here")])) == {"records_usable"}
    with monkeypatch.context() as limited:
        limited.setenv("INTEL_MAX_PAGES", "1")
        assert crawl("cut-short", rows) == {"crawl_complete"}
    assert crawl("throttled", lambda _: Response("", 429, {"Retry-After": "7200"})) == {"crawl_complete"}
    assert crawl("throttled") == {"crawl_complete"}, "a run that fetches nothing hides no gap"


def test_the_checks_of_the_audit(db, site):
    answers = {"down": [Response("", 500)], "redesigned": ["<html>"]}
    answers["emptied"] = [Response("[]" + " " * n, content_type="application/json") for n in range(5)]
    for slug, replies in answers.items():
        register(db, slug, "socrata", f"{site.url}/{slug}")
        for reply in replies:
            site.always(reply)
            with suppress(CollectionFailed):
                collect(db, slug)
    for age in range(15):
        day, buyer = TODAY - timedelta(days=age), "City of Salem, OR" if age else None
        write(db, "emptied", *(notice(f"{age}-{n}", f"Road salt {age}-{n}", buyer=buyer) for n in range(25)), day=day)
        if age:
            with db.begin() as conn:
                conn.execute(insert(collections).values(source="emptied", day=day, status="complete", records=25))
    expected = {"fetch_success", "structure", "record_count", "usable_pages", "field_coverage"}
    assert materialize(db, TODAY, "source_health") == expected


def test_the_checks_of_a_taxonomy_that_lacks_what_buyers_want(db, tmp_path, monkeypatch):
    taxonomy = yaml.safe_load(BUNDLED_FILE.read_text())
    taxonomy["categories"] = [one for one in taxonomy["categories"] if one["slug"] in ("elections", "utilities")]
    (tmp_path / "taxonomy.yaml").write_text(yaml.safe_dump(taxonomy))
    monkeypatch.setenv("INTEL_TAXONOMY_FILE", str(tmp_path / "taxonomy.yaml"))
    wants = ["Library Catalog", "Police Body Camera", "Payroll", "Parking Citation", "Student Learning", "Jail Inmate"]
    forms = ["Software", "Cloud Software"]
    titles = [f"{want} {form}" for want in wants for form in forms]
    write(db, "bids", *(bid(n, title, f"Alder {'I' * n}, OR", TODAY) for n, title in enumerate(titles, 1)))
    assert materialize(db, TODAY, "categorized_signals") == {"most_are_categorised"}


def test_more_new_topics_than_a_week_may_propose_fail_their_check(db, monkeypatch):
    monkeypatch.setattr("intel_pipeline.orchestration.learning.PROPOSALS_PER_WEEK", 1)
    subjects = ["Beehive inspection and honey testing software", "Actuarial valuation of pension liabilities"]
    subjects += ["Inmate video visitation for the county jail", "GPS routing for snow plough trucks"]
    for subject, city in product(subjects, CITIES * 3):
        add_signal(db, subject, buyer=city, published_at=clock.now(), confidence=0.4, embedded=True)
    assert materialize(db, MONDAY, "category_proposals") == {"taxonomy_keeps_up"}


def test_a_concept_that_joins_unrelated_signals_fails_its_check(db):
    titles = ["Beekeeping lessons", "Jail inmate telephones", "Snow plough tracking", "Opera tickets", "Tax audits"]
    for title, city in zip(titles, CITIES, strict=True):
        add_signal(db, title, buyer=city, published_at=clock.now(), keywords=["drone detection"], embedded=True)
    assert materialize(db, TODAY, "keyword_clusters") == {"concepts_are_coherent"}


def test_the_checks_of_the_weekly_assets(db, site, intel, monkeypatch):
    publish(db, *(bid(n, f"Online Permitting Software, Ward {n}", CITIES[0], TODAY) for n in range(4)))
    for signal, category in zip(stored(db), ["permitting-licensing", None, "elections", "utilities"], strict=True):
        correct(db, signal["id"], category, "tester")
    refit(db, MONDAY)
    assert materialize(db, MONDAY, "classifier_refit", "category_snapshots") == {"supply_is_known"}

    monkeypatch.setenv("INTEL_MAX_LEARNED_KEYWORDS", "1")
    intel("vendors", "add", "Bidwright", "--website", site.url)
    with db.begin() as conn:
        conn.execute(update(refits).values(live=True))  # The gate had kept it out.
        conn.execute(insert(source_probes).values(url=f"{site.url}/bids", week=MONDAY, problem="It gave no record."))
        for keyword in ("drone detection", "snow plough tracking"):
            watchlist.add(conn, keyword, watchlist.Cause("tester", "auto"))
    assert materialize(db, MONDAY, "classifier_refit", "vendor_changes", "source_suggestions", "keyword_feedback") == {
        "no_worse",
        "sites_are_read",
        "leads_are_useful",
        "watchlist_is_bounded",
    }


def test_companies_that_mostly_need_a_person_fail_their_check(db, monkeypatch):
    monkeypatch.setattr("intel_pipeline.vendors.entrants.CLEARLY_IN", 1.1)
    write(db, "directory", notice(1, "Permitloom: Permits for city governments", vendor="Permitloom"), side="supply")
    assert materialize(db, MONDAY, "vendor_entrants") == {"few_need_a_person"}


def test_a_week_reads_no_company_that_was_listed_after_it(db):
    pitch = "Permitloom: Plan review software for city building departments"
    write(db, "directory", notice(1, pitch, vendor="Permitloom", published_at=clock.now()), side="supply")
    weeks = [(MONDAY - timedelta(weeks=age)).isoformat() for age in (2, 0)]
    assert [launch.materialize(db, ["vendor_entrants"], week)["vendor_entrants"]["joined"] for week in weeks] == [0, 1]
