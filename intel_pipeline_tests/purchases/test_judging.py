"""Actions and openings. Every item and vendor here is invented, and none is among the examples that were fitted."""

from datetime import timedelta

import pytest
from sqlalchemy import true

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.decisions import decide
from intel_pipeline.demand import load_signals
from intel_pipeline.facts.deriver import Draft
from intel_pipeline.facts.record import Record
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.purchases.action import read_action
from intel_pipeline.records import ROUTINE_INTENTS, SURELY_ROUTINE, Source
from intel_pipeline.review.queue import open_items
from intel_pipeline.signals.derive import _apply
from intel_pipeline.signals.intent import INTENT
from intel_pipeline.signals.judging import ACTION, OPENING
from intel_pipeline.store.views import current_signals
from intel_pipeline_tests.loopback import notice, write


def judged(title, text="", kind="rfp", relevant=True, **corrections):
    record = Record(Source("bids", "file"), title, text)
    draft = Draft(record, {"signal_type": kind}, corrections=corrections, relevant=relevant)
    for deriver in (ACTION, OPENING, INTENT):
        _apply(draft, deriver.writes, *deriver.derive(None, [draft]))
    return draft.facts


def signals(db):
    with db.begin() as conn:
        return {signal.title: signal for signal in load_signals(conn, current_signals(), true(), None)}


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("ERP System", "The county seeks a new ERP to serve as a single source of truth."),
        ("A new ERP to serve as a single source of truth", ""),
        ("Notice of Intent to Issue RFP for Permitting Software", ""),
        ("Agenda Management Software (SaaS Subscription)", ""),
        ("Urban Renewal Agency Grant Management Software", ""),
        ("Work Order System", "A new system for five years, with options to renew the licenses and maintenance."),
        ("Town of Apple Valley Permitting Software", ""),
        ("Body-Worn Cameras and Related Equipment", ""),
    ],
)
def test_a_routine_word_vetoes_no_opening(title, text):
    facts = judged(title, text)
    assert facts["opening"] is True
    assert facts["intent"] not in ROUTINE_INTENTS


@pytest.mark.parametrize(
    "title",
    [
        "SECURITY CAMERAS - BRAND ONLY - MANDATORY JOB WALK",
        "Varnix Software Annual Support",
        "60 Laptops and Docks",
        "Permitting Software License Renewal",
    ],
)
def test_a_routine_bid_is_no_demand(title):
    facts = judged(title)
    assert (facts["opening"], facts["origins"]["opening"]["origin"]) == (False, "model")
    assert facts["opening_chance"] < SURELY_ROUTINE
    assert facts["intent"] in ROUTINE_INTENTS


def test_a_correction_of_the_opening_or_the_intent_carries_the_other():
    opened, closed = judged("60 Laptops", opening=True), judged("Permitting Software", intent="renewal")
    assert (opened["opening_chance"], opened["intent"]) == (1, "new_capability")
    assert (closed["opening"], closed["opening_chance"]) == (False, 0)


@pytest.mark.parametrize(
    ("title", "action"),
    [
        ("Staff presentation on drones in the fire service", "discuss"),
        ("Accept a state grant of $90,000 for court kiosks", "fund"),
        ("Authorize the Clerk to advertise for proposals for a records portal", "solicit"),
        ("Reject all bids for meter reading software", "solicit"),
        ("Award a contract to Varnix, Inc. for a new payroll system, with two renewal options", "award"),
        ("Second amendment to the agreement with Varnix, Inc. for payroll software", "renew"),
    ],
)
def test_an_action_comes_with_its_passage_and_chance(title, action):
    fact = read_action(title, "")
    assert fact.value == action
    assert fact.passage
    assert fact.passage in title
    assert 0.5 < fact.confidence <= 1


def test_only_relevant_records_are_judged_and_an_award_is_a_purchase():
    assert judged("Presentation on drones", kind="agenda_item", relevant=None)["action"] is None
    assert judged("Permitting Software", relevant=False)["opening"] is None
    assert judged("Cybersecurity study", kind="award")["action"] in ("award", "renew")
    assert judged("Briefing on renewal of software licenses", kind="agenda_item")["intent"] not in ROUTINE_INTENTS


def test_a_purchase_is_no_lead_and_the_fullest_reading_gives_the_action(db):
    talk, award, renewal = (
        "Presentation on online permitting software",
        "Award a contract to Varnix, Inc. for new enterprise resource planning software",
        "Contract with Tolvane LLC for utility billing software",
    )
    why = "This renews the existing contract. The city has used the software since 2018, and support will continue."
    item = {"notice_type": "Agenda item", "buyer": "City of Salem, OR"}
    first = notice(3, renewal, text=why, url="https://salem.example/1", **item)
    later = notice(3, renewal, url="https://salem.example/2", published_at=first.published_at + timedelta(7), **item)
    write(db, "council", notice(1, talk, **item), notice(2, award, **item), first)
    write(db, "council", later)
    label_pending(db, clock.today(), clock.today())
    assert read_action(renewal, "").value == "award"
    assert {title: (one.action, one.is_demand, one.can_be_won) for title, one in signals(db).items()} == {
        talk: ("discuss", True, True),
        award: ("award", True, False),
        renewal: ("renew", False, False),
    }


def test_a_doubtful_live_bid_ranks_lower_and_is_reviewed(db):
    doubtful, sure = "Permitting Software Upgrade", "Online Permitting System"
    live = {"published_at": clock.now(), "deadline": clock.now() + timedelta(20), "buyer": "City of Salem, OR"}
    federal = live | {"buyer": "Department of the Navy", "level": "federal"}
    write(db, "bids", notice(1, doubtful, **live), notice(2, sure, **live), notice(3, f"{doubtful} 2", **federal))
    label_pending(db, clock.today(), clock.today())
    analyze_day(db, clock.today())
    before = signals(db)
    assert before[doubtful].is_demand
    assert before[doubtful].openness < before[sure].openness == 1
    with db.connect() as conn:
        (item,) = open_items(conn, "opening")
    decide(db, item.id, approve=False, by="admin")
    after = signals(db)[doubtful]
    assert (after.opening, after.is_demand, after.intent) == (False, False, "renewal")
