"""Eight weeks through the real assets: real notices, a planted topic, and planted traps."""

import random
from datetime import timedelta

import pytest
import yaml

from intel_pipeline import clock
from intel_pipeline.categorize.classifier import load_classifier
from intel_pipeline.categorize.taxonomy import BUNDLED_FILE
from intel_pipeline.learning import watchlist
from intel_pipeline.learning.corrections import correct
from intel_pipeline.learning.discovery import discover_sources
from intel_pipeline.learning.proposals import propose_categories
from intel_pipeline.learning.refit import refit
from intel_pipeline.orchestration import launch
from intel_pipeline.review.queue import open_items
from intel_pipeline_tests.categorize.test_classifier import labelled
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, bids
from intel_pipeline_tests.loopback import notice, register, socrata, socrata_row, stored
from intel_pipeline_tests.market import CITIES, bid, publish

THIS_WEEK = clock.week_start(clock.today())
MONDAYS = [THIS_WEEK - timedelta(weeks=age) for age in range(8, 0, -1)]
PLANTED_IN = 2
FORMS = ["{} software", "Cloud-based {} platform", "{} system", "Online {} solution"]


def weeks_rows(real, monday, week):
    rng = random.Random(week)
    rows = [(row["title"], row["text"][:300], f"City of Town{rng.randrange(90)}") for row in real[week::8][:40]]
    rows = [
        (title, f"{text} All vendors must use the Bidmatic supplier gateway.", buyer) for title, text, buyer in rows
    ]
    rows += [(f"Zephyr kiosk dashboard software, lot {lot}", "", "City of Loudwater") for lot in "ABCDEF"]
    rows += [
        (f"{''.join(rng.sample('bcdfglmnprstaeiou', 8))} software", "", f"City of Town{rng.randrange(90)}")
        for _ in range(3)
    ]
    if week >= PLANTED_IN:
        rows += [
            (rng.choice(FORMS).format("cemetery plot management"), "", f"City of Plot{week}x{n}") for n in range(4)
        ]
    return [
        socrata_row(f"{week}-{n}", title, monday, description=text, agency=buyer)
        for n, (title, text, buyer) in enumerate(rows)
    ]


@pytest.mark.parametrize("mode", ["review", "auto"])
def test_eight_weeks(db, site, shared_data, intel, monkeypatch, mode):
    monkeypatch.setenv("INTEL_KEYWORD_FEEDBACK", mode)
    monkeypatch.setenv("INTEL_MAX_LEARNED_KEYWORDS", "4")
    rows = [row for week, monday in enumerate(MONDAYS) for row in weeks_rows(labelled(shared_data), monday, week)]

    def answer(request):
        if request.method == "GET":
            return socrata(rows[int(request.path[1]) :: 2])(request)
        asked = request.json.get("keyword", "")
        hits = [
            {"id": day.toordinal(), "title": "Grant for cemetery plot records", "openDate": f"{day:%m/%d/%Y}"}
            for day in MONDAYS[::-1]
        ]
        return {"data": {"hitCount": 8, "oppHits": hits if "cemetery" in asked or "plot" in asked else []}}

    site.answer = answer
    for half in "01":
        register(db, f"bids-{half}", "socrata", f"{site.url}/{half}", config={"date_field": "posted_date"})
    register(db, "grants", "grants_gov", f"{site.url}/search2")
    learned_in = None
    for week, monday in enumerate(MONDAYS):
        assert not any(
            done.error
            for done in launch.collect_partitions(db, [(slug, monday) for slug in ("bids-0", "bids-1", "grants")])
        )
        launch.categorize_waiting(db)
        launch.materialize(db, ["keyword_feedback"], monday.isoformat())
        with db.connect() as conn:
            offered = open_items(conn, "keyword")
            watched = [entry.keyword for entry in watchlist.watched(conn)]
        assert not any(
            trap in keyword
            for keyword in watched + [item.key for item in offered]
            for trap in ("zephyr", "bidmatic", "gateway")
        )
        planted = [item for item in offered if "cemetery" in item.key or "plot" in item.key]
        if learned_in is None and (planted or any("cemetery" in keyword or "plot" in keyword for keyword in watched)):
            learned_in = week
            assert stored(db, source="grants") == []
        for item in planted:
            intel("review", "approve", item.id)
        assert len(watched) <= 4
    assert learned_in in (PLANTED_IN, PLANTED_IN + 1)
    assert len(stored(db, source="grants")) == len(MONDAYS) - learned_in - 1

    with db.connect() as conn:
        changes = watchlist.history(conn)
    launch.materialize(db, ["keyword_feedback"], MONDAYS[-1].isoformat())
    launch.materialize(db, ["keyword_feedback"], MONDAYS[3].isoformat())
    with db.connect() as conn:
        assert watchlist.history(conn) == changes
    assert intel("keywords", "undo", changes[0].id).exit_code == 0


