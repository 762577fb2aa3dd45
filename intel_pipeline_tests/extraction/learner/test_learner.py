import importlib.util
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intel_pipeline.extraction import learner
from intel_pipeline.extraction.learner import gate
from intel_pipeline.extraction.learner.meaning import Meaning, embedding
from intel_pipeline.extraction.learner.survey import survey
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.rules import read_rows
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL
from intel_pipeline_tests.extraction.learner.pages import (
    LINK,
    LISTINGS,
    NOT_LISTINGS,
    POSTED,
    URL,
    bids,
    cards,
    news,
    plain_table,
    site,
    table,
    tables_with_different_columns,
)

# Little but their titles marks these as bids, or a second reading comes close.
MAY_ASK = {
    "the row is the link",
    "grid of divs",
    "grouped under departments",
    "German",
    "bold paragraphs",
    "date boxes",
}


@pytest.mark.parametrize("layout", LISTINGS)
def test_rules_learned_on_one_page_read_the_next(layout):
    learned = learner.learn(parse_page(LISTINGS[layout](bids()), URL))
    later = bids(6, start=3)
    assert learned.verdict == "sure" or (layout in MAY_ASK and learned.verdict == "ask"), learned.refusal
    rules = learned.rules or learned.proposal
    records = [record for _, record in read_rows(rules, parse_page(LISTINGS[layout](later), URL))]
    assert len(records) == len(later)
    assert all(any(bid.title in record.title for record in records) for bid in later)


@pytest.mark.parametrize("kind", NOT_LISTINGS)
def test_a_page_that_is_no_listing_is_refused(kind):
    assert learner.learn(parse_page(NOT_LISTINGS[kind], URL)).records == []


def test_tables_with_different_columns_are_read_as_one():
    learned = learner.learn(parse_page(tables_with_different_columns(bids()), URL))
    assert {record.title for record in learned.records} == {bid.title for bid in bids()}


def before(items):
    page = parse_page(LISTINGS["table"](items), URL)
    return learner.Earlier(learner.learn(page).records, page)


AWARDS = "<h2>Contracts awarded</h2>" + table(
    bids(6), ["Project", "Contractor", "Date"], f"<td>{LINK}</td><td>Firm {{b.n}} LLC</td><td>{POSTED}</td>"
)


@pytest.mark.parametrize(
    "content",
    [f"<p>Current bids are on our new portal.</p>{AWARDS}", AWARDS, f"<h2>From City Hall</h2>{news(8)}"],
    ids=["moved, with awards", "the same bids, awarded", "news"],
)
def test_open_bids_are_not_replaced_by_another_kind_of_list(content):
    learned = learner.learn(parse_page(site(content, "Purchasing"), URL), before(bids(6)))
    assert learned.verdict != "sure"
    assert (learned.rules, learned.records) == (None, [])


def test_a_first_page_of_awards_is_not_taken_unasked():
    assert learner.learn(parse_page(site(plain_table(bids()), "Awarded bids"), URL)).verdict != "sure"


def test_open_bids_are_taken_from_beside_a_list_of_awards():
    now = bids(4, start=7)
    learned = learner.learn(parse_page(site(cards(now) + AWARDS), URL), before(bids(6, start=3)))
    assert [record.title for record in learned.records] == [bid.title for bid in now]


def test_rows_older_than_the_known_ones_are_not_taken():
    assert learner.learn(parse_page(LISTINGS["table"](bids(6)), URL), before(bids(5, start=9))).verdict != "sure"


def test_short_of_sure_the_command_prints_a_sample_and_no_records(intel, tmp_path, monkeypatch):
    never_sure = replace(gate.fitted_weights(), sure=1)
    monkeypatch.setattr(gate, "fitted_weights", lambda: never_sure)
    (page := tmp_path / "page.html").write_text(LISTINGS["cards"](bids(6)))
    answer = json.loads(intel("learn", str(page), "--url", URL).stdout)
    assert (answer["verdict"], answer["records"], answer["rules"]) == ("ask", [], None)
    assert [row["title"] for row in answer["sample"]] == [bid.title for bid in bids(6)]
    assert answer["proposal"]["rows"]


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6))
@settings(max_examples=50, derandomize=True, database=None)
def test_a_chance_is_a_probability_that_grows_with_the_evidence(value, more):
    weights = {"evidence": 1.5, "constant": -2}
    assert 0 <= gate.chance(weights, {"evidence": value}) <= gate.chance(weights, {"evidence": value + more}) <= 1


def test_every_fitted_weight_has_a_feature():
    found, earlier = survey(parse_page(LISTINGS["cards"](bids()), URL)), before(bids())
    meaning, weights = Meaning(embedding(DEFAULT_EMBEDDING_MODEL)), gate.fitted_weights()
    lists = gate.weigh(found.candidates, earlier)
    lists = gate.shortlist(lists, weights.by_shape, lambda candidate: meaning.of(candidate, found.title, earlier))
    assert {*gate.best_of(lists, weights.rank).features, "constant"} >= {*weights.rank, *weights.kind, *weights.reading}


def test_some_real_pages(shared_data, intel, monkeypatch, tmp_path):
    """The weights were fitted on these, so this shows only that they still fit the code."""
    spec = importlib.util.spec_from_file_location("score", shared_data.parent / "tools" / "score.py")
    spec.loader.exec_module(score := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(
        score, "subprocess", type("InProcess", (), {"run": staticmethod(lambda command, **_: intel(*command[1:]))})
    )
    (folder := tmp_path / "cases").mkdir()
    for expected in sorted(shared_data.glob("*listings/*/expected.json"))[::7]:
        (folder / expected.parent.name).symlink_to(expected.parent)
    figures = score.listings(folder, "intel", misses=False)
    passed, listings = map(sum, zip(figures["redesigns"], figures["unseen"], strict=True))
    assert passed >= 0.75 * listings > 0
    assert figures["negatives"][0] == figures["negatives"][1] > 0
    assert figures["wrong"] == 0
    assert min(figures["url_accuracy"], figures["date_accuracy"]) >= 0.9
