"""The Celery application of a worker, which takes one whole run at a time."""

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task

from intel_pipeline.settings.cluster import ClusterSettings

_broker = ClusterSettings().broker_url
_address = _broker.get_secret_value() if _broker else None

app = make_app({"broker": _address, "backend": _address})
# A new process for each run gives its models' memory and its database connections back.
app.conf.update(
    worker_concurrency=1, worker_prefetch_multiplier=1, worker_max_tasks_per_child=1, worker_disable_prefetch=True
)
create_execute_job_task(app)
