from datetime import date, timedelta
from types import SimpleNamespace

import dagster as dg
from dagster._core.storage.partition_status_cache import get_and_update_asset_status_cache_value
from dagster._daemon.controller import DagsterDaemonController

from intel_pipeline import clock
from intel_pipeline.orchestration import idling, upkeep
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.orchestration.partitions import first_source_day
from intel_pipeline.orchestration.pruning import prune_runs
from intel_pipeline.settings import Settings
from intel_pipeline_tests.ticks import tick

SITES = dg.MultiPartitionsDefinition(
    {"day": dg.StaticPartitionsDefinition(["mon"]), "source": dg.StaticPartitionsDefinition(["a", "b", "c", "d"])}
)


@dg.asset(partitions_def=SITES, check_specs=[dg.AssetCheckSpec("whole", asset="pages")])
def pages():
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])


def test_old_runs_go_and_their_partitions_stay_materialised(db):
    instance = open_instance(db)
    waiting = instance.add_run(dg.DagsterRun("collect", status=dg.DagsterRunStatus.STARTED)).run_id
    failed = instance.add_run(dg.DagsterRun("monthly", status=dg.DagsterRunStatus.FAILURE)).run_id
    runs = [dg.materialize([pages], instance=instance, partition_key=f"mon|{source}").run_id for source in "aabc"]
    assert not any(prune_runs(instance, clock.now() - timedelta(days=1)).values())

    pruned = prune_runs(instance, clock.now() + timedelta(days=1))
    assert (pruned["runs"], pruned["check_results"]) == (3, 3)
    assert pruned["events"] > 20
    assert set(instance.get_run_ids()) == {waiting, failed, runs[-1]}
    assert [len(instance.all_logs(run_id)) for run_id in runs[:3]] == [0, 1, 1]
    shown = get_and_update_asset_status_cache_value(instance, pages.key, SITES)
    assert set(shown.deserialize_materialized_partition_subsets(SITES).get_partition_keys()) == {
        f"mon|{source}" for source in "abc"
    }
    assert len({tags["dagster/partition/source"] for tags in instance.get_event_tags_for_asset(pages.key)}) == 3
    assert not any(prune_runs(instance, clock.now() + timedelta(days=1)).values())


def test_the_nightly_pruning_keeps_runs_for_the_days_that_are_set(db, monkeypatch):
    instance = open_instance(db)
    old, _ = (instance.add_run(dg.DagsterRun("collect", status=dg.DagsterRunStatus.SUCCESS)) for _ in range(2))
    monkeypatch.setattr(upkeep, "now", lambda: clock.now() + timedelta(days=10))
    tick("nightly_pruning")
    assert instance.has_run(old.run_id)
    monkeypatch.setenv("INTEL_RUN_HISTORY_DAYS", "7")
    tick("nightly_pruning")
    assert not instance.has_run(old.run_id)


def test_an_idle_home_is_monitored_every_half_hour_and_after_any_run(db, monkeypatch):
    assert [len(tick("monitoring")) for _ in range(2)] == [1, 0]
    with monkeypatch.context() as later:
        later.setattr(upkeep, "now", lambda: clock.now() + timedelta(minutes=31))
        assert tick("monitoring", run=False)
    open_instance(db).add_run(dg.DagsterRun("collect", status=dg.DagsterRunStatus.SUCCESS))
    assert tick("monitoring", run=False)


def test_the_daemon_loads_the_code_again_only_when_it_is_stale_or_gone(db, monkeypatch):
    reloads, answers = [], [True, False]
    monkeypatch.setattr(DagsterDaemonController, "check_workspace_freshness", lambda *_: reloads.append(1))
    monkeypatch.setattr(idling, "_code_answers", lambda _: answers.pop(0))
    idling.quieten_daemon(Settings())
    daemon = SimpleNamespace(_instance=open_instance(db), _workspace_process_context=None)

    def reloads_after_a_minute():
        DagsterDaemonController.check_workspace_freshness(daemon, clock.now().timestamp() - 61)
        return len(reloads)

    assert reloads_after_a_minute() == 0
    first_source_day(db, at_latest=date(2020, 1, 1))
    assert reloads_after_a_minute() == 1
    assert (reloads_after_a_minute(), answers) == (2, [])
