import pytest

from intel_pipeline import clock
from intel_pipeline.errors import AlreadyDone
from intel_pipeline.insights import outcomes
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.queries import replace_day
from intel_pipeline.insights.weights import weights_on

PARTS = {"urgency": 1.0, "frequency": 0.2, "fit": 0.6, "feasibility": 0.6}


@pytest.fixture
def asked(db):
    found = Insight("opportunity-1", clock.today(), "opportunity", "Permits", "", 50, details={"parts": PARTS})
    with db.begin() as conn:
        replace_day(conn, clock.today(), [found])
    outcomes.record_outcome(db, found.id, "acted_on", "ana")
    return waiting(db)


def waiting(db):
    with db.connect() as conn:
        return outcomes.open_follow_ups(conn)


def urgency_after(db, follow_up, answer):
    outcomes.answer_follow_up(db, follow_up.id, answer, "ana")
    with db.connect() as conn:
        return weights_on(conn)["urgency"]


def test_one_success_moves_the_weights_once_and_a_changed_answer_takes_its_move_back(db, asked):
    first, second = asked
    assert [urgency_after(db, one, "paid_off") for one in (first, first, second)] == [1.04] * 3
    assert urgency_after(db, second, "came_to_nothing") == 0.96
    assert urgency_after(db, second, "too_early") == 1.04
    assert urgency_after(db, first, "too_early") == 1


def test_too_early_asks_again_once_and_until_the_answer_changes(db, asked):
    for one in (*asked, asked[1]):
        assert urgency_after(db, one, "too_early") == 1
    assert [one.after_days for one in waiting(db)] == [120]
    urgency_after(db, asked[1], "paid_off")
    assert waiting(db) == []


def test_restoring_brings_back_the_earlier_decision_and_its_follow_ups(db, asked):
    outcomes.record_outcome(db, "opportunity-1", "dismissed", "ana")
    assert waiting(db) == []
    restored = outcomes.restore(db, "opportunity-1", "ben")
    assert (restored.status, restored.decided_by, waiting(db)) == ("acted_on", "ben", asked)
    with pytest.raises(AlreadyDone):
        outcomes.restore(db, "opportunity-1", "ben")
