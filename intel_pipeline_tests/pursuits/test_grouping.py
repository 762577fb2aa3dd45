"""Which signals are one pursuit, and what it is called. Every record is invented."""

from dataclasses import MISSING, fields
from datetime import date, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intel_pipeline.demand import Signal
from intel_pipeline.market.grouping import group_signals
from intel_pipeline.market.likeness import compare_signals
from intel_pipeline.market.pursuit_ids import name_groups
from intel_pipeline.market.titles import title_of

_numbers = count()
_BLANK = {one.name: None for one in fields(Signal) if one.default is MISSING and one.default_factory is MISSING}


def item(product, vendor=None, **facts):
    number = next(_numbers)
    known = {
        "id": f"{number:06}",
        "title": f"To authorize a contract with {vendor} for {product}" if vendor else f"Request for bids: {product}",
        "text": "",
        "buyer_id": "alder-falls",
        "signal_type": "agenda_item",
        "published_on": date(2020, 1, 1) + timedelta(days=number),
        "vendor": vendor,
        "product": product,
        "needs": [],
        "categories": ["it-infrastructure"],
    }
    return Signal(**_BLANK | known | facts)


def test_stories_are_told_apart_by_what_is_bought_and_not_by_who_is_paid():
    stories = [
        [item("Permitwick licenses", reseller) for reseller in ("Carahsoft", "Quillon LLC", "Carahsoft")],
        [item("Vaultline backup software", "Carahsoft"), item("Vaultline backup support", "Carahsoft")],
        [item("Surveyhawk subscription", "Carahsoft")],
        [item("jail records system"), item("jail records system", "Marrow Inc"), item("jail records", "Marrow, Inc.")],
        [item("Permitwick licenses", "Carahsoft", buyer_id="bellmere")],
    ]
    assert group_signals(one for story in reversed(stories) for one in story) == stories


def test_an_item_that_returns_under_a_new_number_is_the_same_pursuit():
    title = "Gunshot Detection Pilot (Ordinance S-{})"
    items = [item(None, title=title.format(4101), outcome="deferred"), item(None, title=title.format(4377))]
    other = item(None, title="Library Catalog Upgrade (Ordinance S-4378)")
    assert group_signals([*items, other]) == [items, [other]]


def test_untitled_contracts_are_not_joined_by_their_buyers_name():
    facts = {"title": "Untitled notice from Alder Falls University", "buyer": "Alder Falls University"}
    items = [item(None, f"{name} Systems", **facts) for name in ("Quillon", "Marrow", "Ledgerwick", "Quillon")]
    assert group_signals(items) == [[items[0], items[3]], [items[1]], [items[2]]]


def test_a_long_story_stays_whole_and_its_comparisons_grow_linearly():
    items = [item("Permitwick licenses", "Quillon LLC") for _ in range(400)]
    assert group_signals(items) == [items]
    assert len(compare_signals(items).first) < 2.1 * len(compare_signals(items[:200]).first)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["Permitwick", "Vaultline", ""]), st.sampled_from([None, "a", "b"]))))
def test_every_signal_is_in_one_group_and_pins_hold(drawn):
    items = [item(product, "Quillon LLC") for product, _ in drawn]
    pins = {one.id: pin for one, (_, pin) in zip(items, drawn, strict=True) if pin}
    groups = [[one.id for one in group] for group in group_signals(items, pins)]
    assert sorted(one for group in groups for one in group) == [one.id for one in items]
    pinned = [pin for group in groups for pin in {pins[one] for one in group if one in pins}]
    assert sorted(pinned) == sorted(set(pins.values()))
    assert all(len({pins.get(one) for one in group} - {None}) <= 1 for group in groups)
    ids = name_groups(groups, {}, ())
    before = {one: key for key, group in zip(ids, groups, strict=True) for one in group}
    assert name_groups(groups, before, ()) == ids


@pytest.mark.parametrize(
    ("facts", "title"),
    [
        ({"product": "annual Permitwick software licensing, maintenance, and support"}, "Permitwick software"),
        ({"product": "software maintenance and support", "needs": ["backup"]}, "Backup and recovery (Quillon)"),
        ({"product": None, "title": "To authorize the Director to modify " * 9}, "IT (Quillon)"),
        ({"product": None, "signal_type": "rfp", "title": "RFP 24-113: Jail Records System"}, "Jail Records System"),
    ],
)
def test_a_title_is_never_a_cut_off_ordinance(facts, title):
    names = {"backup": "Backup and recovery", "it-infrastructure": "IT"}
    assert title_of([item(vendor="Quillon LLC", **facts)], names) == title