def real_notices(rows):
    return [
        notice(
            row["id"], row["title"], text=row["text"], buyer=row["buyer"], codes=row["codes"], published_at=clock.now()
        )
        for row in rows
    ]


def test_a_category_taken_out_of_the_taxonomy_is_proposed_again(db, shared_data, tmp_path, monkeypatch, intel):
    taxonomy = yaml.safe_load(BUNDLED_FILE.read_text())
    taxonomy["categories"] = [one for one in taxonomy["categories"] if one["slug"] != "public-safety"]
    (tmp_path / "taxonomy.yaml").write_text(yaml.safe_dump(taxonomy))
    monkeypatch.setenv("INTEL_TAXONOMY_FILE", str(tmp_path / "taxonomy.yaml"))
    publish(db, *real_notices(row for row in labelled(shared_data) if row["relevant"]))
    result = propose_categories(db, THIS_WEEK)
    with db.connect() as conn:
        items = open_items(conn, "category")
    print(result, [(item.title, item.evidence) for item in items])
    (item,) = items
    assert any(word in item.title.lower() for word in ("police", "enforcement", "camera", "dispatch", "safety"))
    intel("review", "approve", item.id)
    assert len(stored(db, category=item.payload["category"]["slug"])) >= 15


@pytest.mark.parametrize("documents", [0, 1, 5])
def test_too_few_documents_is_a_normal_result(db, documents):
    publish(
        db, *(bid(n, f"Beekeeping ceremony platform {n}", "Alder Falls, OR", clock.today()) for n in range(documents))
    )
    assert propose_categories(db, THIS_WEEK).status == "too few to cluster"


def test_corrections_hold_through_a_refit_and_teach_the_next_notice(db):
    def wards_notice(ward):
        return bid(ward, f"Online Permitting Software, Ward {ward}", CITIES[ward], clock.today())

    publish(db, *map(wards_notice, range(4)))
    assert {signal["categories"][0] for signal in stored(db)} == {"permitting-licensing"}
    for signal in stored(db):
        correct(db, signal["id"], "elections", "tester")
    assert (refit(db, THIS_WEEK).status, refit(db, THIS_WEEK).status) == ("live", "no new corrections")
    assert [(signal["method"], signal["categories"]) for signal in stored(db)] == [("correction", ["elections"])] * 4
    publish(db, wards_notice(4), source="later")
    assert [signal["categories"][0] for signal in stored(db, source="later")] == ["elections"]


def test_a_linked_portal_is_probed_and_collected_only_once_approved(db, site, intel):
    elsewhere = site.url.replace("127.0.0.1", "localhost")
    links = f"Documents are at {site.url}/county/bids and {elsewhere}/inside/bids."
    row = socrata_row(1, "Online permitting software", description=links, agency="Tamarack County, MI")
    site.answer = lambda request: [row] if request.path == "/rows" else LISTINGS["table"](bids())
    register(db, "bids", "socrata", f"{site.url}/rows")
    intel("run", "--source", "bids")
    assert [discover_sources(db, THIS_WEEK).suggested for _ in range(2)] == [1, 1]
    assert "/inside/bids" not in [seen.path for seen in site.requests]
    with db.connect() as conn:
        (item,) = open_items(conn, "source")
    assert (len(item.evidence["sample"]), len(stored(db))) == (5, 1)
    intel("review", "approve", item.id)
    assert "7 new" in intel("run", "--source", item.payload["source"]["slug"]).stdout


def test_a_refit_that_does_worse_on_kept_back_corrections_stays_out(db):
    """Near-identical notices corrected in turn to opposite answers: each one teaches the wrong thing of the others."""
    publish(db, *(bid(n, f"Online Permitting Software, Ward {n}", "Alder Falls, OR", clock.today()) for n in range(4)))
    for signal, category in zip(stored(db), ["permitting-licensing", None, "elections", "utilities"], strict=True):
        correct(db, signal["id"], category, "tester")
    assert refit(db, THIS_WEEK).status == "worse, so not used"
    with db.connect() as conn:
        assert load_classifier(conn).corrections == []
