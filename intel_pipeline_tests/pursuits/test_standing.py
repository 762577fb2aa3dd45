from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.market.standing import incumbent_of, next_decision, status_of
from intel_pipeline_tests.pursuits.stories import item

DAY = date(2025, 6, 30)
RUNNING = item("2024-02-05", "award", ends_on="2027-01-31")
BID = item("2025-06-02", "solicit", signal_type="rfp", stage="open", due_on="2025-07-15")


def registered(start, end):
    return item(start, "award", signal_type="award", ends_on=end)


@pytest.mark.parametrize(
    ("signals", "status"),
    [
        ([item("2025-01-06", "discuss")], "discussed"),
        ([item("2025-01-06", "fund"), item("2025-02-03", "discuss")], "funded"),
        ([item("2025-01-06", "fund"), item("2025-02-03", "solicit")], "soliciting"),
        ([item("2025-01-06", "solicit"), item("2025-05-05", "award")], "under_contract"),
        ([item("2025-01-06", "fund"), item("2025-05-05", "award", outcome="deferred")], "funded"),
        ([item("2025-01-06", "solicit"), item("2025-05-05", "award", outcome="rejected")], "dropped"),
        ([item("2023-01-09", "award", ends_on="2024-01-08")], "ended"),
        ([item("2018-01-08", "award")], "ended"),
        ([RUNNING, item("2025-05-05", "discuss")], "under_contract"),
        ([RUNNING, item("2025-05-05", outcome="withdrawn")], "under_contract"),
        ([RUNNING, BID], "soliciting"),
    ],
)
def test_status(signals, status):
    assert status_of(signals, DAY) == status


def test_the_incumbent_is_the_last_vendor_that_was_really_chosen():
    replaced = [RUNNING, item("2025-03-03", "award", vendor="Quill")]
    assert incumbent_of(replaced, DAY) == "Quill"
    assert incumbent_of([*replaced, item("2025-04-07", "award", vendor="Rook", outcome="deferred")], DAY) == "Quill"
    assert incumbent_of([*replaced, item("2025-04-07", vendor=None)], DAY) == "Quill"
    assert incumbent_of([BID], DAY) is None


@pytest.mark.parametrize(
    ("signals", "due", "is_estimate", "reason"),
    [
        ([RUNNING], "2027-01-31", False, "contract ends"),
        ([RUNNING, item("2025-03-03")], "2027-01-31", False, "contract ends"),  # A mid-term amendment.
        ([registered("2024-10-01", "2025-09-30"), registered("2025-01-01", "2027-12-31")], "2025-09-30", False, "ends"),
        ([registered("2024-08-01", "2025-07-31"), registered("2025-06-01", "2026-05-31")], "2026-05-31", False, "ends"),
        ([RUNNING, BID], "2025-07-15", False, "responses are due"),
        ([item("2024-07-08", ends_on="2025-07-31"), item("2025-06-16")], "2026-06-16", True, "each year since 2024"),
        ([item("2023-09-11"), item("2024-09-09"), item("2025-01-13")], "2025-09-09", True, "last in September 2024"),
        ([item("2020-10-05", "award"), item("2023-10-02")], "2026-10-02", True, "every 3 years"),
        ([item("2024-11-04")], "2025-11-04", True, "most renewals are for a year"),
        ([item("2023-06-05"), item("2024-06-03")], "2025-08-02", True, "now late"),
    ],
)
def test_next_decision(signals, due, is_estimate, reason):
    decision = next_decision(signals, DAY)
    assert (decision.day.isoformat(), decision.is_estimate) == (due, is_estimate)
    assert reason in decision.reason


@pytest.mark.parametrize(
    "signals",
    [
        [item("2024-11-04", "award")],
        [item("2022-03-07"), item("2023-03-06")],
        [registered("2023-10-01", "2024-03-31"), registered("2024-10-01", "2025-03-31")],
        [item("2024-11-04", outcome="rejected")],
        [item("2024-11-04", "fund")],
        [item("2024-11-04", published_on=None, version_on=None)],
    ],
    ids=["one-off", "lapsed", "ended in a register", "refused", "only funded", "undated"],
)
def test_what_has_no_next_decision(signals):
    assert next_decision(signals, DAY) is None


def test_a_council_votes_before_the_end_and_each_year_where_it_renews_year_by_year():
    assert next_decision([RUNNING], DAY).acts_on == date(2027, 1, 1)
    decision = next_decision([RUNNING, item("2025-02-03")], DAY)
    assert (decision.day, decision.acts_on) == (date(2027, 1, 31), date(2026, 2, 3))
    assert "February 2026" in decision.reason


days = st.dates(date(2015, 1, 1), DAY)
items = st.builds(item, days, st.sampled_from(["fund", "award", "renew"]), ends_on=st.none() | st.dates())


@given(st.lists(items, min_size=1, max_size=8, unique_by=lambda one: one.day))
def test_a_decision_lies_ahead_is_stated_or_marked_and_ignores_order(signals):
    decision = next_decision(signals, DAY)
    assert decision == next_decision(signals[::-1], DAY)
    if decision:
        assert decision.day >= DAY
        assert decision.is_estimate or decision.day in {one.ends_on for one in signals}
