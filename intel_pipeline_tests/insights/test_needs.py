import json
from datetime import date, timedelta

import pytest

from intel_pipeline import clock
from intel_pipeline.categorize.model import Category
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.categorize.taxonomy import add_category, load_taxonomy
from intel_pipeline.decisions import decide
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.insights.queries import analysis_notes
from intel_pipeline.learning.concepts import build_concepts, concepts_on
from intel_pipeline.learning.corrections import correct
from intel_pipeline.learning.need_proposals import propose_needs
from intel_pipeline.records import Source
from intel_pipeline.review.queue import open_items
from intel_pipeline.sources.registry import FILE_CONNECTOR, add_source
from intel_pipeline.store.tables.learning import concepts
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.loopback import stored
from intel_pipeline_tests.market import CITIES, bid, publish

DAY = date(2026, 4, 22)
NEXT_DAY = DAY + timedelta(days=1)
BACKFLOW = [
    "Backflow Prevention Software",
    "Backflow Prevention Tracking Software",
    "Online Backflow Prevention Software",
]


def found(db, kind, day=DAY):
    return [one for one in analyze_day(db, day).insights if one.type == kind]


def publish_titles(db, titles):
    publish(db, *(bid(n, title, CITIES[n], DAY) for n, title in enumerate(titles)))


def test_needs_are_stored_and_exported_and_group_under_the_released_id(db, intel):
    publish_titles(db, ["Online Permitting Software", "EnerGov Implementation"])
    exported = [json.loads(line) for line in intel("export", "signals", "--format", "jsonl").stdout.splitlines()]
    assert [signal["needs"] for signal in exported] == [["permitting"]] * 2
    assert [(one.id, one.details["buyers"]) for one in found(db, "cluster")] == [("cluster-2bdebd1c6d", 2)]


@pytest.mark.parametrize("titles", [["Permitting Software", "Online Permitting Software", "Permit Software"], BACKFLOW])
def test_a_correction_moves_a_signal_out_of_its_need_and_insight(db, titles):
    publish_titles(db, titles)
    (before,) = found(db, "cluster")
    moved = before.signal_ids[0]
    correct(db, moved, "elections", "tester")
    (after,) = found(db, "cluster", NEXT_DAY)
    assert (after.id, set(after.signal_ids)) == (before.id, set(before.signal_ids) - {moved})
    assert [signal["needs"] for signal in stored(db) if signal["id"] == moved] == [[]]


def test_a_cluster_becomes_a_need_once_approved_and_keeps_its_insight(db):
    publish_titles(db, [*BACKFLOW, "Permitting Software"])
    build_concepts(db, DAY)
    (before,) = found(db, "cluster")
    assert [propose_needs(db, clock.week_start(DAY)) for _ in range(2)] == [1, 1]
    with db.connect() as conn:
        (item,) = open_items(conn, "need")
    assert item.title.startswith("New need in Utilities: ")
    decide(db, item.id, True, "tester")
    label_pending(db, DAY, DAY)
    assert [signal["needs"] for signal in stored(db, category="utilities")] == [[item.key]] * 3
    assert [one.id for one in found(db, "cluster", NEXT_DAY)] == [before.id]
    assert propose_needs(db, clock.week_start(DAY)) == 0


def test_a_source_that_trends_leave_out_is_named_in_words(db):
    with db.begin() as conn:
        add_source(conn, Source("young", FILE_CONNECTOR, name="Elm County bids"))
    publish(db, *(bid(age, f"Permit Software {age}", CITIES[0], DAY - timedelta(days=age)) for age in range(0, 60, 2)))
    publish(db, bid("new", "Payroll Software", CITIES[1], DAY), source="young")
    analyze_day(db, DAY)
    with db.connect() as conn:
        assert "Trends leave out Elm County bids: " in " ".join(analysis_notes(conn, DAY))


def test_an_approved_category_has_a_need(db):
    with db.begin() as conn:
        add_category(conn, Category("cemeteries", "Cemeteries", "burials", terms=["burial plot"]))
        (need,) = load_taxonomy(conn)[-1].needs
    assert (need.slug, need.category, need.phrases) == ("cemeteries", "cemeteries", ("burial plot",))


def test_synonyms_trend_together_only_through_the_stored_cluster(db):
    """The category is steady. In its last two weeks, twelve signals turn to one need, and twelve to one subject."""
    wordings = ["data residency", "data sovereignty", "data localization", "in-country hosting"]
    for age in range(120):
        recent = age < 12
        published = {"published_at": clock.day_start(DAY - timedelta(days=age))}
        keywords = wordings if age == 0 else [wordings[age % 4]] if recent else []
        add_signal(db, "Software", buyer=f"City {age % 30}", keywords=keywords, **published)
        add_signal(db, "Software", buyer=f"Town {age % 30}", needs=["plan-review"] if recent else [], **published)

    def trends():
        return {(one.details["kind"], one.details["topic"], one.details["observed"]) for one in found(db, "trend")}

    assert trends() == {("need", "plan-review", 12)}
    figures = {"signals": 12, "buyers": 12, "velocity": 0, "density": 1, "emerging": False, "signal_ids": []}
    days = dict.fromkeys(["day", "first_seen", "last_seen"], DAY)
    with db.begin() as conn:
        conn.execute(concepts.insert().values(name=wordings[0], phrases=wordings, **days, **figures))
        assert [one.trending for one in concepts_on(conn, DAY)] == [False]
    assert trends() == {("need", "plan-review", 12), ("keyword", "data residency", 12)}
    with db.connect() as conn:
        assert [one.trending for one in concepts_on(conn, DAY)] == [True]
