import importlib.util
import json

import pytest

from intel_pipeline.extraction import learner
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.rules import read_rows
from intel_pipeline_tests.extraction.learner.pages import (
    LISTINGS,
    NOT_LISTINGS,
    URL,
    bids,
    tables_with_different_columns,
)


@pytest.mark.parametrize("layout", LISTINGS)
def test_rules_learned_on_one_page_read_the_next(layout):
    learned = learner.learn(parse_page(LISTINGS[layout](bids()), URL))
    later = bids(6, start=3)
    assert learned.rules, learned.refusal
    records = [record for _, record in read_rows(learned.rules, parse_page(LISTINGS[layout](later), URL))]
    assert len(records) == len(later)
    assert all(any(bid.title in record.title for record in records) for bid in later)


@pytest.mark.parametrize("kind", NOT_LISTINGS)
def test_a_page_that_is_no_listing_is_refused(kind):
    assert learner.learn(parse_page(NOT_LISTINGS[kind], URL)).records == []


def test_tables_with_different_columns_are_read_as_one():
    learned = learner.learn(parse_page(tables_with_different_columns(bids()), URL))
    assert {record.title for record in learned.records} == {bid.title for bid in bids()}


def test_the_real_pages(shared_data, intel, monkeypatch):
    spec = importlib.util.spec_from_file_location("score", shared_data.parent / "tools" / "score.py")
    spec.loader.exec_module(score := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(
        score, "subprocess", type("InProcess", (), {"run": staticmethod(lambda command, **_: intel(*command[1:]))})
    )
    figures = score.listings(shared_data / "listings", "intel", misses=False)
    print(json.dumps(figures))
    assert all(figures[kind][0] >= 0.8 * figures[kind][1] for kind in ("redesigns", "unseen"))
    assert figures["negatives"][0] == figures["negatives"][1]
    assert figures["wrong"] <= 1
    assert min(figures["url_accuracy"], figures["date_accuracy"]) >= 0.9
