import pytest

from intel_pipeline.errors import UserError
from intel_pipeline.review import queue


def test_the_most_useful_item_comes_first_and_a_repeat_refreshes_it(db):
    with db.begin() as conn:
        first = queue.propose(conn, "keyword", "vpat", "Watch VPAT", {"buyers": 3}, priority=0.2)
        queue.propose(conn, "source", "alder", "Add Alder Falls", {}, priority=0.5)
        assert queue.propose(conn, "keyword", "vpat", "Watch VPAT", {"buyers": 9}, priority=0.9) == first
        assert [(item.key, item.evidence) for item in queue.open_items(conn)] == [
            ("vpat", {"buyers": 9}),
            ("alder", {}),
        ]
        assert queue.open_counts(conn) == {"keyword": 1, "source": 1}


def test_a_rejected_item_does_not_come_back(db):
    with db.begin() as conn:
        item_id = queue.propose(conn, "keyword", "misc", "Watch misc", {})
        queue.record_decision(conn, item_id, "rejected", "operator")
        queue.withdraw(conn, "keyword", ["misc"])
        assert queue.propose(conn, "keyword", "misc", "Watch misc", {}) is None
        assert queue.open_items(conn) == []
        with pytest.raises(UserError, match="already rejected by operator"):
            queue.record_decision(conn, item_id, "approved", "another")
