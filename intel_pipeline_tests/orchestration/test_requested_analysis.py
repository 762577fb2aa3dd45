from datetime import timedelta

from intel_pipeline import clock
from intel_pipeline.insights.queries import latest_day
from intel_pipeline.store.analysis_requests import request_analysis, serve_requests, take_requests, waiting_requests
from intel_pipeline_tests.ticks import tick


def waiting(db):
    with db.connect() as conn:
        return [one.reason for one in waiting_requests(conn)]


def test_an_import_and_a_decision_get_one_analysis_and_a_change_during_it_gets_the_next(db, intel, tmp_path):
    (tmp_path / "bids.csv").write_text('id,title,buyer\n1,Road salt,"City of Salem, OR"\n')
    assert "`intel analyze`" in intel("import", tmp_path / "bids.csv", "--source", "bids").output
    assert intel("opportunities", "weights", "urgency=1.5").exit_code == 0
    assert waiting(db) == ["an import", "changed weights"]
    assert [(one.job_name, one.partition_key) for one in tick("unlabelled_days")] == [("analysis", str(clock.today()))]
    assert (waiting(db), tick("unlabelled_days")) == ([], [])

    with db.begin() as conn:
        today = latest_day(conn)
        request_analysis(conn, "before it")
        for step in (take_requests, serve_requests):
            step(conn, today - timedelta(days=1))
        assert len(waiting_requests(conn)) == 1
        take_requests(conn, today)
        request_analysis(conn, "during it")
        serve_requests(conn, today)
    assert waiting(db) == ["during it"]
