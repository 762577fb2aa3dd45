"""Research requests as Dagster runs."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from intel_pipeline.clock import now
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, runs_under_way
from intel_pipeline.research.queue import jobs_in
from intel_pipeline.research.runs import run_job

JOB_TAG = "intel/research"


class ResearchOptions(dg.Config):
    job_id: int


@dg.op
def answer_requests(context: dg.OpExecutionContext, config: ResearchOptions, database: Database) -> None:
    context.add_output_metadata({"answered": run_job(database.engine(), config.job_id)})


# The sensor starts a run that died again, so Dagster's own retry would double it.
@dg.job(
    name="research",
    description="Collects what a question lacks, and writes its brief.",
    tags={"dagster/max_retries": "0"},
)
def research_job() -> None:
    answer_requests()


def research_config(job_id: int) -> dict[str, Any]:
    return {"ops": {answer_requests.name: {"config": {"job_id": job_id}}}}


@dg.sensor(job=research_job, minimum_interval_seconds=15, default_status=RUNNING)
def research_queue(context: dg.SensorEvaluationContext, database: Database) -> Iterator[dg.RunRequest]:
    """Starts waiting requests by priority. People asked for these, so the scheduler's switch does not hold them."""
    alive = {
        int(run.tags[JOB_TAG]) for run in runs_under_way(context.instance, research_job.name) if JOB_TAG in run.tags
    }
    with database.engine().connect() as conn:
        waiting = [job for job in conn.execute(jobs_in("queued", "running")) if job.id not in alive]
    for job in waiting[: max(database.settings.research_concurrency - len(alive), 0)]:
        tags = {JOB_TAG: str(job.id), "dagster/priority": str(60 + job.priority)}
        # A run key is spent for good. The status lets a job that was cut short go on within the same minute.
        key = f"{job.id}:{job.status}:{job.attempts}:{now():%Y%m%d%H%M}"
        yield dg.RunRequest(key, research_config(job.id), tags=tags)


defs = dg.Definitions(jobs=[research_job], sensors=[research_queue])
