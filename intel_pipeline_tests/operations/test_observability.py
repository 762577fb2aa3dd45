import json
import logging
from datetime import timedelta

import dagster as dg
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from intel_pipeline import clock
from intel_pipeline.logs import configure_logging, log_context
from intel_pipeline.operations import metrics, watch
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.settings import Settings
from intel_pipeline.sources.staging import stage_notices
from intel_pipeline.store.tables.sources import sources, staged_notices
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.loopback import collect, notice, register, socrata_row, write
from intel_pipeline_tests.ticks import tick


def troubles(db):
    with db.connect() as conn:
        return [trouble.key for trouble in watch.find_troubles(conn)]


def test_json_logs_carry_their_context_and_no_secret(monkeypatch, capsys):
    monkeypatch.setenv("INTEL_LOG_FORMAT", "json")
    monkeypatch.setenv("INTEL_SAM_API_KEY", "invented-secret")
    configure_logging(Settings())
    with log_context(run="r1", source="sam", partition="2026-03-02|sam"):
        logging.getLogger("intel_pipeline.test").warning("GET /?api_key=invented-secret")
    entry = json.loads(capsys.readouterr().err)
    assert (entry["run"], entry["source"], "invented-secret" in entry["event"]) == ("r1", "sam", False)


def test_metrics_for_prometheus(db, site):
    site.always([socrata_row(1), socrata_row(2)])
    register(db, "bids", "socrata", site.url)
    collect(db, "bids")
    with db.begin() as conn:
        served = text_string_to_metric_families(metrics.for_prometheus(conn).decode())
    values = {(sample.name, *sample.labels.values()): sample.value for family in served for sample in family.samples}
    assert values["intel_source_success_ratio_7d", "bids"] == 1
    assert values["intel_source_records_per_run", "bids"] == values["intel_queue_depth", "categorize"] == 2
    assert values["intel_table_bytes", "notices"] > 0


def test_each_alert_is_sent_once_and_followed_by_its_recovery(db, site, slack):
    site.always([])
    register(db, "daily", "socrata", site.url)
    register(db, "weekly", "socrata", site.url, frequency="weekly")
    with db.begin() as conn:
        conn.execute(update(sources).values(last_success_at=clock.now() - timedelta(hours=49)))
    open_instance(db).add_run(dg.DagsterRun("prune", status=dg.DagsterRunStatus.FAILURE))
    for _ in range(2):
        tick("monitoring")
    collect(db, "daily")
    tick("nightly_pruning")
    for _ in range(2):
        tick("monitoring")
    told = ["daily has had no success for over 2 days", "The job prune failed"]
    assert len(slack.messages) == 4
    assert all(
        any(title in message["text"] for message in slack.messages)
        for title in [*told, *(f"Recovered: {one}" for one in told)]
    )


def test_a_backlog_is_trouble_once_it_has_waited(db):
    write(db, "bids")
    with db.begin() as conn:
        stage_notices(conn, "bids", clock.today(), (notice(n, "Road salt") for n in range(1001)))
    assert troubles(db) == []
    with db.begin() as conn:
        conn.execute(update(staged_notices).values(staged_at=clock.now() - timedelta(hours=1)))
    assert troubles(db) == ["backlog"]


def test_confidence_under_its_baseline_is_trouble(db):
    for age, confidence in ((10, 0.9), (0, 0.6)):
        at = clock.now() - timedelta(days=age)
        for _ in range(30):
            add_signal(db, "Permit software", published_at=at, observed_at=at, confidence=confidence)
    assert troubles(db) == ["confidence"]


def test_reaching_a_daily_limit_is_trouble(db, openai_server, monkeypatch):
    from intel_pipeline_tests.llm.support import judge

    monkeypatch.setenv("INTEL_LLM_DAILY_CAP_USD", "0.0000001")
    assert judge(db) is None
    assert [key.partition(":")[0] for key in troubles(db)] == ["spend"]
